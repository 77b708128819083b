//! A run's folder, which no other run may take.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};

use crate::files::{
    output::is_unfinished,
    {CHECKPOINT_FILE, MODEL_FILE},
};

const RUNS: &str = "runs";
const REPORT_FILE: &str = "report.html";

pub struct Folder {
    pub path: PathBuf,
    /// The system lets go of it when the process ends, however that happens.
    _lock: File,
}

impl Folder {
    /// `out`, or the first free `runs/N`.
    pub fn create(out: Option<&Path>) -> Result<Self> {
        let Some(path) = out else {
            for path in numbered().filter(|path| !holds_run(path)) {
                if let Some(folder) = Self::lock(&path)? {
                    return Ok(folder);
                }
            }
            bail!("there is no free folder in {RUNS}");
        };
        let name = path.display();
        ensure!(
            !holds_run(path),
            "{name} already holds a run; pass --resume to go on with it, or another --out"
        );
        Self::take(path)
    }

    /// `out`, or the last `runs/N`.
    pub fn reopen(out: Option<&Path>) -> Result<Self> {
        let last =
            || numbered().take_while(|path| path.exists()).filter(|path| holds_run(path)).last();
        let path = out
            .map(PathBuf::from)
            .or_else(last)
            .context("there is no run to resume; name one with --out")?;
        ensure!(
            path.join(CHECKPOINT_FILE).exists(),
            "{} has no checkpoint to resume from",
            path.display()
        );
        Self::take(&path)
    }

    fn take(path: &Path) -> Result<Self> {
        Self::lock(path)?.with_context(|| format!("another run is using {}", path.display()))
    }

    fn lock(path: &Path) -> Result<Option<Self>> {
        let lock = fs::create_dir_all(path).and_then(|()| File::create(path.join(".lock")));
        let lock = lock.with_context(|| format!("cannot write in {}", path.display()))?;
        let busy = matches!(lock.try_lock(), Err(fs::TryLockError::WouldBlock));
        if !busy {
            // A run that was killed while it wrote leaves the part behind.
            let files = fs::read_dir(path)?.flatten().map(|entry| entry.path());
            for part in files.filter(|file| is_unfinished(file)) {
                fs::remove_file(part)?;
            }
        }
        Ok((!busy).then(|| Self { path: path.into(), _lock: lock }))
    }

    pub fn checkpoint(&self) -> PathBuf {
        self.path.join(CHECKPOINT_FILE)
    }

    pub fn model(&self) -> PathBuf {
        self.path.join(MODEL_FILE)
    }

    pub fn report(&self) -> PathBuf {
        self.path.join(REPORT_FILE)
    }
}

fn numbered() -> impl Iterator<Item = PathBuf> {
    (1..100_000).map(|number| Path::new(RUNS).join(number.to_string()))
}

fn holds_run(path: &Path) -> bool {
    [CHECKPOINT_FILE, MODEL_FILE, REPORT_FILE].iter().any(|file| path.join(file).exists())
}
