//! The real words of a run, as opposed to its typos.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use shared::{
    network::clues::{nearly_same, same_stem},
    text::Dictionary,
    vocabulary::Vocabulary,
};

use super::{Corpus, WordNet, made_up::Lists};

/// A word in fewer questions than this may be one writer's slip.
const FEWEST_USES: usize = 2;
/// A spelling one key from a word this many times as common is a popular typo.
const TYPO_RATIO: usize = 8;
/// Shorter words have so many real neighbours that a slip often lands on one.
const SHORTEST_LOOKALIKE: usize = 7;

/// In order.
#[derive(Default)]
pub struct RealWords(Vec<String>);

impl RealWords {
    pub fn new(corpus: &Corpus, wordnet: &WordNet) -> Self {
        let mut uses = FxHashMap::<&str, usize>::default();
        for word in corpus.questions.iter().flat_map(|question| question.split(' ')) {
            *uses.entry(word).or_default() += 1;
        }
        let mut listed: FxHashSet<&str> = Lists::new().words().collect();
        listed.extend(wordnet.words.iter().map(String::as_str));
        let is_typo = |word: &str, count: usize| {
            slips(word).any(|other| {
                let others = uses.get(&*other).copied().unwrap_or_default();
                others >= TYPO_RATIO * count || (count < TYPO_RATIO && listed.contains(&*other))
            })
        };
        let used = uses.par_iter().filter(|&(word, &count)| {
            count >= FEWEST_USES
                && word.bytes().all(|byte| byte.is_ascii_lowercase())
                && !listed.contains(word)
                && !is_typo(word, count)
        });
        let mut words: Vec<String> = used.map(|(&word, _)| word.into()).collect();
        words.extend(listed.iter().map(|&word| word.into()));
        words.sort();
        Self(words)
    }

    /// Those that the vocabulary splits into pieces.
    pub fn dictionary(&self, vocabulary: &Vocabulary) -> Dictionary {
        let words = self.0.iter().map(String::as_str);
        Dictionary::new(&Vec::from_iter(words.filter(|word| !vocabulary.contains(word))))
    }

    /// Pairs that the clues take for near spellings, but for two forms or spellings of one word.
    pub fn lookalikes(&self, wordnet: &WordNet) -> Vec<[String; 2]> {
        let synonyms: FxHashSet<[&str; 2]> =
            wordnet.synonyms.iter().map(|[a, b]| [a.as_str(), b]).collect();
        let is_long = |word: &&str| word.len() >= SHORTEST_LOOKALIKE && word.is_ascii();
        let words: Vec<&str> = self.0.iter().map(String::as_str).filter(is_long).collect();
        let differ = |&[a, b]: &[&str; 2]| {
            a[a.len() - 2..] == b[b.len() - 2..]
                && nearly_same(a, b)
                && !same_stem(a, b)
                && sound(a) != sound(b)
                && !synonyms.contains(&[a, b])
                && !synonyms.contains(&[b, a])
        };
        let within = |group: &[&str]| -> Vec<[String; 2]> {
            let pairs = (0..group.len()).flat_map(|a| (0..a).map(move |b| [group[a], group[b]]));
            pairs.filter(differ).map(|pair| pair.map(String::from)).collect()
        };
        words.par_chunk_by(|a, b| a[..3] == b[..3]).flat_map_iter(within).collect()
    }
}

/// The same for British and American spellings.
fn sound(word: &str) -> Vec<u8> {
    let changes =
        [("z", "s"), ("ou", "o"), ("ae", "e"), ("oe", "e"), ("ph", "f"), ("y", "i"), ("k", "c")];
    let mut letters = changes
        .iter()
        .fold(word.to_owned(), |word, (from, to)| word.replace(from, to))
        .into_bytes();
    letters.dedup();
    letters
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
