//! The first stage: rows become entries, each with its meaning vector and its terms.

mod entries;
mod ids;
mod lexicon;
mod postings;
mod terms;
mod vectors;
mod whitening;

pub(super) use entries::Entries;
pub(super) use ids::Ids;
pub(super) use lexicon::{Lexicon, QueryTerms};
pub(super) use terms::{each_term, key_words};
pub(super) use vectors::{Vectors, meaning_text, question_of, saved_key, vectors_of};
pub(super) use whitening::Whitening;
