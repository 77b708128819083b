//! Groups of duplicates, or of questions on one topic.
//!
//! Each entry in turn joins the group of one of its neighbours if it matches that group's
//! representative, and otherwise starts its own. So no chain of loose matches can grow a group.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;

use super::{Collection, Neighbour, Neighbours, Progress, placeholder::key_words, vectors::BLOCK};
use crate::parallel;

/// The representatives that the pair model tries for each entry, the likest first.
const TRIES: usize = 2;
/// The pair model is not trusted on a pair that is less alike than this.
const LEAST_LIKENESS: f32 = 0.55;
/// Higher than a verdict's threshold: among thousands of candidates, the best often passes that one
/// by chance, and a wrong merge costs more than a missed one.
const DUPLICATE_THRESHOLD: f64 = 0.8;
/// Looser than this, a group's members are often on different topics from each other.
const TOPIC_THRESHOLD: f64 = 0.75;

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Criterion {
    /// The least score with which a row joins a representative. See [`Self::threshold`].
    pub threshold: Option<f64>,
    /// Score by closeness of topic, and not by the probability of a duplicate.
    pub related: bool,
}

impl Criterion {
    pub fn is_valid(self) -> bool {
        self.threshold.is_none_or(|threshold| (0.0..=1.0).contains(&threshold))
    }

    /// The one that was given, or else the default.
    pub fn threshold(self, collection: &Collection) -> f64 {
        let duplicate = collection.model.card().thresholds.duplicate.max(DUPLICATE_THRESHOLD);
        self.threshold.unwrap_or(if self.related { TOPIC_THRESHOLD } else { duplicate })
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Member {
    /// Its place among the collection's questions.
    pub row: usize,
    /// Against the representative.
    pub score: f64,
}

/// Two rows or more: the representative, and then the others from the best match down.
#[derive(Clone, Debug, PartialEq)]
pub struct Group(pub Vec<Member>);

/// An entry's representative, which may be itself, and their score.
type Place = (u32, f64);
type Probabilities = FxHashMap<[u32; 2], f64>;

/// Serves one collection. It keeps the neighbours and probabilities that it finds, so another
/// threshold costs little.
#[derive(Default)]
pub struct Grouper {
    finder: Neighbours,
    neighbours: Vec<Vec<Neighbour>>,
    probabilities: Probabilities,
}

/// One grouping under way.
pub struct Pass {
    criterion: Criterion,
    places: Vec<Place>,
}

impl Grouper {
    /// Places some more of the entries.
    pub fn step(&mut self, collection: &Collection, pass: &mut Pass) -> Progress {
        let (start, total) = (pass.places.len(), collection.entries.len());
        let (Self { finder, neighbours, probabilities }, end) = (self, total.min(start + BLOCK));
        if neighbours.len() < end {
            neighbours.extend(finder.next_block(collection));
        }
        // A graph grows on one thread, so the others score this block meanwhile.
        let (next, ()) = parallel::join(
            || (neighbours.len() == end).then(|| finder.next_block(collection)),
            || pass.place(collection, neighbours, probabilities, end),
        );
        neighbours.extend(next.into_iter().flatten());
        Progress { done: pass.places.len(), total }
    }

    /// All the steps at once.
    pub fn groups(&mut self, collection: &Collection, criterion: Criterion) -> Vec<Group> {
        let mut pass = Pass::new(criterion);
        while self.step(collection, &mut pass).done < collection.entries.len() {}
        pass.groups(collection)
    }
}

impl Pass {
    pub fn new(criterion: Criterion) -> Self {
        Self { criterion, places: Vec::new() }
    }

    /// In rounds, each of the entries whose neighbours are placed. That gives what one at a time would.
    fn place(
        &mut self,
        collection: &Collection,
        neighbours: &[Vec<Neighbour>],
        known: &mut Probabilities,
        end: usize,
    ) {
        const WAITING: u32 = u32::MAX;
        let mut waiting: Vec<usize> = (self.places.len()..end).collect();
        self.places.resize(end, (WAITING, 0.0));
        while !waiting.is_empty() {
            let is_placed = |other: &Neighbour| self.places[other.entry as usize].0 != WAITING;
            let ready: Vec<usize> =
                waiting.extract_if(.., |entry| neighbours[*entry].iter().all(is_placed)).collect();
            let tried = parallel::map(&ready, |&entry| {
                self.try_groups(collection, entry, &neighbours[entry], known)
            });
            let threshold = self.criterion.threshold(collection);
            for (entry, tried) in ready.into_iter().zip(tried) {
                let joined = tried.last().copied().filter(|&(_, score)| score >= threshold);
                self.places[entry] = joined.unwrap_or((entry as u32, 1.0));
                if !self.criterion.related {
                    known.extend(
                        tried.iter().map(|&(leader, score)| ([entry as u32, leader], score)),
                    );
                }
            }
        }
    }

    /// Scores an entry against its neighbours' representatives, up to the first that it matches.
    fn try_groups(
        &self,
        collection: &Collection,
        entry: usize,
        neighbours: &[Neighbour],
        known: &Probabilities,
    ) -> Vec<Place> {
        let likeness = |leader: u32| match self.criterion.related {
            true => topic_score(collection, [entry, leader as usize]).into(),
            false => collection.vectors.likeness(entry, leader as usize).into(),
        };
        let leaders = neighbours.iter().map(|other| self.places[other.entry as usize].0);
        let mut leaders: Vec<Place> = leaders.map(|leader| (leader, likeness(leader))).collect();
        leaders.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        leaders.dedup();
        if self.criterion.related {
            leaders.truncate(1);
            return leaders;
        }
        leaders.retain(|&(_, likeness)| likeness >= LEAST_LIKENESS.into());

        let (mut encoding, mut tried) = (None, Vec::new());
        for &(leader, _) in leaders.iter().take(TRIES) {
            let probability = known.get(&[entry as u32, leader]).copied().unwrap_or_else(|| {
                let encoding = encoding.get_or_insert_with(|| collection.encoding(entry));
                collection
                    .score((&collection.entries[entry], encoding), leader as usize)
                    .probability
            });
            tried.push((leader, probability));
            if probability >= self.criterion.threshold(collection) {
                break;
            }
        }
        tried
    }

    /// The largest first, once every step is taken.
    pub fn groups(&self, collection: &Collection) -> Vec<Group> {
        let mut groups = vec![Group(Vec::new()); self.places.len()];
        for (&(leader, score), rows) in self.places.iter().zip(&collection.rows) {
            groups[leader as usize]
                .0
                .extend(rows.iter().map(|&row| Member { row: row as usize, score }));
        }
        groups.retain(|group| group.0.len() > 1);
        groups.iter_mut().for_each(|group| group.0.sort_by(|a, b| b.score.total_cmp(&a.score)));
        groups.sort_by_key(|group| (std::cmp::Reverse(group.0.len()), group.0[0].row));
        groups
    }
}

/// The best of three views, since a number or a typo can hide a topic from any one of them.
fn topic_score(collection: &Collection, [entry, leader]: [usize; 2]) -> f32 {
    let vectors = &collection.vectors;
    let [own, theirs] = [entry, leader].map(|entry| {
        let words = key_words(&collection.entries[entry].text);
        FxHashSet::from_iter(words.filter(|word| !word.contains(char::is_numeric)))
    });
    let shared_words =
        own.intersection(&theirs).count() as f32 / own.union(&theirs).count().max(1) as f32;
    let closeness = vectors.closeness(vectors.get(entry), leader).unwrap_or(-1.0);
    vectors.likeness(entry, leader).max(closeness).max(shared_words).min(1.0)
}
