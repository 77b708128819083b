//! Near neighbours in public text, model-labelled by reading each pair.
//!
//! The text is not ours to publish, so a line of `labels/mined.txt` is the two texts' keys and a
//! label: 1 for the same question, 0 for another, and 0.5 where it could be either.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use shared::text::Text;
use xxhash_rust::xxh3::xxh3_64;

use crate::files::texts::{Pair, Source};

const LABELS: &str = include_str!("../../labels/mined.txt");

/// Hashes only the letters and digits, so that it outlasts most changes to the normaliser.
pub fn key(normalised: &str) -> String {
    let letters: String = normalised.chars().filter(|letter| letter.is_alphanumeric()).collect();
    format!("{:012x}", xxh3_64(letters.as_bytes()) >> 16)
}

/// The labelled pairs whose texts are both in `sources`.
pub fn found_in(sources: &[Source]) -> Vec<Pair> {
    find(LABELS, sources)
}

fn find(labels: &str, sources: &[Source]) -> Vec<Pair> {
    let texts: Vec<&str> = sources.iter().flat_map(Source::questions).collect();
    let keys: Vec<String> =
        texts.par_iter().map(|text| key(Text::beginning_of(text).as_str())).collect();
    let by_key: FxHashMap<String, &str> = keys.into_iter().zip(texts).collect();
    let pair = |line: &str| {
        let [first, second, label] = Vec::from_iter(line.split(' '))[..] else { return None };
        let questions = [*by_key.get(first)?, *by_key.get(second)?].map(String::from);
        Some(Pair { questions, label: label.parse().ok()? })
    };
    labels.lines().filter_map(pair).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::texts::Content;

    #[test]
    fn a_label_finds_its_texts_and_one_with_a_text_missing_is_passed_over() {
        let lines = vec!["Why is ice slippery?".into(), "What makes ice slick?".into()];
        let sources = [Source { name: String::new(), content: Content::Lines(lines) }];
        let [ice, slick, fog] = ["why is ice slippery", "what makes ice slick", "fog"].map(key);
        let found = find(&format!("{ice} {fog} 0\n{ice} {slick} 0.5\n"), &sources);
        assert_eq!(found.len(), 1);
        assert_eq!((&*found[0].questions[1], found[0].label), ("What makes ice slick?", 0.5));
    }
}
