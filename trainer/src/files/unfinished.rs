//! Files that are still being written, which Ctrl-C must not leave behind.

use std::{
    fs::File,
    io,
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, Once, PoisonError},
};

use tempfile::NamedTempFile;

const AFFIXES: [&str; 2] = [".asked-before-", ".part"];

static PATHS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn paths() -> MutexGuard<'static, Vec<PathBuf>> {
    PATHS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn is_unfinished(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with(AFFIXES[0]) && name.ends_with(AFFIXES[1])
}

/// Unless it is given its final name, it is removed when it is dropped or the process is stopped.
pub fn create_in(folder: &Path) -> io::Result<NamedTempFile> {
    static WATCH: Once = Once::new();
    WATCH.call_once(remove_all_when_stopped);
    let mut paths = paths();
    paths.retain(|path| path.exists());
    // Opened by hand, since a temporary file's own permissions would hide it from a web server.
    let file = tempfile::Builder::new()
        .prefix(AFFIXES[0])
        .suffix(AFFIXES[1])
        .make_in(folder, |path| File::create_new(path))?;
    paths.push(file.path().into());
    Ok(file)
}

#[cfg(unix)]
fn remove_all_when_stopped() {
    use signal_hook::{consts, iterator::Signals, low_level::emulate_default_handler};
    // Not SIGHUP, which a run under `nohup` has to outlive.
    let Ok(mut signals) = Signals::new([consts::SIGINT, consts::SIGTERM]) else { return };
    std::thread::spawn(move || {
        for signal in &mut signals {
            // The lock is held to the end, so that no other file is begun.
            let paths = paths();
            paths.iter().for_each(|path| std::fs::remove_file(path).unwrap_or_default());
            emulate_default_handler(signal).unwrap_or_default();
        }
    });
}

#[cfg(not(unix))]
fn remove_all_when_stopped() {}
