//! The words that decided an answer, found by changing them and asking the model again.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{AlignedWord, Likeness, Model, Note, Question, Score, Verdict};
use crate::{
    kernels::dot,
    text::{Text, Words, in_digits},
};

/// The word pieces that may be read to find one reason. Short questions never reach it, and long
/// ones have only their likeliest differences tried.
const MOST_PIECES: usize = 4_000;
/// A second difference is named if it has this share of the first one's effect.
const SECOND_SHARE: f32 = 0.6;
/// A phrase counts for this share of its effect, so that it is named only where no one word will do.
const PHRASE_SHARE: f32 = 0.75;
/// Under this cosine of their embeddings, two words only happen to stand in the same place.
const NEAR_MEANING: f32 = 0.25;

/// The words that decided an answer, found by changing them and asking the model again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Reason {
    /// A sentence, such as: They differ in “dogs” / “cats”.
    pub text: String,
    /// The normalised words that it names, the most telling first. Each pair has the first
    /// question's word and the second's, and one of those is empty for a word with no counterpart.
    pub words: Vec<[String; 2]>,
}

/// One way in which the questions differ, by the positions of words.
#[derive(Clone)]
enum Difference {
    /// Each side's own words. One side may have none.
    Replaced([Range<usize>; 2]),
    /// Two words of the first stand the other way round in the second.
    Exchanged([usize; 2]),
}

