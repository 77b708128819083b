//! A collection's rows, from any number of files of any kind.

mod mail;
mod published;
mod sheet;

use std::{borrow::Cow, io::Read};

use super::{
    Choice, Document, IndexFile, Reading, TableError,
    grid::{Expected, Table},
    limits::check_count,
    names::key,
    roles::{Roles, select},
};
use crate::pages::Pages;
pub(crate) use sheet::Sheet;

/// What kind of file a source is, which decides what of it an index may publish.
#[derive(Clone, Copy, PartialEq)]
enum Origin {
    /// An export, which may hold mail.
    Table,
    /// One page, or an index.
    Page,
    /// A site that is being published, answers and all.
    Site,
}

struct Source {
    name: String,
    origin: Origin,
    /// By their places among all the files' columns.
    roles: Roles,
    first_row: usize,
}

#[derive(Default)]
pub struct Questions {
    columns: Vec<String>,
    rows: Vec<Vec<String>>,
    sources: Vec<Source>,
    readings: Vec<Reading>,
    /// What comes before the number of a row that has no id, so that it is no other row's.
    number_prefix: String,
    /// From the files that were indexes.
    pub(crate) indexes: Vec<IndexFile>,
    /// What the user should know of how the files were read.
    pub notices: Vec<String>,
}

impl Questions {
    /// From each row's question and body, for rows that come from no file.
    pub fn of_texts<'a>(rows: impl IntoIterator<Item = [&'a str; 2]>) -> Result<Self, TableError> {
        let mut questions = Self::default();
        questions.append(whole_file(""), Origin::Table, Sheet::of_texts(rows)?)?;
        Ok(questions)
    }

    /// Adds a file's rows. The end of `name` tells its kind where the contents do not.
    pub fn add(&mut self, name: &str, file: impl Read, choice: &Choice) -> Result<(), TableError> {
        self.add_document(name, Document::read(name, file)?, choice)
    }

    #[doc(hidden)]
    pub fn add_document(
        &mut self,
        name: &str,
        document: Document,
        choice: &Choice,
    ) -> Result<(), TableError> {
        if let Document::Page(Pages { entries, is_site, notices }) = document {
            self.notices.extend(notices.iter().map(|notice| format!("{name}: {notice}")));
            let origin = if is_site { Origin::Site } else { Origin::Page };
            return self.append(whole_file(name), origin, Sheet::of_entries(entries)?);
        }
        if let Document::Plain(bytes) = &document
            && let Some((sheet, index)) = IndexFile::read(name, bytes)?
        {
            self.indexes.push(index);
            return self.append(whole_file(name), Origin::Page, sheet.with_named_answer());
        }
        let tables = Table::of_document(name, document, Expected::Anything, choice)?;
        let mut selection = select(tables, choice, Roles::find)?;
        let mut read = Vec::new();
        for (mut table, roles) in std::mem::take(&mut selection.tables) {
            let sheet = Sheet::read(&mut table, roles)?;
            read.push((selection.reading(name, &table), sheet, table));
        }
        self.notices.extend(selection.left_out.map(|notice| format!("{name}: {notice}")));
        for (reading, sheet, table) in read {
            let is_unnamed = !table.has_names && sheet.columns.len() > 1;
            let unnamed =
                is_unnamed.then(|| "there is no header, so the columns are numbered".into());
            let (notices, source) = (table.remarks.notices().chain(unnamed), reading.source());
            self.notices.extend(notices.map(|notice| format!("{source}: {notice}")));
            self.append(reading, Origin::Table, sheet)?;
        }
        Ok(())
    }

    /// Columns of one name in different files become one. Those that a file repeats stay apart.
    fn append(&mut self, reading: Reading, origin: Origin, sheet: Sheet) -> Result<(), TableError> {
        check_count(self.rows.len() + sheet.rows.len())?;
        let name = reading.source();
        self.notices
            .extend(sheet.rows.is_empty().then(|| format!("{name}: there are no questions in it")));
        self.readings.push(completed(reading, &sheet));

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
        self.sources.push(Source { name, origin, roles, first_row });

        let in_place = places.iter().copied().eq(0..places.len());
        self.rows.extend(sheet.rows.into_iter().map(|cells| {
            if in_place {
                return cells;
            }
            let mut moved = vec![String::new(); self.columns.len()];
            places.iter().zip(cells).for_each(|(&place, cell)| moved[place] = cell);
            moved
        }));
        self.free_number_prefix(first_row);
        Ok(())
    }

    /// Lengthens the prefix past any id, from that row on, that a row's number could be taken for.
    fn free_number_prefix(&mut self, first_row: usize) {
        let repeats = |id: &str| {
            (id.len() - id.trim_start_matches(NUMBER_PREFIX).len()) / NUMBER_PREFIX.len()
        };
        let ids = (first_row..self.len()).filter_map(|place| self.row(place).own_id());
        if let Some(most) = ids.map(repeats).max() {
            self.number_prefix = NUMBER_PREFIX.repeat(repeats(&self.number_prefix).max(most + 1));
        }
    }

    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    /// The first of the columns that have this name, in any case.
    pub fn column(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|own| key(own) == key(name))
    }

    /// One for each file or sheet, in order.
    pub fn readings(&self) -> &[Reading] {
        &self.readings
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
        let (cells, source) = (&self.rows[place], &self.sources[source]);
        Row { place, cells, source, number_prefix: &self.number_prefix }
    }

    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        (0..self.len()).map(|place| self.row(place))
    }
}

const NUMBER_PREFIX: &str = "row-";

fn whole_file(name: &str) -> Reading {
    Reading { file: name.into(), ..Reading::default() }
}

fn completed(reading: Reading, sheet: &Sheet) -> Reading {
    let Roles { question, body, id, url, answer } = sheet.roles;
    let [body, id, url, answer] =
        [body, id, url, answer].map(|role| Some(sheet.columns[role?].clone()));
    let (columns, question) = (sheet.columns.clone(), sheet.columns[question].clone());
    Reading { columns, question, body, id, url, answer, rows: sheet.rows.len(), ..reading }
}

#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub place: usize,
    cells: &'a [String],
    source: &'a Source,
    number_prefix: &'a str,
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

    pub fn answer(self) -> &'a str {
        self.role(self.source.roles.answer)
    }

    pub fn url(self) -> &'a str {
        self.role(self.source.roles.url)
    }

    /// The id that its file gives it.
    pub fn own_id(self) -> Option<&'a str> {
        Some(self.role(self.source.roles.id)).filter(|id| !id.is_empty())
    }

    /// Its own id, or else its number from 1: `7`, or `row-7` where other rows have ids.
    pub fn id(self) -> Cow<'a, str> {
        let number = || format!("{}{}", self.number_prefix, self.place + 1).into();
        self.own_id().map_or_else(number, Cow::from)
    }

    /// The name of its file.
    pub fn source(self) -> &'a str {
        &self.source.name
    }

    fn role(self, column: Option<usize>) -> &'a str {
        column.map_or("", |column| self.cell(column).trim())
    }
}
