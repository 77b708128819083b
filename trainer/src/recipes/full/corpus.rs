//! The training pairs, over their distinct normalised questions.

use std::{path::PathBuf, sync::Arc};

use anyhow::Result;
use rand::{Rng, seq::IndexedRandom};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use shared::text::Text;

use super::Example;
use crate::{
    files::load_model,
    random::Random,
    train::{Pair, scores},
};

pub struct Corpus {
    pub questions: Vec<Arc<str>>,
    pairs: Vec<([usize; 2], f32)>,
    /// For each question, its place in `clusters`.
    cluster_of: Vec<usize>,
    /// The questions that chains of duplicates join.
    clusters: Vec<Vec<usize>>,
}

impl Corpus {
    /// Half of each label comes from the `ensemble`, if there is one.
    pub fn new(train: &[Pair], ensemble: &[PathBuf]) -> Result<Self> {
        let normalise = |question: &String| Arc::<str>::from(Text::beginning_of(question).as_str());
        let texts: Vec<_> =
            train.par_iter().map(|pair| pair.questions.each_ref().map(normalise)).collect();
        let (mut questions, mut places) = (Vec::new(), FxHashMap::default());
        let mut place = |text: Arc<str>| {
            *places.entry(text).or_insert_with_key(|text| {
                questions.push(Arc::clone(text));
                questions.len() - 1
            })
        };
        let mut pairs: Vec<_> = texts
            .into_iter()
            .zip(train)
            .map(|(texts, pair)| (texts.map(&mut place), pair.label))
            .collect();
        let (cluster_of, clusters) = cluster(questions.len(), &pairs);

        for path in ensemble {
            let opinions = scores(&load_model(Some(path))?.0, train)?;
            for (((_, label), score), pair) in pairs.iter_mut().zip(opinions).zip(train) {
                *label += (score.probability as f32 - pair.label) / (2 * ensemble.len()) as f32;
            }
        }
        Ok(Self { questions, pairs, cluster_of, clusters })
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
            let contradicted = label < 0.5 && self.cluster_of[own[0]] == self.cluster_of[own[1]];
            let chosen = if swapped[0] == swapped[1] || contradicted { own } else { swapped };
            Example {
                questions: chosen.map(|question| self.questions[question].clone()),
                label,
                teaches_search: false,
            }
        };
        self.pairs.iter().map(example).collect()
    }

    pub fn any_pair(&self, random: &mut Random) -> Option<([String; 2], bool)> {
        let (pair, label) = self.pairs.choose(random)?;
        Some((pair.map(|question| self.questions[question].to_string()), *label >= 0.5))
    }

    /// May be the question itself.
    pub fn duplicate_of(&self, question: usize, random: &mut Random) -> usize {
        *self.clusters[self.cluster_of[question]].choose(random).unwrap_or(&question)
    }

    pub fn are_duplicates(&self, [first, second]: [usize; 2]) -> bool {
        self.cluster_of[first] == self.cluster_of[second]
    }
}

fn cluster(questions: usize, pairs: &[([usize; 2], f32)]) -> (Vec<usize>, Vec<Vec<usize>>) {
    let mut cluster_of: Vec<usize> = (0..questions).collect();
    let mut clusters: Vec<Vec<usize>> = (0..questions).map(|question| vec![question]).collect();
    for (pair, _) in pairs.iter().filter(|(_, label)| *label == 1.0) {
        let mut both = pair.map(|question| cluster_of[question]);
        both.sort_by_key(|&cluster| clusters[cluster].len());
        let [smaller, larger] = both;
        if smaller != larger {
            let moved = std::mem::take(&mut clusters[smaller]);
            moved.iter().for_each(|&question| cluster_of[question] = larger);
            clusters[larger].extend(moved);
        }
    }
    (cluster_of, clusters)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn implied_pairs_follow_chains_of_duplicates_only() {
        let pair = |first: &str, second: &str, label| Pair {
            questions: [first.into(), second.into()],
            label,
        };
        let corpus =
            Corpus::new(&[pair("A?", "b", 1.0), pair("B", "c", 1.0), pair("c", "d", 0.0)], &[])
                .unwrap();
        let random = &mut crate::random::seeded(0, &[]);
        let mut seen = BTreeSet::new();
        for mut example in (0..200).flat_map(|_| corpus.examples(0.5, random)) {
            example.questions.sort();
            seen.insert(format!("{}{}", example.questions.concat(), example.label));
        }
        assert_eq!(Vec::from_iter(seen), ["ab1", "ac1", "ad0", "bc1", "bd0", "cd0"]);
    }
}
