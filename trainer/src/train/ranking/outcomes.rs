//! Searches the labelled collections, and keeps what is known of each query's best entries.

use std::sync::Arc;

use anyhow::Result;
use shared::{Model, collection::Evidence};

use super::trial::{FOLDS, Trial, classes};
use crate::{
    data::written::Topics,
    files::texts::{Labelled, LabelledRow},
};

/// The entries that are read for each query.
const DEPTH: usize = 10;
/// The answerable queries, and the unanswerable, for a kind of collection whose share is 1.
const QUERIES: f64 = 1_500.0;
/// A collection is tried with up to this many classes, and again with as many as a small FAQ has.
pub const MOST_CLASSES: usize = 4_000;
const FEW_CLASSES: usize = 16;

/// Each kind has its own share in a fit, however many rows it has.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// Issues with bodies, and their triagers' links.
    Tracker,
    Intents,
    /// Pairs, and the model-written questions.
    Rewordings,
}

impl Kind {
    pub const ALL: [Self; 3] = [Self::Tracker, Self::Intents, Self::Rewordings];

    fn of(labelled: &Labelled) -> Self {
        match labelled.rows.iter().any(|row| !row.body.is_empty()) {
            _ if labelled.broad => Self::Intents,
            true => Self::Tracker,
            false => Self::Rewordings,
        }
    }

    /// Rewordings were made to differ in their words, and near misses to share them. Alone, they
    /// would teach that shared words count against a match.
    pub fn share(self) -> f64 {
        if self == Self::Rewordings { 0.4 } else { 1.0 }
    }

    fn folds(self) -> usize {
        if self == Self::Rewordings { 1 } else { FOLDS }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Sort {
    Answerable,
    /// From the same collection, but its class was left out.
    Unanswerable,
    /// From another collection.
    Stranger,
}

pub struct Outcome {
    pub kind: Kind,
    pub sort: Sort,
    /// Never empty. With each, whether it is right.
    pub entries: Vec<(Evidence, bool)>,
}

pub fn gather(model: &Arc<Model>, collections: &[Labelled]) -> Result<Vec<Outcome>> {
    let kinds = Vec::from_iter(collections.iter().map(Kind::of));
    let written = Vec::from_iter(Topics::collections());
    let mut outcomes = Vec::new();
    for (labelled, &kind) in collections.iter().zip(&kinds) {
        let trials = kind.folds() * kinds.iter().filter(|own| **own == kind).count();
        let queries = (QUERIES * kind.share() / trials as f64).ceil() as usize;
        let others = written.iter().filter(|other| other.name != labelled.name);
        let strangers = Vec::from_iter(others.flat_map(|other| &other.rows));
        let classes = classes(labelled);
        for (fold, size) in
            (0..kind.folds()).flat_map(|fold| [(fold, MOST_CLASSES), (fold, FEW_CLASSES)])
        {
            let queries = queries.min(size);
            let trial =
                Trial::new(&classes[..size.min(classes.len())], labelled.broad, fold, queries);
            let trial =
                Trial { hides_query_bodies: fold > 0, hides_entry_bodies: fold % 2 == 1, ..trial };
            let count = trial.unanswerable.len().div_ceil(2).max(1);
            let stride = strangers.len().div_ceil(count).max(1);
            let strangers = strangers.iter().skip(outcomes.len() % stride).step_by(stride);
            outcomes.extend(run(model, &trial, kind, &Vec::from_iter(strangers.copied()))?);
        }
    }
    Ok(outcomes)
}

fn run<'a>(
    model: &Arc<Model>,
    trial: &Trial<'a>,
    kind: Kind,
    strangers: &[&'a LabelledRow],
) -> Result<Vec<Outcome>> {
    let (collection, mut outcomes) = (trial.collection(model)?, Vec::new());
    for (sort, rows) in [
        (Sort::Answerable, &trial.answerable[..]),
        (Sort::Unanswerable, &trial.unanswerable),
        (Sort::Stranger, strangers),
    ] {
        for (query, entries) in rows.iter().zip(collection.evidence(&trial.queries(rows), DEPTH)) {
            let is_right = |own: &Evidence| {
                sort == Sort::Answerable && trial.entries[own.row].class == query.class
            };
            // A query's very words are a duplicate whatever the weights are.
            if !entries.is_empty() && entries.iter().all(|own| own.ceiling < 1.0) {
                let entries = entries.into_iter().map(|own| (own, is_right(&own))).collect();
                outcomes.push(Outcome { kind, sort, entries });
            }
        }
    }
    Ok(outcomes)
}
