//! Tells English from other languages, which the network would misread as English with typos.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use crate::{
    text::{Words, is_stop_word},
    vocabulary::Vocabulary,
};

/// The commonest small words of other languages in Latin script, where English seldom has them.
static MARKERS: LazyLock<FxHashSet<&str>> =
    LazyLock::new(|| include_str!("other_languages.txt").split_whitespace().collect());
/// English stop words that are everyday words elsewhere too, and so prove little.
const SHARED_WORDS: &str = "a am an as at do for had i in is me no of on so to was we will";
/// The Latin letters with accents end here, Vietnamese aside.
const LAST_LATIN: char = '\u{24f}';
/// Text is not English from this much evidence, so one unknown word is never enough.
const ENOUGH_EVIDENCE: i32 = 4;

pub(super) fn is_english(vocabulary: &Vocabulary, words: &Words) -> bool {
    // Counted in bytes, since one Chinese character says as much as several letters.
    let in_other_scripts: usize = other_scripts(words).map(str::len).sum();
    2 * in_other_scripts <= words.as_str().len()
        && words.iter().map(|word| evidence(vocabulary, word)).sum::<i32>() < ENOUGH_EVIDENCE
}

/// The words that are in a script other than Latin.
pub(super) fn other_scripts(words: &Words) -> impl Iterator<Item = &str> {
    words
        .iter()
        .filter(|word| word.chars().any(|letter| letter > LAST_LATIN && letter.is_alphabetic()))
}

/// How strongly a word says that its text is not English.
fn evidence(vocabulary: &Vocabulary, word: &str) -> i32 {
    if is_stop_word(word) {
        let is_shared = word.len() == 1 || SHARED_WORDS.split(' ').any(|shared| shared == word);
        if is_shared { -1 } else { -6 }
    } else if MARKERS.contains(word) {
        3
    } else if !word.chars().all(|letter| letter.is_alphabetic() || letter == '\'') {
        0
    } else if !word.is_ascii() {
        3
    } else if word.len() < 4 {
        0
    } else if is_known(vocabulary, word) {
        -2
    } else {
        2
    }
}

/// The dictionary has few inflections, and none of the compounds that programs are full of.
fn is_known(vocabulary: &Vocabulary, word: &str) -> bool {
    let is_real = |word: &str| word.len() > 2 && vocabulary.is_real_word(word);
    is_real(word)
        || ["s", "d", "ed", "ing"]
            .iter()
            .filter_map(|ending| word.strip_suffix(ending))
            .any(is_real)
        || (6..word.len().min(16)).any(|length| {
            [&word[..length], &word[word.len() - length..]]
                .iter()
                .any(|part| vocabulary.contains(part))
                && word.len() >= length + 4
        })
}
