//! Results, written whole or not at all.

use std::{
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::Path,
};

use anyhow::{Context, Result, ensure};

use super::input::is_standard;

const UNFINISHED: [&str; 2] = [".asked-before-", ".part"];

pub fn is_unfinished(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with(UNFINISHED[0]) && name.ends_with(UNFINISHED[1])
}

/// Names its file in an error, which `write` may meet among errors of its own.
struct Named<'a, W>(W, &'a Path);

impl<W> Named<'_, W> {
    fn name(&self, error: io::Error) -> io::Error {
        io::Error::new(error.kind(), format!("cannot write {}: {error}", self.1.display()))
    }
}

impl<W: Write> Write for Named<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).map_err(|error| self.name(error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush().map_err(|error| self.name(error))
    }
}

/// Writes beside `path`, and moves the result into place only if `write` succeeds.
pub fn write_atomically<T>(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<T>,
) -> Result<T> {
    let failed = || format!("cannot write {}", path.display());
    // Through a link to its target, so that the link survives.
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.into());
    let folder =
        target.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    // Opened by hand, since a temporary file's own permissions would hide it from a web server.
    let file = tempfile::Builder::new()
        .prefix(UNFINISHED[0])
        .suffix(UNFINISHED[1])
        .make_in(folder, |path| File::create_new(path));
    let mut file = BufWriter::new(file.with_context(failed)?);
    let result = write(&mut Named(&mut file, path))?;
    let finish = || -> io::Result<()> {
        let file = file.into_inner()?;
        if let Ok(replaced) = fs::metadata(&target) {
            file.as_file().set_permissions(replaced.permissions())?;
        }
        file.as_file().sync_all()?;
        file.persist(&target)?;
        Ok(())
    };
    finish().with_context(failed)?;
    Ok(result)
}

pub fn save(path: &Path, bytes: &[u8]) -> Result<()> {
    write_atomically(path, |file| Ok(file.write_all(bytes)?))
}

/// Sends a command's result to `--out`, or to standard output.
pub fn write_result(
    out: Option<&Path>,
    inputs: &[&Path],
    write: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    let Some(out) = out.filter(|out| !is_standard(out)) else {
        return write(&mut Named(io::stdout().lock(), Path::new("to standard output")));
    };
    if let Ok(out) = fs::canonicalize(out) {
        let is_input =
            inputs.iter().any(|input| fs::canonicalize(input).is_ok_and(|input| input == out));
        ensure!(!is_input, "--out is the input file, {}; choose another name", out.display());
    }
    // Renaming over a device or a pipe would replace it.
    if fs::metadata(out).is_ok_and(|existing| !existing.is_file()) {
        let file = File::create(out).with_context(|| format!("cannot write {}", out.display()))?;
        return write(&mut Named(file, out));
    }
    write_atomically(out, write)
}
