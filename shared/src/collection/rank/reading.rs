//! How the pair model reads two rows.
//!
//! What two texts share can drown what tells them apart: a form, a signature, a long trace. So the
//! model reads them whole, and then again without what they share, and the lower probability holds.

use rustc_hash::FxHashSet;

use super::sentences::{pieces, sentences, word_start};
use crate::{
    Model, Note,
    model::{Question, Score, Signals},
    text::Text,
};

/// A comparison's time grows with the square of the length, so longer texts are compared piece by
/// piece. Rewordings that long seldom line up, and so are seldom duplicates: the safe mistake.
const WHOLE_BYTES: usize = 800;
const PIECE_BYTES: usize = 400;
/// Of a shared opening or ending, about ten words are kept for the rest to be read by.
const CONTEXT_BYTES: usize = 60;
/// Sentences that differ are read alone from this many words. Fewer are a name or a "Thanks".
const FEWEST_WORDS: usize = 3;
/// No threshold of any use admits less than this.
const HOPELESS: f64 = 0.01;
/// To stand out among many entries says something that the pair alone does not. So a search may raise
/// the pair's odds by the number of entries to this power, about twentyfold at most. At 0 it misses
/// loose rewordings, and at a half it lets many near misses through.
const LEEWAY_POWER: f64 = 1.0 / 3.0;

pub(in crate::collection) fn is_read_whole(text: &str) -> bool {
    text.len() <= WHOLE_BYTES
}

/// The lowest probability of a duplicate among the comparisons so far.
pub(in crate::collection) struct PairReading<'a> {
    model: &'a Model,
    pub probability: f64,
    /// Reading stops under this.
    least: f64,
    /// Some of the text was in a language that the model cannot read.
    by_spelling: bool,
}

impl<'a> PairReading<'a> {
    pub fn new(model: &'a Model, least: f64) -> Self {
        Self { model, probability: 1.0, least: least.max(HOPELESS), by_spelling: false }
    }

    pub fn read(&mut self, texts: [&str; 2]) {
        let model = self.model;
        self.read_encoded(texts, || texts.map(|text| Box::new(encode(model, text))));
    }

    /// For a caller that may have the two whole texts' encodings already.
    pub fn read_encoded<Q: AsRef<Question>>(
        &mut self,
        texts: [&str; 2],
        encodings: impl FnOnce() -> [Q; 2],
    ) {
        if texts[0] == texts[1] || self.probability < self.least {
            return;
        }
        let is_whole = texts.into_iter().all(is_read_whole);
        if is_whole {
            let [first, second] = encodings();
            if self.compare(first.as_ref(), second.as_ref()) == 1.0 || self.probability < self.least
            {
                return;
            }
        }
        let unshared = unshared_sentences(texts);
        let unshared = unshared.as_ref().map_or(texts, |[first, second]| [first, second]);
        let rest = without_shared_ends(unshared);
        let is_telling = |text: &&str| text.split_whitespace().nth(FEWEST_WORDS - 1).is_some();
        if is_whole && (rest == texts || !rest.iter().any(is_telling)) {
            return;
        }
        let count = rest[0].len().max(rest[1].len()).div_ceil(PIECE_BYTES);
        let count = if is_whole { 1 } else { count };
        for (first, second) in pieces(rest[0], count).zip(pieces(rest[1], count)) {
            if first != second && self.probability >= self.least {
                self.compare(&encode(self.model, first), &encode(self.model, second));
            }
        }
    }

    /// The `pair` signal.
    pub fn log_odds(&self) -> f32 {
        let odds = self.probability / (1.0 - self.probability);
        (libm::log(odds) as f32).clamp(-Signals::MAX_PAIR, Signals::MAX_PAIR)
    }

    /// The most that a search may give the pair, in a collection of that [`Signals::size`].
    pub fn ceiling(&self, size: f32) -> f64 {
        let leeway = if self.by_spelling { 1.0 } else { libm::exp(LEEWAY_POWER * f64::from(size)) };
        let raised = leeway * self.probability;
        raised / (raised + (1.0 - self.probability))
    }

    fn compare(&mut self, first: &Question, second: &Question) -> f64 {
        let Score { probability, notes, .. } = self.model.score(first, second);
        self.by_spelling |= notes.contains(&Note::SpellingOnly);
        self.probability = self.probability.min(probability);
        probability
    }
}

fn encode(model: &Model, text: &str) -> Question {
    model.encode_text(Text::beginning_of(text))
}

/// The sentences of each that the other lacks. `None` unless they share some, and each has its own.
fn unshared_sentences(texts: [&str; 2]) -> Option<[String; 2]> {
    let key = |sentence: &str| sentence.trim_end_matches(['.', '?', '!']).to_lowercase();
    let keys = texts.map(|text| FxHashSet::from_iter(sentences(text).map(key)));
    let own = [0, 1].map(|side| {
        let own = sentences(texts[side]).filter(|own| !keys[1 - side].contains(&key(own)));
        Vec::from_iter(own).join("\n")
    });
    (!keys[0].is_disjoint(&keys[1]) && own.iter().all(|text| !text.is_empty())).then_some(own)
}

fn without_shared_ends(texts: [&str; 2]) -> [&str; 2] {
    let [first, second] = texts.map(str::bytes);
    let opening = first.zip(second).take_while(|(a, b)| a == b).count();
    let start = word_start(texts[0], opening.saturating_sub(CONTEXT_BYTES));
    let [first, second] = texts.map(|text| text.bytes().skip(opening).rev());
    let ending = first.zip(second).take_while(|(a, b)| a == b).count();
    let kept = word_start(texts[0], texts[0].len() - ending.saturating_sub(CONTEXT_BYTES));
    texts.map(|text| &text[start..text.len() - (texts[0].len() - kept)])
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng, seq::IndexedRandom};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;

    #[test]
    fn trimming_and_cutting_lose_nothing_that_differs() {
        let random = &mut Xoshiro256PlusPlus::seed_from_u64(1);
        for _ in 0..2_000 {
            let [opening, first, second, ending] = [200, 4, 4, 200].map(|most| -> String {
                let count = random.random_range(0..most);
                (0..count)
                    .map(|_| *['a', 'é', 'è', '密', '寅', ' '].choose(random).unwrap())
                    .collect()
            });
            let texts = [first, second].map(|middle| format!("{opening}{middle}{ending}"));
            let rest = without_shared_ends([&texts[0], &texts[1]]);
            assert_eq!(rest[0] == rest[1], texts[0] == texts[1]);
            assert!(rest[0].len() <= 2 * CONTEXT_BYTES + 60, "{rest:?}");
            assert_eq!(String::from_iter(pieces(&texts[0], random.random_range(1..30))), texts[0]);
        }
    }
}
