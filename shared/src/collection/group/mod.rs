//! The fourth stage: groups of duplicates, topics, and the rows that another collection has.

mod decision_file;
mod decisions;
mod duplicates;
mod neighbours;
mod overlap;
mod report;
mod topics;

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::{Collection, Progress};
pub use decisions::Decision;
use duplicates::{Duplicates, Probabilities};
use neighbours::Neighbours;
pub use overlap::Overlap;
pub use report::Report;
use topics::Topics;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Criterion {
    /// The least probability with which a row joins a group, or the least closeness with which two
    /// topics become one. See [`Self::threshold`].
    pub threshold: Option<f64>,
    /// Find topics, and not duplicates.
    pub related: bool,
}

impl Criterion {
    pub fn is_valid(self) -> bool {
        self.threshold.is_none_or(|threshold| (0.0..=1.0).contains(&threshold))
    }

    /// The one that was given, or else the model's.
    pub fn threshold(self, collection: &Collection) -> f64 {
        let ranker = collection.ranker();
        self.threshold.unwrap_or_else(|| match self.related {
            true => ranker.topic_threshold,
            false => collection.no_looser_than_pairs(ranker.merge_threshold),
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Member {
    /// Its place among the collection's questions.
    #[serde(skip)]
    pub row: usize,
    /// Against the representative: the probability of a duplicate, or in a topic the closeness.
    pub score: f64,
}

/// Two rows or more: the representative, and then the others from the best match down. A topic's
/// representative is its most typical question.
#[derive(Clone, Debug, PartialEq)]
pub struct Group(pub Vec<Member>);

/// An entry's representative, which may be itself, and their score.
#[derive(Clone, Copy)]
struct Place {
    leader: u32,
    score: f64,
}

/// Serves one collection. It keeps the neighbours and probabilities that it finds, so another
/// threshold costs little.
#[derive(Default)]
pub struct Grouper {
    neighbours: Neighbours,
    probabilities: Probabilities,
}

/// One grouping under way.
pub struct Pass {
    criterion: Criterion,
    duplicates: Duplicates,
    topics: Topics,
}

impl Grouper {
    /// Finds some more entries' neighbours, and after those places some more of the entries.
    pub fn step(&mut self, collection: &Collection, pass: &mut Pass) -> Progress {
        let (count, threshold) = (collection.entries.len(), pass.criterion.threshold(collection));
        let Self { neighbours, probabilities } = self;
        let placed = if neighbours.done() < count {
            neighbours.step(collection);
            0
        } else if pass.criterion.related {
            pass.topics.step(collection, neighbours, threshold as f32)
        } else {
            pass.duplicates.step(collection, neighbours, probabilities, threshold)
        };
        Progress { done: neighbours.done() + 3 * placed, total: 4 * count }
    }

    /// All the steps at once.
    pub fn groups(&mut self, collection: &Collection, criterion: Criterion) -> Vec<Group> {
        let mut pass = Pass::new(criterion);
        while !self.step(collection, &mut pass).is_done() {}
        pass.groups(collection)
    }
}

impl Pass {
    pub fn new(criterion: Criterion) -> Self {
        Self { criterion, duplicates: Duplicates::default(), topics: Topics::default() }
    }

    pub fn criterion(&self) -> Criterion {
        self.criterion
    }

    /// The largest first, once every step is taken.
    pub fn groups(&self, collection: &Collection) -> Vec<Group> {
        self.decided(collection, &[])
    }

    /// As [`Self::groups`], with accepted pairs held together and rejected ones apart.
    pub fn decided(&self, collection: &Collection, decisions: &[Decision]) -> Vec<Group> {
        let mut groups = match self.criterion.related {
            true => {
                decisions::groups(collection, &self.topics.places, decisions, topics::closeness)
            }
            false => decisions::groups(
                collection,
                &self.duplicates.places,
                decisions,
                duplicates::probability,
            ),
        };
        groups
            .iter_mut()
            .for_each(|group| group.0[1..].sort_by(|a, b| b.score.total_cmp(&a.score)));
        groups.sort_by_key(|group| (Reverse(group.0.len()), group.0[0].row));
        groups
    }
}
