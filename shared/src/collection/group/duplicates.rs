//! Groups of duplicates.
//!
//! Each entry in turn joins the group of one of its neighbours if it matches that group's
//! representative, and otherwise starts its own. So no chain of loose matches can grow a group.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use super::{Place, neighbours::Neighbours};
use crate::{
    collection::{
        Collection,
        rank::{Prepared, SAME_MEANING},
    },
    model::Signals,
    parallel,
};

/// The representatives that are tried for each entry, the nearest first.
const TRIES: usize = 2;
/// Entries that one thread places in a step.
const ENTRIES_IN_A_STEP: usize = 128;
const WAITING: Place = Place { leader: u32::MAX, score: 0.0 };

/// What is known of an entry against a representative.
#[derive(Clone, Copy)]
pub(super) enum Known {
    /// The most that it could be, which was too little to read on.
    AtMost(f64),
    Probability(f64),
}

pub(super) type Probabilities = FxHashMap<[u32; 2], Known>;

#[derive(Default)]
pub(super) struct Duplicates {
    pub places: Vec<Place>,
}

impl Duplicates {
    /// Returns the number of entries placed so far. They are placed in rounds, each of those whose
    /// neighbours are placed, which gives what one at a time would.
    pub fn step(
        &mut self,
        collection: &Collection,
        neighbours: &Neighbours,
        known: &mut Probabilities,
        threshold: f64,
    ) -> usize {
        let start = self.places.len();
        let end = collection.entries.len().min(start + ENTRIES_IN_A_STEP * parallel::threads());
        let mut waiting = Vec::from_iter(start..end);
        self.places.resize(end, WAITING);
        while !waiting.is_empty() {
            let is_placed = |entry: usize| self.places[entry].leader != WAITING.leader;
            let is_ready = |entry: &mut usize| match collection.entries[*entry].is_copy {
                true => is_placed(*entry - 1),
                false => neighbours.of(*entry).iter().all(|other| is_placed(other.0 as usize)),
            };
            let ready = Vec::from_iter(waiting.extract_if(.., is_ready));
            let tried = parallel::map(&ready, |&entry| {
                let leaders = self.leaders(collection, neighbours, entry);
                try_leaders(collection, entry, &leaders, known, threshold)
            });
            for (entry, tried) in ready.into_iter().zip(tried) {
                self.places[entry] = match tried.last() {
                    _ if collection.entries[entry].is_copy => self.places[entry - 1],
                    Some(&(leader, Known::Probability(score))) if score >= threshold => {
                        Place { leader, score }
                    }
                    _ => Place { leader: entry as u32, score: 1.0 },
                };
                known.extend(tried.into_iter().map(|(leader, own)| ([entry as u32, leader], own)));
            }
        }
        end
    }

    fn leaders(&self, collection: &Collection, neighbours: &Neighbours, entry: usize) -> Vec<u32> {
        let vectors = &collection.vectors;
        let leaders = neighbours.of(entry).iter().map(|other| self.places[other.0 as usize].leader);
        let distance = |leader: u32| -vectors.cosine(vectors.get(entry), leader as usize);
        let mut leaders = Vec::from_iter(leaders.map(|leader| (distance(leader), leader)));
        leaders.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        leaders.dedup();
        leaders.into_iter().take(TRIES).map(|own| own.1).collect()
    }
}

/// Up to the first that the entry matches.
fn try_leaders(
    collection: &Collection,
    entry: usize,
    leaders: &[u32],
    known: &Probabilities,
    threshold: f64,
) -> Vec<(u32, Known)> {
    let (prepared, mut tried) = (OnceCell::new(), Vec::new());
    for &leader in leaders {
        let found = match known.get(&[entry as u32, leader]) {
            Some(&Known::AtMost(most)) if most < threshold => Known::AtMost(most),
            Some(&Known::Probability(probability)) => Known::Probability(probability),
            _ => judge(collection, [entry, leader as usize], &prepared, threshold),
        };
        tried.push((leader, found));
        if matches!(found, Known::Probability(probability) if probability >= threshold) {
            break;
        }
    }
    tried
}

/// That two entries are duplicates.
pub(super) fn probability(collection: &Collection, entry: usize, leader: usize) -> f64 {
    let (Known::Probability(probability) | Known::AtMost(probability)) =
        judge(collection, [entry, leader], &OnceCell::new(), 0.0);
    probability
}

/// Works out the cheapest signal first, and stops once the others could not reach `threshold`.
fn judge<'a>(
    collection: &'a Collection,
    [entry, leader]: [usize; 2],
    prepared: &OnceCell<Prepared<'a>>,
    threshold: f64,
) -> Known {
    let (fit, vectors) = (&collection.ranker().merge, &collection.vectors);
    let falls_short = |signals: &Signals| {
        let most = fit.highest_probability(signals);
        (most < threshold && signals.meaning < SAME_MEANING).then_some(Known::AtMost(most))
    };
    let mut signals =
        Signals { meaning: vectors.cosine(vectors.get(entry), leader), ..Signals::ZERO };
    if let Some(known) =
        falls_short(&Signals { spelling: f32::from(fit.weights.spelling > 0.0), ..signals })
    {
        return known;
    }
    let prepared = prepared.get_or_init(|| Prepared::of_entry(collection, entry));
    signals.spelling = prepared.terms.spelling.agreement(leader).bm25;
    if let Some(known) = falls_short(&signals) {
        return known;
    }
    let (mut reading, row) = (prepared.read_question(leader, threshold), collection.row_of(leader));
    signals.pair = reading.log_odds();
    // A body is read against the other row's body, or against its question if it has none.
    if prepared.body.is_empty() == row.body().is_empty() {
        reading.read([prepared.body, row.body()]);
    } else {
        let sides = [(&*prepared.question, prepared.body), (row.question(), row.body())];
        let [first, second] = sides.map(|(question, body)| format!("{question}\n{body}"));
        reading.read([&first, &second]);
    }
    match reading.probability < threshold {
        true => Known::AtMost(reading.probability),
        false => Known::Probability(fit.probability_under(reading.probability, &signals)),
    }
}
