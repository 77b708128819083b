//! Results as CSV, TSV, JSON or JSON Lines, or on their way to a workbook.

use std::{
    io::{self, Write},
    sync::Arc,
};

use serde::{Deserialize, Serialize};

use super::{documents::extension, names::distinct_names};

/// JSON and XLSX hold every cell exactly. CSV and TSV guard the cells that a spreadsheet would run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Format {
    #[default]
    Csv,
    Tsv,
    Json,
    Jsonl,
    /// A JSON array on each line, which [`to_workbook`](super::to_workbook) finishes. That is a
    /// step apart, so that a browser fetches its code only when it is needed.
    Xlsx,
}

impl Format {
    /// By the end of a file's name.
    pub fn of_name(name: &str) -> Option<Self> {
        Some(match &*extension(name) {
            "csv" => Self::Csv,
            "tsv" | "tab" => Self::Tsv,
            "json" => Self::Json,
            "jsonl" | "ndjson" => Self::Jsonl,
            "xlsx" => Self::Xlsx,
            _ => return None,
        })
    }

    fn is_delimited(self) -> bool {
        matches!(self, Self::Csv | Self::Tsv)
    }
}

/// A batch of rows, ready to be written. Each thread can fill its own.
#[derive(Clone)]
pub struct Rows {
    format: Format,
    /// For JSON, each column's key, quoted and with its colon.
    keys: Arc<[String]>,
    bytes: Vec<u8>,
    /// The cells in the current row so far.
    column: usize,
    guarded: usize,
}

impl Rows {
    /// In CSV and TSV, text that a spreadsheet would run as a formula gets a `'` in front. Such a
    /// cell then starts as text does, so it is not guarded again when it is read back.
    pub fn text(&mut self, cell: &str) {
        self.start_cell();
        if !self.format.is_delimited() {
            return serde_json::to_writer(&mut self.bytes, cell).expect("memory takes any string");
        }
        let is_formula = cell.trim_start().starts_with(['=', '+', '-', '@'])
            && !cell.parse().is_ok_and(f64::is_finite);
        self.guarded += usize::from(is_formula);
        let delimiter = if self.format == Format::Tsv { '\t' } else { ',' };
        let guarded = is_formula.then(|| format!("'{cell}"));
        write_field(&mut self.bytes, guarded.as_deref().unwrap_or(cell), delimiter);
    }

    pub fn number(&mut self, value: f64) {
        match value.is_finite() {
            true => self.literal(zmij::Buffer::new().format(value).trim_end_matches(".0")),
            false => self.blank(),
        }
    }

    pub fn flag(&mut self, value: bool) {
        self.literal(if value { "true" } else { "false" });
    }

    pub fn blank(&mut self) {
        self.literal(if self.format.is_delimited() { "" } else { "null" });
    }

    pub fn end_row(&mut self) {
        self.column = 0;
        self.bytes.extend_from_slice(match self.format {
            Format::Csv | Format::Tsv => b"\n",
            Format::Json => b"}",
            Format::Jsonl => b"}\n",
            Format::Xlsx => b"]\n",
        });
    }

    fn literal(&mut self, text: &str) {
        self.start_cell();
        self.bytes.extend_from_slice(text.as_bytes());
    }

    fn start_cell(&mut self) {
        self.bytes.extend_from_slice(match (self.format, self.column) {
            (Format::Csv | Format::Tsv, 0) => b"",
            // The writer drops the first row's comma.
            (Format::Json, 0) => b",\n{",
            (Format::Jsonl, 0) => b"{",
            (Format::Xlsx, 0) => b"[",
            (Format::Tsv, _) => b"\t",
            _ => b",",
        });
        self.bytes.extend(self.keys.get(self.column).into_iter().flat_map(|key| key.bytes()));
        self.column += 1;
    }
}

/// One cell of CSV, in quotes if it needs them (RFC 4180).
pub(super) fn write_field(out: &mut Vec<u8>, cell: &str, delimiter: char) {
    if cell.contains([delimiter, '"', '\n', '\r']) {
        out.extend_from_slice(format!("\"{}\"", cell.replace('"', "\"\"")).as_bytes());
    } else {
        out.extend_from_slice(cell.as_bytes());
    }
}

/// Writes a table in batches of [`Rows`].
pub struct TableWriter<W> {
    out: W,
    empty: Rows,
    has_rows: bool,
    guarded: usize,
}

pub struct Written<W> {
    pub out: W,
    /// What the user should know of the file.
    pub notices: Vec<String>,
}

impl<W: Write> TableWriter<W> {
    pub fn new(
        out: W,
        format: Format,
        header: impl IntoIterator<Item: AsRef<str>>,
    ) -> io::Result<Self> {
        let header: Vec<String> = header.into_iter().map(|name| name.as_ref().into()).collect();
        let has_keys = matches!(format, Format::Json | Format::Jsonl);
        let names = if has_keys { distinct_names(&header) } else { Vec::new() };
        let keys = names.into_iter().map(|name| format!("{}:", serde_json::Value::from(name)));
        let empty = Rows { format, keys: keys.collect(), bytes: Vec::new(), column: 0, guarded: 0 };
        let mut table = Self { out, empty, has_rows: false, guarded: 0 };
        if format == Format::Json {
            table.out.write_all(b"[")?;
        } else if !has_keys {
            let mut names = table.rows();
            header.iter().for_each(|name| names.text(name));
            names.end_row();
            table.write(names)?;
        }
        Ok(table)
    }

    /// An empty batch.
    pub fn rows(&self) -> Rows {
        self.empty.clone()
    }

    pub fn write(&mut self, rows: Rows) -> io::Result<()> {
        let opens_array = rows.format == Format::Json && !self.has_rows && !rows.bytes.is_empty();
        self.has_rows |= !rows.bytes.is_empty();
        self.guarded += rows.guarded;
        self.out.write_all(&rows.bytes[usize::from(opens_array)..])
    }

    pub fn finish(mut self) -> io::Result<Written<W>> {
        if self.empty.format == Format::Json {
            self.out.write_all(b"\n]\n")?;
        }
        let notice = || {
            format!(
                "{} cell(s) that start with =, +, - or @ got a ' in front, so that a spreadsheet \
                 does not run them. JSON and XLSX keep every cell exactly",
                self.guarded
            )
        };
        Ok(Written { notices: Vec::from_iter((self.guarded > 0).then(notice)), out: self.out })
    }
}
