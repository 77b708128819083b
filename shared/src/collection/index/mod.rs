//! The first stage: rows become entries, each with its meaning vector and its terms.

mod entries;
mod ids;
mod lexicon;
mod postings;
mod terms;
mod vectors;

pub(super) use entries::Entries;
pub(super) use ids::Ids;
pub(super) use lexicon::{Lexicon, QueryTerms};
pub(super) use terms::{each_term, key_words};
pub use vectors::encode;
pub(super) use vectors::{Vectors, meaning_text, saved_key, vector_of};
