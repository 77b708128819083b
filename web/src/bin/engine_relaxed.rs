//! The engine, for the browsers that have relaxed SIMD. It gives the same bits, sooner.

#[path = "../engine/mod.rs"]
mod engine;

fn main() {
    #[cfg(target_feature = "simd128")]
    shared::kernels::use_relaxed_simd();
}
