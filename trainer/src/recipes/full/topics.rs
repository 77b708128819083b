//! Model-written questions on subjects, and in styles, that Quora lacks.
//!
//! In each file, a block is one topic and a line is one question, with bars between its wordings.

use std::sync::Arc;

use rand::{Rng, seq::IndexedRandom};
use shared::{kernels::sigmoid, text::Text};

use super::Targets;
use crate::random::Random;

const FILES: [&str; 13] = [
    include_str!("../../../questions/affairs.txt"),
    include_str!("../../../questions/care.txt"),
    include_str!("../../../questions/chats.txt"),
    include_str!("../../../questions/clinic.txt"),
    include_str!("../../../questions/computing.txt"),
    include_str!("../../../questions/everyday.txt"),
    include_str!("../../../questions/faqs.txt"),
    include_str!("../../../questions/forums.txt"),
    include_str!("../../../questions/illness.txt"),
    include_str!("../../../questions/support.txt"),
    include_str!("../../../questions/symptoms.txt"),
    include_str!("../../../questions/treatments.txt"),
    include_str!("../../../questions/words.txt"),
];
/// Near Quora's share, which the probability is calibrated to.
const DUPLICATE_SHARE: f64 = 0.45;

/// The topics were written so that shared words prove nothing, which is untrue of real questions.
/// The teacher's opinion gets this share of a label, and puts that right.
const TEACHER_SHARE: f32 = 0.45;
/// Except in a pair no longer than this, where one telling word escapes the teacher.
const SHORT_WORDS: usize = 12;
/// The teacher's cosine at even odds, and the logit that a cosine of 1 is worth.
const EVEN_COSINE: f32 = 0.62;
const SHARPNESS: f32 = 10.0;

/// The normalised wordings of one question.
type Wordings = Vec<Arc<str>>;

#[derive(Default)]
pub struct Topics(Vec<Vec<Wordings>>);

impl Topics {
    pub fn new() -> Self {
        let wordings = |line: &str| {
            line.split(" | ").map(|text| Text::beginning_of(text).as_str().into()).collect()
        };
        let blocks = FILES.iter().flat_map(|file| file.trim().split("\n\n"));
        Self(blocks.map(|block| block.trim().lines().map(wordings).collect()).collect())
    }

    pub fn texts(&self) -> impl Iterator<Item = &Arc<str>> {
        self.0.iter().flatten().flatten()
    }

    /// Two wordings of one question, or two questions on one topic, and which of those it is.
    pub fn pair(&self, random: &mut Random) -> Option<([String; 2], bool)> {
        let topic = self.0.choose(random)?;
        let same = random.random_bool(DUPLICATE_SHARE);
        let pair = if same {
            topic.choose(random)?.choose_multiple_array(random)?
        } else {
            let [first, second] = topic.choose_multiple_array(random)?;
            let place = random.random_range(0..first.len());
            // Wordings in the same place tend to share a style or a story, so they are the hardest.
            let twin = second.get(place).filter(|_| random.random_bool(0.4));
            [first[place].clone(), twin.or_else(|| second.choose(random))?.clone()]
        };
        Some((pair.map(|text| text.to_string()), same))
    }
}

pub fn label([first, second]: &[String; 2], same: bool, teacher: &Targets) -> f32 {
    let is_long = [first, second].iter().any(|text| text.split(' ').count() > SHORT_WORDS);
    teacher.cosine(first, second).filter(|_| is_long).map_or(same.into(), |cosine| {
        (1.0 - TEACHER_SHARE) * f32::from(same)
            + TEACHER_SHARE * sigmoid(SHARPNESS * (cosine - EVEN_COSINE))
    })
}

#[cfg(test)]
mod tests {
    use rustc_hash::FxHashSet;

    use super::*;

    #[test]
    fn every_topic_makes_both_kinds_of_pair_and_none_is_in_the_behaviour_suite() {
        let topics = Topics::new();
        for topic in &topics.0 {
            assert!(topic.len() > 1 && topic.iter().all(|line| line.len() > 1), "{topic:?}");
        }
        let written: FxHashSet<&str> = topics.texts().map(|text| &**text).collect();
        let suite = include_bytes!("../../../../shared/model/behaviour.csv");
        for row in csv::Reader::from_reader(&suite[..]).records() {
            for question in row.unwrap().iter().skip(1).take(2) {
                assert!(!written.contains(Text::beginning_of(question).as_str()), "{question}");
            }
        }
    }
}
