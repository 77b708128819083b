//! The full network: a bidirectional MaLSTM over word pieces, and a head that aligns the pair.

use super::{Embeddings, Encoding, Judgement, clues, lstm::Lstm, token_layer::TokenLayer};
use crate::{
    features::{self, Features},
    kernels::{
        Attending, Linear, add_scaled, align, comparison_width, dot, manhattan, normalise,
        pool_max, pool_mean, relu,
    },
    model::{LoadError, ModelFile},
    text::Words,
    vectorised,
    vocabulary::{Token, TokenId},
};

/// The length of a sentence vector. Training tells duplicates from the rest at a Manhattan distance
/// of 5 between unit vectors, and this length puts that boundary at a similarity of one half.
pub const SENTENCE_LENGTH: f32 = std::f32::consts::LN_2 / 5.0;

/// No trained piece comes near this, and past it the bag would overflow.
const MAX_IMPORTANCE: f32 = 20.0;

/// The score layer reads the sum and |difference| of the two sides' max and mean pools, the
/// features, the Manhattan distance and the search cosine.
pub fn score_inputs(width: usize) -> usize {
    4 * width + features::COUNT + 2
}

pub(crate) struct Full {
    embeddings: Embeddings,
    /// For each row of the embeddings, the logarithm of its weight in the bag.
    importance: Vec<f32>,
    lstm: Lstm,
    sentence: Linear,
    search: Linear,
    project_states: Linear,
    project_embedding: TokenLayer,
    compare: Linear,
    hidden: Linear,
    score: Linear,
}

impl Full {
    pub fn load(file: &ModelFile) -> Result<Self, LoadError> {
        let embeddings = Embeddings::load(file)?;
        let width = embeddings.width();
        let lstm = Lstm::load(file, width, 2)?;
        let to_width = |name, inputs| file.linear(name, inputs, Some(width));
        let hidden = file.linear("hidden", score_inputs(width), None)?;
        Ok(Self {
            importance: file.floats("importance", embeddings.table.rows())?,
            sentence: to_width("sentence", lstm.outputs())?,
            search: to_width("search", lstm.outputs())?,
            project_states: to_width("project_states", lstm.outputs())?,
            project_embedding: TokenLayer::new(to_width("project_embedding", width)?),
            compare: to_width("compare", comparison_width(width, clues::COUNT))?,
            score: file.linear("score", hidden.outputs(), Some(1))?,
            hidden,
            embeddings,
            lstm,
        })
    }

    pub fn encode(&self, tokens: Vec<Token>) -> Encoding {
        let width = self.embeddings.width();
        let embedded = self.embeddings.look_up(&tokens);
        let states = self.lstm.states(&tokens, &embedded);
        let mut pieces = self.project_embedding.apply(&tokens, &embedded);
        self.project_states.add_to(&states, &mut pieces);

        let (mut bag, mut pooled) = (vec![0.0; width], vec![0.0; self.lstm.outputs()]);
        vectorised!({
            for (token, vector) in tokens.iter().zip(embedded.chunks_exact(width)) {
                let weight = match token.id {
                    TokenId::Row(row) => {
                        libm::expf(self.importance[row as usize].min(MAX_IMPORTANCE))
                    }
                    TokenId::Unknown(_) => 1.0,
                };
                add_scaled(&mut bag, weight, vector);
            }
            normalise(&mut bag);
            pool_max(&states, &mut pooled);
        });
        let [mut sentence, search] = [&self.sentence, &self.search].map(|layer| {
            let mut vector = bag.clone();
            layer.add_to(&pooled, &mut vector);
            normalise(&mut vector);
            vector
        });
        sentence.iter_mut().for_each(|value| *value *= SENTENCE_LENGTH);
        Encoding { tokens, sentence, search, pieces }
    }

    pub fn judge(&self, sides: [(&Words, &Encoding); 2], features: &Features) -> Judgement {
        let width = self.embeddings.width();
        let [first, second] = sides.map(|(_, encoding)| encoding);
        let found = clues::find(sides.map(|(words, encoding)| (words, &encoding.tokens[..])));
        let directions = [first, second].map(|encoding| {
            let mut embedded = self.embeddings.look_up(&encoding.tokens);
            vectorised!(for vector in embedded.chunks_exact_mut(width) {
                normalise(vector);
            });
            embedded
        });
        let attending = [0, 1].map(|side| Attending {
            pieces: &sides[side].1.pieces,
            directions: &directions[side],
            clues: found[side].values.as_flattened(),
        });
        let row_width = comparison_width(width, clues::COUNT);
        let mut rows = vec![0.0; (first.tokens.len() + second.tokens.len()) * row_width];
        let attention =
            align(width, attending, rows.split_at_mut(first.tokens.len() * row_width).into());

        let mut compared = self.compare.apply(&rows);
        relu(&mut compared);
        let [left, right] =
            <[_; 2]>::from(compared.split_at(first.tokens.len() * width)).map(|side| {
                let mut pooled = vec![0.0; 2 * width];
                pool_max(side, &mut pooled[..width]);
                pool_mean(side, &mut pooled[width..]);
                pooled
            });

        let search_cosine = dot(&first.search, &second.search);
        let mut summary = Vec::with_capacity(score_inputs(width));
        summary.extend(left.iter().zip(&right).map(|(left, right)| left + right));
        summary.extend(left.iter().zip(&right).map(|(left, right)| (left - right).abs()));
        summary.extend(features.scaled());
        summary.extend([manhattan(&first.sentence, &second.sentence), search_cosine]);
        let mut hidden = self.hidden.apply(&summary);
        relu(&mut hidden);
        let logit = self.score.apply(&hidden)[0];
        Judgement {
            logit,
            search_cosine,
            directions,
            attention,
            twins: found.map(|side| side.twins),
        }
    }
}
