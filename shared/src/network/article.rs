//! MaLSTM as published: word vectors, one LSTM, and its last state.

use std::ops::Range;

use super::{Batch, Embeddings, Encoding, lstm::Lstm};
use crate::{
    kernels::Inputs,
    model_file::{LoadError, ModelFile},
};

pub(crate) struct Article {
    pub(super) embeddings: Embeddings,
    lstm: Lstm,
}

impl Article {
    pub fn load(file: &ModelFile) -> Result<Self, LoadError> {
        let embeddings = Embeddings::load(file)?;
        // A Manhattan distance adds up every rounding error, where a cosine lets them cancel.
        Ok(Self { lstm: Lstm::load(file, &embeddings, 1, Inputs::Fine)?, embeddings })
    }

    pub fn encode(&self, batch: &Batch) -> Vec<Encoding> {
        let (states, width) = (self.lstm.states(&self.embeddings, batch), self.lstm.outputs());
        let encoding = |span: &Range<usize>| Encoding {
            tokens: batch.tokens[span.clone()].into(),
            sentence: states[(span.end - 1) * width..][..width].into(),
            ..Encoding::default()
        };
        batch.spans.iter().map(encoding).collect()
    }
}
