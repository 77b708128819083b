//! Pairs from beyond the main ones: from `--texts`, and from the model-written questions.

use std::{path::Path, sync::Arc};

use anyhow::Result;
use rand::{Rng, seq::IndexedRandom};
use rustc_hash::FxHashMap;
use shared::kernels::sigmoid;

use super::{Example, Targets, corpus::normalised, distil::DISTANT, syllabus};
use crate::{
    data::{Data, labels, mining, written::Topics},
    files::{
        output::save,
        texts::{Content, Pair, Source},
    },
    random::Random,
    unchecked::View,
};

/// The topics were written so that shared words prove nothing, which is untrue of real questions.
/// The teacher's opinion gets this share of a label, and puts that right.
const TEACHER_SHARE: f32 = 0.3;
/// Except in a pair no longer than this, where one telling word escapes the teacher.
const SHORT_WORDS: usize = 12;
/// The teacher's cosine at even odds between two wordings of a topic, and between two requests of
/// one intent, which may yet name different things.
const EVEN_COSINES: [f32; 2] = [0.62, 0.8];
/// The logit that a cosine of 1 is worth.
const SHARPNESS: f32 = 10.0;
/// A source of n texts has its neighbours found for this many times the square root of n.
const ANCHORS: f64 = 40.0;
/// The places, among a text's nearest, of those that are kept.
const RANKS: [usize; 3] = [0, 2, 11];

struct Mined {
    source: Arc<str>,
    texts: [Arc<str>; 2],
    cosine: f32,
}

/// What one source offers. Each is drawn from by the square root of its size.
enum Shelf {
    Pairs(Vec<([Arc<str>; 2], f32)>),
    Classes { classes: Vec<Vec<Arc<str>>>, broad: bool },
}

pub struct Library {
    topics: Topics,
    shelves: Vec<(Shelf, f64)>,
    /// The neighbours that have labels.
    read: Vec<Pair>,
    neighbours: Vec<Mined>,
}

impl Library {
    pub fn new(data: &Data, teacher: &Targets) -> Self {
        Self {
            topics: data.topics.clone(),
            shelves: data.sources.iter().filter_map(shelf).collect(),
            read: data.mined.clone(),
            neighbours: data.sources.iter().flat_map(|source| mine(source, teacher)).collect(),
        }
    }

    pub fn written_duplicates(&self, teacher: &Targets, random: &mut Random) -> Vec<Example> {
        self.topics.duplicates(random).iter().map(|pair| Self::written(pair, teacher)).collect()
    }

    pub fn written_other(&self, teacher: &Targets, random: &mut Random) -> Option<Example> {
        Some(Self::written(&self.topics.different(random)?, teacher))
    }

    fn written(pair: &Pair, teacher: &Targets) -> Example {
        let mut example = example(pair);
        let [first, second] = &example.questions;
        if [first, second].iter().any(|text| text.split(' ').count() > SHORT_WORDS)
            && let Some(cosine) = teacher.cosine(first, second)
        {
            let opinion = sigmoid(SHARPNESS * (cosine - EVEN_COSINES[0]));
            example.label += TEACHER_SHARE * (opinion - example.label);
        }
        example.teaching_search()
    }

    pub fn text_pair(&self, teacher: &Targets, random: &mut Random) -> Option<Example> {
        match random.random_range(0..10) {
            0..3 if !self.read.is_empty() => self.read.choose(random).map(example),
            0..7 => self.shelved_pair(teacher, random),
            _ => self.distant_pair(random),
        }
    }

    fn shelved_pair(&self, teacher: &Targets, random: &mut Random) -> Option<Example> {
        match &self.shelves.choose_weighted(random, |(_, weight)| *weight).ok()?.0 {
            Shelf::Pairs(pairs) => {
                let (texts, label) = pairs.choose(random)?;
                Some(Example::new(texts.clone(), *label).teaching_search())
            }
            Shelf::Classes { classes, broad } => {
                let texts: [Arc<str>; 2] = classes.choose(random)?.choose_multiple_array(random)?;
                let label = match broad {
                    true => sigmoid(
                        SHARPNESS * (teacher.cosine(&texts[0], &texts[1])? - EVEN_COSINES[1]),
                    ),
                    false => 1.0,
                };
                Some(Example { search_label: Some(1.0), ..Example::new(texts, label) })
            }
        }
    }

