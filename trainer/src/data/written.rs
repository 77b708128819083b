//! Model-written questions on subjects, and in styles, that public data lacks.
//!
//! In each file, a block is one topic and a line is one question, with bars between its wordings.

use rand::{
    Rng,
    seq::{IndexedRandom, IteratorRandom},
};
use xxhash_rust::xxh3::xxh3_64;

use crate::{
    files::texts::{Labelled, LabelledRow, Pair},
    random::Random,
};

macro_rules! files {
    ($($name:literal),*) => {
        &[$(($name, include_str!(concat!("../../questions/", $name, ".txt")))),*]
    };
}

const FILES: &[(&str, &str)] = files![
    "affairs",
    "care",
    "chats",
    "clinic",
    "computing",
    "details",
    "everyday",
    "faqs",
    "forums",
    "illness",
    "reports",
    "support",
    "symptoms",
    "treatments",
    "visitors",
    "words",
    "communities",
    "contrasts",
    "customers",
    "trackers",
    "public",
    "advice"
];
/// One topic in this many is held out of training.
const HELD_OUT: u64 = 14;
/// One topic in this many is replayed.
const REPLAYED: usize = 6;
/// Near Quora's share, which the probability is calibrated to.
pub const DUPLICATE_SHARE: f64 = 0.4;
/// Of the other pairs. Many rewordings share no word, so without pairs that share neither words nor
/// a topic, any two complaints would pass for duplicates.
const OTHER_TOPIC_SHARE: f64 = 0.35;
/// Topics this near in a file have one style.
const NEIGHBOURING_TOPICS: usize = 30;

/// The most questions that [`Topics::duplicates`] takes of a topic. Few have many more.
pub const RIVALS: usize = 4;

/// Each question's wordings.
type Topic = Vec<Vec<&'static str>>;

#[derive(Clone, Default)]
pub struct Topics(Vec<Topic>);

fn parse(file: &'static str, held_out: bool) -> Topics {
    let topic = |block: &'static str| -> Topic {
        block.trim().lines().map(|line| line.split(" | ").collect()).collect()
    };
    let is_held_out = |topic: &Topic| xxh3_64(topic[0][0].as_bytes()).is_multiple_of(HELD_OUT);
    let topics = file.trim().split("\n\n").map(topic);
    Topics(topics.filter(|topic| is_held_out(topic) == held_out).collect())
}

impl Topics {
    pub fn for_training() -> Self {
        Self(FILES.iter().flat_map(|(_, file)| parse(file, false).0).collect())
    }

    /// A sample of them, which an adapted model goes over so as not to forget the rest.
    pub fn for_replay() -> Self {
        Self(Self::for_training().0.into_iter().step_by(REPLAYED).collect())
    }

    pub fn held_out() -> Self {
        Self(FILES.iter().flat_map(|(_, file)| parse(file, true).0).collect())
    }

    /// The held-out topics, as one collection for each file.
    pub fn collections() -> impl Iterator<Item = Labelled> {
        FILES.iter().map(|(name, file)| {
            let topics = parse(file, true);
            let rows = topics.questions().zip(0..).flat_map(|(wordings, class)| {
                let row = move |&text: &&str| LabelledRow {
                    question: text.into(),
                    body: String::new(),
                    class,
                };
                wordings.iter().map(row)
            });
            Labelled { name: format!("written {name}"), rows: rows.collect(), broad: false }
        })
    }

    /// Each question's wordings.
    pub fn questions(&self) -> impl Iterator<Item = &[&'static str]> {
        self.0.iter().flatten().map(Vec::as_slice)
    }

    pub fn wordings(&self) -> impl Iterator<Item = &str> {
        self.questions().flatten().map(|text| &**text)
    }

    pub fn pair(&self, random: &mut Random) -> Option<Pair> {
        if random.random_bool(DUPLICATE_SHARE) {
            self.duplicates(random).pop()
        } else {
            self.different(random)
        }
    }

    /// Two wordings each of some questions on one topic. In one batch, each is a hard negative for the rest.
    pub fn duplicates(&self, random: &mut Random) -> Vec<Pair> {
        let Some(topic) = self.0.choose(random) else { return Vec::new() };
        let questions = Vec::from_iter(topic.choose_multiple(random, RIVALS));
        let pair = |wordings: &Vec<&str>| {
            let questions: [&str; 2] = wordings.choose_multiple_array(random)?;
            Some(Pair { questions: questions.map(String::from), label: 1.0 })
        };
        questions.into_iter().filter_map(pair).collect()
    }

    /// Two questions on one topic, or on neighbouring topics.
    pub fn different(&self, random: &mut Random) -> Option<Pair> {
        let place = (0..self.0.len()).choose(random)?;
        let topic = &self.0[place];
        let pair = if random.random_bool(OTHER_TOPIC_SHARE) {
            let other = self.0.get(place + random.random_range(1..NEIGHBOURING_TOPICS))?;
            [*topic.choose(random)?.choose(random)?, other.choose(random)?.choose(random)?]
        } else {
            let [first, second] = topic.choose_multiple_array(random)?;
            let place = random.random_range(0..first.len());
            // Wordings in the same place tend to share a style or a story, so they are the hardest.
            let twin = second.get(place).filter(|_| random.random_bool(0.4));
            [first[place], twin.or_else(|| second.choose(random))?]
        };
        Some(Pair { questions: pair.map(String::from), label: 0.0 })
    }
}

#[cfg(test)]
mod tests {
    use rustc_hash::FxHashSet;
    use shared::text::Text;

    use super::*;

    #[test]
    fn every_topic_makes_both_kinds_of_pair_and_none_is_in_the_behaviour_suite() {
        let normalised = |text: &str| Text::beginning_of(text).as_str().to_owned();
        let suite = include_bytes!("../../../shared/model/behaviour.csv");
        let rows = csv::Reader::from_reader(&suite[..]).into_records().map(Result::unwrap);
        let suite: FxHashSet<String> =
            rows.flat_map(|row| [normalised(&row[1]), normalised(&row[2])]).collect();
        for topics in [Topics::for_training(), Topics::held_out()] {
            for topic in &topics.0 {
                assert!(topic.len() > 1 && topic.iter().all(|line| line.len() > 1), "{topic:?}");
            }
            let wordings = topics.wordings();
            let shared: Vec<_> =
                wordings.filter(|text| suite.contains(&normalised(text))).collect();
            assert!(shared.is_empty(), "{shared:?}");
        }
    }
}
