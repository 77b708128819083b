//! Chooses where to train, and says why.

#[cfg(feature = "cuda")]
mod gpu;
#[cfg(not(feature = "cuda"))]
#[path = "handover.rs"]
mod gpu;
#[cfg(not(feature = "cuda"))]
mod toolkit;

use std::{env, fs, process::Command};

use anyhow::{Context, Result};
use clap::ValueEnum;

use crate::ops::Engine;

const NVIDIA_VENDOR: &str = "0x10de";
/// The PCI class of display and 3D controllers starts with this.
const DISPLAY_CLASS: &str = "0x03";

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Choice {
    /// An NVIDIA GPU if the machine has one, and else the CPU
    Auto,
    Cpu,
    Cuda,
}

/// A build without CUDA that needs the GPU hands the whole command over, and does not return.
pub fn open(choice: Choice) -> Result<Engine> {
    if choice == Choice::Cuda || (choice == Choice::Auto && has_nvidia_gpu()) {
        return gpu::open().context("the GPU cannot be used (--device cpu trains without it)");
    }
    let reason = if choice == Choice::Auto { " (no NVIDIA GPU was found)" } else { "" };
    log!("Training on the CPU with {} threads{reason}", rayon::current_num_threads());
    Ok(Engine::Cpu)
}

/// True even for a card with no working driver, which must be an error and not a slow run.
fn has_nvidia_gpu() -> bool {
    if env::var("CUDA_VISIBLE_DEVICES").is_ok_and(|visible| matches!(visible.trim(), "" | "-1")) {
        return false;
    }
    let is_gpu = |device: fs::DirEntry| {
        let starts = |file, start| {
            fs::read_to_string(device.path().join(file)).is_ok_and(|text| text.starts_with(start))
        };
        starts("vendor", NVIDIA_VENDOR) && starts("class", DISPLAY_CLASS)
    };
    driver_lists_a_gpu()
        || fs::read_dir("/sys/bus/pci/devices").into_iter().flatten().flatten().any(is_gpu)
}

fn driver_lists_a_gpu() -> bool {
    Command::new("nvidia-smi")
        .arg("-L")
        .output()
        .is_ok_and(|listing| listing.stdout.starts_with(b"GPU "))
}

#[derive(clap::Args)]
pub struct CheckKernels {
    /// Check against plain candle ops on the GPU only, as every run does when it starts
    #[arg(long)]
    quick: bool,
}

impl CheckKernels {
    pub fn run(self) -> Result<()> {
        gpu::check_kernels(self.quick)
    }
}
