use std::io::{Cursor, Read};

use super::{
    ColumnChoice, Document, Scale, TableError,
    documents::{self, Opened},
    layout::{Layout, parse_label},
    records::{Lines, Records},
};
use crate::text::check_length;

#[derive(Clone, Debug, PartialEq)]
pub struct PairRow {
    /// The line that the row starts on.
    pub line: usize,
    /// As many as the header has.
    pub cells: Vec<String>,
    question_columns: [usize; 2],
}

impl PairRow {
    pub fn questions(&self) -> [&str; 2] {
        self.question_columns.map(|column| self.cells[column].as_str())
    }
}

/// Streams the rows of a CSV, TSV or XLSX file of question pairs.
pub struct PairReader<'a> {
    records: Records<'a>,
    layout: Layout,
}

impl<'a> PairReader<'a> {
    pub fn new(bytes: impl Read + Send + 'a, choice: &ColumnChoice) -> Result<Self, TableError> {
        match documents::open(bytes)? {
            Opened::Text(text) => Self::from_text(text, choice),
            Opened::Whole(document) => Self::from_document(document, choice),
        }
    }

    /// Of a workbook, reads the one sheet that holds pairs.
    pub fn from_document(document: Document, choice: &ColumnChoice) -> Result<Self, TableError> {
        let text = match document {
            Document::Plain(bytes) => bytes,
            Document::Decoded(text) => text.into(),
            Document::Page(_) => return Err(TableError::Layout("a page holds no pairs".into())),
            Document::Workbook(sheets) => {
                let has_pairs = |(_, csv): &&(String, String)| {
                    Layout::find(&mut Lines::new(csv.as_bytes()), choice).is_ok()
                };
                match sheets.iter().filter(has_pairs).collect::<Vec<_>>()[..] {
                    [(first, _), (second, _), ..] => {
                        let cause =
                            format!("the sheets {first} and {second} both hold pairs; keep one");
                        return Err(TableError::Layout(cause));
                    }
                    [(_, csv)] => csv.clone().into(),
                    // The first will say what it lacks.
                    [] => sheets.into_iter().next().unwrap_or_default().1.into(),
                }
            }
        };
        Self::from_text(Cursor::new(text), choice)
    }

    fn from_text(text: impl Read + Send + 'a, choice: &ColumnChoice) -> Result<Self, TableError> {
        let mut lines = Lines::new(text);
        let mut layout = Layout::find(&mut lines, choice)?;
        let (delimiter, width) = (layout.delimiter, layout.header.len());
        // Spreadsheets pad every row with empty cells, out to the last one ever touched.
        while layout.header.pop_if(|name| name.is_empty()).is_some() {}
        Ok(Self { records: Records { lines, delimiter, width, rejoined: Vec::new() }, layout })
    }

    /// The file's own column names, or made-up ones if it has no header.
    pub fn header(&self) -> &[String] {
        &self.layout.header
    }

    pub fn question_columns(&self) -> [usize; 2] {
        self.layout.questions
    }

    pub fn id_column(&self) -> Option<usize> {
        self.layout.id
    }

    /// `None` if the file has no labels.
    pub fn scale(&self) -> Option<Scale> {
        self.layout.label.map(|(_, scale)| scale)
    }

    /// The lines so far on which a row that a bare line break had split was put together again.
    pub fn rejoined_lines(&self) -> &[usize] {
        &self.records.rejoined
    }

    /// The row's label, from 0 to 1.
    pub fn label(&self, row: &PairRow) -> Result<f32, TableError> {
        let (column, scale) = self.layout.label.ok_or_else(|| {
            let cause =
                "it has no is_duplicate column; name yours with --columns FIRST,SECOND,LABEL";
            TableError::Layout(cause.into())
        })?;
        parse_label(&row.cells[column], scale).ok_or_else(|| {
            let expected = if scale == Scale::Binary { "0 or 1" } else { "a number from 1 to 5" };
            let value: String = row.cells[column].chars().take(40).collect();
            let cause = format!("{} is {value:?}, but must be {expected}", self.header()[column]);
            TableError::Row { line: row.line, cause }
        })
    }

    pub fn next_row(&mut self) -> Result<Option<PairRow>, TableError> {
        let Some((line, cells)) = self.records.next_under(&self.layout.header)? else {
            return Ok(None);
        };
        let row = PairRow { line, cells, question_columns: self.layout.questions };
        let checked = row.questions().into_iter().try_for_each(check_length);
        checked.map_err(|error| TableError::Row { line, cause: error.to_string() })?;
        Ok(Some(row))
    }
}
