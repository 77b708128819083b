//! What a model says of two questions.

use std::ops::{Deref, Range};

use serde::{Deserialize, Serialize};

use super::{AlignedWord, Reason};
use crate::features::Features;

/// At these probabilities a verdict is wrong about one time in three or more.
const DOUBTFUL: Range<f64> = 0.3..0.7;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Duplicate,
    Related,
    Different,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Duplicate => "duplicate",
            Self::Related => "related",
            Self::Different => "different",
        }
    }
}

/// A limit on what an answer is worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Note {
    NothingToCompare,
    SpellingOnly,
    Cut,
}

impl Note {
    pub(crate) const ALL: [Self; 3] = [Self::NothingToCompare, Self::SpellingOnly, Self::Cut];

    /// A line for a file in which that many pairs or rows had this note, if any did.
    pub(crate) fn counted(self, count: usize, what: &str) -> Option<String> {
        (count > 0).then(|| format!("{count} {what}(s): {}", self.message()))
    }

    pub fn message(self) -> &'static str {
        match self {
            Self::NothingToCompare => "There is nothing to compare: a question has no words in it.",
            Self::SpellingOnly => {
                "The model reads only English, so the answer rests on spelling alone."
            }
            Self::Cut => "Only the first 2,000 characters of a question were read.",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Score {
    /// That the two questions are duplicates, from 0 to 1.
    pub probability: f64,
    pub verdict: Verdict,
    /// exp(-Manhattan distance) of the two sentence vectors.
    pub similarity: f64,
    /// How near the topics are: the search vectors' cosine, or else the similarity.
    pub closeness: f64,
    /// The 15 token and fuzzy features, by name.
    #[cfg_attr(test, ts(type = "Record<string, number>"))]
    pub features: Features,
    pub notes: Vec<Note>,
    /// The full network's tempered logit, when the probability comes from it.
    #[doc(hidden)]
    #[serde(skip)]
    pub logit: Option<f32>,
}

impl Score {
    pub(super) fn is_doubtful(&self) -> bool {
        DOUBTFUL.contains(&self.probability) && !self.notes.contains(&Note::SpellingOnly)
    }

    /// The verdict for a reader, as a heading and a sentence. A middling probability is doubt.
    pub fn in_words(&self) -> (&'static str, &'static str) {
        match (self.verdict, self.is_doubtful()) {
            (Verdict::Duplicate, false) => ("Duplicate", "One answer would serve both."),
            (Verdict::Duplicate, true) => (
                "Duplicate, perhaps",
                "The model is unsure, but leans towards one answer for both.",
            ),
            (_, true) => {
                ("Hard to tell", "They may ask the same thing, though the model leans against it.")
            }
            (Verdict::Related, _) => ("Related", "The topics are close, but the questions differ."),
            (Verdict::Different, _) => ("Different", "They ask different things."),
        }
    }
}

/// A score with its explanation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    #[serde(flatten)]
    pub score: Score,
    /// Each question's normalised words. Empty for the article's network, which aligns nothing.
    pub alignment: [Vec<AlignedWord>; 2],
    /// Only [`Model::explain`](super::Model::explain) works it out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<Reason>,
}

impl Deref for Comparison {
    type Target = Score;

    fn deref(&self) -> &Score {
        &self.score
    }
}
