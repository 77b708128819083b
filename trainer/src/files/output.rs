//! Results, written whole or not at all.

use std::{
    fs::{self, File},
    io::{self, BufWriter, IsTerminal, Write},
    path::Path,
};

use anyhow::{Context, Result, ensure};
use flate2::{Compression, write::GzEncoder};
use shared::table::{Format, to_workbook};

use super::{input::is_standard, unfinished};
use crate::messages::visible;
pub use unfinished::is_unfinished;

/// Formats that a user may ask for, and must not be given CSV in the name of.
const UNWRITTEN: [&str; 10] =
    ["xls", "xlsm", "ods", "parquet", "xml", "yaml", "yml", "html", "pdf", "zip"];

/// Shows control codes as text. Each write has to be whole characters.
struct Terminal<W>(W);

impl<W: Write> Write for Terminal<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write_all(visible(&String::from_utf8_lossy(bytes)).as_bytes())?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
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
    let mut file = BufWriter::new(unfinished::create_in(folder).with_context(failed)?);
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

/// `what` says what the command reads `read` as.
pub fn refuse_overwriting(out: &Path, read: &Path, what: &str) -> Result<()> {
    let Ok(out) = fs::canonicalize(out) else { return Ok(()) };
    let is_read = fs::canonicalize(read).is_ok_and(|read| read == out);
    ensure!(!is_read, "--out is the {what} file, {}; choose another name", out.display());
    Ok(())
}

/// The format that `--out` names, if it names one.
pub fn format_of(out: Option<&Path>) -> Result<Option<Format>> {
    let Some(out) = out else { return Ok(None) };
    let extension = out.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    ensure!(
        !UNWRITTEN.contains(&&*extension),
        "--out cannot be .{extension}; choose .csv, .tsv, .json, .jsonl or .xlsx"
    );
    Ok(Format::of_name(&out.to_string_lossy()))
}

/// As [`write_result`], for a table in the format that `--out` names. `write` returns its notices.
pub fn write_table(
    out: Option<&Path>,
    inputs: &[&Path],
    write: impl FnOnce(&mut dyn Write, Format) -> Result<Vec<String>>,
) -> Result<()> {
    let (format, mut notices) = (format_of(out)?.unwrap_or_default(), Vec::new());
    write_result(out, inputs, |file| {
        if format != Format::Xlsx {
            notices = write(file, format)?;
            return Ok(());
        }
        let mut rows = Vec::new();
        notices = write(&mut rows, format)?;
        let name = || format!("cannot write {}", out.unwrap_or(Path::new("")).display());
        Ok(file.write_all(&to_workbook(&rows).with_context(name)?)?)
    })?;
    notices.iter().for_each(|notice| log!("{notice}"));
    Ok(())
}

/// Sends a command's result to `--out`, or to standard output.
pub fn write_result(
    out: Option<&Path>,
    inputs: &[&Path],
    write: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    let Some(out) = out.filter(|out| !is_standard(out)) else {
        let mut out = Named(io::stdout().lock(), Path::new("to standard output"));
        return if out.0.is_terminal() { write(&mut Terminal(out)) } else { write(&mut out) };
    };
    inputs.iter().try_for_each(|input| refuse_overwriting(out, input, "input"))?;
    let write = |file: &mut dyn Write| {
        if !out.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz")) {
            return write(file);
        }
        let mut packed = GzEncoder::new(file, Compression::default());
        write(&mut packed)?;
        Ok(packed.try_finish()?)
    };
    // Renaming over a device or a pipe would replace it.
    if fs::metadata(out).is_ok_and(|existing| !existing.is_file()) {
        let file = File::create(out).with_context(|| format!("cannot write {}", out.display()))?;
        return write(&mut Named(file, out));
    }
    write_atomically(out, write)
}
