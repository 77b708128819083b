//! MaLSTM as published: word vectors, one LSTM, and its last state.

use super::{Embeddings, Encoding, lstm::Lstm};
use crate::{
    model::{LoadError, ModelFile},
    vocabulary::Token,
};

pub(crate) struct Article {
    pub(super) embeddings: Embeddings,
    lstm: Lstm,
}

impl Article {
    pub fn load(file: &ModelFile) -> Result<Self, LoadError> {
        let embeddings = Embeddings::load(file)?;
        Ok(Self { lstm: Lstm::load(file, embeddings.width(), 1)?, embeddings })
    }

    pub fn encode(&self, tokens: Vec<Token>) -> Encoding {
        let mut states = self.lstm.states(&tokens, &self.embeddings.look_up(&tokens));
        let sentence = states.split_off(states.len() - self.lstm.outputs());
        Encoding { tokens, sentence, ..Encoding::default() }
    }
}
