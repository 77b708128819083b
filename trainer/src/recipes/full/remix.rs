//! New texts made from real ones, so that the encoder meets its words in more company than the
//! real texts give them. The teacher says what each one means, so none has to make perfect sense.

use std::sync::Arc;

use rand::{Rng, seq::IndexedRandom};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use shared::{
    kernels::{Matrix, normalise},
    text::is_stop_word,
    vocabulary::Vocabulary,
};
use xxhash_rust::xxh3::xxh3_64;

use crate::{
    data::mining,
    random::{Random, seeded},
    recipes::initial::centre,
    unchecked::View,
};

/// The words that may stand in for a word: enough to reach past its own inflections.
const NEIGHBOURS: usize = 24;
/// Longer texts cost the teacher more, and teach no more about each word.
const MOST_WORDS: usize = 30;

/// Each word that is a whole piece, with the nearest such words in the teacher's embeddings.
pub struct Remixer<'a>(FxHashMap<&'a str, Vec<&'a str>>);

impl<'a> Remixer<'a> {
    /// `table` has the vocabulary's rows from 1.
    pub fn new(vocabulary: &'a Vocabulary, table: &Matrix) -> Self {
        let rows = vocabulary.entries().skip(1).zip(table.values.chunks_exact(table.columns));
        let (words, rows): (Vec<_>, Vec<_>) = rows.filter(|(word, _)| is_content(word)).unzip();
        let mut vectors = Matrix { columns: table.columns, values: rows.concat() };
        centre(&mut vectors, words.len());
        for vector in vectors.values.chunks_exact_mut(table.columns) {
            normalise(vector);
        }
        let found = mining::neighbours(View::from(&vectors), words.len(), NEIGHBOURS, |_, _| true);
        let spelled = found.iter().map(|near| near.iter().map(|own| words[own.place]).collect());
        Self(words.iter().copied().zip(spelled).collect())
    }

    /// About `count` texts, from normalised ones that share a source. They depend on nothing else,
    /// so the teacher's answers stay cached when another source changes.
    pub fn remix(&self, texts: &[Arc<str>], count: f64) -> Vec<Arc<str>> {
        let mut split = Vec::from_iter(texts.iter().map(|text| Vec::from_iter(text.split(' '))));
        split.retain(|words| words.len() <= MOST_WORDS);
        let mut endings = FxHashMap::<&str, Vec<&[&str]>>::default();
        for words in &split {
            for at in 0..words.len() - 1 {
                endings.entry(words[at]).or_default().push(&words[at..]);
            }
        }
        let each = count / split.len() as f64;
        let remixes = |words: &Vec<&str>| {
            let random = &mut seeded(xxh3_64(words.join(" ").as_bytes()), &[1]);
            let count = (each + random.random::<f64>()) as usize;
            let mut one = || -> Option<Arc<str>> {
                let (crosses, mut words) = (random.random_bool(0.55), words.clone());
                if crosses {
                    // This text as far as some word, and then another from that same word on.
                    let at = random.random_range(words.len() / 4..=words.len() * 3 / 4);
                    let ending = endings.get(words[at])?.choose(random)?;
                    words.splice(at.., ending.iter().copied());
                }
                self.swap_words(&mut words, if crosses { 0.12 } else { 0.5 }, random);
                Some(words.join(" ").into())
            };
            Vec::from_iter((0..count).filter_map(|_| one()))
        };
        split.par_iter().flat_map_iter(remixes).collect()
    }

    fn swap_words<'b>(&'b self, words: &mut [&'b str], share: f64, random: &mut Random) {
        for word in words {
            if let Some(near) = self.0.get(word).filter(|_| random.random_bool(share)) {
                *word = near.choose(random).unwrap_or(word);
            }
        }
    }
}

fn is_content(word: &str) -> bool {
    word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_lowercase()) && !is_stop_word(word)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use shared::vocabulary::Unit;

    use super::*;

    #[test]
    fn texts_cross_at_a_shared_word_and_only_known_content_words_are_swapped() {
        let vocabulary = Vocabulary::new(Unit::Pieces, ["cat", "dog", "the"]);
        let table = Matrix { columns: 2, values: vec![1.0, 0.0, 0.0, 1.0, 1.0, 1.0] };
        let texts = ["feed the cat", "mend the roof"].map(Arc::from);
        let made = Remixer::new(&vocabulary, &table).remix(&texts, 2_000.0);
        let expected = ["feed", "mend"].into_iter().flat_map(|verb| {
            ["cat", "dog", "roof"].map(|noun| format!("{verb} the {noun}").into())
        });
        assert_eq!(BTreeSet::from_iter(made), expected.collect::<BTreeSet<Arc<str>>>());
    }
}
