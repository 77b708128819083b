//! What of a collection may go into an index, which anyone can download.

use super::{Questions, Roles, Row, Sheet};
use crate::table::TableError;

impl Questions {
    /// Each row's id, question and address, and the columns named in `keep`. A body under a subject
    /// has to be named too.
    pub fn published(mut self, keep: &[String]) -> Result<Self, TableError> {
        let find = |name: &String| {
            self.column(name).ok_or_else(|| TableError::Columns {
                cause: format!("there is no column {name} to keep"),
                columns: self.columns.clone(),
            })
        };
        let kept: Vec<usize> = keep.iter().map(find).collect::<Result<_, _>>()?;
        for source in &mut self.sources {
            if let Some(body) = source.roles.body.take_if(|body| !kept.contains(body)) {
                let (name, body) = (&source.name, &self.columns[body]);
                self.notices.push(format!("{name}: {body} is not among the columns to keep, so only the subjects will be searched"));
            }
        }
        let sheet = self.sheet_with(&kept);
        let mut published = Self { saved: self.saved, notices: self.notices, ..Self::default() };
        published.append("", sheet)?;
        Ok(published)
    }

    /// All the files as one table.
    pub(crate) fn to_sheet(&self) -> Sheet {
        self.sheet_with(&(0..self.columns.len()).collect::<Vec<_>>())
    }

    fn sheet_with(&self, others: &[usize]) -> Sheet {
        let roles = || self.sources.iter().map(|source| source.roles);
        let has_role =
            |column: &&usize| roles().all(|roles| roles.columns().any(|own| own == **column));
        let others: Vec<usize> =
            others.iter().filter(|column| !has_role(column)).copied().collect();
        let mut columns = vec!["id".into(), "question".into()];
        let mut add = |name: &str, is_wanted: bool| {
            is_wanted.then(|| columns.push(name.into())).map(|()| columns.len() - 1)
        };
        let url = add("url", roles().any(|roles| roles.url.is_some()));
        let body = add("body", roles().any(|roles| roles.body.is_some()));
        columns.extend(others.iter().map(|&column| self.columns[column].clone()));
        let cells = |row: Row| {
            let own = [Some(row.question()), url.map(|_| row.url()), body.map(|_| row.body())];
            let rest =
                own.into_iter().flatten().chain(others.iter().map(|&column| row.cell(column)));
            [row.id().into_owned()].into_iter().chain(rest.map(String::from)).collect()
        };
        let roles = Roles { id: Some(0), question: 1, url, body };
        Sheet { columns, roles, rows: self.rows().map(cells).collect() }
    }
}
