use std::io::Read;

pub use super::roles::Scale;
use super::{
    Choice, Document, ErrorKind, Reading, TableError,
    error::excerpt,
    grid::{Expected, Record, Remark, Table},
    roles::{PairRoles, select},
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

/// Streams the rows of a file of question pairs.
pub struct PairReader<'a> {
    table: Table<'a>,
    roles: PairRoles,
    reading: Reading,
    left_out: Option<String>,
}

impl<'a> PairReader<'a> {
    /// For a file that has no name.
    pub fn new(bytes: impl Read + Send + 'a, choice: &Choice) -> Result<Self, TableError> {
        Self::open("", bytes, choice)
    }

    /// CSV, TSV and JSON Lines may be of any length. Other kinds of file are read whole.
    pub fn open(
        name: &str,
        bytes: impl Read + Send + 'a,
        choice: &Choice,
    ) -> Result<Self, TableError> {
        Self::among(name, Table::of_stream(name, bytes, Expected::Pairs, choice)?, choice)
    }

    #[doc(hidden)]
    pub fn from_document(
        name: &str,
        document: Document,
        choice: &Choice,
    ) -> Result<Self, TableError> {
        Self::among(name, Table::of_document(name, document, Expected::Pairs, choice)?, choice)
    }

    fn among(name: &str, mut tables: Vec<Table<'a>>, choice: &Choice) -> Result<Self, TableError> {
        if let [only] = &mut tables[..]
            && only.sample.is_empty()
            && only.header.is_none()
        {
            only.next_row()?;
            return Err(TableError::new(ErrorKind::Empty, "the file is empty"));
        }
        let mut selection = select(tables, choice, PairRoles::find)?;
        if selection.tables.len() > 1 {
            let error =
                TableError::new(ErrorKind::Sheet, "pairs are read from one sheet at a time");
            return Err(error.among(&selection.sheets));
        }
        let (mut table, roles) = selection.tables.remove(0);
        let [first, second] = roles.questions;
        let name_of = |column: usize| table.columns[column].clone();
        let reading = Reading {
            columns: table.columns.clone(),
            question: name_of(first),
            second: Some(name_of(second)),
            label: roles.label.map(|(column, _)| name_of(column)),
            id: roles.id.map(name_of),
            ..selection.reading(name, &table)
        };
        if !table.has_names {
            let columns = roles.questions.into_iter().chain(roles.label.map(|(column, _)| column));
            for (column, name) in columns.zip(["question1", "question2", "is_duplicate"]) {
                table.columns[column] = name.into();
            }
        }
        Ok(Self { table, roles, reading, left_out: selection.left_out })
    }

    /// The file's own column names, or made-up ones if it has no header.
    pub fn header(&self) -> &[String] {
        &self.table.columns
    }

    pub fn question_columns(&self) -> [usize; 2] {
        self.roles.questions
    }

    pub fn id_column(&self) -> Option<usize> {
        self.roles.id
    }

    /// `None` if the file has no labels.
    pub fn scale(&self) -> Option<Scale> {
        self.roles.label.map(|(_, scale)| scale)
    }

    /// What has been read so far.
    pub fn reading(&self) -> Reading {
        self.reading.clone()
    }

    /// What the user should know of how it was read.
    pub fn notices(&self) -> Vec<String> {
        let notices = self.left_out.iter().cloned().chain(self.table.remarks.notices());
        notices.map(|notice| format!("{}: {notice}", self.reading.file)).collect()
    }

    /// The row's label, from 0 to 1.
    pub fn label(&self, row: &PairRow) -> Result<f32, TableError> {
        let missing =
            || TableError::columns("it has no is_duplicate column", &self.reading.columns);
        let (column, scale) = self.roles.label.ok_or_else(missing)?;
        scale.parse(&row.cells[column]).ok_or_else(|| {
            let expected = if scale == Scale::Binary { "0 or 1" } else { "a number from 1 to 5" };
            let (name, value) = (&self.header()[column], excerpt(&row.cells[column]));
            self.fault(row.line, format!("{name} is {value}, but must be {expected}"))
        })
    }

    pub fn next_row(&mut self) -> Result<Option<PairRow>, TableError> {
        let Some(Record { line, mut cells, .. }) = self.table.next_row()? else { return Ok(None) };
        // The header has been written out by now, so there is no column to add them under.
        let beside: String = cells.drain(self.table.columns.len()..).collect();
        if !beside.is_empty() {
            self.table.remarks.add(Remark::Beside, line, &beside);
        }
        let row = PairRow { line, cells, question_columns: self.roles.questions };
        let checked = row.questions().into_iter().try_for_each(check_length);
        checked.map_err(|error| self.fault(line, error.to_string()))?;
        self.reading.rows += 1;
        Ok(Some(row))
    }

    fn fault(&self, line: usize, cause: String) -> TableError {
        TableError::row(line, cause).in_sheet(&self.table.sheet)
    }
}
