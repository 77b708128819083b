//! The longest common subsequence of a needle with every prefix of a text, all in one pass.
//!
//! This is the bit-parallel method that rapidfuzz uses (Hyyrö, 2004), which has these along the way
//! but gives only the last.

const ASCII: usize = 128;

/// Calls `take` with each prefix's length and its matches.
pub(super) fn each<T: Copy + Into<u32>>(
    needle: impl ExactSizeIterator<Item = T> + Clone,
    text: impl Iterator<Item = T>,
    mut take: impl FnMut(usize, usize),
) {
    let mut others: Vec<u32> =
        needle.clone().map(Into::into).filter(|&code| code >= ASCII as u32).collect();
    others.sort_unstable();
    others.dedup();
    let row = |character: T| match character.into() as usize {
        code @ ..ASCII => code,
        code => ASCII + others.binary_search(&(code as u32)).unwrap_or(others.len()),
    };
    // For each character, a bit at each place that the needle has it. The last row is for the rest.
    let words = needle.len().div_ceil(64);
    let mut places = vec![0u64; (ASCII + others.len() + 2) * words];
    let (places, unmatched) = places.split_at_mut((ASCII + others.len() + 1) * words);
    for (at, character) in needle.enumerate() {
        places[row(character) * words + at / 64] |= 1 << (at % 64);
    }
    unmatched.fill(u64::MAX);
    let mut matches = 0;
    for (length, character) in (1..).zip(text) {
        let mut carry = false;
        for (word, places) in unmatched.iter_mut().zip(&places[row(character) * words..]) {
            let sum;
            (sum, carry) = word.carrying_add(*word & places, carry);
            *word = sum | (*word & !places);
        }
        // A carry out of the last word is one more match.
        matches += usize::from(carry);
        take(length, matches);
    }
}
