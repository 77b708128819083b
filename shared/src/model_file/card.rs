//! What a model file says about itself.

use serde::{Deserialize, Serialize};

use super::Ranker;
use crate::vocabulary::Unit;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Card {
    /// Words for the article's network, pieces for the full one.
    #[doc(hidden)]
    pub unit: Unit,
    /// The length of the seeded vector that an unknown token gets.
    #[doc(hidden)]
    pub unknown_length: f32,
    #[doc(hidden)]
    pub calibration: Calibration,
    pub thresholds: Thresholds,
    /// The share of duplicates that the probability assumes.
    pub duplicate_share: f64,
    /// Every training setting, by its flag's name.
    pub settings: serde_json::Value,
    pub history: Vec<Epoch>,
    /// Measured on the quantized weights, on pairs that were not trained on.
    pub quality: Option<Quality>,
    /// The one that was exported, from 0.
    pub best_epoch: Option<usize>,
    /// How the probabilities bore out, on the pairs held out for calibration.
    #[serde(default)]
    pub reliability: Vec<Bin>,
    #[serde(default)]
    pub behaviour: Vec<Behaviour>,
    /// `None` in format 1, and where there was nothing to fit one on. See [`Self::ranker`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[doc(hidden)]
    pub ranker: Option<Ranker>,
}

impl Card {
    /// For weights that have not been measured yet.
    #[doc(hidden)]
    pub fn new(unit: Unit, unknown_length: f32) -> Self {
        Self {
            unit,
            unknown_length,
            calibration: Calibration::default(),
            thresholds: Thresholds { duplicate: 0.5, related: 0.5 },
            duplicate_share: 0.5,
            settings: serde_json::Value::Null,
            history: Vec::new(),
            quality: None,
            best_epoch: None,
            reliability: Vec::new(),
            behaviour: Vec::new(),
            ranker: None,
        }
    }

    /// Its own, or else the default for its kind of network.
    #[doc(hidden)]
    pub fn ranker(&self) -> &Ranker {
        self.ranker.as_ref().unwrap_or(match self.unit {
            Unit::Pieces => &Ranker::DEFAULT,
            Unit::Words => &Ranker::BY_SPELLING,
        })
    }
}

/// Turns the full network's outputs into a probability. The article's has none.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Calibration {
    /// How far the search cosine tempers the head's logit.
    pub tempering: f32,
    /// What a search cosine that is higher by 1 adds to the logit.
    #[serde(default)]
    pub cosine_weight: f32,
    /// Models that have no `cosine_weight` may count a search cosine under this against a duplicate.
    #[serde(default)]
    pub least_cosine: f32,
    pub slope: f32,
    pub bias: f32,
}

impl Default for Calibration {
    fn default() -> Self {
        Self { tempering: 0.0, cosine_weight: 0.0, least_cosine: 0.0, slope: 1.0, bias: 0.0 }
    }
}

impl Calibration {
    /// Draws in the head's extreme logits, makes it surer where the search cosine agrees with it, and
    /// adds the cosine's own vote. The head trusts itself too much on subjects that it never saw.
    pub fn temper(&self, logit: f32, search_cosine: f32) -> f32 {
        /// About where Quora's duplicates part from its other pairs.
        const EVEN_COSINE: f32 = 0.8;
        /// Past this, a logit grows only as its logarithm.
        const KNEE: f32 = 2.0;
        /// What a cosine that falls short by 1 takes from the logit.
        const SHORTFALL_WEIGHT: f32 = 12.0;
        if self.tempering == 0.0 {
            return logit;
        }
        let agreement = logit.signum() * (search_cosine - EVEN_COSINE);
        KNEE * libm::asinhf(logit / KNEE) * libm::expf(self.tempering * agreement)
            + self.cosine_weight * (search_cosine - EVEN_COSINE)
            - SHORTFALL_WEIGHT * (self.least_cosine - search_cosine.max(0.0)).max(0.0)
    }

    pub fn probability(&self, tempered: f32) -> f64 {
        1.0 / (1.0 + libm::exp(-f64::from(self.slope * tempered + self.bias)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Thresholds {
    /// The least probability of a `duplicate`.
    pub duplicate: f64,
    /// The least closeness that counts as `related`.
    pub related: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Epoch {
    pub train_loss: f64,
    pub train_accuracy: f64,
    pub valid_loss: f64,
    pub valid_accuracy: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Quality {
    pub pairs: usize,
    /// This and the next three count a probability of 0.5 or more as a duplicate.
    pub accuracy: f64,
    pub precision: f64,
    pub recall: f64,
    pub f1: f64,
    /// `None` when all the labels are the same.
    pub auc: Option<f64>,
    pub log_loss: f64,
    /// Over 15 bins of equal width.
    pub calibration_error: f64,
    /// For pairs rated from 1 to 5, as SICK's are. `None` for a correlation with a constant.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pearson: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub spearman: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mse: Option<f64>,
}

/// The pairs that were given a like probability.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bin {
    pub pairs: usize,
    /// Their mean.
    pub probability: f64,
    pub duplicate_share: f64,
}

/// How the model did on one kind of pair in the behaviour suite.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Behaviour {
    pub kind: String,
    /// Whether pairs of this kind are duplicates.
    pub duplicate: bool,
    pub pairs: usize,
    /// The pairs that it got wrong.
    pub missed: Vec<[String; 2]>,
}
