//! A row as JSON and JavaScript have it.

use serde::{Serialize, Serializer};

use super::Collection;
use crate::table::{Row, distinct_names};

#[derive(Serialize)]
pub struct Described<'a> {
    row: usize,
    id: String,
    question: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    body: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    answer: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    url: &'a str,
    fields: Fields<'a>,
}

/// Every cell, by its column's name.
struct Fields<'a>(&'a [String], Row<'a>);

impl Serialize for Fields<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(names, row) = self;
        serializer.collect_map(names.iter().zip((0..).map(|column| row.cell(column))))
    }
}

impl Collection {
    pub fn describe(&self, place: usize) -> Described<'_> {
        let row = self.questions.row(place);
        Described {
            row: place,
            id: row.id().into(),
            question: row.question(),
            body: row.body(),
            answer: row.answer(),
            url: row.url(),
            fields: Fields(
                self.field_names.get_or_init(|| distinct_names(self.questions.columns())),
                row,
            ),
        }
    }
}
