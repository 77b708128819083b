//! Rows' groups, from their entries' places and from what a reviewer decided.
//!
//! Links between rows are made in order of trust: acceptances, copies, and then the model's matches
//! from the best down. One that would bring a rejected pair together is left out.

use std::{cmp::Reverse, collections::BTreeMap};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Group, Member, Place};
use crate::{collection::Collection, sets::Sets};

/// Whether two rows, by their places, belong together. The later of two on one pair holds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Decision {
    pub first: usize,
    pub second: usize,
    pub duplicate: bool,
}

struct Links {
    sets: Sets,
    /// For a set, by its root, the rows that must stay out of it.
    rejected: FxHashMap<usize, Vec<usize>>,
}

impl Links {
    /// With the decisions alone.
    fn new(rows: usize, decisions: &[Decision]) -> Self {
        let pair = |own: &Decision| [own.first.min(own.second), own.first.max(own.second)];
        let mut latest =
            BTreeMap::from_iter(decisions.iter().map(|own| (pair(own), own.duplicate)));
        latest.retain(|&[first, second], _| first != second && second < rows);
        let mut links = Self { sets: Sets::new(rows), rejected: FxHashMap::default() };
        for (&[first, second], _) in latest.iter().filter(|(_, duplicate)| !**duplicate) {
            links.rejected.entry(first).or_default().push(second);
            links.rejected.entry(second).or_default().push(first);
        }
        latest.into_iter().filter(|own| own.1).for_each(|(rows, _)| links.link(rows));
        links
    }

    fn link(&mut self, rows: [usize; 2]) {
        let mut roots = rows.map(|row| self.sets.root(row));
        let rejected = |root: usize| self.rejected.get(&root).map_or(&[][..], Vec::as_slice);
        roots.sort_by_key(|&root| rejected(root).len());
        if roots[0] == roots[1]
            || rejected(roots[0]).iter().any(|&row| self.sets.root(row) == roots[1])
        {
            return;
        }
        let [root, absorbed] = self.sets.join(roots);
        if let Some(rows) = self.rejected.remove(&absorbed) {
            self.rejected.entry(root).or_default().extend(rows);
        }
    }
}

/// `score` is for an entry and a representative that only a decision brought together.
pub(super) fn groups(
    collection: &Collection,
    places: &[Place],
    decisions: &[Decision],
    score: fn(&Collection, usize, usize) -> f64,
) -> Vec<Group> {
    let entries = &collection.entries;
    let first_row = |entry: usize| entries[entry].rows[0] as usize;
    let mut links = Links::new(collection.questions.len(), decisions);
    let accepted = links.sets.clone();
    let mut followers = vec![0; places.len()];
    for (entry, place) in places.iter().enumerate() {
        let original = first_row(entry - usize::from(entries[entry].is_copy));
        entries[entry].rows.iter().for_each(|&row| links.link([row as usize, original]));
        followers[place.leader as usize] += entries[entry].rows.len();
    }
    let mut matches = Vec::from_iter(places.iter().zip(entries.iter()));
    matches.sort_by(|a, b| b.0.score.total_cmp(&a.0.score));
    for (place, entry) in matches {
        let leader = first_row(place.leader as usize);
        entry.rows.iter().for_each(|&row| links.link([row as usize, leader]));
    }

    let entry_of = |row: usize| entries.of_row(row).filter(|&entry| entry < places.len());
    let group = |mut rows: Vec<usize>| {
        // Whichever led the most rows goes on leading.
        let claim = |&row: &usize| entry_of(row).map(|entry| (followers[entry], Reverse(entry)));
        let leader = rows.iter().copied().rev().max_by_key(claim).unwrap_or(rows[0]);
        rows.sort_by_key(|&row| row != leader);
        let member = |row: usize| {
            let score = match (entry_of(row), entry_of(leader)) {
                _ if accepted.root(row) == accepted.root(leader) => 1.0,
                (Some(own), Some(theirs)) if places[own].leader as usize == theirs => {
                    places[own].score
                }
                (Some(own), Some(theirs)) => score(collection, own, theirs),
                _ => 0.0,
            };
            Member { row, score }
        };
        Group(rows.into_iter().map(member).collect())
    };
    links.sets.all().into_iter().filter(|rows| rows.len() > 1).map(group).collect()
}
