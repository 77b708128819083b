//! From a question's word pieces to its search vector.

use super::{Batch, Embeddings, lstm::Lstm, rows, token_layer::TokenLayer};
use crate::{
    kernels::{Linear, add_scaled, dot, exp, normalise, pool_max, relu},
    model_file::{LoadError, ModelFile},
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
    /// [context], and a bias: what the context adds to a piece's importance.
    gate: (Vec<f32>, f32),
    /// [2 * units] to [width]
    search: Linear,
    /// [context] to [width]
    search_context: Linear,
}

pub(super) struct Reading {
    /// [tokens][2 * units]
    pub states: Vec<f32>,
    /// [questions][2 * units]: each state's maximum.
    pub peaks: Vec<f32>,
    /// [questions][width]: the weighted sum of the embeddings, at length 1.
    pub bags: Vec<f32>,
    /// [questions][width], at length 1.
    pub search: Vec<f32>,
}

impl Encoder {
    pub fn load(file: &ModelFile) -> Result<Self, LoadError> {
        let embeddings = Embeddings::load(file)?;
        let width = embeddings.width();
        let lstm = Lstm::load(file, &embeddings, 2, file.coarse)?;
        let context_states = file.linear("context_states", lstm.outputs(), None, file.coarse)?;
        let context = context_states.outputs();
        let context_embedding =
            file.linear("context_embedding", width, Some(context), file.coarse)?;
        let gate = file.quantized("gate.weight")?;
        ModelFile::check_layer("gate", &gate, context, Some(1))?;
        Ok(Self {
            importance: file.floats("importance", embeddings.table.rows())?,
            context_embedding: TokenLayer::new(context_embedding, &embeddings),
            gate: (gate.to_matrix().values, file.floats("gate.bias", 1)?[0]),
            search: file.linear("search", lstm.outputs(), Some(width), file.coarse)?,
            search_context: file.linear("search_context", context, Some(width), file.coarse)?,
            context_states,
            embeddings,
            lstm,
        })
    }

    pub fn state_width(&self) -> usize {
        self.lstm.outputs()
    }

    pub fn read(&self, batch: &Batch) -> Reading {
        let (states, state_width) = (self.lstm.states(&self.embeddings, batch), self.state_width());
        let own_parts = self.context_embedding.apply(&self.embeddings, &batch.tokens);
        let (mut bags, mut contexts) = (Vec::new(), Vec::new());
        let mut peaks = vec![0.0; batch.spans.len() * state_width];
        for (span, peaks) in batch.spans.iter().zip(peaks.chunks_exact_mut(state_width)) {
            let (tokens, states) = (&batch.tokens[span.clone()], rows(&states, state_width, span));
            let mut context = own_parts.rows(span.clone());
            self.context_states.add_to(states, &mut context);
            vectorised!({
                relu(&mut context);
                pool_max(states, peaks);
            });
            let weights = self.weights(tokens, &context);
            bags.extend(unit_sum(&weights, &self.embeddings.look_up(tokens)));
            contexts.extend(unit_sum(&weights, &context));
        }
        let mut search = bags.clone();
        self.search.add_to(&peaks, &mut search);
        self.search_context.add_to(&contexts, &mut search);
        for vector in search.chunks_exact_mut(self.embeddings.width()) {
            normalise(vector);
        }
        Reading { states, peaks, bags, search }
    }

    /// Each token's weight in its question's sums.
    fn weights(&self, tokens: &[Token], context: &[f32]) -> Vec<f32> {
        let ((gate, bias), mut weights) = (&self.gate, Vec::with_capacity(tokens.len()));
        vectorised!(for (token, context) in tokens.iter().zip(context.chunks_exact(gate.len())) {
            let importance = match token.id {
                TokenId::Row(row) => self.importance[row as usize],
                TokenId::Unknown(_) => 0.0,
            };
            let logarithm = dot(context, gate) + bias + importance;
            weights.push(exp(logarithm.clamp(-MAX_IMPORTANCE, MAX_IMPORTANCE)));
        });
        weights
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
