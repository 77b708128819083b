//! The plain build on a GPU box, with shell scripts standing in for the box's programs.

use std::{fs, os::unix::fs::PermissionsExt, path::Path};

use crate::support::Workspace;

fn install(space: &Workspace, name: &str, script: &str) {
    fs::create_dir_all(space.path(name).parent().unwrap()).unwrap();
    space.write(name, format!("#!/bin/sh\n{script}\n"));
    fs::set_permissions(space.path(name), fs::Permissions::from_mode(0o755)).unwrap();
}

fn run(space: &Workspace, arguments: &str) -> (Option<i32>, String) {
    let mut command = space.command(arguments);
    command.env_remove("CUDA_VISIBLE_DEVICES").env_remove("CUDA_PATH").env_remove("CARGO");
    let output = command
        .env("PATH", space.path("bin"))
        .env("CUDA_HOME", space.path("cuda"))
        .output()
        .unwrap();
    (output.status.code(), String::from_utf8(output.stderr).unwrap())
}

fn has_own_toolkit() -> bool {
    ["/usr/local/cuda", concat!(env!("CARGO_MANIFEST_DIR"), "/../.tools/cuda")]
        .iter()
        .any(|home| Path::new(home).join("bin/nvcc").exists())
}

#[test]
fn a_gpu_gets_the_same_command_in_a_cuda_build() {
    let space = Workspace::new(0);
    install(&space, "bin/nvidia-smi", "echo 'GPU 0: Example'");
    install(&space, "cuda/bin/nvcc", "");
    install(
        &space,
        "bin/cargo",
        r#"command -v nvcc >&2; echo "$@" >&2; [ "$1" = build ] || exit 7"#,
    );
    let (code, log) = run(&space, "--epochs 3");
    assert_eq!(code, Some(7), "{log}");
    assert!(
        log.contains("cuda/bin/nvcc\nrun --features cuda") && log.ends_with("-- --epochs 3\n"),
        "{log}"
    );
}

#[test]
fn a_toolkit_or_a_gpu_that_candle_cannot_build_for_is_named_before_any_build() {
    let space = Workspace::new(0);
    install(&space, "bin/cargo", "exit 101");
    for (capability, toolkit, message) in [
        ("6.1", "12.4", "compute capability is 6.1"),
        ("9.0", "11.8", "CUDA 11.8, and this GPU needs a toolkit from 12.0 to 13.4"),
        ("7.0", "13.0", "CUDA 13.0, and this GPU needs a toolkit from 11.8 to 12.9"),
        ("8.6", "13.10", "CUDA 13.10, and this GPU needs"),
        ("8.6", "11.8", "the CUDA build failed"),
    ] {
        let listing = format!(r#"[ "$1" = -L ] && echo 'GPU 0: Example' || echo {capability}"#);
        install(&space, "bin/nvidia-smi", &listing);
        install(
            &space,
            "cuda/bin/nvcc",
            &format!("echo 'Cuda compilation tools, release {toolkit}, V{toolkit}.1'"),
        );
        let (code, log) = run(&space, "");
        // Another toolkit on this machine may fit, and then its build is tried.
        let is_replaced = has_own_toolkit() && log.contains("the CUDA build failed");
        assert!(code == Some(1) && (log.contains(message) || is_replaced), "{log}");
    }
}

#[test]
fn a_gpu_that_cannot_be_used_is_an_error_with_its_fix() {
    let space = Workspace::new(40);
    let fails = |arguments: &str, fix: &str| {
        let (code, log) = run(&space, arguments);
        assert!(code == Some(1) && log.contains(fix) && log.contains("--device cpu"), "{log}");
    };
    fails("--device cuda", "NVIDIA driver");
    install(&space, "bin/nvidia-smi", "echo 'GPU 0: Example'");
    if !has_own_toolkit() {
        fails("", "install the CUDA toolkit");
    }
    install(&space, "cuda/bin/nvcc", "");
    install(&space, "bin/cargo", "exit 101");
    fails("", "the CUDA build failed");

    let (code, log) =
        run(&space, "--device cpu --recipe article --data pairs.csv --vectors vectors.txt");
    assert!(code == Some(0) && log.starts_with("Training on the CPU"), "{log}");
}
