//! One question against many: search, and groups of duplicates.
//!
//! Each row loses its boilerplate, and rows that then read the same share one entry. An entry has
//! one short vector, of its meaning and its spelling, which draws up shortlists. The pair model has
//! the last word on those.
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

mod boilerplate;
mod builder;
mod completions;
#[cfg(feature = "native")]
mod graph;
mod groups;
mod index;
mod neighbours;
mod placeholder;
mod query;
mod report;
mod search;
mod spelling;
mod templates;
mod vectors;

use std::sync::{
    Arc, OnceLock,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use serde::{Deserialize, Serialize};

pub use crate::table::INDEX_VERSION;
use crate::{
    Model,
    model::{Question, Score},
    table::Questions,
    text::{Text, Words},
};
use boilerplate::Boilerplate;
pub use builder::Builder;
use completions::Completions;
pub use groups::{Criterion, Group, Grouper, Member, Pass};
pub use neighbours::{Neighbour, Neighbours};
pub use search::{MAX_RESULTS, Match, SearchOptions};
use spelling::Rarity;
use vectors::Vectors;

/// The memory for what the pair model needs of the entries, at about 8 kB for a short one. Any others
/// are encoded when they are compared.
const ENCODINGS_BYTES: usize = if cfg!(target_family = "wasm") { 250_000_000 } else { 600_000_000 };

/// How far some work in steps has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    pub done: usize,
    pub total: usize,
}

/// A question without its boilerplate, normalised.
#[derive(Clone, Default)]
struct Entry {
    /// What the model reads.
    text: Box<str>,
    /// Short boilerplate that may yet matter, such as "[iOS]" or "Disk space low."
    tag: Box<str>,
    /// The body under a subject, which counts for spelling alone.
    detail: Box<str>,
}

impl Entry {
    fn text_with(&self, tag: &str) -> Text {
        let text =
            if tag.is_empty() { self.text.to_string() } else { format!("{tag} {}", self.text) };
        Text { words: Words::new(text), cut: false }
    }
}

pub struct Collection {
    model: Arc<Model>,
    questions: Questions,
    boilerplate: Boilerplate,
    rarity: Rarity,
    /// Those that should lead a group come first.
    entries: Vec<Entry>,
    /// For each entry. A row with nothing to compare is in none.
    rows: Vec<Vec<u32>>,
    /// For each entry, the form letter that it is one of many copies of.
    templates: Vec<Option<u32>>,
    vectors: Vectors,
    encodings: Vec<OnceLock<Arc<Question>>>,
    encodings_bytes: AtomicUsize,
    /// Only searches need them.
    completions: OnceLock<Completions>,
}

impl Collection {
    pub fn questions(&self) -> &Questions {
        &self.questions
    }

    fn encode(&self, entry: &Entry) -> Question {
        self.model.encode_text(entry.text_with(""))
    }

    fn encoding(&self, entry: usize) -> Arc<Question> {
        if let Some(kept) = self.encodings[entry].get() {
            return kept.clone();
        }
        let question = Arc::new(self.encode(&self.entries[entry]));
        if self.encodings_bytes.load(Relaxed) < ENCODINGS_BYTES {
            self.encodings_bytes.fetch_add(question.bytes(), Relaxed);
            self.encodings[entry].get_or_init(|| question.clone());
        }
        question
    }

    /// Two tags that differ, as "[iOS]" and "[Android]" do, are put back for the comparison.
    fn score(&self, (own, encoding): (&Entry, &Question), other: usize) -> Score {
        let theirs = &self.entries[other];
        if own.tag.is_empty() || theirs.tag.is_empty() || own.tag == theirs.tag {
            return self.model.score(encoding, &self.encoding(other));
        }
        let [own, theirs] =
            [own, theirs].map(|entry| self.model.encode_text(entry.text_with(&entry.tag)));
        self.model.score(&own, &theirs)
    }
}
