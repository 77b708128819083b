//! Work on every core natively, and on the one thread that a browser's worker has.

#[cfg(feature = "native")]
use rayon::prelude::*;

/// The results keep the items' order.
pub(crate) fn map<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync + Send) -> Vec<R> {
    #[cfg(feature = "native")]
    return items.par_iter().map(work).collect();
    #[cfg(not(feature = "native"))]
    items.iter().map(work).collect()
}

/// To size a step by. No result may depend on it.
pub(crate) fn threads() -> usize {
    #[cfg(feature = "native")]
    return rayon::current_num_threads();
    #[cfg(not(feature = "native"))]
    1
}
