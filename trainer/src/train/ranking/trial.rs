//! A labelled collection, split into entries and the queries that are asked of them.

use std::sync::Arc;

use anyhow::Result;
use shared::{
    Model,
    collection::{Builder, Collection, Query},
    table::Questions,
};
use xxhash_rust::xxh3::xxh3_64;

use crate::files::texts::{Labelled, LabelledRow};

/// One class in this many is left out of the entries, so that its rows have no answer there.
pub const FOLDS: usize = 4;
/// An intent is wider than one question, so this many of its rows are entries.
const ENTRIES_OF_AN_INTENT: usize = 3;
/// So that no one class is most of the queries.
const QUERIES_OF_A_CLASS: usize = 6;

/// The rows of one class.
pub type Class<'a> = Vec<&'a LabelledRow>;

/// Shuffled by their text, and so the same in every run. Those with duplicates come first.
pub fn classes(labelled: &Labelled) -> Vec<Class<'_>> {
    let hash = |row: &LabelledRow| xxh3_64(row.question.as_bytes());
    let mut rows = Vec::from_iter(&labelled.rows);
    rows.sort_by_cached_key(|row| (row.class, hash(row)));
    let mut classes = Vec::from_iter(rows.chunk_by(|a, b| a.class == b.class).map(<[_]>::to_vec));
    // By the hash's low half, since a larger class's least hash has a lower high half.
    classes.sort_by_cached_key(|rows| (rows.len() == 1, hash(rows[0]) as u32));
    classes
}

#[derive(Default)]
pub struct Trial<'a> {
    pub entries: Vec<&'a LabelledRow>,
    pub answerable: Vec<&'a LabelledRow>,
    pub unanswerable: Vec<&'a LabelledRow>,
    /// Somebody who types a question gives no body, and many collections have none.
    pub hides_query_bodies: bool,
    pub hides_entry_bodies: bool,
}

impl<'a> Trial<'a> {
    /// With up to `queries` of each sort. Each `fold` leaves out other classes.
    pub fn new(classes: &[Class<'a>], broad: bool, fold: usize, queries: usize) -> Self {
        let (mut entries, mut answerable, mut unanswerable) = (Vec::new(), Vec::new(), Vec::new());
        for (place, class) in classes.iter().enumerate() {
            let wanted = if broad { ENTRIES_OF_AN_INTENT } else { 1 };
            let kept = wanted.min(class.len() - 1).max(1);
            let mut rows = class.clone();
            rows.rotate_left(fold * (kept + QUERIES_OF_A_CLASS + 1) / 2 % class.len());
            if (place + fold) % FOLDS == FOLDS - 1 {
                unanswerable.extend((0..QUERIES_OF_A_CLASS).zip(rows));
            } else {
                answerable.extend((0..QUERIES_OF_A_CLASS).zip(rows.split_off(kept)));
                entries.extend(rows);
            }
        }
        // Every class gives one query before any gives a second.
        let [answerable, unanswerable] = [answerable, unanswerable].map(|mut rows| {
            rows.sort_by_key(|(turn, _)| *turn);
            rows.into_iter().take(queries).map(|(_, row)| row).collect()
        });
        Self { entries, answerable, unanswerable, ..Self::default() }
    }

    pub fn collection(&self, model: &Arc<Model>) -> Result<Collection> {
        let texts = self.entries.iter().map(|row| texts(row, self.hides_entry_bodies));
        Ok(Builder::new(model.clone(), Questions::of_texts(texts)?).finish())
    }

    pub fn queries(&self, rows: &[&'a LabelledRow]) -> Vec<Query<'a>> {
        let query = |row: &&'a LabelledRow| {
            let [question, body] = texts(row, self.hides_query_bodies);
            Query { question, body, id: None }
        };
        rows.iter().map(query).collect()
    }
}

fn texts(row: &LabelledRow, hides_body: bool) -> [&str; 2] {
    [row.question.trim(), if hides_body { "" } else { row.body.trim() }]
}
