//! From bytes to tables of named columns, before any column has a role.

mod delimited;
mod header;
mod json;
mod lines;
mod records;
mod remarks;
mod separator;

use std::{
    io::{Cursor, Read},
    vec,
};

use super::{
    Choice, Document, ErrorKind, TableError,
    documents::{self, Opened, Worksheet, extension, to_text},
};
use delimited::Delimited;
use json::JsonLines;
use lines::Lines;
pub(super) use records::Record;
pub(super) use remarks::{Remark, Remarks};

/// The rows that a table's shape is judged by.
const SAMPLE_ROWS: usize = 100;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Expected {
    /// A table, or one question a line.
    Anything,
    /// A table, by the file's name or the user's choice of columns.
    Table,
    /// A table in which every row is whole.
    Pairs,
}

enum Source<'a> {
    Delimited(Box<Delimited<'a>>),
    /// The rows that were read already, and any that are still to come.
    Json(vec::IntoIter<Result<Record, TableError>>, Option<Box<JsonLines<'a>>>),
}

/// A file, a workbook's sheet or a JSON file's list. Its rows are streamed.
pub(super) struct Table<'a> {
    pub sheet: Option<String>,
    /// A hidden sheet is read only if it is chosen.
    pub is_hidden: bool,
    /// Where a JSON list lies in its file.
    pub path: Option<String>,
    pub columns: Vec<String>,
    /// Whether those names are the file's own.
    pub has_names: bool,
    /// The line that has them.
    pub header: Option<usize>,
    /// The first rows, which are still to be read too.
    pub sample: Vec<Vec<String>>,
    /// What stands in the way of reading it, which matters only if it is chosen.
    pub doubt: Option<TableError>,
    pub remarks: Remarks,
    source: Source<'a>,
}

pub(super) fn column_name(place: usize) -> String {
    format!("column{}", place + 1)
}

impl<'a> Table<'a> {
    fn new(columns: Vec<String>, sample: Vec<Vec<String>>, source: Source<'a>) -> Self {
        Self {
            sheet: None,
            is_hidden: false,
            path: None,
            columns,
            has_names: false,
            header: None,
            sample,
            doubt: None,
            remarks: Remarks::default(),
            source,
        }
    }

    /// A file's tables, with no more of it in memory than its format needs.
    pub fn of_stream(
        name: &str,
        file: impl Read + Send + 'a,
        expected: Expected,
        choice: &Choice,
    ) -> Result<Vec<Self>, TableError> {
        match documents::open(name, file)? {
            Opened::Whole(document) => Self::of_document(name, document, expected, choice),
            Opened::Text { opening, text } if json::is_json_lines(&opening) => {
                Ok(vec![JsonLines::open(Lines::new(text))])
            }
            Opened::Text { opening, text } if json::is_json(&opening, &extension(name)) => {
                json::tables(&to_text(documents::read_whole(text)?, 1)?)
            }
            Opened::Text { text, .. } => {
                Ok(vec![delimited::open(Lines::new(text), None, expected, choice)?])
            }
        }
    }

    pub fn of_document(
        name: &str,
        document: Document,
        expected: Expected,
        choice: &Choice,
    ) -> Result<Vec<Self>, TableError> {
        let extension = extension(name);
        let text = match document {
            Document::Plain(bytes) => {
                documents::refuse_foreign(&bytes)?;
                to_text(bytes, 1)?
            }
            Document::Decoded(text) => text,
            Document::Page(_) => {
                return Err(TableError::new(ErrorKind::Unsupported, "a page holds no pairs"));
            }
            Document::Workbook(sheets) => {
                let table = |sheet| Self::of_sheet(sheet, expected, choice);
                return Ok(sheets.into_iter().map(table).collect());
            }
        };
        if !choice.lines {
            documents::refuse_extension(&extension)?;
            if json::is_json(&text, &extension) {
                return json::tables(&text);
            }
        }
        let is_table = matches!(&*extension, "csv" | "tsv")
            || choice.columns.len() > 1
            || choice
                .columns
                .iter()
                .any(|column| column.parse().is_ok_and(|place: usize| place > 1));
        let expected = if is_table { expected.or_table() } else { expected };
        Ok(vec![delimited::open(Lines::new(Cursor::new(text)), None, expected, choice)?])
    }

    fn of_sheet(sheet: Worksheet, expected: Expected, choice: &Choice) -> Self {
        let lines = Lines::of_sheet(sheet.csv);
        let mut table = delimited::open(lines, Some(','), expected.or_table(), choice)
            .unwrap_or_else(|error| {
                let rows = Source::Json(Vec::new().into_iter(), None);
                Self { doubt: Some(error), ..Self::new(Vec::new(), Vec::new(), rows) }
            });
        (table.sheet, table.is_hidden) = (Some(sheet.name), sheet.is_hidden);
        table
    }

    /// The row has a cell for each column, and more where some stand beside the table.
    pub fn next_row(&mut self) -> Result<Option<Record>, TableError> {
        let width = self.columns.len();
        let row = match &mut self.source {
            Source::Delimited(rows) => rows.next(width, &mut self.remarks),
            Source::Json(read, rest) => match (read.next(), rest) {
                (None, Some(rest)) => rest.next(),
                (row, _) => row.transpose(),
            },
        };
        let mut row = row.map_err(|error| error.in_sheet(&self.sheet))?;
        if let Some(row) = &mut row
            && row.cells.len() < width
        {
            row.cells.resize(width, String::new());
        }
        Ok(row)
    }
}

impl Expected {
    fn or_table(self) -> Self {
        if self == Self::Anything { Self::Table } else { self }
    }
}
