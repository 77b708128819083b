//! With the `cuda` feature, compiles our kernels to PTX, which the driver finishes for its GPU.

use std::{env, path::Path, process::Command};

const KERNELS: &str = "src/ops/gpu/kernels.cu";

fn main() {
    println!("cargo::rerun-if-changed={KERNELS}");
    if env::var_os("CARGO_FEATURE_CUDA").is_none() {
        return;
    }
    let ptx = Path::new(&env::var_os("OUT_DIR").expect("cargo sets OUT_DIR")).join("kernels.ptx");
    let path = env::var_os("PATH").unwrap_or_default();
    let mut candidates = env::split_paths(&path)
        .map(|folder| folder.join("nvcc").with_extension(env::consts::EXE_EXTENSION));
    let nvcc = candidates.find(|nvcc| nvcc.exists()).expect("nvcc must be on the PATH");
    // nvcc's default is the oldest architecture that it supports, and PTX runs on any later one.
    let status =
        Command::new(&nvcc).args(["--ptx", "-O3", "-std=c++17", KERNELS, "-o"]).arg(&ptx).status();
    assert!(status.is_ok_and(|status| status.success()), "nvcc could not compile {KERNELS}");

    // The driver's own assembler would be the first to see the PTX, and only on a GPU.
    let mut ptxas = Command::new(nvcc.with_file_name("ptxas"));
    ptxas.args(
        env::var("CUDA_COMPUTE_CAP").map(|own| format!("--gpu-name=sm_{}", own.replace('.', ""))),
    );
    let status = ptxas.arg(&ptx).arg("-o").arg(ptx.with_extension("cubin")).status();
    assert!(status.is_ok_and(|status| status.success()), "ptxas could not assemble {KERNELS}");

    // Many toolkits are installed where the system's loader does not look.
    for name in ["../lib64", "../lib"] {
        if let Ok(folder) = nvcc.with_file_name(name).canonicalize() {
            println!("cargo::rustc-link-search=native={}", folder.display());
            println!("cargo::rustc-link-arg=-Wl,-rpath,{}", folder.display());
        }
    }
}
