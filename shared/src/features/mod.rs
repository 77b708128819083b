//! The features article's 15 token and fuzzy features, by its names and formulas.

#[doc(hidden)]
pub mod fuzzy;
mod overlap;
mod partial;
mod prefixes;
mod substring;

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

use crate::text::Words;
use overlap::Overlap;

pub const COUNT: usize = 15;

pub const NAMES: [&str; COUNT] = [
    "cwc_min",
    "cwc_max",
    "csc_min",
    "csc_max",
    "ctc_min",
    "ctc_max",
    "last_word_eq",
    "first_word_eq",
    "abs_len_diff",
    "mean_len",
    "token_set_ratio",
    "token_sort_ratio",
    "fuzz_ratio",
    "fuzz_partial_ratio",
    "longest_substr_ratio",
];

/// The article's guard against dividing by zero. It keeps a perfect overlap just under 1.
const SAFE_DIV: f64 = 0.0001;

/// Values in the order of [`NAMES`]. Serialises as a map.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Features(pub [f64; COUNT]);

impl Features {
    pub fn new(first: &Words, second: &Words) -> Self {
        let mut values = [0.0; COUNT];
        if !first.is_empty() && !second.is_empty() {
            let overlap = Overlap::new(first, second);
            values[..10].copy_from_slice(&token_features(first, second, &overlap));
            values[10..14].copy_from_slice(&fuzzy::ratios_with(first, second, &overlap));
            values[14] = substring::ratio(first.as_str(), second.as_str());
        } else {
            values[10..14].copy_from_slice(&fuzzy::ratios(first, second));
        }
        Self(values)
    }

    pub fn token_sort_ratio(&self) -> f64 {
        self.0[11]
    }

    /// The values as a network takes them: each within 0 to 1, however long the questions are.
    #[doc(hidden)]
    pub fn scaled(&self) -> [f32; COUNT] {
        let mut values = self.0;
        values[8] /= values[8] + 5.0;
        values[9] /= values[9] + 12.0;
        values[10..14].iter_mut().for_each(|ratio| *ratio /= 100.0);
        values.map(|value| value as f32)
    }
}

impl Serialize for Features {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(NAMES.iter().zip(&self.0))
    }
}

impl<'de> Deserialize<'de> for Features {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let by_name = BTreeMap::<String, f64>::deserialize(deserializer)?;
        let mut values = [0.0; COUNT];
        for (value, name) in values.iter_mut().zip(NAMES) {
            *value = *by_name.get(name).ok_or_else(|| D::Error::missing_field(name))?;
        }
        Ok(Self(values))
    }
}

fn token_features(first: &Words, second: &Words, overlap: &Overlap) -> [f64; 10] {
    let shares = |common: usize, [a, b]: [usize; 2]| {
        [a.min(b), a.max(b)].map(|size| common as f64 / (size as f64 + SAFE_DIV))
    };
    let Overlap { common, only, .. } = overlap;
    let [cwc_min, cwc_max] = shares(common.words, only.map(|own| own.words + common.words));
    let [csc_min, csc_max] = shares(common.stops, only.map(|own| own.stops + common.stops));
    let [ctc_min, ctc_max] = shares(common.words + common.stops, [first.len(), second.len()]);
    [
        cwc_min,
        cwc_max,
        csc_min,
        csc_max,
        ctc_min,
        ctc_max,
        f64::from(first.iter().next_back() == second.iter().next_back()),
        f64::from(first.iter().next() == second.iter().next()),
        first.len().abs_diff(second.len()) as f64,
        (first.len() + second.len()) as f64 / 2.0,
    ]
}
