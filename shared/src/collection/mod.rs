//! One question against many: search, groups of duplicates, and topics.
//!
//! Rows pass through four stages, each a module. `index` gives them meaning vectors and terms.
//! `shortlist` picks the few entries that are near a query by either. `rank` measures those, and
//! orders and judges them with the model's ranker. `group` does that for every entry in turn.
//!
//! ```
//! use shared::{collection::{Builder, SearchOptions}, table::Questions};
//!
//! let model = shared::Model::from_bytes(shared::SHIPPED_MODEL)?;
//! let mut questions = Questions::default();
//! let file = "How do I reset my password?\nWhere is my parcel?";
//! questions.add("faq.txt", file.as_bytes(), &Default::default())?;
//! let faq = Builder::new(model.into(), questions).finish();
//! let found = faq.search("forgot password, how to reset", SearchOptions::default())?;
//! assert_eq!(faq.questions().row(found[0].row).id(), "1");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod builder;
mod described;
mod encodings;
mod group;
mod index;
mod order;
mod rank;
mod shortlist;
mod summary;

use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use crate::{
    Model,
    model::Ranker,
    table::{Questions, Row},
};
pub use builder::Builder;
pub use described::{Described, WithRow};
use encodings::Encodings;
pub use group::{Criterion, Decision, Group, Grouper, Member, Overlap, Pass, Report};
use index::{Entries, Ids, Lexicon, Vectors, Whitening};
#[doc(hidden)]
pub use order::Order;
#[doc(hidden)]
pub use rank::Evidence;
pub use rank::{MAX_RESULTS, Match, Query, SearchOptions};
use shortlist::Cells;
pub use summary::Summary;

/// How far some work in steps has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Progress {
    pub done: usize,
    pub total: usize,
}

impl Progress {
    pub fn is_done(self) -> bool {
        self.done == self.total
    }
}

pub struct Collection {
    model: Arc<Model>,
    questions: Questions,
    entries: Entries,
    vectors: Vectors,
    lexicon: Lexicon,
    cells: Cells,
    encodings: Encodings,
    /// These are made when first needed.
    field_names: OnceLock<Vec<String>>,
    ids: OnceLock<Ids>,
    whitening: OnceLock<Whitening>,
    /// For each entry.
    hubness: Vec<OnceLock<f32>>,
}

impl Collection {
    pub fn questions(&self) -> &Questions {
        &self.questions
    }

    /// The first of an entry's rows, which all read the same.
    fn row_of(&self, entry: usize) -> Row<'_> {
        self.entries.row(&self.questions, entry)
    }

    fn whitening(&self) -> &Whitening {
        self.whitening.get_or_init(|| Whitening::new(&self.vectors))
    }

    fn ranker(&self) -> &Ranker {
        self.model.card().ranker()
    }

    /// Raises a ranker's threshold to that of a pair, so that nothing is a duplicate here that would
    /// not be one alone.
    fn no_looser_than_pairs(&self, threshold: f64) -> f64 {
        threshold.max(self.model.card().thresholds.duplicate)
    }
}
