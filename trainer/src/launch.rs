//! What the GPU's ops ask of whatever runs their kernels: CUDA, or the tests' emulator.
#![cfg_attr(
    not(any(test, feature = "cuda")),
    expect(dead_code, reason = "only a CUDA build launches")
)]

use candle_core::{Result, Tensor};

pub enum Argument<'a> {
    Tensor(&'a Tensor),
    Whole(u32),
    Float(f32),
}

impl<'a> From<&'a Tensor> for Argument<'a> {
    fn from(tensor: &'a Tensor) -> Self {
        Self::Tensor(tensor)
    }
}

impl From<usize> for Argument<'_> {
    fn from(number: usize) -> Self {
        Self::Whole(number as u32)
    }
}

impl From<f32> for Argument<'_> {
    fn from(number: f32) -> Self {
        Self::Float(number)
    }
}

pub trait Launcher: Send + Sync {
    /// The kernel writes to its output tensors in place.
    fn launch(&self, name: &str, blocks: u32, threads: u32, arguments: &[Argument]) -> Result<()>;
}
