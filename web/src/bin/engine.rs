//! The engine, for any browser that has WebAssembly SIMD.

#[path = "../engine/mod.rs"]
mod engine;

/// Trunk builds workers from binaries.
fn main() {}
