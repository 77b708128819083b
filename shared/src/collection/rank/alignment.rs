//! Matches each word of a query with its nearest in an entry, by their embeddings.

use crate::{
    collection::{Collection, index::key_words},
    kernels::dot,
    model::Signals,
    vectorised,
};

/// Each word meets each of the other text's, so a long text gives only its first words.
const ALIGNED_WORDS: usize = 48;

struct KeyWord {
    /// What the lexical index finds it by.
    term: String,
    idf: f32,
    vector: Vec<f32>,
}

pub(super) struct KeyWords(Vec<KeyWord>);

impl KeyWords {
    pub fn new(collection: &Collection, text: &str) -> Self {
        let Collection { lexicon, model, .. } = collection;
        let key_word = |[word, term]: [String; 2]| KeyWord {
            term,
            idf: lexicon.idf(&word),
            vector: model.word_vector(&word),
        };
        Self(key_words(text).into_iter().take(ALIGNED_WORDS).map(key_word).collect())
    }

    /// For a query's words and an entry's. `holds` says whether the entry has a term anywhere.
    pub fn align(&self, entry: &Self, holds: impl Fn(&str) -> bool, signals: &mut Signals) {
        let [mut own, mut theirs] = [self, entry].map(|side| vec![0.0f32; side.0.len()]);
        vectorised!(for (word, own) in self.0.iter().zip(&mut own) {
            for (other, theirs) in entry.0.iter().zip(&mut theirs) {
                let cosine = dot(&word.vector, &other.vector);
                (*own, *theirs) = (own.max(cosine), theirs.max(cosine));
            }
        });
        let gain =
            |(word, best): (&KeyWord, &f32)| if holds(&word.term) { 1.0 - best } else { 0.0 };
        signals.elsewhere = self.mean(self.0.iter().zip(&own).map(gain));
        signals.query_aligned = self.mean(own.into_iter());
        signals.entry_aligned = entry.mean(theirs.into_iter());
    }

    /// Of one value for each word, weighted by IDF.
    fn mean(&self, values: impl Iterator<Item = f32>) -> f32 {
        let idfs = || self.0.iter().map(|word| word.idf);
        let sum: f32 = idfs().zip(values).map(|(idf, value)| idf * value).sum();
        sum / idfs().sum::<f32>().max(f32::MIN_POSITIVE)
    }
}
