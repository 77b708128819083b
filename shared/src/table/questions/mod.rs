//! A collection's rows, from any number of files of any kind.

mod delimited;
mod json;

mod published;
mod roles;

use std::{borrow::Cow, io::Read};

use serde::{Deserialize, Serialize};

use super::{
    ColumnChoice, Document, TableError, documents::extension, header::key, limits::check_count,
    records::to_text,
};
use crate::{collection::SavedVectors, text::check_length};
use roles::Roles;

/// One file's table. A row may end early, and its other cells are then empty.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Sheet {
    columns: Vec<String>,
    roles: Roles,
    rows: Vec<Vec<String>>,
}

impl Sheet {
    fn of_headings(headings: Vec<[String; 3]>) -> Result<Self, TableError> {
        let columns = ["question", "url", "answer"].map(String::from).into();
        let mut sheet =
            Self { columns, roles: Roles { url: Some(1), ..Roles::default() }, rows: Vec::new() };
        (1..).zip(headings).try_for_each(|(number, row)| sheet.push(number, row.into()))?;
        Ok(sheet)
    }

    /// For one that was read back from an index.
    pub(crate) fn is_sound(&self) -> bool {
        let width = self.columns.len();
        self.roles.columns().all(|column| column < width)
            && self.rows.iter().all(|row| row.len() == width)
    }

    fn push(&mut self, line: usize, cells: Vec<String>) -> Result<(), TableError> {
        let question = cells.get(self.roles.question).map_or("", String::as_str);
        check_length(question)
            .map_err(|error| TableError::Row { line, cause: error.to_string() })?;
        self.rows.push(cells);
        check_count(self.rows.len())
    }
}

struct Source {
    name: String,
    /// By their places among all the files' columns.
    roles: Roles,
    first_row: usize,
}

#[derive(Default)]
pub struct Questions {
    columns: Vec<String>,
    rows: Vec<Vec<String>>,
    sources: Vec<Source>,
    /// From the files that were indexes.
    pub(crate) saved: Vec<SavedVectors>,
    /// What the user should know of how the files were read.
    pub notices: Vec<String>,
}

impl Questions {
    /// Adds a file's rows. The end of `name` tells its kind where the contents do not.
    pub fn add(
        &mut self,
        name: &str,
        file: impl Read,
        choice: &ColumnChoice,
    ) -> Result<(), TableError> {
        self.add_document(name, Document::read(name, file)?, choice)
    }

    pub fn add_document(
        &mut self,
        name: &str,
        document: Document,
        choice: &ColumnChoice,
    ) -> Result<(), TableError> {
        let text = match document {
            Document::Workbook(sheets) => return self.add_workbook(name, &sheets, choice),
            Document::Page(headings) => return self.append(name, Sheet::of_headings(headings)?),
            Document::Decoded(text) => text,
            Document::Plain(bytes) => match SavedVectors::read(name, &bytes)? {
                Some((sheet, vectors)) => {
                    self.saved.push(vectors);
                    return self.append(name, sheet);
                }
                None => to_text(bytes, 1)?,
            },
        };
        let extension = extension(name);
        let sheet = if json::is_json(&text, &extension) {
            json::read(&text, choice)?
        } else {
            self.read_delimited(name, &text, delimited::Header::find(&text, &extension, choice)?)?
        };
        self.append(name, sheet)
    }

    /// Reads the sheets that name a question column or, if none does, the first.
    fn add_workbook(
        &mut self,
        name: &str,
        sheets: &[(String, String)],
        choice: &ColumnChoice,
    ) -> Result<(), TableError> {
        let headers: Vec<_> =
            sheets.iter().map(|(_, csv)| delimited::Header::of_sheet(csv, choice)).collect();
        let is_named = |header: &Result<delimited::Header, _>| {
            header.as_ref().is_ok_and(delimited::Header::is_named)
        };
        let any_named = headers.iter().any(is_named);
        for (place, header) in headers.into_iter().enumerate() {
            let name = match sheets.len() {
                1 => name.into(),
                _ => format!("{name}, sheet {}", sheets[place].0),
            };
            if is_named(&header) || (!any_named && place == 0) {
                let sheet = self.read_delimited(&name, &sheets[place].1, header?)?;
                self.append(&name, sheet)?;
            } else {
                self.notices.push(format!("{name}: left out, since it names no question column"));
            }
        }
        Ok(())
    }

