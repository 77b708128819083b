//! What a cell looks like. A table's shape is the kinds of its cells.

use serde::de::IgnoredAny;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Blank,
    /// Digits and no letter: `12`, `2024-01-02`, `+44 20`.
    Number,
    /// Digits among letters: `A-1`, `2 Jan 2024`, `question1`.
    Code,
    /// An e-mail or web address.
    Address,
    /// A list or an object, as a program writes it.
    Serialised,
    /// One or two words.
    Word,
    Sentence,
}

impl Kind {
    pub fn of(cell: &str) -> Self {
        let cell = cell.trim();
        if cell.is_empty() {
            Self::Blank
        } else if is_serialised(cell) {
            Self::Serialised
        } else if is_address(cell) {
            Self::Address
        } else if is_sentence(cell) {
            Self::Sentence
        } else if !cell.contains(char::is_numeric) {
            Self::Word
        } else if cell.contains(char::is_alphabetic) {
            Self::Code
        } else {
            Self::Number
        }
    }

    /// The kind that most of the filled cells are of, if there is one.
    pub fn usual(kinds: impl Iterator<Item = Self>) -> Option<Self> {
        let filled: Vec<Self> = kinds.filter(|&kind| kind != Self::Blank).collect();
        [Self::Number, Self::Code, Self::Address, Self::Serialised, Self::Word, Self::Sentence]
            .into_iter()
            .find(|kind| most(&filled, |own| own == kind))
    }

    /// Something to look up or count with, as opposed to words to read.
    pub fn is_value(self) -> bool {
        matches!(self, Self::Number | Self::Code | Self::Address | Self::Serialised)
    }
}

/// Whether over half of the items pass.
pub(super) fn most<T>(items: &[T], passes: impl Fn(&T) -> bool) -> bool {
    2 * items.iter().filter(|item| passes(item)).count() > items.len()
}

pub(super) fn is_blank(cell: &str) -> bool {
    cell.trim().is_empty()
}

pub(super) fn asks(cell: &str) -> bool {
    cell.trim_end().ends_with(['?', '？', '؟'])
}

fn is_sentence(cell: &str) -> bool {
    // Thai, Japanese and Chinese leave no spaces, and have about two characters to a word.
    let is_unspaced = |next: &char| matches!(next, '\u{e00}'..='\u{eff}' | '\u{3040}'..='\u{9fff}');
    let is_word =
        |word: &&str| word.contains(char::is_alphabetic) && !word.contains(char::is_numeric);
    // "2 Jan 2024 10:00 AM" has two words, and is no sentence.
    let tokens: Vec<&str> = cell.split_whitespace().take(12).collect();
    let words = tokens.iter().copied().filter(is_word).count();
    asks(cell)
        || words >= 3
        || (words == 2 && tokens.len() == 3)
        || cell.chars().filter(is_unspaced).nth(5).is_some()
}

pub(super) fn is_address(text: &str) -> bool {
    (is_email(text) || text.starts_with("http://") || text.starts_with("https://"))
        && !text.contains(char::is_whitespace)
}

pub(super) fn is_email(text: &str) -> bool {
    text.split_once('@').is_some_and(|(user, host)| !user.is_empty() && host.contains('.'))
}

/// JSON, or what Python prints of a dictionary or a list. "[Bug] It crashes [again]" is neither.
fn is_serialised(cell: &str) -> bool {
    cell.starts_with(['[', '{'])
        && cell.ends_with([']', '}'])
        && (["{'", "[{'", "['"].iter().any(|start| cell.starts_with(start))
            || serde_json::from_str::<IgnoredAny>(cell).is_ok())
}
