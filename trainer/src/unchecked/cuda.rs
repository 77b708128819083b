//! Launches our kernels on candle's CUDA stream. This has been compiled, but never run on a GPU.

use std::sync::Arc;

use candle_core::{
    CudaDevice, DType, Device, Result, Storage, Tensor, bail,
    cuda::{
        WrapErr,
        cudarc::driver::{DevicePtr, LaunchConfig, PushKernelArg},
    },
};

use crate::launch::{Argument, Launcher};

/// `build.rs` makes this from `kernels.cu`.
const PTX: &str = include_str!(concat!(env!("OUT_DIR"), "/kernels.ptx"));

struct Cuda(CudaDevice);

/// The first GPU, what launches kernels on it, and its name.
pub fn open() -> Result<(Device, Arc<dyn Launcher>, String)> {
    // candle's default is a stream for each thread, and a run moves between threads.
    let device = CudaDevice::new_with_stream(0)?;
    // SAFETY: events only order work between streams, and this device has one.
    unsafe { device.disable_event_tracking() };
    let name = device.cuda_stream().context().name().w()?;
    Ok((Device::Cuda(device.clone()), Arc::new(Cuda(device)), name))
}

impl Cuda {
    fn address(&self, tensor: &Tensor) -> Result<u64> {
        let (storage, layout) = tensor.storage_and_layout();
        let Storage::Cuda(storage) = &*storage else { bail!("a tensor is not on the GPU") };
        let stream = self.0.cuda_stream();
        let start = match tensor.dtype() {
            DType::U32 => storage.as_cuda_slice::<u32>()?.device_ptr(&stream).0,
            _ => storage.as_cuda_slice::<f32>()?.device_ptr(&stream).0,
        };
        Ok(start + 4 * layout.start_offset() as u64)
    }
}

impl Launcher for Cuda {
    fn launch(&self, name: &str, blocks: u32, threads: u32, arguments: &[Argument]) -> Result<()> {
        let addresses = arguments.iter().map(|argument| match argument {
            Argument::Tensor(tensor) => self.address(tensor),
            _ => Ok(0),
        });
        let addresses = addresses.collect::<Result<Vec<u64>>>()?;
        let function = self.0.get_or_load_custom_func(name, "asked-before", PTX)?;
        let mut builder = function.builder();
        for (argument, address) in arguments.iter().zip(&addresses) {
            match argument {
                Argument::Tensor(_) => builder.arg(address),
                Argument::Whole(number) => builder.arg(number),
                Argument::Float(number) => builder.arg(number),
            };
        }
        let shape = LaunchConfig {
            grid_dim: (blocks, 1, 1),
            block_dim: (threads, 1, 1),
            shared_mem_bytes: 0,
        };
        // SAFETY: the emulator's tests hold each call in `ops::gpu` to its kernel's signature and to
        // its tensors' bounds. Memory is freed in stream order, so it outlives the launch.
        unsafe { builder.launch(shape) }.w()?;
        Ok(())
    }
}
