//! Text that names no subject: "Help", "Re:", "Thanks in advance".

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use crate::text::is_stop_word;

const FILLERS: &str = "advance advice afternoon anybody anyone asap assistance aw best bug case \
    cheers dear enhancement enquiry error evening everyone external feat feature feedback fw fwd \
    general good guys hello help hey hi important inquiry issue issues kind many morning n na need \
    needed new none null please pls problem problems query question questions quick re ref regards \
    report request response sincerely solved someone subject support sv tbd team test testing \
    thank thanks ticket title todo unknown untitled urgent wg wishes";
/// After these, a number only counts the rows.
const NUMBERED: [&str; 6] = ["case", "issue", "question", "ref", "request", "ticket"];
/// After one of these it is a real question, as "Do I need a ticket?" is, unless it only pleads.
const OPENINGS: &str = "are can could did do does how is should what when where which who why will";
const PLEAS: [&str; 4] = ["advice", "assistance", "help", "please"];

fn is_filler(word: &str) -> bool {
    static WORDS: LazyLock<FxHashSet<&str>> =
        LazyLock::new(|| FILLERS.split_whitespace().collect());
    WORDS.contains(word)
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
        && (!OPENINGS.split(' ').any(|opening| opening == first)
            || words().any(|word| PLEAS.contains(&word)))
}

/// The words of normalised text that say what it is about.
pub(super) fn key_words(text: &str) -> impl Iterator<Item = &str> {
    text.split_whitespace().filter(|word| !is_filler(word) && !is_stop_word(word))
}
