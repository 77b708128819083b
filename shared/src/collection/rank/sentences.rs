//! Cuts text into sentences and into pieces of a length.

/// Each line, cut after every sentence's end. Those with no word in them are left out.
pub(super) fn sentences(text: &str) -> impl Iterator<Item = &str> {
    let mut previous = ' ';
    let is_end = move |own: char| {
        let follows_stop = matches!(std::mem::replace(&mut previous, own), '.' | '?' | '!');
        matches!(own, '\n' | '。' | '？' | '！') || (follows_stop && own.is_whitespace())
    };
    text.split_inclusive(is_end).map(str::trim).filter(|own| own.contains(char::is_alphanumeric))
}

/// Where a word is longer than this, it is cut like text without spaces.
const LONGEST_WORD: usize = 40;

/// The start of the word that the byte `at` is in.
pub(super) fn word_start(text: &str, at: usize) -> usize {
    let at = text.floor_char_boundary(at);
    let from = text.floor_char_boundary(at.saturating_sub(LONGEST_WORD));
    let space = text[from..at].rfind(|own: char| own.is_ascii_whitespace());
    if at == text.len() { at } else { space.map_or(at, |space| from + space + 1) }
}

/// `count` pieces of about one length, cut between words.
pub(super) fn pieces(text: &str, count: usize) -> impl Iterator<Item = &str> {
    let bound = move |piece: usize| word_start(text, text.len().div_ceil(count) * piece);
    (0..count).map(move |piece| &text[bound(piece)..bound(piece + 1)])
}
