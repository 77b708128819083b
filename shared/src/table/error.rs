use std::fmt;

use serde::Serialize;

const SHOWN_CHOICES: usize = 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum ErrorKind {
    /// One row is at fault, and the rows after it can still be read.
    Row,
    /// The file cannot be read to its end.
    Damaged,
    /// It is another kind of file, such as a PDF.
    Unsupported,
    Empty,
    TooLarge,
    /// The user has to choose among the columns.
    Columns,
    /// Questions were wanted, but it holds pairs. The user may still choose a column.
    Pairs,
    /// The user has to choose among the sheets, or a JSON file's lists.
    Sheet,
    /// The user has to say which line is the header, if any is.
    Header,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Place {
    pub sheet: Option<String>,
    /// From 1. In a workbook it is the row.
    pub line: Option<usize>,
}

/// Its text names neither the file nor a flag, which the caller knows better.
#[derive(Clone, Debug, Serialize, thiserror::Error)]
pub struct TableError {
    pub kind: ErrorKind,
    pub place: Place,
    pub cause: String,
    /// The columns or the sheets to choose from.
    pub choices: Vec<String>,
}

impl TableError {
    pub fn new(kind: ErrorKind, cause: impl Into<String>) -> Self {
        Self { kind, place: Place::default(), cause: cause.into(), choices: Vec::new() }
    }

    pub fn on_line(mut self, line: usize) -> Self {
        self.place.line = Some(line);
        self
    }

    pub(super) fn in_sheet(mut self, sheet: &Option<String>) -> Self {
        self.place.sheet.clone_from(sheet);
        self
    }

    pub(super) fn among(self, choices: &[String]) -> Self {
        Self { choices: choices.into(), ..self }
    }

    pub(super) fn row(line: usize, cause: impl Into<String>) -> Self {
        Self::new(ErrorKind::Row, cause).on_line(line)
    }

    pub(super) fn columns(cause: impl Into<String>, columns: &[String]) -> Self {
        Self::new(ErrorKind::Columns, cause).among(columns)
    }

    pub(super) fn unreadable(error: std::io::Error) -> Self {
        Self::new(ErrorKind::Damaged, format!("reading failed: {error}"))
    }
}

impl fmt::Display for TableError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.place.sheet.iter().try_for_each(|sheet| write!(out, "sheet {sheet}: "))?;
        self.place.line.iter().try_for_each(|line| write!(out, "line {line}: "))?;
        out.write_str(&self.cause)?;
        if self.choices.is_empty() {
            return Ok(());
        }
        let what = if self.kind == ErrorKind::Sheet { "choices" } else { "columns" };
        let (shown, more) = self.choices.split_at(self.choices.len().min(SHOWN_CHOICES));
        write!(out, "; the {what} are {}", shown.join(", "))?;
        if more.is_empty() { Ok(()) } else { write!(out, " and {} more", more.len()) }
    }
}

/// The start of a cell or a line, quoted for a message.
pub(super) fn excerpt(text: &str) -> String {
    const CHARACTERS: usize = 60;
    let text = text.trim();
    let end = text.char_indices().nth(CHARACTERS).map_or(text.len(), |(end, _)| end);
    let start = text[..end].replace(['\r', '\n'], " ");
    format!("\"{start}{}\"", if end < text.len() { "…" } else { "" })
}
