//! The full network: a bidirectional MaLSTM over word pieces, and a head that aligns the pair.

use std::ops::Range;

use super::{Batch, Encoding, Judgement, clues, encoder::Encoder, rows, token_layer::TokenLayer};
use crate::{
    features::{self, Features},
    kernels::{
        Attending, Inputs::Fine, Linear, align, comparison_width, dot, manhattan, normalise,
        pool_max, pool_mean, relu,
    },
    model_file::{LoadError, ModelFile},
    text::Words,
    vectorised,
    vocabulary::{Token, Vocabulary},
};

/// The length of a sentence vector. Training tells duplicates from the rest at a Manhattan distance
/// of 5 between unit vectors, and this length puts that boundary at a similarity of one half.
pub const SENTENCE_LENGTH: f32 = std::f32::consts::LN_2 / 5.0;

/// The score layer reads the sum and |difference| of the two sides' max and mean pools, the
/// features, the Manhattan distance and the search cosine.
pub fn score_inputs(alignment: usize) -> usize {
    4 * alignment + features::COUNT + 2
}

pub(crate) struct Full {
    pub(super) encoder: Encoder,
    /// [2 * units] to [width]
    sentence: Linear,
    /// [2 * units] to [alignment]
    project_states: Linear,
    /// [width] to [alignment]
    project_embedding: TokenLayer,
    /// [comparison_width] to [alignment]
    compare: Linear,
    /// [score_inputs] to [score units]
    hidden: Linear,
    /// [score units] to [1]
    score: Linear,
}

impl Full {
    pub fn load(file: &ModelFile) -> Result<Self, LoadError> {
        let encoder = Encoder::load(file)?;
        let (width, states) = (encoder.embeddings.width(), encoder.state_width());
        let project_states = file.linear("project_states", states, None, file.coarse)?;
        let alignment = project_states.outputs();
        if alignment > width {
            return Err(LoadError::Damaged("its alignment is wider than its embeddings".into()));
        }
        let to_alignment = |name, inputs| file.linear(name, inputs, Some(alignment), file.coarse);
        let hidden = file.linear("hidden", score_inputs(alignment), None, Fine)?;
        Ok(Self {
            sentence: file.linear("sentence", states, Some(width), file.coarse)?,
            project_embedding: TokenLayer::new(
                to_alignment("project_embedding", width)?,
                &encoder.embeddings,
            ),
            compare: to_alignment("compare", comparison_width(alignment, clues::COUNT))?,
            score: file.linear("score", hidden.outputs(), Some(1), Fine)?,
            project_states,
            hidden,
            encoder,
        })
    }

    pub fn encode(&self, batch: &Batch) -> Vec<Encoding> {
        let embeddings = &self.encoder.embeddings;
        let (reading, width) = (self.encoder.read(batch), embeddings.width());
        let own_parts = self.project_embedding.apply(embeddings, &batch.tokens);
        let mut sentences = reading.bags;
        self.sentence.add_to(&reading.peaks, &mut sentences);
        let encoding = |(place, span): (usize, &Range<usize>)| {
            let mut pieces = own_parts.rows(span.clone());
            let states = rows(&reading.states, self.encoder.state_width(), span);
            self.project_states.add_to(states, &mut pieces);
            let [mut sentence, search] =
                [&sentences, &reading.search].map(|all| all[place * width..][..width].to_vec());
            normalise(&mut sentence);
            sentence.iter_mut().for_each(|value| *value *= SENTENCE_LENGTH);
            Encoding { tokens: batch.tokens[span.clone()].into(), sentence, search, pieces }
        };
        batch.spans.iter().enumerate().map(encoding).collect()
    }

    /// [tokens][alignment]. The table starts as principal components, so its first columns say most.
    fn directions(&self, tokens: &[Token]) -> Vec<f32> {
        let (embeddings, alignment) = (&self.encoder.embeddings, self.compare.outputs());
        let mut directions = embeddings.look_up_columns(tokens, alignment);
        vectorised!(for vector in directions.chunks_exact_mut(alignment) {
            normalise(vector);
        });
        directions
    }

    pub fn judge(
        &self,
        vocabulary: &Vocabulary,
        sides: [(&Words, &Encoding); 2],
        features: &Features,
    ) -> Judgement {
        let width = self.compare.outputs();
        let [first, second] = sides.map(|(_, encoding)| encoding);
        let found =
            clues::find(vocabulary, sides.map(|(words, encoding)| (words, &encoding.tokens[..])));
        let directions = [first, second].map(|encoding| self.directions(&encoding.tokens));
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
        vectorised!(relu(&mut compared));
        let [left, right] =
            <[_; 2]>::from(compared.split_at(first.tokens.len() * width)).map(|side| {
                let mut pooled = vec![0.0; 2 * width];
                vectorised!({
                    pool_max(side, &mut pooled[..width]);
                    pool_mean(side, &mut pooled[width..]);
                });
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
