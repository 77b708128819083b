//! The fitted weights with which a collection's entries are ranked, judged and grouped.

use serde::{Deserialize, Serialize};

/// What is known of a query and one entry, or the weight of each of those things. All but `size` and
/// `pair` lie between -1 and 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Signals {
    /// The cosine of the two search vectors.
    pub meaning: f32,
    /// The same after subtracting the collection's mean vector, so that what all entries share
    /// counts less.
    pub centred: f32,
    /// The same after whitening, so that the ways in which entries commonly differ count less too.
    pub whitened: f32,
    /// BM25 over the two questions' words and runs of three characters, as a share of the query's
    /// own score.
    pub spelling: f32,
    /// The TF-IDF cosine of all their words, those of bodies and answers too.
    pub words: f32,
    /// `words` again if both have a body. Long texts that share much are seldom unrelated.
    pub body: f32,
    /// The share of the query's words, weighted by IDF, that the entry holds anywhere.
    pub coverage: f32,
    /// For an entry that holds all of them: 1 / (the query's words * the entries that hold them all).
    pub keyword: f32,
    /// The IDF-weighted mean of each query word's best cosine among the entry's question's words.
    pub query_aligned: f32,
    /// The same, from the entry's words to the query's.
    pub entry_aligned: f32,
    /// What `query_aligned` gains if a word that the entry's body or answer holds counts as matched.
    pub elsewhere: f32,
    /// The mean `centred` of the entry and its own nearest entries. A hub is close to any query.
    pub hubness: f32,
    /// The mean `meaning` of the query's 6th to 20th nearest entries: how close mere neighbours come.
    pub crowding: f32,
    /// The natural logarithm of the number of entries. The best of more is closer by chance.
    pub size: f32,
    /// The log odds that the model gives the pair alone.
    pub pair: f32,
}

impl Signals {
    pub const COUNT: usize = 15;
    /// Odds past about 400 to 1, either way, say no more.
    pub const MAX_PAIR: f32 = 6.0;
    pub const ZERO: Self = Self::from_array([0.0; Self::COUNT]);

    pub const fn from_array(values: [f32; Self::COUNT]) -> Self {
        let [meaning, centred, whitened, spelling, words, body, coverage, keyword, rest @ ..] =
            values;
        let [query_aligned, entry_aligned, elsewhere, hubness, crowding, size, pair] = rest;
        Self {
            meaning,
            centred,
            whitened,
            spelling,
            words,
            body,
            coverage,
            keyword,
            query_aligned,
            entry_aligned,
            elsewhere,
            hubness,
            crowding,
            size,
            pair,
        }
    }

    pub fn to_array(self) -> [f32; Self::COUNT] {
        [
            self.meaning,
            self.centred,
            self.whitened,
            self.spelling,
            self.words,
            self.body,
            self.coverage,
            self.keyword,
            self.query_aligned,
            self.entry_aligned,
            self.elsewhere,
            self.hubness,
            self.crowding,
            self.size,
            self.pair,
        ]
    }
}

/// A logistic regression.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fit {
    pub weights: Signals,
    pub bias: f32,
}

impl Fit {
    pub fn log_odds(&self, signals: &Signals) -> f32 {
        /// Far above any fitted weight. A damaged file's could otherwise overflow.
        const MAX_WEIGHT: f32 = 1e3;
        let sound = |weight: f32| weight.clamp(-MAX_WEIGHT, MAX_WEIGHT);
        let terms = self.weights.to_array().into_iter().zip(signals.to_array());
        terms.fold(sound(self.bias), |sum, (weight, signal)| sum + sound(weight) * signal)
    }

    pub fn probability(&self, signals: &Signals) -> f64 {
        1.0 / (1.0 + libm::exp(-f64::from(self.log_odds(signals))))
    }

    /// Whatever `pair` turns out to be.
    pub fn highest_probability(&self, signals: &Signals) -> f64 {
        self.probability(&Signals {
            pair: Signals::MAX_PAIR.copysign(self.weights.pair),
            ..*signals
        })
    }

    /// No higher than the `ceiling` that the pair model sets. That is 1 only for the same
    /// words in the same order, which leave nothing to doubt.
    pub fn probability_under(&self, ceiling: f64, signals: &Signals) -> f64 {
        if ceiling == 1.0 { 1.0 } else { ceiling.min(self.probability(signals)) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ranker {
    /// Orders a query's results. An entry is suggested from log odds of 0.
    pub relevance: Fit,
    /// That an entry is the query's duplicate, given the rest of the collection.
    pub duplicate: Fit,
    /// That two rows are duplicates, from `meaning`, `spelling` and `pair` alone. In a group the other
    /// rows are duplicates too, and no reason for doubt.
    pub merge: Fit,
    /// The least probability of a search's `duplicate`.
    pub duplicate_threshold: f64,
    /// The least probability with which a row joins a group.
    pub merge_threshold: f64,
    /// The least mean `centred` between two topics' rows at which they become one.
    pub topic_threshold: f64,
}

impl Ranker {
    /// For a model that has none of its own, and where a new model's fits start. It is near the
    /// fit for the last model of format 1, with most of the weight of `centred` moved to `whitened`.
    pub const DEFAULT: Self = Self {
        relevance: Fit {
            weights: Signals {
                meaning: 2.2,
                centred: 0.5,
                whitened: 3.0,
                spelling: 0.3,
                words: 2.7,
                body: 5.5,
                coverage: 0.5,
                keyword: 10.0,
                query_aligned: 2.7,
                entry_aligned: 2.0,
                elsewhere: 4.5,
                hubness: -1.8,
                crowding: 2.5,
                size: -0.68,
                pair: 0.3,
            },
            bias: -1.1,
        },
        duplicate: Fit {
            weights: Signals {
                meaning: 5.5,
                words: 2.0,
                elsewhere: 1.0,
                crowding: -3.9,
                size: -0.15,
                pair: 0.12,
                ..Signals::ZERO
            },
            bias: -2.0,
        },
        merge: Fit {
            weights: Signals { meaning: 3.7, spelling: 1.3, pair: 0.08, ..Signals::ZERO },
            bias: -2.8,
        },
        duplicate_threshold: 0.67,
        merge_threshold: 0.78,
        topic_threshold: 0.375,
    };

    /// For text whose meaning the model has no vector for: other languages, and any text under the
    /// article's network. It ranks by BM25, which owes nothing to a model, so no model refits it.
    pub const BY_SPELLING: Self = Self {
        relevance: Fit {
            weights: Signals { spelling: 10.0, words: 1.0, keyword: 10.0, ..Signals::ZERO },
            bias: -4.5,
        },
        duplicate: Self::SPELLED_ALIKE,
        merge: Self::SPELLED_ALIKE,
        ..Self::DEFAULT
    };

    /// Even odds where three quarters of the spelling is shared, for a pair that the model is sure of.
    const SPELLED_ALIKE: Fit =
        Fit { weights: Signals { spelling: 8.0, words: 4.0, ..Signals::ZERO }, bias: -8.5 };
}
