use serde::{Deserialize, Serialize};

use crate::{
    pages::Entry,
    table::{
        TableError,
        grid::{Remark, Table, column_name},
        kind::is_blank,
        limits::check_count,
        names::key,
        roles::Roles,
    },
    text::check_length,
};

/// One table, whole and with its roles. A row may end early, and its other cells are then empty.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Sheet {
    pub(super) columns: Vec<String>,
    pub(super) roles: Roles,
    pub(super) rows: Vec<Vec<String>>,
}

impl Sheet {
    pub(super) fn read(table: &mut Table, roles: Roles) -> Result<Self, TableError> {
        let mut sheet = Self { columns: table.columns.clone(), roles, rows: Vec::new() };
        let is_unnamed = |(place, name): (usize, &String)| *name == column_name(place);
        let named = table.columns.len()
            - table.columns.iter().enumerate().rev().take_while(|&own| is_unnamed(own)).count();
        while let Some(row) = table.next_row()? {
            // A note beside the table comes along, in a column of its own.
            let beside = row.cells.iter().skip(named).find(|cell| !is_blank(cell));
            if let Some(note) = beside.filter(|_| table.has_names) {
                table.remarks.add(Remark::Beside, row.line, note);
            }
            sheet.columns.extend((sheet.columns.len()..row.cells.len()).map(column_name));
            sheet.push(row.line, row.cells).map_err(|error| error.in_sheet(&table.sheet))?;
        }
        Ok(sheet)
    }

    pub(super) fn of_entries(entries: Vec<Entry>) -> Result<Self, TableError> {
        let columns = ["question", "url", "answer"].map(String::from).into();
        let roles = Roles { url: Some(1), answer: Some(2), ..Roles::default() };
        let mut sheet = Self { columns, roles, rows: Vec::new() };
        for (number, Entry { question, url, answer }) in (1..).zip(entries) {
            sheet.push(number, vec![question, url, answer])?;
        }
        Ok(sheet)
    }

    pub(super) fn of_texts<'a>(
        rows: impl IntoIterator<Item = [&'a str; 2]>,
    ) -> Result<Self, TableError> {
        let columns = ["question", "body"].map(String::from).into();
        let roles = Roles { body: Some(1), ..Roles::default() };
        let mut sheet = Self { columns, roles, rows: Vec::new() };
        for (number, texts) in (1..).zip(rows) {
            sheet.push(number, texts.map(String::from).into())?;
        }
        Ok(sheet)
    }

    /// For one that was read back from an index.
    pub(crate) fn is_sound(&self) -> bool {
        let width = self.columns.len();
        self.roles.columns().all(|column| column < width)
            && self.rows.iter().all(|row| row.len() == width)
    }

    /// An index of format 1 has its answers in a column with no role.
    pub(super) fn with_named_answer(mut self) -> Self {
        let named = self.columns.iter().position(|name| key(name) == "answer");
        self.roles.answer = self.roles.answer.or(named);
        self
    }

    fn push(&mut self, line: usize, cells: Vec<String>) -> Result<(), TableError> {
        let question = cells.get(self.roles.question).map_or("", String::as_str);
        check_length(question).map_err(|error| TableError::row(line, error.to_string()))?;
        self.rows.push(cells);
        check_count(self.rows.len())
    }
}