struct Inquiry<'a> {
    model: &'a Model,
    sides: [&'a Question; 2],
    words: [Vec<&'a str>; 2],
    /// For each word of a side, the same word on the other.
    twins: [Vec<Option<usize>>; 2],
    /// The log odds of the pair, and of each question with itself.
    together: f32,
    alone: [f32; 2],
}

pub(super) fn find(
    model: &Model,
    sides: [&Question; 2],
    score: &Score,
    alignment: &[Vec<AlignedWord>; 2],
) -> Reason {
    if score.notes.contains(&Note::NothingToCompare) {
        return Reason::plain("There are no words to compare.");
    } else if score.probability == 1.0 {
        return Reason::plain("They have the same words, in the same order.");
    } else if score.notes.contains(&Note::SpellingOnly) {
        return Reason::plain(
            "Their words are not the same, and the model cannot tell what they mean.",
        );
    }
    let words = sides.map(|question| Vec::from_iter(question.text.words.iter()));
    let inquiry = Inquiry {
        model,
        sides,
        twins: [0, 1].map(|side| twins(&words[side], &words[1 - side])),
        words,
        together: model.log_odds(sides[0], sides[1]),
        alone: sides.map(|question| model.log_odds(question, question)),
    };
    let shares_a_word = inquiry.twins[0]
        .iter()
        .zip(0..)
        .any(|(twin, at)| twin.is_some() && !sides[0].text.words.is_stop(at));
    let mut differences = inquiry.differences(alignment);
    let pieces: usize = sides.iter().map(|question| question.encoding.tokens.len()).sum();
    differences.truncate((MOST_PIECES / pieces).max(4));
    match score.verdict {
        Verdict::Duplicate if score.is_doubtful() => inquiry.why_in_doubt(&differences),
        Verdict::Duplicate => inquiry.why_the_same(&differences),
        _ => inquiry.why_not(&differences, score.verdict == Verdict::Different && !shares_a_word),
    }
}

impl Inquiry<'_> {
    /// Those in content words come first, and of those the words that the model read side by side.
    fn differences(&self, alignment: &[Vec<AlignedWord>; 2]) -> Vec<Difference> {
        let twins = &self.twins;
        let own = |side: usize| (0..twins[side].len()).filter(move |&at| twins[side][at].is_none());
        let is_stop = |side: usize, word: usize| self.sides[side].text.words.is_stop(word);
        let is_aligned = |side: usize, word: usize, partner: usize| {
            alignment[side].get(word).is_some_and(|aligned| aligned.partner == partner)
        };
        let is_alike = |side: usize, word: usize| {
            alignment[side].get(word).is_some_and(|aligned| aligned.likeness == Likeness::Alike)
        };

        // A word with the next, if both are content words of their side's own, as in "new york".
        let phrase = |side: usize, at: usize| {
            let fits = |at: usize| twins[side].get(at) == Some(&None) && !is_stop(side, at);
            at..at + 1 + usize::from(fits(at) && fits(at + 1))
        };

        let mut ranked = Vec::new();
        for (first, second) in own(0).flat_map(|first| own(1).map(move |second| (first, second))) {
            let stops = [is_stop(0, first), is_stop(1, second)];
            let aligned = is_aligned(0, first, second) || is_aligned(1, second, first);
            let beside = [-1, 1].into_iter().any(|step| {
                let twin = twins[0].get(first.wrapping_add_signed(step));
                twin == Some(&second.checked_add_signed(step))
            });
            if aligned || beside || stops[0] == stops[1] {
                let doubt = [!aligned, !beside, stops[0], stops[1], !is_alike(0, first)];
                let doubts = doubt.into_iter().filter(|&doubt| doubt).count();
                let words = [first, second].map(|at| at..at + 1);
                ranked.push((doubts, Difference::Replaced(words.clone())));
                let phrases = [phrase(0, first), phrase(1, second)];
                if beside && phrases != words {
                    ranked.push((doubts, Difference::Replaced(phrases)));
                }
            }
        }
        for (side, at) in [0, 1].into_iter().flat_map(|side| own(side).map(move |at| (side, at))) {
            ranked.push((2 + usize::from(is_stop(side, at)), added(side, at..at + 1)));
        }
        let shared = || twins[0].iter().enumerate().filter_map(|(at, twin)| Some((at, (*twin)?)));
        for (first, twin) in shared() {
            for (second, _) in shared().filter(|&(at, other)| at > first && other < twin) {
                let stops = usize::from(is_stop(0, first)) + usize::from(is_stop(0, second));
                ranked.push((2 + 2 * stops, Difference::Exchanged([first, second])));
            }
        }
        ranked.sort_by_key(|&(doubts, _)| doubts);
        ranked.into_iter().map(|(_, difference)| difference).collect()
    }

    /// One question with the difference taken away, and which question that is.
    fn undone(&self, difference: &Difference) -> (usize, Question) {
        let side =
            usize::from(matches!(difference, Difference::Replaced([own, _]) if own.is_empty()));
        let mut words = self.words[side].clone();
        match difference {
            Difference::Replaced(spans) => {
                let theirs = &self.words[1 - side][spans[1 - side].clone()];
                words.splice(spans[side].clone(), theirs.iter().copied());
            }
            Difference::Exchanged([first, second]) => words.swap(*first, *second),
        }
        (side, self.model.encode_text(Text { words: Words::new(words.join(" ")), cut: false }))
    }

    /// Each difference with its effect, the greatest first.
    fn weighed<'d>(&self, differences: &'d [Difference]) -> Vec<(f32, &'d Difference)> {
        // What the pair gains without the difference, and what one question loses by it alone. The
        // second finds a difference that others would mask.
        let weigh = |difference: &'d Difference| {
            let (side, undone) = self.undone(difference);
            let gained = self.model.log_odds(&undone, self.sides[1 - side]) - self.together;
            let lost = self.alone[side] - self.model.log_odds(&undone, self.sides[side]);
            (difference.share() * (gained + lost), difference)
        };
        let mut weighed: Vec<(f32, &Difference)> = differences.iter().map(weigh).collect();
        weighed.sort_by(|a, b| b.0.total_cmp(&a.0));
        weighed
    }

    fn why_in_doubt(&self, differences: &[Difference]) -> Reason {
        match self.weighed(differences).first().map(|(_, difference)| self.named(difference)) {
            Some(words) => Reason {
                text: format!("The doubt comes most from {}.", contrast(&words)),
                words: vec![words],
            },
            None => Reason::plain("No one word decides it."),
        }
    }

    fn why_not(&self, differences: &[Difference], unrelated: bool) -> Reason {
        let weighed = self.weighed(differences);
        let Some(&(effect, first)) = weighed.first() else {
            return Reason::plain("No one word decides it.");
        };
        let (side, undone) = self.undone(first);
        let settles = self.model.score(&undone, self.sides[1 - side]).verdict == Verdict::Duplicate;
        if unrelated && !settles {
            return Reason::plain("They have no subject in common.");
        }
        let second = weighed.iter().find(|(own, other)| {
            !settles && *own >= SECOND_SHARE * effect && first.stands_apart_from(other)
        });
        let named = [Some(first), second.map(|&(_, second)| second)];
        let words: Vec<_> = named.into_iter().flatten().map(|one| self.named(one)).collect();
        let listed: Vec<String> = words.iter().map(contrast).collect();
        let text = match (first, &words[0]) {
            (Difference::Exchanged(_), [one, other]) => {
                format!("They have “{one}” and “{other}” the other way round.")
            }
            _ if !settles => format!("They differ most in {}.", listed.join(", and in ")),
            (_, [word, none]) if none.is_empty() => format!("Only the first has “{word}”."),
            (_, [none, word]) if none.is_empty() => format!("Only the second has “{word}”."),
            _ => format!("They differ in {}.", listed[0]),
        };
        Reason { text, words }
    }

    /// Two words mean the same here if the answer rests on both, and either serves for the other.
    fn why_the_same<'d>(&self, differences: &'d [Difference]) -> Reason {
        let weigh = |difference: &'d Difference| {
            let Difference::Replaced(spans) = difference else { return None };
            let is_word = |side: usize| {
                spans[side].len() == 1 && !self.sides[side].text.words.is_stop(spans[side].start)
            };
            let vector = |side: usize| self.model.word_vector(self.words[side][spans[side].start]);
            if !(is_word(0) && is_word(1)) || dot(&vector(0), &vector(1)) < NEAR_MEANING {
                return None;
            }
            let missed = |side: usize| {
                let without = self.undone(&added(side, spans[side].clone())).1;
                self.together - self.model.log_odds(&without, self.sides[1 - side])
            };
            let (swapped, missed) = (self.undone(difference).1, missed(0).min(missed(1)));
            let serves = self.model.score(&swapped, self.sides[0]).verdict == Verdict::Duplicate;
            let kept = self.model.log_odds(&swapped, self.sides[0]) - self.alone[0];
            (serves && missed > 0.0).then_some((missed + kept, difference))
        };
        let best = differences.iter().filter_map(weigh).max_by(|a, b| a.0.total_cmp(&b.0));
        match best.map(|(_, difference)| self.named(difference)) {
            Some(words) => Reason {
                text: format!("“{}” and “{}” mean the same here.", words[0], words[1]),
                words: vec![words],
            },
            None => Reason::plain("Where their wording differs, it does not change what is asked."),
        }
    }

    fn named(&self, difference: &Difference) -> [String; 2] {
        match difference {
            Difference::Replaced(spans) => {
                [0, 1].map(|side| self.words[side][spans[side].clone()].join(" "))
            }
            Difference::Exchanged(places) => places.map(|at| self.words[0][at].into()),
        }
    }
}

