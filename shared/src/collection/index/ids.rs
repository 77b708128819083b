//! Finds a row by its id, for somebody who types a ticket's number.

use xxhash_rust::xxh3::xxh3_64;

use crate::table::{Questions, Row};

/// The hash of each id that a file gave, with its row, in order.
pub(in crate::collection) struct Ids(Vec<(u64, usize)>);

fn key(id: &str) -> u64 {
    xxh3_64(id.trim_start_matches('#').to_lowercase().as_bytes())
}

impl Ids {
    pub fn new(questions: &Questions) -> Self {
        let keyed = |row: Row| Some((key(row.own_id()?), row.place));
        let mut ids = Vec::from_iter(questions.rows().filter_map(keyed));
        ids.sort_unstable();
        Self(ids)
    }

    pub fn rows(&self, id: &str) -> impl Iterator<Item = usize> {
        let wanted = key(id);
        let later = self.0[self.0.partition_point(|own| own.0 < wanted)..].iter();
        later.take_while(move |own| own.0 == wanted).map(|own| own.1)
    }

    /// An id that merely counts the rows must be typed with `#`, since "404" is seldom meant as one.
    pub fn typed(&self, text: &str) -> impl Iterator<Item = usize> {
        self.rows(text).filter(move |row| text.parse() != Ok(row + 1))
    }
}
