//! Every distinct normalised question of a run, and the main pairs over them.

use std::{path::PathBuf, sync::Arc};

use anyhow::Result;
use rand::{Rng, seq::IndexedRandom};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use shared::text::Text;

use super::Example;
use crate::{
    data::{Data, scores},
    files::{clusters::Clusters, load_model, texts::Source},
    random::Random,
};

pub fn normalised(text: &str) -> Arc<str> {
    Text::beginning_of(text).as_str().into()
}

pub struct Corpus {
    /// The main pairs' come first.
    pub questions: Vec<Arc<str>>,
    /// How many those are.
    paired: usize,
    pairs: Vec<([usize; 2], f32)>,
    /// The questions that chains of duplicates join.
    clusters: Clusters,
}

impl Corpus {
    /// Half of each label comes from the `ensemble`, if there is one.
    pub fn new(data: &Data, ensemble: &[PathBuf]) -> Result<Self> {
        let (mut questions, mut places) = (Vec::new(), FxHashMap::default());
        let mut place_all = |texts: Vec<&str>| -> (Vec<usize>, usize) {
            let texts: Vec<Arc<str>> = texts.into_par_iter().map(normalised).collect();
            let place = |text: Arc<str>| {
                *places.entry(text).or_insert_with_key(|text| {
                    questions.push(Arc::clone(text));
                    questions.len() - 1
                })
            };
            (texts.into_iter().map(place).collect(), questions.len())
        };
        let sides = data.train.iter().flat_map(|pair| &pair.questions);
        let (sides, paired) = place_all(sides.map(String::as_str).collect());
        let labels = data.train.iter().map(|pair| pair.label);
        let mut pairs: Vec<_> = sides.as_chunks().0.iter().copied().zip(labels).collect();

        let mut links: Vec<[usize; 2]> =
            pairs.iter().filter(|(_, label)| *label == 1.0).map(|&(pair, _)| pair).collect();
        let rewordings =
            data.topics.questions().flat_map(|wordings| wordings.windows(2).flatten().copied());
        links.extend(place_all(rewordings.collect()).0.as_chunks().0);
        place_all(data.sources.iter().flat_map(Source::questions).collect());
        let clusters = Clusters::new(questions.len(), links);

        for path in ensemble {
            let opinions = scores(&load_model(Some(path))?.0, &data.train)?;
            for (((_, label), score), pair) in pairs.iter_mut().zip(opinions).zip(&data.train) {
                *label += (score.probability as f32 - pair.label) / (2 * ensemble.len()) as f32;
            }
        }
        Ok(Self { questions, paired, pairs, clusters })
    }

    /// The questions of the main pairs.
    pub fn paired(&self) -> &[Arc<str>] {
        &self.questions[..self.paired]
    }

    /// Every pair once. With chance `implied`, a question gives way to another of its cluster,
    /// which makes a pair implied by transitivity and keeps the balance of labels.
    pub fn examples(&self, implied: f64, random: &mut Random) -> Vec<Example> {
        let example = |&(own, label): &([usize; 2], f32)| {
            let swapped = own.map(|question| {
                if random.random_bool(implied) {
                    self.duplicate_of(question, random)
                } else {
                    question
                }
            });
            let contradicted = label < 0.5 && self.are_duplicates(own);
            let chosen = if swapped[0] == swapped[1] || contradicted { own } else { swapped };
            Example::new(chosen.map(|question| self.questions[question].clone()), label)
        };
        self.pairs.iter().map(example).collect()
    }

    pub fn any_pair(&self, random: &mut Random) -> Option<([String; 2], bool)> {
        let (pair, label) = self.pairs.choose(random)?;
        Some((pair.map(|question| self.questions[question].to_string()), *label >= 0.5))
    }

    /// May be the question itself.
    pub fn duplicate_of(&self, question: usize, random: &mut Random) -> usize {
        *self.clusters.around(question).choose(random).unwrap_or(&question)
    }

    pub fn are_duplicates(&self, [first, second]: [usize; 2]) -> bool {
        self.clusters.of(first) == self.clusters.of(second)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::data::Pair;

    #[test]
    fn implied_pairs_follow_chains_of_duplicates_only() {
        let pair = |first: &str, second: &str, label| Pair {
            questions: [first.into(), second.into()],
            label,
        };
        let train = vec![pair("A?", "b", 1.0), pair("B", "c", 1.0), pair("c", "d", 0.0)];
        let corpus = Corpus::new(&Data { train, ..Data::default() }, &[]).unwrap();
        let random = &mut crate::random::seeded(0, &[]);
        let mut seen = BTreeSet::new();
        for mut example in (0..200).flat_map(|_| corpus.examples(0.5, random)) {
            example.questions.sort();
            seen.insert(format!("{}{}", example.questions.concat(), example.label));
        }
        assert_eq!(Vec::from_iter(seen), ["ab1", "ac1", "ad0", "bc1", "bd0", "cd0"]);
    }
}
