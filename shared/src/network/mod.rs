//! The quantized forward passes. The trainer's candle models are their twins, tensor for tensor.

mod article;
pub mod clues;
pub mod full;
mod lstm;
mod token_layer;

use crate::{
    features::Features,
    kernels::Quantized,
    model::{LoadError, ModelFile},
    text::Words,
    vocabulary::{Token, TokenId, Unit, unknown_vector},
};
use article::Article;
use full::Full;

pub(crate) enum Network {
    Article(Box<Article>),
    Full(Box<Full>),
}

/// What a network works out once for each question. The article's has only `sentence`.
#[derive(Default)]
pub(crate) struct Encoding {
    pub tokens: Vec<Token>,
    /// Scored by exp(-Manhattan distance).
    pub sentence: Vec<f32>,
    /// Of length 1, scored by cosine.
    pub search: Vec<f32>,
    /// [tokens][width], in context.
    pub pieces: Vec<f32>,
}

/// What the full network's head says of a pair.
pub(crate) struct Judgement {
    pub logit: f32,
    pub search_cosine: f32,
    /// For each side, [tokens][width]: the embeddings at length 1. They are quick to look up again,
    /// and would double the size of an `Encoding`.
    pub directions: [Vec<f32>; 2],
    /// For each side, [own tokens][the other's tokens].
    pub attention: [Vec<f32>; 2],
    /// For each word of each side, its twin by spelling in the other.
    pub twins: [Vec<Option<clues::Twin>>; 2],
}

impl Network {
    pub fn load(file: &ModelFile) -> Result<Self, LoadError> {
        Ok(match file.card.unit {
            Unit::Words => Self::Article(Box::new(Article::load(file)?)),
            Unit::Pieces => Self::Full(Box::new(Full::load(file)?)),
        })
    }

    pub fn encode(&self, tokens: Vec<Token>) -> Encoding {
        match self {
            Self::Article(network) => network.encode(tokens),
            Self::Full(network) => network.encode(tokens),
        }
    }

    pub fn judge(&self, sides: [(&Words, &Encoding); 2], features: &Features) -> Option<Judgement> {
        match self {
            Self::Article(_) => None,
            Self::Full(network) => Some(network.judge(sides, features)),
        }
    }
}

struct Embeddings {
    table: Quantized,
    unknown_length: f32,
}

impl Embeddings {
    fn load(file: &ModelFile) -> Result<Self, LoadError> {
        let table = file.quantized("embedding")?;
        if table.rows() != file.vocabulary.entries().count() {
            return Err(LoadError::Damaged("its vocabulary and embeddings differ in size".into()));
        }
        Ok(Self { table, unknown_length: file.card.unknown_length })
    }

    fn width(&self) -> usize {
        self.table.columns()
    }

    /// [tokens][width]
    fn look_up(&self, tokens: &[Token]) -> Vec<f32> {
        let mut vectors = vec![0.0; tokens.len() * self.width()];
        for (token, vector) in tokens.iter().zip(vectors.chunks_exact_mut(self.width())) {
            match token.id {
                TokenId::Row(row) => self.table.read_row(row as usize, vector),
                TokenId::Unknown(seed) => unknown_vector(seed, self.unknown_length, vector),
            }
        }
        vectors
    }
}
