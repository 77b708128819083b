//! What a collection tells its owner about itself.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Collection, Criterion};
use crate::{model::Thresholds, table::Reading};

#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Summary {
    /// The number of rows.
    pub size: usize,
    pub columns: Vec<String>,
    /// One for each file or sheet.
    pub readings: Vec<Reading>,
    /// What its owner should know of how it was read.
    pub notices: Vec<String>,
    /// The default thresholds for groups of duplicates, and for topics.
    pub thresholds: Thresholds,
    /// The same for the same cells in the same order, so decisions can be stored under it.
    pub fingerprint: String,
}

impl Collection {
    pub fn summary(&self) -> Summary {
        let questions = &self.questions;
        let threshold = |related| Criterion { related, threshold: None }.threshold(self);
        // Of the cells alone, so that it holds whichever columns are read as the question.
        let columns = 0..questions.columns().len();
        let cells = questions.rows().flat_map(|row| columns.clone().map(move |at| row.cell(at)));
        let fingerprint = cells.fold(0, |hash, cell| xxh3_64_with_seed(cell.as_bytes(), hash));
        Summary {
            size: questions.len(),
            columns: questions.columns().into(),
            readings: questions.readings().into(),
            notices: questions.notices.clone(),
            thresholds: Thresholds { duplicate: threshold(false), related: threshold(true) },
            fingerprint: format!("{fingerprint:016x}"),
        }
    }
}
