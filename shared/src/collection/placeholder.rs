//! Text that names no subject: "Help", "Re:", "Thanks in advance".

use crate::text::is_stop_word;

const FILLERS: &str = "advance advice afternoon anybody anyone asap assistance aw best bug case \
    cheers dear enhancement enquiry error evening everyone external feat feature feedback fw fwd \
    general good guys hello help hey hi important inquiry issue issues kind many morning n na need \
    needed new none null please pls problem problems query question questions quick re ref regards \
    report request response sincerely solved someone subject support sv tbd team test testing \
    thank thanks ticket title todo unknown untitled urgent wg wishes";
/// After these, a number only counts the rows.
const NUMBERED: [&str; 6] = ["case", "issue", "question", "ref", "request", "ticket"];
/// "What is a ticket?" is a real question.
const QUESTION_WORDS: [&str; 7] = ["how", "what", "when", "where", "which", "who", "why"];

fn is_filler(word: &str) -> bool {
    static WORDS: std::sync::LazyLock<Vec<&str>> =
        std::sync::LazyLock::new(|| FILLERS.split_whitespace().collect());
    WORDS.binary_search(&word).is_ok()
}

/// Takes normalised text.
pub(super) fn is_placeholder(text: &str) -> bool {
    let words = || text.split(' ').filter(|word| word.contains(char::is_alphanumeric));
    let is_serial = |word: &str| {
        word.bytes().all(|byte| byte.is_ascii_digit())
            && words().any(|other| NUMBERED.contains(&other))
    };
    let Some(first) = words().next() else { return true };
    words().all(|word| is_filler(word) || is_stop_word(word) || is_serial(word))
        && words().any(is_filler)
        && !QUESTION_WORDS.contains(&first)
}

/// The words of normalised text that say what it is about.
pub(super) fn key_words(text: &str) -> impl Iterator<Item = &str> {
    text.split_whitespace().filter(|word| !is_filler(word) && !is_stop_word(word))
}

#[test]
fn the_fillers_are_in_order() {
    assert!(FILLERS.split_whitespace().is_sorted());
}