    /// What a search turns up when nothing fits, now and then for bare keywords.
    fn distant_pair(&self, random: &mut Random) -> Option<Example> {
        let mut candidates = (0..20).filter_map(|_| self.neighbours.choose(random));
        let mut texts = candidates.find(|mined| mined.cosine < DISTANT)?.texts.clone();
        if random.random_bool(0.2) {
            let keywords = syllabus::keywords(&texts[0]);
            let few: Vec<&str> = keywords.split(' ').take(random.random_range(1..4)).collect();
            texts[0] = few.join(" ").into();
        }
        Some(Example::new(texts, 0.0))
    }

    /// As lines of tab-separated fields: the source, the two keys, the cosine and the two texts.
    pub fn save_neighbours(&self, path: &Path) -> Result<()> {
        let line = |Mined { source, texts: [first, second], cosine }: &Mined| {
            let keys = [first, second].map(|text| labels::key(text)).join("\t");
            format!("{source}\t{keys}\t{cosine:.3}\t{first}\t{second}\n")
        };
        save(path, self.neighbours.iter().map(line).collect::<String>().as_bytes())
    }
}

fn example(pair: &Pair) -> Example {
    Example::new(pair.questions.each_ref().map(|text| normalised(text)), pair.label)
}

fn shelf(source: &Source) -> Option<(Shelf, f64)> {
    let (shelf, size) = match &source.content {
        Content::Lines(_) => return None,
        Content::Pairs(pairs) => {
            let normalised = pairs.iter().map(example).map(|pair| (pair.questions, pair.label));
            (Shelf::Pairs(normalised.collect()), pairs.len())
        }
        Content::Classes(labelled) => {
            let classes: Vec<Vec<Arc<str>>> = (labelled.classes().iter())
                .map(|rows| rows.iter().map(|row| normalised(&row.question)).collect())
                .collect();
            let size = classes.iter().map(Vec::len).sum();
            (Shelf::Classes { classes, broad: labelled.broad }, size)
        }
    };
    Some((shelf, (size as f64).sqrt()))
}

/// Only texts that the teacher read take part, so no validation or test question does.
fn mine(source: &Source, teacher: &Targets) -> Vec<Mined> {
    let mut classes = FxHashMap::default();
    if let Content::Classes(labelled) = &source.content {
        classes.extend(labelled.rows.iter().map(|row| (normalised(&row.question), row.class)));
    }
    let mut texts = syllabus::sample(source.questions().map(normalised).collect(), usize::MAX);
    texts.retain(|text| teacher.vector(text).is_some());
    let rows: Vec<&[f32]> = texts.iter().filter_map(|text| teacher.vector(text)).collect();
    let Some(width) = rows.first().map(|row| row.len()) else { return Vec::new() };
    let anchors = texts.len().min((ANCHORS * (texts.len() as f64).sqrt()) as usize);
    let found =
        mining::neighbours(View::new(&rows.concat(), width), anchors, RANKS[2] + 1, |_, _| true);

    let (name, mut mined): (Arc<str>, _) = (source.name.as_str().into(), Vec::new());
    for (own, nearest) in texts.iter().zip(found) {
        for near in RANKS.iter().filter_map(|&rank| nearest.get(rank)) {
            let other = &texts[near.place];
            let is_classmate = classes.get(own).is_some_and(|class| classes[other] == *class);
            if near.cosine >= DISTANT || !is_classmate {
                let texts = [own.clone(), other.clone()];
                mined.push(Mined { source: name.clone(), texts, cosine: near.cosine });
            }
        }
    }
    mined
}
