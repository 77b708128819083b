use std::fmt;

use serde::{Deserialize, Serialize};

/// What was taken from one file, or from one of its sheets.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Reading {
    pub file: String,
    pub sheet: Option<String>,
    /// Whether `sheet` is a JSON file's list.
    #[serde(skip)]
    pub is_list: bool,
    /// All the sheets, or a JSON file's lists, that can be chosen.
    pub sheets: Vec<String>,
    pub columns: Vec<String>,
    /// The line that has the columns' names.
    pub header: Option<usize>,
    /// Of a pair, the first question.
    pub question: String,
    pub second: Option<String>,
    pub label: Option<String>,
    pub body: Option<String>,
    pub answer: Option<String>,
    pub id: Option<String>,
    pub url: Option<String>,
    pub rows: usize,
}

impl Reading {
    /// The file, and its sheet if it has several.
    pub(super) fn source(&self) -> String {
        if self.sheets.len() > 1 { self.with_sheet() } else { self.file.clone() }
    }

    fn with_sheet(&self) -> String {
        let noun = if self.is_list { "list" } else { "sheet" };
        let sheet = self.sheet.as_ref().map(|sheet| format!(", {noun} {sheet}"));
        format!("{}{}", self.file, sheet.unwrap_or_default())
    }
}

impl fmt::Display for Reading {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.with_sheet())?;
        write!(out, ": read {} row(s), with the question in \"{}\"", self.rows, self.question)?;
        let roles = [
            ("second question", &self.second),
            ("label", &self.label),
            ("body", &self.body),
            ("answer", &self.answer),
            ("id", &self.id),
            ("link", &self.url),
        ];
        for (role, column) in roles {
            column.iter().try_for_each(|column| write!(out, ", the {role} in \"{column}\""))?;
        }
        Ok(())
    }
}
