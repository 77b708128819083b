//! The part of a body or an answer that a query found.

use rustc_hash::FxHashMap;

use super::sentences::{pieces, sentences};
use crate::{
    collection::index::{Lexicon, each_term},
    table::Row,
    text::is_stop_word,
};

/// About two lines of a suggestion.
const PASSAGE_BYTES: usize = 240;

/// The sentence that has most, by IDF, of the words of `query` that the row's question lacks.
pub(super) fn passage(lexicon: &Lexicon, query: [&str; 2], row: Row) -> Option<String> {
    if row.body().is_empty() && row.answer().is_empty() {
        return None;
    }
    // Each term's IDF, and the last passage that had it.
    let mut wanted = FxHashMap::<String, (f32, usize)>::default();
    for text in query {
        each_term(text, |term, _| {
            wanted.extend((!is_stop_word(term)).then(|| (term.into(), (lexicon.idf(term), 0))));
        });
    }
    each_term(row.question(), |term, _| {
        wanted.remove(term);
    });
    if wanted.is_empty() {
        return None;
    }
    let passages = sentences(row.body()).chain(sentences(row.answer()));
    let passages = passages.flat_map(|own| pieces(own, own.len().div_ceil(PASSAGE_BYTES)));
    let mut best = (0.0, None);
    for (number, passage) in (1..).zip(passages) {
        let mut score = 0.0;
        each_term(passage, |term, _| {
            if let Some((idf, last)) = wanted.get_mut(term).filter(|own| own.1 != number) {
                (score, *last) = (score + *idf, number);
            }
        });
        if score > best.0 {
            best = (score, Some(passage));
        }
    }
    best.1.map(|passage| passage.trim().into())
}
