//! MaLSTM as the article trains it: exp(-Manhattan distance) between last states, on squared error.

use std::sync::Arc;

use anyhow::{Context, Result};

use rand::seq::SliceRandom;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use shared::{
    kernels::Precision,
    model::Card,
    model_file::Weights,
    text::Text,
    vocabulary::{TokenId, Unit, Vocabulary},
};

use super::{
    Recipe,
    batch::{Labels, Questions, UnknownVectors, by_side, lstm_states},
    initial::Initialiser,
    word_table,
};
use crate::{
    data::{Data, Pair},
    learning::{
        leaves::Leaves,
        objective::{Objective, Pass},
    },
    ops::{Loss, Pooling, Staging},
    random::Random,
    settings::{Inputs, Settings},
};

pub struct Example {
    questions: [Box<[TokenId]>; 2],
    label: f32,
}

pub struct Article {
    vocabulary: Vocabulary,
    card: Card,
    unknown: UnknownVectors,
    train: Vec<Arc<Example>>,
}

impl Recipe for Article {
    const EMBEDDING_PRECISION: Precision = Precision::EightBits;

    fn prepare(data: &Data, inputs: &Inputs, settings: &Settings) -> Result<(Self, Weights)> {
        let mut counts = FxHashMap::<String, usize>::default();
        for question in data.train.iter().flat_map(|pair| &pair.questions) {
            for word in Text::beginning_of(question).words.iter() {
                *counts.entry(word.into()).or_default() += 1;
            }
        }
        let vectors = inputs.vectors.as_ref().context("--vectors is missing")?;
        let (vocabulary, embedding) = word_table::read(vectors, &counts, settings)?;
        let mut recipe = Self {
            vocabulary,
            card: Card::new(Unit::Words, settings.vector_length),
            unknown: UnknownVectors { width: embedding.columns, length: settings.vector_length },
            train: Vec::new(),
        };
        recipe.train = data.train.par_iter().map(|pair| recipe.example(pair)).collect();
        Ok((recipe, Initialiser::new(embedding, 1, settings).weights))
    }

    fn vocabulary(&self) -> &Vocabulary {
        &self.vocabulary
    }

    fn card(&self) -> &Card {
        &self.card
    }

    fn example(&self, pair: &Pair) -> Arc<Example> {
        let ids = |question: &String| {
            self.vocabulary
                .tokens(&Text::beginning_of(question).words)
                .iter()
                .map(|token| token.id)
                .collect()
        };
        Arc::new(Example { questions: pair.questions.each_ref().map(ids), label: pair.label })
    }

    fn epoch(&self, _: &Settings, random: &mut Random) -> Vec<Arc<Example>> {
        let mut examples = self.train.clone();
        examples.shuffle(random);
        examples
    }
}

impl Objective for Article {
    type Example = Arc<Example>;
    type Batch = (Questions, Labels);

    fn stage(&self, pairs: &[Arc<Example>], staging: &mut Staging) -> Self::Batch {
        let questions = by_side(pairs, |pair, side| pair.questions[side].iter().copied());
        let labels = pairs.iter().map(|pair| pair.label).collect();
        (Questions::stage(questions, self.unknown, staging), Labels::stage(labels, staging))
    }

    fn pass(&self, leaves: &mut Leaves, (questions, labels): &Self::Batch) -> Result<Pass> {
        let (engine, tokens) = (leaves.engine, questions.tokens(leaves)?);
        let embedded = questions.embed(leaves)?;
        let states = lstm_states(leaves, &embedded, &tokens)?;
        let distance = engine.manhattan(&engine.pool(&states, Pooling::Last, &tokens)?)?;
        labels.judge(leaves, Loss::Similarity, distance)
    }
}
