//! Scoring a file of pairs. The command line and a browser's worker each bring the rows and threads.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use serde::{Deserialize, Serialize};

use crate::{
    Model, Note, Verdict,
    table::{PairRow, Reading},
    text::TooLong,
};

const PREVIEWED_PAIRS: usize = 50;

/// The part of a pair's score that goes into a file.
#[derive(Serialize, Deserialize)]
pub struct Answer {
    pub probability: f64,
    pub verdict: Verdict,
    notes: Vec<Note>,
}

pub fn answers(model: &Model, pairs: &[[&str; 2]]) -> Result<Vec<Answer>, TooLong> {
    let scores = model.score_pairs(pairs)?.into_iter();
    let answer = |own: crate::model::Score| Answer {
        probability: own.probability,
        verdict: own.verdict,
        notes: own.notes,
    };
    Ok(scores.map(answer).collect())
}

/// Counts the answers that came with each note, from any thread.
#[derive(Default)]
pub struct NoteCounts([AtomicUsize; Note::ALL.len()]);

impl NoteCounts {
    pub fn add(&self, note: Note) {
        self.0[note as usize].fetch_add(1, Relaxed);
    }

    pub fn add_all(&self, answers: &[Answer]) {
        answers.iter().flat_map(|answer| &answer.notes).for_each(|&note| self.add(note));
    }

    pub fn notices(&self) -> impl Iterator<Item = String> {
        let counted = |note: Note| note.counted(self.0[note as usize].load(Relaxed), "pair");
        Note::ALL.into_iter().filter_map(counted)
    }
}

#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ScoredPair {
    pub first: String,
    pub second: String,
    pub probability: f64,
    pub verdict: Verdict,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Tally {
    /// The number of pairs.
    pub size: usize,
    pub duplicates: usize,
    /// The first 50 pairs.
    pub preview: Vec<ScoredPair>,
    pub reading: Reading,
    pub notices: Vec<String>,
}

impl Tally {
    pub fn add(&mut self, row: &PairRow, &Answer { probability, verdict, .. }: &Answer) {
        self.size += 1;
        self.duplicates += usize::from(verdict == Verdict::Duplicate);
        if self.size <= PREVIEWED_PAIRS {
            let [first, second] = row.questions().map(String::from);
            self.preview.push(ScoredPair { first, second, probability, verdict });
        }
    }
}
