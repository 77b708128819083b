//! A row as JSON and JavaScript have it.

use serde::{Serialize, Serializer};

use super::Collection;
use crate::table::{Row, distinct_names};

/// A row of a collection.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Row"))]
pub struct Described<'a> {
    /// Its place in the collection, from 0.
    row: usize,
    /// Its own id, or else its number from 1.
    id: String,
    /// The question, or its subject if it has a body.
    question: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    #[cfg_attr(test, ts(as = "Option<String>", optional))]
    body: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    #[cfg_attr(test, ts(as = "Option<String>", optional))]
    answer: &'a str,
    /// As the source has it, so check its scheme before you link to it.
    #[serde(skip_serializing_if = "str::is_empty")]
    #[cfg_attr(test, ts(as = "Option<String>", optional))]
    url: &'a str,
    /// Every column, by name.
    #[cfg_attr(test, ts(type = "Record<string, string>"))]
    fields: Fields<'a>,
}

/// A match or a member, with its row's text.
#[derive(Serialize)]
pub struct WithRow<'a, T> {
    #[serde(flatten)]
    row: Described<'a>,
    #[serde(flatten)]
    found: T,
}

struct Fields<'a>(&'a [String], Row<'a>);

impl Serialize for Fields<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(names, row) = self;
        serializer.collect_map(names.iter().zip((0..).map(|column| row.cell(column))))
    }
}

impl Collection {
    pub fn with_row<T>(&self, place: usize, found: T) -> WithRow<'_, T> {
        WithRow { row: self.describe(place), found }
    }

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
