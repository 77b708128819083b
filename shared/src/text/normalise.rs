//! The one normaliser: lower-case words with single spaces between them.
//!
//! Any change to its output needs a new [`NORMALISER_VERSION`](super::NORMALISER_VERSION).

use std::borrow::Cow;

use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

use super::{MAX_CHARACTERS, is_stop_word, markup, numbers, spelling, symbols};

/// A run of operator characters with one of these in it is a word: `>`, `==`, `!=`, `->`.
const OPERATORS: [char; 8] = ['+', '=', '<', '>', '^', '*', '|', '~'];

/// Returns the normalised question, and whether its end was left unread.
pub(super) fn normalise(question: &str) -> (String, bool) {
    let (question, cut) = first_characters(question.trim(), MAX_CHARACTERS);
    let folded = fold(question);
    // One compatibility character can unfold into eighteen.
    let (folded, cut_again) = first_characters(&folded, 2 * MAX_CHARACTERS);
    let mut text = markup::strip(folded);
    if let Cow::Owned(decoded) = html_escape::decode_html_entities(&text) {
        text = fold(&decoded).into();
    }

    let mut scanner = Scanner { text: &text, at: 0, words: String::with_capacity(text.len() + 8) };
    while let Some(character) = scanner.rest().chars().next() {
        scanner.step(character);
    }
    if scanner.words.is_empty() {
        // Bare punctuation stays, so that "???" and "!!!" are not the same text.
        text.split_whitespace().for_each(|symbols| scanner.push(symbols));
    }
    (numbers::join_number_words(scanner.words), cut || cut_again)
}

fn first_characters(text: &str, limit: usize) -> (&str, bool) {
    let end = (text.len() > limit).then(|| text.char_indices().nth(limit)).flatten();
    end.map_or((text, false), |(end, _)| (&text[..end], true))
}

fn fold(text: &str) -> String {
    if text.is_ascii() && !text.contains('`') {
        return text.to_ascii_lowercase();
    }
    let mut marked = String::with_capacity(text.len());
    for character in text.chars().filter_map(spelling::plain) {
        // NFKC alone would turn 10² into 102.
        if spelling::is_superscript_digit(character)
            && !marked.ends_with(spelling::is_superscript_digit)
        {
            marked.push('^');
        }
        marked.push(character);
    }
    marked.nfkc().filter_map(spelling::plain).flat_map(char::to_lowercase).collect()
}

/// Combining marks are the vowels of Hindi and its relatives.
fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || (!character.is_ascii() && is_combining_mark(character))
}

fn leading(text: &str, belongs: impl Fn(char) -> bool) -> &str {
    &text[..text.find(|character| !belongs(character)).unwrap_or(text.len())]
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|character: char| character.is_ascii_digit())
}

struct Scanner<'a> {
    text: &'a str,
    at: usize,
    words: String,
}

impl<'a> Scanner<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn take(&mut self, length: usize) -> &'a str {
        self.at += length;
        &self.text[self.at - length..self.at]
    }

    fn push(&mut self, word: &str) {
        if !self.words.is_empty() && !word.is_empty() {
            self.words.push(' ');
        }
        self.words.push_str(word);
    }

    /// Whether a dot or minus here begins a word, and does not end the one before.
    fn at_word_start(&self) -> bool {
        !self.text[..self.at]
            .ends_with(|last| is_word_character(last) || matches!(last, '.' | ')' | '?' | '-'))
    }

    /// Consumes at least `character`, the next one.
    fn step(&mut self, character: char) {
        if character.is_ascii_punctuation()
            && self.text[..self.at].chars().next_back().is_none_or(char::is_whitespace)
            && let Some((symbol, length)) = symbols::subject(&self.words, self.rest())
        {
            self.at += length;
            return self.push(symbol);
        }
        let after = &self.rest()[character.len_utf8()..];
        match character {
            ' ' => self.at += 1,
            '0'..='9' => self.number("", false),
            _ if is_word_character(character) => self.word(),
            '.' if starts_with_digit(after) && self.at_word_start() => self.number("", false),
            '-' if starts_with_digit(after) && self.at_word_start() => {
                self.at += 1;
                self.number("-", false);
            }
            '.' => self.dot(leading(after, is_word_character)),
            '%' => {
                self.at += 1;
                self.push("percent");
            }
            _ if OPERATORS.contains(&character) || "!&-".contains(character) => self.operator(),
            _ => self.symbol(character),
        }
    }

    fn word(&mut self) {
        if self.initialism() {
            return;
        }
        let rest = self.rest();
        let mut end = leading(rest, is_word_character).len();
        while rest[end..].strip_prefix('\'').is_some_and(|s| s.starts_with(char::is_alphabetic)) {
            end += 1 + leading(&rest[end + 1..], is_word_character).len();
        }
        if rest[..end].ends_with(|last: char| last.is_ascii_digit()) {
            // The rest of a version, as in "v1.2".
            end += numbers::parts_length(&rest[end..]);
        }
        if rest[end..].starts_with("++") {
            end += 2;
        } else if end == 1 && rest[end..].starts_with('#') {
            end += 1;
        }
        let (first, second) = spelling::expand_contraction(self.take(end));
        self.push(first);
        self.push(second);
    }

    /// Joins "u.s." and "e.g.".
    fn initialism(&mut self) -> bool {
        if self.rest().as_bytes().get(1) != Some(&b'.') {
            return false;
        }
        let letters: String = leading(self.rest(), |next| next == '.' || is_word_character(next))
            .split('.')
            .take_while(|part| matches!(part.as_bytes(), [b'a'..=b'z']))
            .collect();
        if letters.len() < 2 {
            return false;
        }
        self.at += 2 * letters.len() - 1;
        self.push(&letters);
        true
    }

    /// The dot of ".net" or ".exe" stays. One that ends a sentence goes, even if spaced wrongly.
    fn dot(&mut self, next_word: &str) {
        let names_something = next_word == "net"
            || (self.at_word_start() && !next_word.is_empty() && !is_stop_word(next_word));
        if names_something {
            let name = self.take(1 + next_word.len());
            self.push(name);
        } else {
            self.at += 1;
        }
    }

    fn number(&mut self, sign: &str, is_money: bool) {
        let number = self.take(numbers::length(self.rest()));
        let suffix = self.take(leading(self.rest(), is_word_character).len());
        let is_money =
            is_money || self.rest().starts_with(|c| spelling::currency_name(c).is_some());
        let spelled = numbers::spell(number, suffix, is_money);
        self.push(&format!("{sign}{spelled}"));
    }

    fn operator(&mut self) {
        let mut run = leading(self.rest(), |c| OPERATORS.contains(&c) || "!&-".contains(c));
        if run.len() > 1 && starts_with_digit(&self.rest()[run.len()..]) {
            run = run.strip_suffix('-').unwrap_or(run);
        }
        match self.take(run.len()) {
            "&" => self.push("and"),
            run if run == "&&" || run.contains(OPERATORS) => self.push(run),
            _ => {}
        }
    }

    fn symbol(&mut self, character: char) {
        let symbol = self.take(character.len_utf8());
        if let Some(name) = spelling::currency_name(character) {
            // The amount goes first, as it is said: "$50" is "50 dollar".
            let follows_amount = self.text[..self.at - symbol.len()].ends_with(is_word_character);
            if !follows_amount && self.rest().strip_prefix(' ').is_some_and(starts_with_digit) {
                self.at += 1;
            }
            if starts_with_digit(self.rest()) {
                self.number("", true);
            }
            self.push(name);
        } else if spelling::is_meaningful_symbol(character) {
            self.push(symbol);
        }
    }
}
