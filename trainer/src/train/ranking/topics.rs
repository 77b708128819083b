//! The threshold at which topics are about as wide as a collection's intents.

use std::sync::Arc;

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
/// The share of an intent's pairs of rows that must share a topic. Unlike precision, it does not
/// depend on how far apart a collection's intents happen to be. From 0.5 to 0.65 serve alike.
const RECALL: f64 = 0.6;

fn pairs_within(classes: impl Iterator<Item = u32>) -> f64 {
    let mut counts = FxHashMap::<u32, usize>::default();
    classes.for_each(|class| *counts.entry(class).or_default() += 1);
    counts.values().map(|count| count * (count - 1) / 2).sum::<usize>() as f64
}

/// The highest that reaches [`RECALL`]. `None` if no collection has intents.
pub fn threshold(model: &Arc<Model>, collections: &[Labelled]) -> Result<Option<f64>> {
    // For each threshold, the sum of the collections' recalls less the one wanted.
    let mut surpluses = Vec::from_iter((8..=28).map(|step| (f64::from(step) / 40.0, 0.0)));
    for labelled in collections.iter().filter(|labelled| labelled.broad) {
        let intents = classes(labelled).into_iter().take(INTENTS);
        let entries = intents.flat_map(|rows| rows.into_iter().take(ROWS_OF_AN_INTENT)).collect();
        let trial = Trial { entries, ..Trial::default() };
        let (collection, mut grouper) = (trial.collection(model)?, Grouper::default());
        let wanted = pairs_within(trial.entries.iter().map(|row| row.class));
        for (threshold, surplus) in &mut surpluses {
            let topics = grouper
                .groups(&collection, Criterion { threshold: Some(*threshold), related: true });
            let right = topics.iter().map(|topic| {
                pairs_within(topic.0.iter().map(|member| trial.entries[member.row].class))
            });
            *surplus += right.sum::<f64>() / wanted.max(1.0) - RECALL;
        }
    }
    Ok(surpluses.into_iter().rfind(|(_, surplus)| *surplus > 0.0).map(|(threshold, _)| threshold))
}
