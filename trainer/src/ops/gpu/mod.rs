//! The ops as launches of `kernels.cu`, with cuBLAS, through candle, for the large products.
//!
//! None of this needs CUDA to compile, so the tests run it on an emulator.

/// Runs a kernel: `launch!(gpu, "name", (blocks, threads); arguments)`.
macro_rules! launch {
    ($gpu:expr, $name:literal, $shape:expr; $($argument:expr),+ $(,)?) => {
        $gpu.launch($name, $shape, &[$(Argument::from($argument)),+])
    };
}

#[cfg(all(test, target_os = "linux"))]
pub mod emulator;
mod rows;
mod sequences;
mod training;

use std::sync::Arc;

use candle_core::{DType, Device, Result, Shape, Tensor, bail};

use crate::launch::{Argument, Launcher};

/// `THREADS` in `kernels.cu`.
const THREADS: usize = 128;

#[derive(Clone)]
pub struct Gpu {
    pub device: Device,
    pub launcher: Arc<dyn Launcher>,
}

impl Gpu {
    fn launch(
        &self,
        name: &str,
        (blocks, threads): (usize, usize),
        arguments: &[Argument],
    ) -> Result<()> {
        for argument in arguments {
            if let Argument::Tensor(tensor) = argument
                && (!tensor.is_contiguous() || tensor.elem_count() > i32::MAX as usize)
            {
                bail!(
                    "{name} cannot index a tensor of shape {:?}; try a lower --batch",
                    tensor.shape()
                );
            }
        }
        self.launcher.launch(name, blocks as u32, threads as u32, arguments)
    }

    fn zeros(&self, shape: impl Into<Shape>) -> Result<Tensor> {
        Tensor::zeros(shape, DType::F32, &self.device)
    }
}

/// A block for each of `count` things.
fn blocks(count: usize) -> (usize, usize) {
    (count, THREADS)
}

/// Threads for a loop over `count` elements.
fn elements(count: usize) -> (usize, usize) {
    (count.div_ceil(4 * THREADS), THREADS)
}

/// An input as a kernel takes it: in one piece, and outside the graph.
fn plain(tensor: &Tensor) -> Result<Tensor> {
    tensor.detach().contiguous()
}
