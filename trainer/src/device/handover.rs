//! A build without CUDA runs a command that needs the GPU again, in a build with it.
//!
//! CUDA cannot simply be built in, since a binary that links it does not start without a driver.

use std::{
    env,
    path::Path,
    process::{self, Command},
};

use anyhow::{Context, Result, ensure};

use crate::ops::Engine;

pub fn open() -> Result<Engine> {
    hand_over()
}

pub fn check_kernels(_quick: bool) -> Result<()> {
    hand_over()
}

fn hand_over<T>() -> Result<T> {
    ensure!(
        super::driver_lists_a_gpu(),
        "nvidia-smi lists no GPU; install or repair the NVIDIA driver"
    );
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    let manifest = package.join("Cargo.toml");
    ensure!(
        manifest.exists(),
        "this build has no CUDA, and its source is gone; install it again with --features cuda"
    );
    let checkout = package.join("..");
    let toolkit = super::toolkit::find(&checkout)?;
    let path = env::var_os("PATH").unwrap_or_default();

    let cargo = |action: &str| -> Result<Command> {
        let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
        cargo.args([action, "--features", "cuda", "--manifest-path"]).arg(&manifest);
        // A folder of its own, or the two builds would keep replacing each other.
        cargo.arg("--target-dir").arg(checkout.join("target/cuda"));
        // The libraries must be those of this nvcc. conda-forge keeps them further down.
        let home = toolkit.join("..");
        let of_conda = home.join(format!("targets/{}-linux", env::consts::ARCH));
        cargo.env("CUDA_HOME", if of_conda.exists() { of_conda } else { home });
        cargo.env(
            "PATH",
            env::join_paths([toolkit.clone()].into_iter().chain(env::split_paths(&path)))?,
        );
        Ok(cargo)
    };
    log!("Found an NVIDIA GPU. Building with CUDA, which takes some minutes the first time");
    let built = cargo("build")?.status().context("cargo could not be run")?;
    ensure!(
        built.success(),
        "the CUDA build failed, as printed above; it needs the whole CUDA toolkit"
    );
    let ran = cargo("run")?.args(["--quiet", "--"]).args(env::args_os().skip(1)).status()?;
    process::exit(ran.code().unwrap_or(1))
}
