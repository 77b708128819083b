//! Finds a CUDA toolkit that can build for this GPU, before minutes are spent on one that cannot.

use std::{
    env,
    ffi::OsStr,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Result, anyhow, bail, ensure};

/// Major and minor.
type Version = [u32; 2];

/// candle's kernels need this compute capability, and cudarc knows no newer toolkit than this.
const OLDEST_GPU: Version = [7, 0];
const NEWEST_TOOLKIT: Version = [13, 4];

/// The folder of the first `nvcc` that fits. `checkout` is where `./dev cuda` installs one.
pub fn find(checkout: &Path) -> Result<PathBuf> {
    let gpu = version("nvidia-smi", &["--query-gpu=compute_cap", "--format=csv,noheader"], "");
    if let Some([major, minor]) = gpu.filter(|&gpu| gpu < OLDEST_GPU) {
        bail!("its compute capability is {major}.{minor}, and training needs 7.0 (a V100) or more");
    }
    let homes = ["CUDA_HOME", "CUDA_PATH"].into_iter().filter_map(env::var_os).map(PathBuf::from);
    let path = env::var_os("PATH").unwrap_or_default();
    let usual = ["/usr/local/cuda/bin".into(), checkout.join(".tools/cuda/bin")];
    let folders = homes.map(|home| home.join("bin")).chain(env::split_paths(&path)).chain(usual);

    let mut refusal = None;
    for folder in folders {
        let nvcc = folder.join("nvcc").with_extension(env::consts::EXE_EXTENSION);
        if nvcc.exists() {
            match version(&nvcc, &["--version"], "release ").map_or(Ok(()), |own| check(own, gpu)) {
                Ok(()) => return Ok(folder),
                Err(error) => refusal.get_or_insert(error.context(nvcc.display().to_string())),
            };
        }
    }
    Err(refusal
        .unwrap_or(anyhow!("nvcc was not found; install the CUDA toolkit, or set CUDA_HOME")))
}

fn check(toolkit: Version, gpu: Option<Version>) -> Result<()> {
    let (oldest, newest) = match gpu {
        Some([(10..), _]) => ([12, 8], NEWEST_TOOLKIT),
        Some([9, _]) => ([12, 0], NEWEST_TOOLKIT),
        // CUDA 13 dropped Volta.
        Some([7, 0..5]) => ([11, 8], [12, 9]),
        _ => ([11, 8], NEWEST_TOOLKIT),
    };
    let [own, from, to] =
        [toolkit, oldest, newest].map(|[major, minor]| format!("{major}.{minor}"));
    ensure!(
        (oldest..=newest).contains(&toolkit),
        "this is CUDA {own}, and this GPU needs a toolkit from {from} to {to}; set CUDA_HOME to one"
    );
    Ok(())
}

/// The version that a program prints after `marker`. Where it prints none, the build has the last word.
fn version(program: impl AsRef<OsStr>, arguments: &[&str], marker: &str) -> Option<Version> {
    let printed =
        String::from_utf8(Command::new(program).args(arguments).output().ok()?.stdout).ok()?;
    let (major, minor) =
        printed.split_once(marker)?.1.split([',', '\r', '\n']).next()?.split_once('.')?;
    Some([major.parse().ok()?, minor.parse().ok()?])
}
