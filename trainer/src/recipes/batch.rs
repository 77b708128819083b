//! What both networks do first: lay out a batch's tokens, embed them, and run the LSTM.

use std::sync::Arc;

use anyhow::Result;
use candle_core::Tensor;
use rustc_hash::FxHashMap;
use shared::vocabulary::{TokenId, unknown_vector};

use crate::{
    learning::{
        leaves::Leaves,
        objective::{Pass, Scores},
    },
    ops::{Floats, Loss, Sequences, Staging, Tokens, Wholes},
};

/// What a token outside the vocabulary is given.
#[derive(Clone, Copy)]
pub struct UnknownVectors {
    pub width: usize,
    pub length: f32,
}

pub struct Questions {
    sequences: Arc<Sequences>,
    /// The same questions over a table that has a row for every token.
    each_token: Arc<Sequences>,
    /// Each distinct token's row of the embeddings: row 0, all zeros, for an unknown one.
    table_rows: Wholes,
    /// Where the unknown ones are among them, and their vectors.
    unknown: Option<(Wholes, Floats)>,
}

impl Questions {
    pub fn stage(
        questions: impl Iterator<Item = impl Iterator<Item = TokenId>>,
        unknown: UnknownVectors,
        staging: &mut Staging,
    ) -> Self {
        let (mut rows, mut spans, mut table_rows) = (Vec::new(), Vec::new(), Vec::new());
        let (mut unknown_places, mut vectors) = (Vec::new(), Vec::new());
        let mut places = FxHashMap::with_capacity_and_hasher(1024, Default::default());
        let mut add = |token: &TokenId| {
            table_rows.push(match *token {
                TokenId::Row(row) => row as usize,
                TokenId::Unknown(seed) => {
                    let start = vectors.len();
                    vectors.resize(start + unknown.width, 0.0);
                    unknown_vector(seed, unknown.length, &mut vectors[start..]);
                    unknown_places.push(table_rows.len());
                    0
                }
            });
            table_rows.len() as u32 - 1
        };
        for question in questions {
            let start = rows.len();
            rows.extend(question.map(|token| *places.entry(token).or_insert_with_key(&mut add)));
            spans.push(start..rows.len());
        }
        Self {
            each_token: Sequences::new(
                (0..rows.len() as u32).collect(),
                spans.clone(),
                rows.len(),
                staging,
            ),
            sequences: Sequences::new(rows, spans, table_rows.len(), staging),
            table_rows: staging.wholes(table_rows),
            unknown: (!vectors.is_empty())
                .then(|| (staging.wholes(unknown_places), staging.floats(unknown.width, vectors))),
        }
    }

    pub fn tokens(&self, leaves: &Leaves) -> Result<Tokens> {
        Ok(self.sequences.on_device(leaves.inputs)?)
    }

    pub fn each_token(&self, leaves: &Leaves) -> Result<Tokens> {
        Ok(self.each_token.on_device(leaves.inputs)?)
    }

    /// The distinct tokens' rows of a table.
    pub fn look_up(&self, leaves: &mut Leaves, table: &str) -> Result<Tensor> {
        leaves.rows(table, &leaves.inputs.wholes(&self.table_rows)?)
    }

    /// [distinct][width]
    pub fn embed(&self, leaves: &mut Leaves) -> Result<Tensor> {
        let known = self.look_up(leaves, "embedding")?;
        let Some((places, vectors)) = &self.unknown else { return Ok(known) };
        Ok(known.index_add(&leaves.inputs.wholes(places)?, &leaves.inputs.floats(vectors)?, 0)?)
    }
}

/// [distinct][width] to [tokens][directions * units].
pub fn lstm_states(leaves: &mut Leaves, embedded: &Tensor, tokens: &Tokens) -> Result<Tensor> {
    let gates = leaves.linear("lstm.input", embedded)?;
    Ok(leaves.engine.lstm(&gates, &leaves.whole("lstm.recurrent.weight")?, tokens)?)
}

/// A batch holds every pair's first question, and then every second one.
pub fn by_side<'a, E, T>(
    pairs: &'a [E],
    question: impl Fn(&'a E, usize) -> T + Copy,
) -> impl Iterator<Item = T> {
    (0..2).flat_map(move |side| pairs.iter().map(move |pair| question(pair, side)))
}

pub struct Labels {
    staged: Floats,
    pub values: Vec<f32>,
}

impl Labels {
    pub fn stage(values: Vec<f32>, staging: &mut Staging) -> Self {
        Self { staged: staging.floats(1, values.iter().copied()), values }
    }

    pub fn loss(&self, leaves: &Leaves, loss: Loss, scores: &Tensor) -> Result<Tensor> {
        Ok(leaves.engine.loss(loss, scores, &leaves.inputs.floats(&self.staged)?)?)
    }

    /// A pass whose answers are `scores`.
    pub fn judge(&self, leaves: &Leaves, loss: Loss, scores: Tensor) -> Result<Pass> {
        let mean = self.loss(leaves, loss, &scores)?;
        Ok(Pass {
            loss: mean,
            scores: Some(Scores { values: scores, loss, labels: self.values.clone() }),
        })
    }
}
