//! Likeness of spelling: runs of characters, weighted by how rare they are in the user's own
//! collection. It is what finds product names, error codes and typos.

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::Entry;
use crate::{kernels::normalise, parallel, text::is_stop_word};

/// Rarity alone cannot tell the small words in a small collection.
const STOP_WORD_WEIGHT: f32 = 0.4;
/// A body's weight beside its subject's.
const DETAIL_WEIGHT: f32 = 0.5;

/// Calls `take` with each word and each of its runs of 3 and 4 bytes, its two ends marked.
fn each_gram(text: &str, mut take: impl FnMut(u32, f32)) {
    for word in text.split_whitespace() {
        let weight = if is_stop_word(word) { STOP_WORD_WEIGHT } else { 1.0 };
        take(word_gram(word), weight);
        let mut window = u32::from(b' ');
        for (seen, byte) in (2..).zip(word.bytes().chain([b' '])) {
            window = window << 8 | u32::from(byte);
            if seen >= 3 {
                take(scramble(window & 0xff_ffff), weight);
            }
            if seen >= 4 {
                take(scramble(window), weight);
            }
        }
    }
}

fn word_gram(word: &str) -> u32 {
    xxh3_64(word.as_bytes()) as u32
}

/// One to one, and every bit of the result depends on every bit of the run.
fn scramble(run: u32) -> u32 {
    let mixed = (run ^ run >> 16).wrapping_mul(0x9e37_79b1);
    let mixed = (mixed ^ mixed >> 15).wrapping_mul(0x85eb_ca6b);
    mixed ^ mixed >> 16
}

pub(super) struct Rarity {
    /// For each gram, the entries that have it and the weight that this gives it.
    grams: FxHashMap<u32, (u32, f32)>,
    unseen_weight: f32,
}

impl Rarity {
    pub fn count(entries: &[Entry]) -> Self {
        let distinct = |entry: &Entry| {
            let mut grams = Vec::with_capacity(2 * (entry.text.len() + entry.detail.len()));
            for text in [&entry.text, &entry.tag, &entry.detail] {
                each_gram(text, |gram, _| grams.push(gram));
            }
            grams.sort_unstable();
            grams.dedup();
            grams
        };
        let mut grams = FxHashMap::<u32, (u32, f32)>::default();
        for entries in entries.chunks(1 << 12) {
            for gram in parallel::map(entries, distinct).into_iter().flatten() {
                grams.entry(gram).or_default().0 += 1;
            }
        }
        let weight = |uses: u32| 1.0 + libm::logf((entries.len() + 1) as f32 / (uses + 1) as f32);
        grams.values_mut().for_each(|gram| gram.1 = weight(gram.0));
        Self { grams, unseen_weight: weight(0) }
    }

    /// The number of entries that have this word.
    pub fn uses(&self, word: &str) -> usize {
        self.grams.get(&word_gram(word)).map_or(0, |gram| gram.0 as usize)
    }

    pub fn spelling(&self, entry: &Entry) -> Spelling {
        let mut grams = Vec::with_capacity(2 * entry.text.len());
        for (texts, share) in
            [([&*entry.text, &*entry.tag], 1.0), ([&*entry.detail, ""], DETAIL_WEIGHT)]
        {
            let mut own = Vec::with_capacity(2 * texts[0].len());
            let rarity = |gram| self.grams.get(&gram).map_or(self.unseen_weight, |gram| gram.1);
            for text in texts {
                each_gram(text, |gram, weight| own.push((gram, weight * rarity(gram))));
            }
            grams.append(&mut at_length(share, own));
        }
        Spelling(if entry.detail.is_empty() { grams } else { at_length(1.0, grams) })
    }
}

/// In order, each gram once at its greatest weight.
fn at_length(length: f32, mut grams: Vec<(u32, f32)>) -> Vec<(u32, f32)> {
    grams.sort_unstable_by_key(|&(gram, weight)| {
        u64::from(gram) << 32 | u64::from(!weight.to_bits())
    });
    grams.dedup_by_key(|(gram, _)| *gram);
    let scale = length / grams.iter().map(|(_, weight)| weight * weight).sum::<f32>().sqrt();
    grams.iter_mut().for_each(|(_, weight)| *weight *= scale);
    grams
}

/// A text's grams in order, with weights of length 1.
pub(super) struct Spelling(Vec<(u32, f32)>);

#[derive(Clone, Copy, Default)]
pub(super) struct Likeness {
    pub cosine: f32,
    /// The share of one text that is found in the other, however much else is there.
    pub coverage: f32,
}

impl Spelling {
    pub fn likeness(&self, other: &Self) -> Likeness {
        let (mut likeness, mut theirs) = (Likeness::default(), other.0.iter().peekable());
        for &(gram, weight) in &self.0 {
            while theirs.next_if(|other| other.0 < gram).is_some() {}
            if let Some((_, their_weight)) = theirs.next_if(|other| other.0 == gram) {
                likeness.cosine += weight * their_weight;
                likeness.coverage += weight * weight;
            }
        }
        likeness
    }

    /// A dense vector of length 1, whose cosines are those of the grams give or take
    /// 1 / sqrt(`WIDTH`): each gram is added to one place, with one sign, both from its hash.
    pub fn sketch<const WIDTH: usize>(&self) -> [f32; WIDTH] {
        let mut sketch = [0.0; WIDTH];
        for &(gram, weight) in &self.0 {
            sketch[gram as usize % WIDTH] += if gram >> 31 == 0 { weight } else { -weight };
        }
        normalise(&mut sketch);
        sketch
    }
}
