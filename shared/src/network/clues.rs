//! What spelling and word order say about each word of a pair.
//!
//! These hold for words that training never saw, which is how the network tells a typo from another
//! name, and "A to B" from "B to A", in any subject.

use rapidfuzz::distance::osa;
use xxhash_rust::xxh3::xxh3_64;

use crate::{
    text::{Words, in_digits},
    vocabulary::{Token, Vocabulary},
};

pub const COUNT: usize = 10;

/// The word of the other question that is spelled the same, or nearly so.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Twin {
    pub position: usize,
    pub exact: bool,
}

pub struct Clues {
    /// For each token: same word, near spelling, likely typo, same word before, same word after,
    /// an earlier word moved behind it, a later word moved before it, is a number, is split, and
    /// the other question has it with another ending.
    pub values: Vec<[f32; COUNT]>,
    /// For each word.
    pub twins: Vec<Option<Twin>>,
}

pub fn find(vocabulary: &Vocabulary, sides: [(&Words, &[Token]); 2]) -> [Clues; 2] {
    let words = sides
        .map(|(words, _)| Vec::from_iter(words.iter().map(|word| in_digits(word).unwrap_or(word))));
    let split = sides.map(|(words, tokens)| {
        let mut split = vec![false; words.len()];
        tokens.windows(2).filter(|two| two[0].word == two[1].word).for_each(|two| {
            split[two[0].word] = true;
        });
        split
    });
    let hashes =
        words.each_ref().map(|own| Vec::from_iter(own.iter().map(|word| xxh3_64(word.as_bytes()))));
    let mut twins = [0, 1].map(|side| exact_twins(&hashes[side], &hashes[1 - side]));
    let lonely = twins.each_ref().map(|twins| {
        (0..twins.len()).filter(|&position| twins[position].is_none()).collect::<Vec<_>>()
    });
    for (side, twins) in twins.iter_mut().enumerate() {
        for &own in &lonely[side] {
            let is_near = |&&other: &&usize| nearly_same(words[side][own], words[1 - side][other]);
            let near = lonely[1 - side].iter().find(is_near);
            twins[own] = near.map(|&position| Twin { position, exact: false });
        }
    }
    [0, 1].map(|side| {
        let (own_words, tokens) = sides[side];
        let twins = std::mem::take(&mut twins[side]);
        let (own, other) = (&words[side], &words[1 - side]);
        let is_slip = |word: &str, split: bool| {
            let singular = word.strip_suffix('s').filter(|singular| !singular.ends_with('s'));
            split && !singular.into_iter().chain([word]).any(|form| vocabulary.is_real_word(form))
        };
        let clues = |(word, [before, after, overtaken, overtakes]): (usize, [bool; 4])| {
            let (exact, near) = match twins[word] {
                Some(Twin { exact: true, .. }) => (true, None),
                twin => (false, twin.map(|twin| twin.position)),
            };
            let typo = near.is_some_and(|at| {
                is_slip(own[word], split[side][word]) || is_slip(other[at], split[1 - side][at])
            });
            let inflected =
                !exact && lonely[1 - side].iter().any(|&at| same_stem(own[word], other[at]));
            let number = own[word].contains(|character: char| character.is_ascii_digit());
            let (near, split) = (near.is_some(), split[side][word]);
            [exact, near, typo, before, after, overtaken, overtakes, number, split, inflected]
                .map(f32::from)
        };
        let by_word: Vec<_> = order_clues(own_words, &twins, other.len())
            .into_iter()
            .enumerate()
            .map(clues)
            .collect();
        let values =
            tokens.iter().map(|token| by_word.get(token.word).copied().unwrap_or_default());
        Clues { values: values.collect(), twins }
    })
}

/// Of several equal words, takes the one with the same neighbours, and then the nearest.
fn exact_twins(own: &[u64], other: &[u64]) -> Vec<Option<Twin>> {
    let twin = |i: usize| {
        let same_neighbours = |j: usize| {
            let same = |step| {
                own.get(i.wrapping_add_signed(step)) == other.get(j.wrapping_add_signed(step))
            };
            usize::from(same(-1)) + usize::from(same(1))
        };
        (0..other.len())
            .filter(|&j| own[i] == other[j])
            .min_by_key(|&j| (2 - same_neighbours(j), i.abs_diff(j)))
            .map(|position| Twin { position, exact: true })
    };
    (0..own.len()).map(twin).collect()
}

/// A slip of one key, or two in a long word. Numbers and symbols have no near spellings.
pub fn nearly_same(a: &str, b: &str) -> bool {
    let (shorter, longer) = (a.len().min(b.len()), a.len().max(b.len()));
    let slips = if shorter >= 7 { 2 } else { 1 };
    let is_letters = |word: &str| word.chars().all(char::is_alphabetic);
    // A changed start is more often a prefix, as in "inflate" and "deflate", than a slip.
    shorter >= 3
        && longer - shorter <= slips
        && (a.as_bytes()[0] == b.as_bytes()[0] || differ_only_at_start(a.as_bytes(), b.as_bytes()))
        && is_letters(a)
        && is_letters(b)
        && osa::distance(a.chars(), b.chars()) <= slips
}

/// By one letter changed, added or dropped, or by two exchanged.
fn differ_only_at_start(a: &[u8], b: &[u8]) -> bool {
    a[1..] == b[1..]
        || a[1..] == *b
        || *a == b[1..]
        || ([a[0], a[1]] == [b[1], b[0]] && a[2..] == b[2..])
}

/// Two forms of one word, as "swim" and "swimming" are.
pub fn same_stem(a: &str, b: &str) -> bool {
    const ENDINGS: [&str; 15] = [
        "", "s", "e", "es", "d", "ed", "ing", "ng", "y", "ies", "ied", "ly", "ion", "ation", "ment",
    ];
    let stem = a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count();
    let is_ending = |word: &str| {
        let (ending, last) = (&word.as_bytes()[stem..], word.as_bytes()[stem - 1]);
        let undoubled = ending.strip_prefix(&[last]).filter(|rest| rest.len() > 1);
        ENDINGS.iter().any(|known| known.as_bytes() == undoubled.unwrap_or(ending))
    };
    stem >= 3 && is_ending(a) && is_ending(b)
}

fn order_clues(words: &Words, twins: &[Option<Twin>], other_words: usize) -> Vec<[bool; 4]> {
    // Positions count from 1 here, so that each question's two ends are twins as well.
    let place = |position: usize| match position {
        0 => Some(0),
        _ if position > twins.len() => Some(other_words + 1),
        _ => twins[position - 1].map(|twin| twin.position + 1),
    };
    // Stop words repeat too often for their order to mean much.
    let anchors: Vec<Option<usize>> = (0..twins.len())
        .map(|word| twins[word].filter(|_| !words.is_stop(word)).map(|twin| twin.position))
        .collect();
    let clues = |(word, twin): (usize, &Option<Twin>)| {
        let has = |test: &dyn Fn(Twin) -> bool| twin.is_some_and(test);
        [
            has(&|twin| place(word) == Some(twin.position)),
            has(&|twin| place(word + 2) == Some(twin.position + 2)),
            has(&|twin| anchors[..word].iter().flatten().any(|&at| at > twin.position)),
            has(&|twin| anchors[word + 1..].iter().flatten().any(|&at| at < twin.position)),
        ]
    };
    twins.iter().enumerate().map(clues).collect()
}
