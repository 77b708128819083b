//! Finishes a half-typed word with one of the collection's own.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::Entry;

const FEWEST_LETTERS: usize = 3;

/// Each word, with its uses.
pub(super) struct Completions(BTreeMap<Box<str>, usize>);

impl Completions {
    pub fn new(entries: &[Entry]) -> Self {
        let mut uses = FxHashMap::<&str, usize>::default();
        let words = entries.iter().flat_map(|entry| entry.text.split(' '));
        for word in words.filter(|word| word.bytes().all(|byte| byte.is_ascii_lowercase())) {
            *uses.entry(word).or_default() += 1;
        }
        Self(uses.into_iter().map(|(word, uses)| (word.into(), uses)).collect())
    }

    /// The commonest word that begins so, unless the collection has `start` as a word already.
    pub fn finish(&self, start: &str) -> Option<&str> {
        if start.len() < FEWEST_LETTERS || self.0.contains_key(start) {
            return None;
        }
        let later =
            self.0.range(Box::from(start)..).take_while(|(word, _)| word.starts_with(start));
        later.max_by_key(|(_, uses)| **uses).map(|(word, _)| &**word)
    }
}
