//! Gathers the real words that the vocabulary splits into pieces, to tell them from typos.

use rustc_hash::{FxHashMap, FxHashSet};
use shared::{text::Dictionary, vocabulary::Vocabulary};

use super::{Corpus, WordNet};

/// A word in fewer questions than this may be one writer's slip.
const FEWEST_USES: usize = 2;
/// A spelling one key from a word this many times as common is a popular typo.
const TYPO_RATIO: usize = 8;

pub fn dictionary(vocabulary: &Vocabulary, corpus: &Corpus, wordnet: &WordNet) -> Dictionary {
    let mut uses = FxHashMap::<&str, usize>::default();
    for word in corpus.questions.iter().flat_map(|question| question.split(' ')) {
        *uses.entry(word).or_default() += 1;
    }
    let listed: FxHashSet<&str> = wordnet.words.iter().map(String::as_str).collect();
    let is_typo = |word: &str, count: usize| {
        slips(word).any(|other| {
            let others = uses.get(&*other).copied().unwrap_or_default();
            others >= TYPO_RATIO * count || (count < TYPO_RATIO && listed.contains(&*other))
        })
    };
    let used = uses.iter().filter(|&(word, &count)| {
        count >= FEWEST_USES
            && word.bytes().all(|byte| byte.is_ascii_lowercase())
            && !listed.contains(word)
            && !is_typo(word, count)
    });
    let words = used.map(|(&word, _)| word).chain(listed.iter().copied());
    Dictionary::new(&Vec::from_iter(words.filter(|word| !vocabulary.contains(word))))
}

/// Every spelling one slip of a key away from an ASCII word, but for its own plural or singular.
fn slips(word: &str) -> impl Iterator<Item = String> {
    let at_each_letter = (0..word.len()).flat_map(move |at| {
        let (before, own, after) = (&word[..at], &word[at..=at], &word[at + 1..]);
        let (next, rest) = after.split_at(after.len().min(1));
        let typed = ('a'..='z').flat_map(move |letter| {
            [format!("{before}{letter}{after}"), format!("{before}{own}{letter}{after}")]
        });
        typed.chain([format!("{before}{after}"), format!("{before}{next}{own}{rest}")])
    });
    at_each_letter.filter(move |other| other.trim_end_matches('s') != word.trim_end_matches('s'))
}
