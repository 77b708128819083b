//! From words to rows of the embedding table.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::text::{Dictionary, Words};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Unit {
    Words,
    /// BERT's word pieces. One that continues a word starts with `##`.
    Pieces,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TokenId {
    Row(u32),
    /// Outside the vocabulary. The hash of its text seeds its vector, so no two look alike.
    Unknown(u64),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Token {
    pub id: TokenId,
    /// The position of the word that it comes from.
    pub word: usize,
}

#[derive(Clone)]
pub struct Vocabulary {
    unit: Unit,
    /// One entry a line, in row order. Row 0 is empty, and stands in for a question with no token.
    lines: String,
    /// By the hash of the text, which saves a short command most of its start.
    starts: FxHashMap<u64, u32>,
    continuations: FxHashMap<u64, u32>,
    longest: usize,
    /// Real words that have no row of their own.
    pub dictionary: Dictionary,
}

impl Vocabulary {
    /// `entries` become rows 1 and up.
    pub fn new<'a>(unit: Unit, entries: impl IntoIterator<Item = &'a str>) -> Self {
        Self::from_lines(unit, entries.into_iter().flat_map(|entry| ["\n", entry]).collect())
    }

    pub(crate) fn from_lines(unit: Unit, lines: String) -> Self {
        let rows = lines.bytes().filter(|&byte| byte == b'\n').count();
        let mut starts = FxHashMap::with_capacity_and_hasher(rows, Default::default());
        let mut continuations = FxHashMap::default();
        let mut longest = 0;
        for (row, entry) in (0..).zip(lines.split('\n')) {
            longest = longest.max(entry.len());
            match entry.strip_prefix("##").filter(|_| unit == Unit::Pieces) {
                Some(piece) => continuations.insert(hash(piece), row),
                None => starts.insert(hash(entry), row),
            };
        }
        Self { unit, lines, starts, continuations, longest, dictionary: Dictionary::default() }
    }

    pub(crate) fn lines(&self) -> &str {
        &self.lines
    }

    /// Every row's text, from row 0.
    pub fn entries(&self) -> impl Iterator<Item = &str> {
        self.lines.split('\n')
    }

    pub fn contains(&self, word: &str) -> bool {
        self.starts.contains_key(&hash(word))
    }

    /// As opposed to a typo, or a word of another language.
    pub fn is_real_word(&self, word: &str) -> bool {
        self.contains(word) || self.dictionary.contains(word)
    }

    /// Never empty.
    pub fn tokens(&self, words: &Words) -> Vec<Token> {
        let mut tokens = Vec::with_capacity(words.len() + 4);
        for (position, word) in words.iter().enumerate() {
            let mut push = |id| tokens.push(Token { id, word: position });
            match (self.starts.get(&hash(word)), self.unit) {
                (Some(&row), _) => push(TokenId::Row(row)),
                (None, Unit::Words) if words.is_stop(position) => {}
                (None, Unit::Words) => push(unknown(word)),
                (None, Unit::Pieces) if word.is_ascii() => self.split(word, push),
                (None, Unit::Pieces) => self.split(&without_latin_accents(word), push),
            }
        }
        if tokens.is_empty() {
            tokens.push(Token { id: TokenId::Row(0), word: 0 });
        }
        tokens
    }

    /// Takes the longest known piece each time. As in BERT, a symbol stands alone.
    fn split(&self, mut rest: &str, mut push: impl FnMut(TokenId)) {
        let mut continues = false;
        while let Some(first) = rest.chars().next() {
            let run = rest.bytes().take(self.longest).take_while(u8::is_ascii_alphanumeric).count();
            let table = if continues && run > 0 { &self.continuations } else { &self.starts };
            let (id, length) = (first.len_utf8()..=run.max(first.len_utf8()))
                .rev()
                .find_map(|length| {
                    Some((TokenId::Row(*table.get(&hash(&rest[..length]))?), length))
                })
                .unwrap_or_else(|| (unknown(&rest[..first.len_utf8()]), first.len_utf8()));
            push(id);
            continues = run > 0;
            rest = &rest[length..];
        }
    }
}

fn hash(text: &str) -> u64 {
    xxh3_64(text.as_bytes())
}

fn unknown(text: &str) -> TokenId {
    TokenId::Unknown(hash(text))
}

fn without_latin_accents(word: &str) -> String {
    let mut plain = String::with_capacity(word.len());
    for character in word.nfd() {
        if !(is_combining_mark(character) && plain.ends_with(|last: char| last.is_ascii())) {
            plain.push(character);
        }
    }
    plain
}

/// Fills `vector` with the near-normal values that `seed` stands for, of about the given length.
pub fn unknown_vector(seed: u64, length: f32, vector: &mut [f32]) {
    // Four uniform 16-bit numbers sum to a mean of 131,070 with a deviation of 37,837.
    let scale = length / (vector.len() as f32).sqrt() / 37_837.0;
    for (column, value) in (0u32..).zip(vector) {
        let bits = xxh3_64_with_seed(&column.to_le_bytes(), seed);
        let sum: i32 = [0, 16, 32, 48].map(|shift| i32::from((bits >> shift) as u16)).iter().sum();
        *value = (sum - 131_070) as f32 * scale;
    }
}
