//! The GPU, in a build with CUDA. This has been compiled, but never run on a GPU.

use std::{
    env,
    process::{Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use candle_core::Tensor;

use crate::{
    ops::{Engine, Gpu, check},
    unchecked::cuda,
};

/// Long enough for the driver to compile every kernel on first use.
const CHECK_LIMIT: Duration = Duration::from_secs(300);

fn connect() -> Result<(Engine, String)> {
    let (device, launcher, name) =
        cuda::open().context("CUDA did not start; see that nvidia-smi works")?;
    // A driver that is older than the toolkit connects, and then refuses the first kernel that is
    // loaded: CUDA_ERROR_UNSUPPORTED_PTX_VERSION. This kernel is candle's, so ours are not to blame.
    let doubled = || Tensor::new(&[1f32], &device)?.affine(2.0, 0.0)?.to_vec1::<f32>();
    doubled().context(
        "no CUDA kernel runs; the driver must be as new as the toolkit, so compare the CUDA version in nvidia-smi with nvcc --version",
    )?;
    Ok((Engine::Kernels(Gpu { device, launcher }), name))
}

pub fn open() -> Result<Engine> {
    let (engine, name) = connect()?;
    log!("Training on the GPU: {name}");
    if kernels_pass()? {
        return Ok(engine);
    }
    log!(
        "A fused kernel failed its check, so this run uses plain candle ops on the GPU. It is slower"
    );
    Ok(Engine::Reference(engine.device().clone()))
}

/// In a process of its own, since a kernel that faults ruins its process's CUDA context for good.
fn kernels_pass() -> Result<bool> {
    let mut check = Command::new(env::current_exe()?);
    let mut child = check
        .args(["check-kernels", "--quick"])
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .spawn()?;
    let started = Instant::now();
    while child.try_wait()?.is_none() && started.elapsed() < CHECK_LIMIT {
        thread::sleep(Duration::from_millis(20));
    }
    child.kill()?;
    Ok(child.wait()?.success())
}

pub fn check_kernels(quick: bool) -> Result<()> {
    let (engine, name) = connect()?;
    let reference = Engine::Reference(engine.device().clone());
    check::compare(&engine, &reference).context("against plain candle ops")?;
    if !quick {
        check::compare(&engine, &Engine::Cpu).context("against the CPU")?;
        check::compare(&reference, &Engine::Cpu)
            .context("plain candle ops on the GPU, against the CPU")?;
    }
    report!("Every kernel's outputs and gradients are right on {name}");
    Ok(())
}
