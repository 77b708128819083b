//! From a question's word pieces to its search vector.

use super::{Embeddings, lstm::Lstm, token_layer::TokenLayer};
use crate::{
    kernels::{Linear, add_scaled, normalise, pool_max, relu},
    model::{LoadError, ModelFile},
    vectorised,
    vocabulary::{Token, TokenId},
};

/// No trained piece comes near this, and past it the bag would overflow.
const MAX_IMPORTANCE: f32 = 20.0;

pub(super) struct Encoder {
    /// [pieces][width]
    pub embeddings: Embeddings,
    /// For each piece, the logarithm of its weight in a bag.
    importance: Vec<f32>,
    /// [width] to [2 * units]
    lstm: Lstm,
    /// [2 * units] to [context]. With the next, it is the layer that reads a piece in its context.
    context_states: Linear,
    /// [width] to [context]
    context_embedding: TokenLayer,
    /// [context] to [1]: what the context adds to a piece's importance.
    gate: Linear,
    /// [2 * units] to [width]
    search: Linear,
    /// [context] to [width]
    search_context: Linear,
}

pub(super) struct Reading {
    /// [tokens][width]
    pub embedded: Vec<f32>,
    /// [tokens][2 * units]
    pub states: Vec<f32>,
    /// [2 * units]: each state's maximum.
    pub peaks: Vec<f32>,
    /// [width]: the weighted sum of the embeddings, at length 1.
    pub bag: Vec<f32>,
    /// [width], at length 1.
    pub search: Vec<f32>,
}

impl Encoder {
    pub fn load(file: &ModelFile) -> Result<Self, LoadError> {
        let embeddings = Embeddings::load(file)?;
        let width = embeddings.width();
        let lstm = Lstm::load(file, width, 2)?;
        let context_states = file.linear("context_states", lstm.outputs(), None)?;
        let context = context_states.outputs();
        let context_embedding = file.linear("context_embedding", width, Some(context))?;
        Ok(Self {
            importance: file.floats("importance", embeddings.table.rows())?,
            context_embedding: TokenLayer::new(context_embedding),
            gate: file.linear("gate", context, Some(1))?,
            search: file.linear("search", lstm.outputs(), Some(width))?,
            search_context: file.linear("search_context", context, Some(width))?,
            context_states,
            embeddings,
            lstm,
        })
    }

    pub fn state_width(&self) -> usize {
        self.lstm.outputs()
    }

    pub fn read(&self, tokens: &[Token]) -> Reading {
        let embedded = self.embeddings.look_up(tokens);
        let states = self.lstm.states(tokens, &embedded);
        let mut context = self.context_embedding.apply(tokens, &embedded);
        self.context_states.add_to(&states, &mut context);
        vectorised!(relu(&mut context));

        let mut weights = self.gate.apply(&context);
        for (weight, token) in weights.iter_mut().zip(tokens) {
            if let TokenId::Row(row) = token.id {
                *weight += self.importance[row as usize];
            }
            *weight = libm::expf(weight.min(MAX_IMPORTANCE));
        }
        let [bag, context] = [&embedded, &context].map(|rows| unit_sum(&weights, rows));
        let mut peaks = vec![0.0; self.lstm.outputs()];
        vectorised!(pool_max(&states, &mut peaks));

        let mut search = bag.clone();
        self.search.add_to(&peaks, &mut search);
        self.search_context.add_to(&context, &mut search);
        normalise(&mut search);
        Reading { embedded, states, peaks, bag, search }
    }
}

fn unit_sum(weights: &[f32], rows: &[f32]) -> Vec<f32> {
    let mut sum = vec![0.0; rows.len() / weights.len()];
    vectorised!({
        for (&weight, row) in weights.iter().zip(rows.chunks_exact(sum.len())) {
            add_scaled(&mut sum, weight, row);
        }
        normalise(&mut sum);
    });
    sum
}
