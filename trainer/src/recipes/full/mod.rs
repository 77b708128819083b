//! The full recipe: distil a sentence encoder, then train the whole network on pairs.

mod corpus;
mod distil;
mod library;
mod made_up;
mod network;
mod real_words;
mod remix;
mod start;
mod subspace;
mod syllabus;
mod teacher;
mod wordnet;

use std::sync::Arc;

use anyhow::Result;
use rand::{Rng, seq::SliceRandom};
use rayon::prelude::*;
use shared::{kernels::Precision, model::Card, model_file::Weights, vocabulary::Vocabulary};

use super::{Recipe, batch::UnknownVectors};
use crate::{
    data::{
        Data, Pair,
        written::{DUPLICATE_SHARE, RIVALS},
    },
    ops::Engine,
    random::{Random, seeded},
    settings::{Inputs, Settings},
};
use corpus::{Corpus, normalised};
use distil::Targets;
use library::Library;
use made_up::Maker;
use real_words::RealWords;
use wordnet::WordNet;

/// A pair of normalised questions.
pub struct Example {
    questions: [Arc<str>; 2],
    label: f32,
    /// `None` leaves the search vector alone. Quora's pairs would teach it Quora's habits.
    search_label: Option<f32>,
}

impl Example {
    fn new(questions: [Arc<str>; 2], label: f32) -> Self {
        Self { questions, label, search_label: None }
    }

    fn teaching_search(self) -> Self {
        Self { search_label: Some(self.label), ..self }
    }
}

pub struct Full {
    vocabulary: Vocabulary,
    card: Card,
    unknown: UnknownVectors,
    /// The search vectors to learn, or to keep.
    targets: Targets,
    corpus: Corpus,
    library: Library,
    maker: Maker,
    /// The width of the alignment.
    alignment: usize,
    adapting: bool,
    dropout: f32,
    features_only: bool,
}

impl Recipe for Full {
    const EMBEDDING_PRECISION: Precision = Precision::FourBits;

    fn prepare(data: &Data, inputs: &Inputs, settings: &Settings) -> Result<(Self, Weights)> {
        let corpus = Corpus::new(data, &inputs.ensemble)?;
        let wordnet = inputs.wordnet.as_deref().map(WordNet::read).transpose()?.unwrap_or_default();
        if inputs.wordnet.is_none() && inputs.from.is_none() {
            log!(
                "With no --wordnet, this run learns fewer synonyms and antonyms than the shipped model"
            );
        }
        let mut start = match &inputs.from {
            Some(model) => start::from_model(model, &corpus)?,
            None => start::from_teacher(data, inputs, &corpus, &wordnet, settings)?,
        };
        let real_words = RealWords::new(&corpus, &wordnet);
        if inputs.from.is_none() {
            start.vocabulary.dictionary = real_words.dictionary(&start.vocabulary);
        }
        let library = Library::new(data, &start.targets);
        if let Some(path) = &inputs.save_mined {
            library.save_neighbours(path)?;
        }
        let recipe = Self {
            unknown: UnknownVectors {
                width: start.weights["embedding"].columns,
                length: start.card.unknown_length,
            },
            vocabulary: start.vocabulary,
            card: start.card,
            targets: start.targets,
            maker: Maker::new(data, &corpus, wordnet, &real_words),
            corpus,
            library,
            alignment: start.weights["compare.weight"].rows(),
            adapting: inputs.from.is_some(),
            dropout: settings.dropout,
            features_only: settings.features_only,
        };
        Ok((recipe, start.weights))
    }

    fn pretrain(&self, engine: &Engine, weights: Weights, settings: &Settings) -> Result<Weights> {
        if self.adapting { Ok(weights) } else { distil::pretrain(self, engine, weights, settings) }
    }

    fn vocabulary(&self) -> &Vocabulary {
        &self.vocabulary
    }

    fn card(&self) -> &Card {
        &self.card
    }

    fn example(&self, pair: &Pair) -> Example {
        Example::new(pair.questions.each_ref().map(|text| normalised(text)), pair.label)
    }

    fn epoch(&self, settings: &Settings, random: &mut Random) -> Vec<Example> {
        let mut examples = self.corpus.examples(settings.implied, random);
        if self.adapting {
            examples = examples.into_iter().map(Example::teaching_search).collect();
        }
        let Settings { made_up, synonyms, written, text_pairs, replayed, .. } = *settings;
        let (real, Self { maker, corpus, library, targets, .. }) = (examples.len() as f64, self);
        // A group's pairs stay side by side, and so share a batch.
        let mut groups = Vec::from_iter(examples.into_iter().map(|example| vec![example]));
        let mut draw = |share: f64, group: &(dyn Fn(&mut Random) -> Vec<Example> + Sync)| {
            let (seed, places) = (random.random(), 0..(share * real) as usize);
            groups.par_extend(places.into_par_iter().map(|at| group(&mut seeded(seed, &[at]))));
        };
        let varied = |pairs: Vec<Example>, random: &mut Random| {
            pairs.into_iter().filter_map(|pair| maker.vary(pair, random)).collect()
        };
        draw(made_up, &|random| Vec::from_iter(maker.any_pair(corpus, random)));
        draw(synonyms, &|random| Vec::from_iter(maker.synonym_pair(corpus, random)));
        draw(written * DUPLICATE_SHARE / RIVALS as f64, &|random| {
            varied(library.written_duplicates(targets, random), random)
        });
        draw(written * (1.0 - DUPLICATE_SHARE), &|random| {
            varied(Vec::from_iter(library.written_other(targets, random)), random)
        });
        draw(text_pairs, &|random| {
            varied(Vec::from_iter(library.text_pair(targets, random)), random)
        });
        draw(replayed, &|random| Vec::from_iter(targets.unrelated_pair(random)));
        groups.shuffle(random);
        groups.into_iter().flatten().collect()
    }
}
