//! From text to the terms that it can be found by. Unlike the model's normaliser, this reads text
//! of any length, and looks inside identifiers.

use std::borrow::Cow;

use pagefind_stem::{Algorithm, Stemmer};
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

use crate::text::is_stop_word;

/// Snowball's English stems are cut to this many letters, which serves other languages too. From 5
/// to 7 serve alike.
const STEM_LETTERS: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::collection) enum Kind {
    /// A run of letters and digits, or an operator that stands alone.
    Word,
    /// `retry` of `maxRetryCount`, or `4107` of `E4107`.
    Part,
    /// `refund*` of `refunds`. It comes straight after its word or part.
    Stem,
    /// Another way to find the same text: `wifi` for `wi-fi`, or `++` for `c++`.
    Variant,
    /// One or two characters of Chinese or Japanese, which put no spaces between words.
    Ideographs,
}

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Letter,
    Ideograph,
    Operator,
    Separator,
}

fn class(character: char) -> Class {
    match character {
        'a'..='z' | 'A'..='Z' | '0'..='9' => Class::Letter,
        '"' | '`' | ',' | ';' | '(' | ')' | '[' | ']' | '{' | '}' => Class::Separator,
        '!'..='~' | '’' => Class::Operator,
        '・' => Class::Separator,
        '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{20000}'..='\u{323af}' => {
            Class::Ideograph
        }
        _ if character.is_alphanumeric() || is_combining_mark(character) => Class::Letter,
        _ => Class::Separator,
    }
}

/// Cuts `text` wherever `is_boundary` holds of a character and the text after it.
fn split(mut text: &str, is_boundary: impl Fn(char, &str) -> bool) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let mut ends = text.char_indices().map(|(at, own)| (own, at + own.len_utf8()));
        let (_, end) =
            ends.find(|&(own, end)| end == text.len() || is_boundary(own, &text[end..]))?;
        let piece;
        (piece, text) = text.split_at(end);
        Some(piece)
    })
}

fn first(text: &str) -> char {
    text.chars().next().unwrap_or(' ')
}

/// Between the parts of `maxRetry`, `HTTPServer` and `E4107`.
fn is_part_boundary(before: char, after: &str) -> bool {
    let next = first(after);
    let starts_word = || first(&after[next.len_utf8()..]).is_lowercase();
    before.is_numeric() != next.is_numeric()
        || (next.is_uppercase() && (before.is_lowercase() || starts_word()))
}

/// In its compatibility form, and without the accents that people leave off when they search.
fn plain(token: &str) -> Cow<'_, str> {
    if token.is_ascii() {
        return token.into();
    }
    let is_kept = |own: &char| !matches!(own, '\u{300}'..='\u{36f}' | '\u{ad}' | '\u{200b}');
    token.nfkd().filter(is_kept).nfc().collect::<String>().into()
}

/// Calls `take` with each term, in lower case. No term has white space in it.
pub(in crate::collection) fn each_term(text: &str, mut take: impl FnMut(&str, Kind)) {
    let (mut lower, mut compound) = (String::new(), String::new());
    for token in text.split_whitespace().map(plain) {
        let mut joined = 0;
        // The empty run at the end closes the last compound.
        for run in split(&token, |own, after| class(own) != class(first(after))).chain([""]) {
            match class(first(run)) {
                Class::Letter => {
                    word(run, Kind::Word, &mut lower, &mut take);
                    compound.extend(run.chars().flat_map(char::to_lowercase));
                    joined += 1;
                    if split(run, is_part_boundary).nth(1).is_some() {
                        let parts = split(run, is_part_boundary).filter(|part| part.len() > 1);
                        parts.for_each(|part| word(part, Kind::Part, &mut lower, &mut take));
                    }
                    continue;
                }
                Class::Operator if matches!(run, "-" | "_" | "'" | "’") => continue,
                Class::Operator if run == "." => {
                    compound.push('.');
                    continue;
                }
                Class::Operator => operator(run, &token, &mut take),
                Class::Ideograph => ideographs(run, &mut take),
                Class::Separator => {}
            }
            if std::mem::take(&mut joined) > 1 {
                take(compound.trim_matches('.'), Kind::Variant);
            }
            compound.clear();
        }
    }
}

fn word(word: &str, kind: Kind, lower: &mut String, take: &mut impl FnMut(&str, Kind)) {
    lower.clear();
    lower.extend(word.chars().flat_map(char::to_lowercase));
    take(lower, kind);
    if lower.len() > 2 && lower.chars().all(char::is_alphabetic) && !is_stop_word(lower) {
        if let Cow::Owned(stem) = Stemmer::create(Algorithm::English).stem(lower) {
            *lower = stem;
        }
        lower.truncate(lower.char_indices().nth(STEM_LETTERS).map_or(lower.len(), |own| own.0));
        lower.push('*');
        take(lower, Kind::Stem);
    }
}

fn operator(run: &str, token: &str, take: &mut impl FnMut(&str, Kind)) {
    let unpunctuated = run.trim_end_matches(['?', '.']);
    let run = if unpunctuated.is_empty() { run } else { unpunctuated };
    if !matches!(run, "?" | "!" | ":" | "/") {
        take(run, if token.contains(char::is_alphanumeric) { Kind::Variant } else { Kind::Word });
    }
}

fn ideographs(run: &str, take: &mut impl FnMut(&str, Kind)) {
    let mut previous = None;
    for (at, own) in run.char_indices() {
        for start in previous.replace(at).into_iter().chain([at]) {
            take(&run[start..at + own.len_utf8()], Kind::Ideographs);
        }
    }
}

/// The words and parts of words that say what a text is about. Each comes with the widest term that
/// finds it: its stem, or itself.
pub(in crate::collection) fn key_words(text: &str) -> Vec<[String; 2]> {
    let mut words = Vec::<[String; 2]>::new();
    each_term(text, |term, kind| match (kind, words.last_mut()) {
        (Kind::Stem, Some([_, widest])) => term.clone_into(widest),
        (Kind::Word | Kind::Part, _) if !is_stop_word(term) => {
            words.push([term; 2].map(String::from))
        }
        _ => {}
    });
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn identifiers_compounds_operators_and_ideographs_come_apart() {
        for (text, expected) in [
            ("Why jamming refunds?", "why jamming jam* refunds refund*"),
            ("HTTPServer2", "httpserver2 http http* server server*"),
            ("(ERR_IO_99).", "err err* io 99 errio99"),
            ("wi-fi, v3.11.", "wi fi wifi v3 11 v3.11"),
            ("C++? a != b ??", "c ++ a != b ??"),
            ("Cómo ＰＩＮ", "como como* pin pin*"),
            ("改PIN密码？", "改 pin pin* 密 密码 码"),
            ("?! 🙂 -", "?!"),
        ] {
            let mut terms = Vec::new();
            each_term(text, |term, _| terms.push(term.to_owned()));
            assert_eq!(terms.join(" "), expected);
        }
    }
}
