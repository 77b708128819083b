//! The threshold at which topics come nearest to a collection's intents.

use std::{hash::Hash, sync::Arc};

use anyhow::Result;
use rustc_hash::FxHashMap;
use shared::{
    Model,
    collection::{Criterion, Grouper},
};

use super::trial::{Trial, classes};
use crate::files::texts::Labelled;

/// As many as a month of a small team's tickets has.
const INTENTS: usize = 50;
const ROWS_OF_AN_INTENT: usize = 16;

fn pairs_within<K: Hash + Eq>(keys: impl Iterator<Item = K>) -> f64 {
    let mut counts = FxHashMap::<K, usize>::default();
    keys.for_each(|key| *counts.entry(key).or_default() += 1);
    counts.values().map(|count| count * (count - 1) / 2).sum::<usize>() as f64
}

/// The one with the best pairwise F1. `None` if no collection has intents.
pub fn threshold(model: &Arc<Model>, collections: &[Labelled]) -> Result<Option<f64>> {
    let mut scores = Vec::from_iter((8..=28).map(|step| (f64::from(step) / 40.0, 0.0)));
    for labelled in collections.iter().filter(|labelled| labelled.broad) {
        let intents = classes(labelled).into_iter().take(INTENTS);
        let entries = intents.flat_map(|rows| rows.into_iter().take(ROWS_OF_AN_INTENT)).collect();
        let trial = Trial { entries, ..Trial::default() };
        let (collection, mut grouper) = (trial.collection(model)?, Grouper::default());
        let wanted = pairs_within(trial.entries.iter().map(|row| row.class));
        for (threshold, score) in &mut scores {
            let topics = grouper
                .groups(&collection, Criterion { threshold: Some(*threshold), related: true });
            let members = topics
                .iter()
                .zip(0..)
                .flat_map(|(topic, number)| topic.0.iter().map(move |member| (number, member.row)));
            let found = pairs_within(members.clone().map(|(topic, _)| topic));
            let right = pairs_within(members.map(|(topic, row)| (topic, trial.entries[row].class)));
            *score += 2.0 * right / (found + wanted).max(1.0);
        }
    }
    let best = scores.into_iter().max_by(|a, b| a.1.total_cmp(&b.1));
    Ok(best.filter(|(_, score)| *score > 0.0).map(|(threshold, _)| threshold))
}
