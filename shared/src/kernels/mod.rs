//! The arithmetic under the networks, each piece written once for every instruction set.
//!
//! Matrix products are in integers, so they are exact. Float code sums in a fixed order and never
//! fuses a multiply with an add, so AVX-512, AVX2, NEON and WebAssembly all give the same bits.

mod attention;
mod dot_product;
mod linear;
mod product;
mod quantized;
mod rounding;
mod vector;

pub use attention::{ALIGNMENT_COSINE, ALIGNMENT_DOT, Attending, align, comparison_width, softmax};
pub use fearless_simd::Level;
pub use linear::Linear;
#[cfg(target_feature = "simd128")]
pub use linear::use_relaxed_simd;
pub use quantized::{Matrix, Precision, Quantized};
pub use rounding::Inputs;
pub use vector::{
    add_scaled, dot, exp, lstm_cell, manhattan, normalise, pool_max, pool_mean, relu, sigmoid, tanh,
};

/// Compiles a block of plain loops once for each instruction set, and runs the best one.
///
/// Only what is inlined into the block gains, so its helpers are `#[inline(always)]`.
#[macro_export]
macro_rules! vectorised {
    ($body:expr) => {
        $crate::kernels::with_best_instructions(
            #[inline(always)]
            || $body,
        )
    };
}

#[doc(hidden)]
#[inline(always)]
pub fn with_best_instructions<R>(body: impl FnOnce() -> R) -> R {
    fearless_simd::dispatch!(Level::new(), _simd => body())
}
