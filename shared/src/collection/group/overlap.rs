//! The rows that another collection already has, as a FAQ or a test set may.

use super::Criterion;
use crate::{
    Verdict,
    collection::{Collection, Match, Progress, Query, SearchOptions},
    parallel,
};

/// Entries that one thread searches for in a step.
const ENTRIES_IN_A_STEP: usize = 32;

pub struct Overlap {
    criterion: Criterion,
    done: usize,
    matches: Vec<Option<Match>>,
}

impl Overlap {
    /// A row is marked if it has a duplicate, at the criterion's threshold if it has one. For
    /// topics, it is marked if a search would suggest anything.
    pub fn new(criterion: Criterion) -> Self {
        Self { criterion, done: 0, matches: Vec::new() }
    }

    /// Searches `other` for some more of the collection's rows.
    pub fn step(&mut self, collection: &Collection, other: &Collection) -> Progress {
        self.matches.resize(collection.questions.len(), None);
        let total = collection.entries.len();
        let entries = self.done..total.min(self.done + ENTRIES_IN_A_STEP * parallel::threads());
        self.done = entries.end;
        // With no id, since a row that both files have is just what is being looked for.
        let query = |entry| Query { id: None, ..collection.row_of(entry).into() };
        let threshold = self.criterion.threshold.filter(|_| !self.criterion.related);
        let options = SearchOptions { all: threshold.is_some(), ..SearchOptions::default() };
        let results = other.search_many(&Vec::from_iter(entries.clone().map(query)), options);
        for (entry, found) in entries.zip(results) {
            let is_duplicate = |own: &&Match| match threshold {
                Some(threshold) => own.probability >= threshold,
                None => own.verdict == Verdict::Duplicate,
            };
            let best = found
                .iter()
                .find(is_duplicate)
                .or(found.first().filter(|_| self.criterion.related));
            for &row in &collection.entries[entry].rows {
                self.matches[row as usize] = best.cloned();
            }
        }
        Progress { done: self.done, total }
    }

    /// For each row of the collection, its match among the other's rows.
    pub fn matches(&self) -> &[Option<Match>] {
        &self.matches
    }
}