    fn read_delimited(
        &mut self,
        name: &str,
        text: &str,
        header: delimited::Header,
    ) -> Result<Sheet, TableError> {
        if header.rows_above > 0 {
            let count = header.rows_above;
            self.notices.push(format!("{name}: passed over {count} line(s) above the table"));
        }
        header.read(text)
    }

    /// Columns of one name in different files become one. Those that a file repeats stay apart.
    fn append(&mut self, name: &str, sheet: Sheet) -> Result<(), TableError> {
        check_count(self.rows.len() + sheet.rows.len())?;
        self.notices
            .extend(sheet.rows.is_empty().then(|| format!("{name}: there are no questions in it")));
        let mut free: Vec<Option<String>> = self.columns.iter().map(|own| Some(key(own))).collect();
        let mut place = |column: String| {
            let wanted = Some(key(&column));
            let found = free.iter().position(|own| *own == wanted);
            found.inspect(|&place| free[place] = None).unwrap_or_else(|| {
                self.columns.push(column);
                self.columns.len() - 1
            })
        };
        let places: Vec<usize> = sheet.columns.into_iter().map(&mut place).collect();
        let (roles, first_row) = (sheet.roles.moved_to(&places), self.rows.len());
        self.sources.push(Source { name: name.into(), roles, first_row });

        let in_place = places.iter().copied().eq(0..places.len());
        self.rows.extend(sheet.rows.into_iter().map(|cells| {
            if in_place {
                return cells;
            }
            let mut moved = vec![String::new(); self.columns.len()];
            places.iter().zip(cells).for_each(|(&place, cell)| moved[place] = cell);
            moved
        }));
        Ok(())
    }

    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    /// The first of the columns that have this name, in any case.
    pub fn column(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|own| key(own) == key(name))
    }

    /// The columns that the first file's question and body were read from.
    pub fn chosen_columns(&self) -> Vec<&str> {
        let roles = self.sources.iter().take(1).map(|source| source.roles);
        let chosen = roles.flat_map(|roles| [Some(roles.question), roles.body]).flatten();
        chosen.map(|column| self.columns[column].as_str()).collect()
    }

    pub fn has_several_sources(&self) -> bool {
        self.sources.len() > 1
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// `place` counts from 0, through all the files.
    pub fn row(&self, place: usize) -> Row<'_> {
        let source = self.sources.partition_point(|source| source.first_row <= place) - 1;
        Row { place, cells: &self.rows[place], source: &self.sources[source] }
    }

    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        (0..self.len()).map(|place| self.row(place))
    }
}

#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub place: usize,
    cells: &'a [String],
    source: &'a Source,
}

impl<'a> Row<'a> {
    pub fn cell(self, column: usize) -> &'a str {
        self.cells.get(column).map_or("", String::as_str)
    }

    /// The question, or its subject if it has a body too.
    pub fn question(self) -> &'a str {
        self.cell(self.source.roles.question).trim()
    }

    pub fn body(self) -> &'a str {
        self.role(self.source.roles.body)
    }

    pub fn url(self) -> &'a str {
        self.role(self.source.roles.url)
    }

    /// The file's own id, or else the row's number from 1.
    pub fn id(self) -> Cow<'a, str> {
        match self.role(self.source.roles.id) {
            "" => (self.place + 1).to_string().into(),
            id => id.into(),
        }
    }

    /// The name of its file.
    pub fn source(self) -> &'a str {
        &self.source.name
    }

    fn role(self, column: Option<usize>) -> &'a str {
        column.map_or("", |column| self.cell(column).trim())
    }
}
