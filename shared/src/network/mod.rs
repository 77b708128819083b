//! The quantized forward passes. The trainer's candle models are their twins, tensor for tensor.

mod article;
pub mod clues;
mod encoder;
pub mod full;
mod lstm;
mod token_layer;

use std::ops::Range;

use crate::{
    features::Features,
    kernels::{Quantized, normalise, pool_mean},
    model_file::{LoadError, ModelFile},
    text::Words,
    vectorised,
    vocabulary::{Token, TokenId, Unit, Vocabulary, unknown_vector},
};
use article::Article;
use full::Full;

pub(crate) enum Network {
    Article(Box<Article>),
    Full(Box<Full>),
}

/// Some questions' tokens, end to end. No question's result depends on the others.
#[derive(Default)]
pub(crate) struct Batch {
    tokens: Vec<Token>,
    spans: Vec<Range<usize>>,
}

impl Batch {
    /// Enough short questions to keep the kernels busy, and few enough to stay in a core's cache.
    const TOKENS: usize = 384;

    /// Gathers the questions, in order, into batches of about that many tokens.
    pub fn gather(mut questions: impl Iterator<Item = Vec<Token>>) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let mut batch = Self::default();
            while batch.tokens.len() < Self::TOKENS
                && let Some(tokens) = questions.next()
            {
                batch.spans.push(batch.tokens.len()..batch.tokens.len() + tokens.len());
                batch.tokens.extend(tokens);
            }
            (!batch.spans.is_empty()).then_some(batch)
        })
    }
}

fn rows<'a>(values: &'a [f32], width: usize, span: &Range<usize>) -> &'a [f32] {
    &values[span.start * width..span.end * width]
}

/// What a network works out once for each question. The article's has only `sentence`.
#[derive(Default)]
pub(crate) struct Encoding {
    pub tokens: Vec<Token>,
    /// Scored by exp(-Manhattan distance).
    pub sentence: Vec<f32>,
    /// Of length 1, scored by cosine.
    pub search: Vec<f32>,
    /// [tokens][alignment], in context.
    pub pieces: Vec<f32>,
}

/// What the full network's head says of a pair.
pub(crate) struct Judgement {
    pub logit: f32,
    pub search_cosine: f32,
    /// For each side, [tokens][alignment]: the embeddings' first columns at length 1. They are quick to look up again,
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

    pub fn encode(&self, batch: &Batch) -> Vec<Encoding> {
        match self {
            Self::Article(network) => network.encode(batch),
            Self::Full(network) => network.encode(batch),
        }
    }

    /// Each is empty for the article's network.
    pub fn search_vectors(&self, batch: &Batch) -> Vec<Vec<f32>> {
        let Self::Full(network) = self else { return vec![Vec::new(); batch.spans.len()] };
        let width = network.encoder.embeddings.width();
        network.encoder.read(batch).search.chunks_exact(width).map(Vec::from).collect()
    }

    pub fn word_vector(&self, tokens: &[Token]) -> Vec<f32> {
        let embeddings = match self {
            Self::Article(network) => &network.embeddings,
            Self::Full(network) => &network.encoder.embeddings,
        };
        let mut mean = vec![0.0; embeddings.width()];
        pool_mean(&embeddings.look_up(tokens), &mut mean);
        normalise(&mut mean);
        mean
    }

    pub fn judge(
        &self,
        vocabulary: &Vocabulary,
        sides: [(&Words, &Encoding); 2],
        features: &Features,
    ) -> Option<Judgement> {
        match self {
            Self::Article(_) => None,
            Self::Full(network) => Some(network.judge(vocabulary, sides, features)),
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
        self.look_up_columns(tokens, self.width())
    }

    /// [tokens][columns]: the first columns of each embedding.
    fn look_up_columns(&self, tokens: &[Token], columns: usize) -> Vec<f32> {
        let mut vectors = Vec::with_capacity(tokens.len() * columns);
        let mut whole = vec![0.0; self.width()];
        vectorised!(for token in tokens {
            match token.id {
                TokenId::Row(row) => self.table.read_row(row as usize, &mut whole),
                TokenId::Unknown(seed) => unknown_vector(seed, self.unknown_length, &mut whole),
            }
            vectors.extend_from_slice(&whole[..columns]);
        });
        vectors
    }
}