/// A word is the twin of one at most, so that a word which one side repeats is a difference.
fn twins(own: &[&str], other: &[&str]) -> Vec<Option<usize>> {
    let [own, other] = [own, other]
        .map(|words| Vec::from_iter(words.iter().map(|&word| in_digits(word).unwrap_or(word))));
    let twin = |(at, word): (usize, &&str)| {
        let earlier = own[..at].iter().filter(|own| *own == word).count();
        (0..other.len()).filter(|&at| other[at] == *word).nth(earlier)
    };
    own.iter().enumerate().map(twin).collect()
}

/// Words that only one side has.
fn added(side: usize, span: Range<usize>) -> Difference {
    Difference::Replaced([0, 1].map(|own| if own == side { span.clone() } else { 0..0 }))
}

impl Difference {
    fn share(&self) -> f32 {
        let is_phrase =
            matches!(self, Self::Replaced(spans) if spans.iter().any(|span| span.len() > 1));
        if is_phrase { PHRASE_SHARE } else { 1.0 }
    }

    /// Whether the two are in other words. An exchange is only ever named alone.
    fn stands_apart_from(&self, other: &Self) -> bool {
        let (Self::Replaced(own), Self::Replaced(other)) = (self, other) else { return false };
        own.iter().zip(other).all(|(own, other)| own.clone().all(|at| !other.contains(&at)))
    }
}

impl Reason {
    fn plain(text: &str) -> Self {
        Self { text: text.into(), words: Vec::new() }
    }
}

fn contrast(words: &[String; 2]) -> String {
    let present = words.iter().filter(|word| !word.is_empty());
    Vec::from_iter(present.map(|word| format!("“{word}”"))).join(" / ")
}
