//! A set of words as a Bloom filter, at half the size of their compressed spellings.

use xxhash_rust::xxh3::xxh3_64_with_seed;

/// With these, about one other word in 300 is taken for a member.
const BITS_PER_WORD: usize = 12;
const PROBES: u64 = 8;

#[derive(Clone, Default)]
pub struct Dictionary(Vec<u8>);

impl Dictionary {
    pub fn new(words: &[&str]) -> Self {
        let mut bits = vec![0; (words.len() * BITS_PER_WORD).div_ceil(8)];
        for word in words {
            probes(word, bits.len()).for_each(|(byte, mask)| bits[byte] |= mask);
        }
        Self(bits)
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Self {
        Self(bytes.into())
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.0
    }

    pub fn contains(&self, word: &str) -> bool {
        let Self(bits) = self;
        !bits.is_empty() && probes(word, bits.len()).all(|(byte, mask)| bits[byte] & mask != 0)
    }
}

fn probes(word: &str, bytes: usize) -> impl Iterator<Item = (usize, u8)> {
    (0..PROBES).map(move |seed| {
        let bit = xxh3_64_with_seed(word.as_bytes(), seed) % (8 * bytes as u64);
        ((bit / 8) as usize, 1 << (bit % 8))
    })
}
