//! The full recipe: distil a sentence encoder, then train the whole network on pairs.

mod corpus;
mod distil;
mod made_up;
mod network;
mod start;
mod subspace;
mod teacher;
mod topics;
mod wordnet;

use std::sync::Arc;

use anyhow::Result;
use rand::seq::SliceRandom;
use shared::{
    kernels::Precision,
    model::{Card, Weights},
    text::Text,
    vocabulary::Vocabulary,
};

use super::{Recipe, batch::UnknownVectors};
use crate::{
    ops::Engine,
    random::Random,
    train::{Data, Inputs, Pair, Settings},
};
use corpus::Corpus;
use distil::Targets;
use made_up::Maker;
use topics::Topics;
use wordnet::WordNet;

/// A pair of normalised questions.
pub struct Example {
    questions: [Arc<str>; 2],
    label: f32,
    /// True of a user's own pairs and of the model-written ones. Quora's would teach its habits.
    teaches_search: bool,
}

pub struct Full {
    vocabulary: Vocabulary,
    card: Card,
    unknown: UnknownVectors,
    /// The search vectors to learn, or to keep.
    targets: Targets,
    corpus: Corpus,
    topics: Topics,
    maker: Maker,
    adapting: bool,
    dropout: f32,
    features_only: bool,
}

impl Recipe for Full {
    const EMBEDDING_PRECISION: Precision = Precision::FourBits;

    fn prepare(data: &Data, inputs: &Inputs, settings: &Settings) -> Result<(Self, Weights)> {
        let corpus = Corpus::new(&data.train, &inputs.ensemble)?;
        let wordnet = inputs.wordnet.as_deref().map(WordNet::read).transpose()?.unwrap_or_default();
        if inputs.wordnet.is_none() && inputs.from.is_none() {
            log!(
                "With no --wordnet, this run learns fewer synonyms and antonyms than the shipped model"
            );
        }
        let topics = if settings.written > 0.0 { Topics::new() } else { Topics::default() };
        let start = match &inputs.from {
            Some(model) => start::from_model(model, &corpus)?,
            None => start::from_teacher(
                inputs.teacher.as_deref(),
                &corpus,
                &topics,
                &wordnet,
                settings,
            )?,
        };
        let recipe = Self {
            unknown: UnknownVectors {
                width: start.weights["embedding"].columns,
                length: start.card.unknown_length,
            },
            vocabulary: start.vocabulary,
            card: start.card,
            targets: start.targets,
            maker: Maker::new(&data.train, &corpus, wordnet),
            corpus,
            topics,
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
        let normalised = |question: &String| Text::beginning_of(question).as_str().into();
        Example {
            questions: pair.questions.each_ref().map(normalised),
            label: pair.label,
            teaches_search: false,
        }
    }

    fn epoch(&self, settings: &Settings, random: &mut Random) -> Vec<Example> {
        let mut examples = self.corpus.examples(settings.implied, random);
        examples.iter_mut().for_each(|example| example.teaches_search = self.adapting);
        let [made_up, synonyms, written] = [settings.made_up, settings.synonyms, settings.written]
            .map(|share| (share * examples.len() as f64) as usize);
        examples.extend((0..made_up).filter_map(|_| self.maker.any_pair(&self.corpus, random)));
        examples
            .extend((0..synonyms).filter_map(|_| self.maker.synonym_pair(&self.corpus, random)));
        examples.extend((0..written).filter_map(|_| {
            let (pair, same) = self.topics.pair(random)?;
            let label = topics::label(&pair, same, &self.targets);
            Some(Example { teaches_search: true, label, ..self.maker.finish(pair, same, random)? })
        }));
        examples.shuffle(random);
        examples
    }
}
