//! What of a collection may go into an index, which anyone can download.

use super::{
    Origin, Questions, Row, Sheet, Source,
    mail::{is_mail, own_text, without_addresses},
    whole_file,
};
use crate::table::{
    ErrorKind, TableError,
    error::excerpt,
    kind::Kind,
    names::key,
    roles::{Roles, chosen},
};

impl Questions {
    /// Each row's id, question and address, and the columns named in `keep`. A body or an answer has
    /// to be named too, by its column or as `body` or `answer`. The questions and bodies of an
    /// export lose any quoted mail, signature and e-mail address.
    pub fn published(mut self, keep: &[String]) -> Result<Self, TableError> {
        let kept: Vec<Vec<usize>> =
            keep.iter().map(|name| self.columns_to_keep(name)).collect::<Result<_, _>>()?;
        let kept = kept.concat();
        for source in &mut self.sources {
            let is_private = |column: &mut usize| !kept.contains(column);
            if let Some(body) = source.roles.body.take_if(is_private) {
                let (name, body) = (&source.name, &self.columns[body]);
                self.notices.push(format!(
                    "{name}: {body} is not among the columns to keep, so only the subjects will be searched"
                ));
            }
            if source.origin != Origin::Site {
                source.roles.answer.take_if(is_private);
            }
        }
        self.cut_questions();
        if self.rows().all(|row| row.question().is_empty()) {
            let mut cause = "there are no questions to index".to_owned();
            if let Some(reading) = self.readings.iter().find(|reading| reading.rows > 0) {
                cause += &format!(": {} has none in \"{}\"", reading.file, reading.question);
            }
            return Err(TableError::new(ErrorKind::Empty, cause));
        }
        let sheet = self.sheet_with(&kept);
        let mut published =
            Self { indexes: self.indexes, notices: self.notices, ..Self::default() };
        published.append(whole_file(""), Origin::Page, sheet)?;
        published.readings = self.readings;
        Ok(published)
    }

    fn columns_to_keep(&self, name: &str) -> Result<Vec<usize>, TableError> {
        let roles = self.sources.iter().map(|source| source.roles);
        let mut columns: Vec<usize> = match &*key(name) {
            "body" => roles.filter_map(|roles| roles.body).collect(),
            "answer" => roles.filter_map(|roles| roles.answer).collect(),
            _ => Vec::new(),
        };
        // A column that has the very name is the one that was meant.
        if let Some(column) = self.column(name) {
            columns = vec![column];
        } else if columns.is_empty() {
            columns.extend(chosen(&self.columns, name));
        }
        if columns.is_empty() {
            let cause = format!("there is no column {name} to keep");
            return Err(TableError::columns(cause, &self.columns));
        }
        Ok(columns)
    }

    fn cut_questions(&mut self) {
        let (mut cut, mut hidden) = (0, 0);
        for place in 0..self.len() {
            let &Source { origin, roles, .. } = self.row(place).source;
            let columns = [Some(roles.question), roles.body].into_iter().flatten();
            for column in columns.filter(|_| origin == Origin::Table) {
                let Some(cell) = self.rows[place].get_mut(column) else { continue };
                let (whole, is_body) = (cell.trim(), column != roles.question);
                let own = match Kind::of(whole) {
                    Kind::Serialised => String::new(),
                    _ if is_body && !is_mail(whole) => whole.into(),
                    _ => own_text(whole),
                };
                cut += usize::from(own != whole);
                *cell = without_addresses(&own);
                hidden += usize::from(*cell != own);
            }
        }
        let notices = [
            (cut, "cut quoted mail, a signature or serialised data from"),
            (hidden, "took e-mail addresses out of"),
        ];
        let notices = notices.into_iter().filter(|&(count, _)| count > 0);
        self.notices.extend(notices.map(|(count, what)| format!("{what} {count} text(s)")));
    }

    /// Lines that show `count` rows from all through the collection, with each of their cells.
    #[doc(hidden)]
    pub fn sample(&self, count: usize) -> Vec<String> {
        let count = count.min(self.len());
        let line = |step: usize| {
            let row = self.row(step * (self.len() - 1) / (count - 1).max(1));
            let cells = self.columns.iter().enumerate();
            let cells = cells.map(|(column, name)| format!("{name} {}", excerpt(row.cell(column))));
            Vec::from_iter(cells).join(", ")
        };
        (0..count).map(line).collect()
    }

    /// All the files as one table.
    pub(crate) fn to_sheet(&self) -> Sheet {
        self.sheet_with(&(0..self.columns.len()).collect::<Vec<_>>())
    }

    fn sheet_with(&self, wanted: &[usize]) -> Sheet {
        let roles = || self.sources.iter().map(|source| source.roles);
        let mut columns = vec!["id".to_owned(), "question".to_owned()];
        let mut add = |name: Option<&str>| {
            columns.push(name?.into());
            Some(columns.len() - 1)
        };
        let url = add(roles().find_map(|roles| roles.url).map(|_| "url"));
        let body = add(roles().find_map(|roles| roles.body).map(|_| "body"));
        let answer = add(roles().find_map(|roles| roles.answer).map(|at| &*self.columns[at]));

        // A column is left to its role unless some row has it as a plain cell.
        let is_plain = |row: Row, column| {
            let is_id = self.columns[column] == "id" && row.cell(column) == row.id();
            let has_role = is_id || row.source.roles.columns().any(|own| own == column);
            !has_role && !row.cell(column).is_empty()
        };
        let has_role = |column| roles().any(|roles| roles.columns().any(|own| own == column));
        let mut others = Vec::new();
        for &column in wanted {
            let is_covered = (has_role(column) || self.columns[column] == "id")
                && !self.rows().any(|row| is_plain(row, column));
            others.extend((!is_covered && !others.contains(&column)).then_some(column));
        }
        columns.extend(others.iter().map(|&column| self.columns[column].clone()));
        let cells = |row: Row| {
            let own = [
                Some(row.question()),
                url.map(|_| row.url()),
                body.map(|_| row.body()),
                answer.map(|_| row.answer()),
            ];
            let rest =
                own.into_iter().flatten().chain(others.iter().map(|&column| row.cell(column)));
            [row.id().into_owned()].into_iter().chain(rest.map(String::from)).collect()
        };
        // Rows' numbers are not their own ids, which another file's rows could be matched by.
        let id = (!self.number_prefix.is_empty()).then_some(0);
        let roles = Roles { id, question: 1, url, body, answer };
        Sheet { columns, roles, rows: self.rows().map(cells).collect() }
    }
}
