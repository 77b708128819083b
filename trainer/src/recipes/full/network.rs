//! The full network in candle, and its loss. `shared::network::full` is its quantized twin.

use anyhow::Result;
use candle_core::{D, Tensor};
use candle_nn::ops::log_softmax;
use shared::{
    features::{self, Features},
    kernels::{Matrix, comparison_width},
    model_file::Weights,
    network::{
        clues,
        full::{SENTENCE_LENGTH, score_inputs},
    },
    text::Words,
    vocabulary::Token,
};

use super::{Example, Full, distil::StagedTargets};
use crate::{
    learning::{
        leaves::Leaves,
        objective::{Objective, Pass},
    },
    ops::{Floats, Loss, Pooling, Staging, Tokens, halves},
    recipes::{
        batch::{Labels, Questions, by_side, lstm_states},
        initial::Initialiser,
    },
    settings::Settings,
};

const SCORE_LOSS: Loss = Loss::CrossEntropy { scale: 1.0, shift: 0.0 };
/// Even odds at a distance of 5, as `SENTENCE_LENGTH` assumes.
const MANHATTAN_LOSS: Loss = Loss::CrossEntropy { scale: -0.6, shift: 3.0 };
/// The other losses' weights beside the score's cross-entropy.
const MANHATTAN_WEIGHT: f64 = 0.4;
const RANKING_WEIGHT: f64 = 0.2;
/// The teacher's vectors must far outweigh the pairs, or search loses a point or two on other subjects.
const SEARCH_WEIGHT: f64 = 12.0;
const SEARCH_RANKING_WEIGHT: f64 = 0.8;
const COSINE_WEIGHT: f64 = 0.4;
/// Some pairs teach the search vector too, with even odds at a cosine of 0.68. Every other
/// pair adds the constant ln 2 to this loss.
const COSINE_LOSS: Loss = Loss::CrossEntropy { scale: 12.0, shift: 0.0 };
const EVEN_COSINE: f64 = 0.68;
/// Turns cosines into the logits of the ranking loss.
const RANKING_SHARPNESS: f64 = 20.0;

pub fn initial_weights(embedding: Matrix, importance: Vec<f32>, settings: &Settings) -> Weights {
    let (width, states, context) = (embedding.columns, 2 * settings.units, settings.context);
    let alignment = settings.alignment.min(width);
    let mut first = Initialiser::new(embedding, 2, settings);
    first.add("importance", 1, importance);
    first.layer("context_states", states, context, 1.0);
    first.layer("context_embedding", width, context, 0.7);
    // Small, so that both sentence vectors start as little more than the bag of embeddings.
    first.layer("gate", context, 1, 0.05);
    first.layer("sentence", states, width, 0.05);
    first.layer("search", states, width, 0.05);
    first.layer("search_context", context, width, 0.1);
    first.layer("project_states", states, alignment, 1.0);
    first.layer("project_embedding", width, alignment, 0.5);
    first.layer("compare", comparison_width(alignment, clues::COUNT), alignment, 1.0);
    first.layer("hidden", score_inputs(alignment), settings.score_units, 1.0);
    first.layer("score", settings.score_units, 1, 1.0);
    if settings.features_only
        && let Some(hidden) = first.weights.get_mut("hidden.weight")
    {
        // The other inputs are zero in training, so these weights stay zero.
        for row in hidden.values.chunks_exact_mut(hidden.columns) {
            row[..4 * alignment].fill(0.0);
            row[4 * alignment + features::COUNT..].fill(0.0);
        }
    }
    first.weights
}

pub struct Batch {
    questions: Questions,
    targets: StagedTargets,
    labels: Labels,
    /// [pairs][features::COUNT]
    features: Floats,
    /// [tokens][clues::COUNT]
    clues: Floats,
    /// What the search vector should say of each pair.
    search_labels: Labels,
    /// For the sentence vector and the search vector, [pairs][pairs]: zero but for the duplicates'
    /// places on the diagonal.
    ranking_weights: [Floats; 2],
    /// [pairs][1], one for a pair that teaches the search vector, and zero for the rest.
    teach_search: Floats,
}

pub struct Encoded {
    tokens: Tokens,
    /// [distinct][width], before and after dropout.
    embedded: Tensor,
    dropped: Tensor,
    /// [tokens][2 * units]
    states: Tensor,
    /// [questions][2 * units]: each state's maximum.
    peaks: Tensor,
    /// [questions][width], of length 1.
    bag: Tensor,
    pub search: Tensor,
}

impl Full {
    /// Returns each normalised text's words and tokens too.
    pub(super) fn stage_questions(
        &self,
        texts: &[&str],
        staging: &mut Staging,
    ) -> (Questions, Vec<(Words, Vec<Token>)>) {
        let split = |text: &&str| {
            let words = Words::new((*text).into());
            let tokens = self.vocabulary.tokens(&words);
            (words, tokens)
        };
        let split: Vec<_> = texts.iter().map(split).collect();
        let ids = split.iter().map(|(_, tokens)| tokens.iter().map(|token| token.id));
        (Questions::stage(ids, self.unknown, staging), split)
    }

    pub(super) fn encode(
        &self,
        leaves: &mut Leaves,
        questions: &Questions,
        dropout: f32,
    ) -> Result<Encoded> {
        let (engine, tokens) = (leaves.engine, questions.tokens(leaves)?);
        let embedded = questions.embed(leaves)?;
        let dropped = leaves.drop_out(&embedded, dropout)?;
        let states = lstm_states(leaves, &dropped, &tokens)?;
        let own = engine.spread(&leaves.linear("context_embedding", &dropped)?, &tokens)?;
        let context = engine.relu_of_sum(&leaves.linear("context_states", &states)?, &own)?;

        let importance = engine.spread(&questions.look_up(leaves, "importance")?, &tokens)?;
        let weights = (leaves.linear("gate", &context)? + importance)?;
        let each = questions.each_token(leaves)?;
        let unit_sum = |rows: &Tensor| engine.unit(&engine.bag(rows, &weights, &each)?);
        let (bag, context) = (unit_sum(&engine.spread(&embedded, &tokens)?)?, unit_sum(&context)?);
        let peaks = engine.pool(&states, Pooling::Max, &tokens)?;
        let added =
            (leaves.linear("search", &peaks)? + leaves.linear("search_context", &context)?)?;
        let search = engine.unit(&(&bag + added)?)?;
        Ok(Encoded { tokens, embedded, dropped, states, peaks, bag, search })
    }

    /// [pairs][4 * alignment]: the sum and |difference| of the two sides' pooled comparisons.
    fn align(&self, leaves: &mut Leaves, encoded: &Encoded, clues: &Tensor) -> Result<Tensor> {
        let (engine, tokens) = (leaves.engine, &encoded.tokens);
        let own = engine.spread(&leaves.linear("project_embedding", &encoded.dropped)?, tokens)?;
        let pieces = (leaves.linear("project_states", &encoded.states)? + own)?;
        // Detached, so that the cosines keep what the teacher knew of words that Quora lacks.
        let leading = encoded.embedded.detach().narrow(1, 0, self.alignment)?.contiguous()?;
        let directions = engine.spread(&engine.unit(&leading)?, tokens)?;
        let compared = engine.compare(
            [&pieces, &directions, clues],
            leaves.layer("compare")?.each_ref(),
            tokens,
        )?;
        let (left, right) = halves(&engine.pool(&compared, Pooling::MaxAndMean, tokens)?)?;
        leaves
            .drop_out(&Tensor::cat(&[(&left + &right)?, (left - right)?.abs()?], 1)?, self.dropout)
    }

    fn score(&self, leaves: &mut Leaves, summary: &Tensor, labels: &Labels) -> Result<Pass> {
        let [weight, bias] = leaves.layer("hidden")?;
        let hidden =
            leaves.drop_out(&leaves.engine.linear(summary, &weight, &bias, true)?, self.dropout)?;
        let logit = leaves.linear("score", &hidden)?;
        labels.judge(leaves, SCORE_LOSS, logit)
    }
}

impl Objective for Full {
    type Example = Example;
    type Batch = Batch;

    fn stage(&self, pairs: &[Example], staging: &mut Staging) -> Batch {
        let texts: Vec<&str> = by_side(pairs, |pair, side| &*pair.questions[side]).collect();
        let (questions, split) = self.stage_questions(&texts, staging);
        let paired = || split.iter().zip(&split[pairs.len()..]);
        let features =
            paired().flat_map(|(first, second)| Features::new(&first.0, &second.0).scaled());
        let found: Vec<_> = paired()
            .map(|(first, second)| {
                clues::find(&self.vocabulary, [(&first.0, &first.1), (&second.0, &second.1)])
            })
            .collect();
        let clues =
            by_side(&found, |pair, side| pair[side].values.as_flattened()).flatten().copied();

        let labels: Vec<f32> = pairs.iter().map(|pair| pair.label).collect();
        let search_labels: Vec<f32> =
            pairs.iter().map(|pair| pair.search_label.unwrap_or_default()).collect();
        Batch {
            questions,
            targets: self.targets.stage(&texts, staging),
            ranking_weights: [&labels, &search_labels].map(|labels| diagonal(labels, staging)),
            labels: Labels::stage(labels, staging),
            search_labels: Labels::stage(search_labels, staging),
            features: staging.floats(features::COUNT, features),
            clues: staging.floats(clues::COUNT, clues),
            teach_search: staging
                .floats(1, pairs.iter().map(|pair| f32::from(pair.search_label.is_some()))),
        }
    }

    fn pass(&self, leaves: &mut Leaves, batch: &Batch) -> Result<Pass> {
        let features = leaves.inputs.floats(&batch.features)?;
        if self.features_only {
            return self.score(
                leaves,
                &features.pad_with_zeros(1, 4 * self.alignment, 2)?,
                &batch.labels,
            );
        }
        let encoded = self.encode(leaves, &batch.questions, self.dropout)?;
        let sentence = (&encoded.bag + leaves.linear("sentence", &encoded.peaks)?)?;
        let sentence = leaves.engine.unit(&sentence)?;
        let distance = leaves.engine.manhattan(&sentence)?;
        let (first, second) = halves(&encoded.search)?;
        let cosine = (first * second)?.sum_keepdim(1)?;
        let taught =
            (cosine.affine(1.0, -EVEN_COSINE)? * leaves.inputs.floats(&batch.teach_search)?)?;
        // Detached, so that the search vector does not answer to Quora's habits.
        let cosine = cosine.detach();
        let aligned = self.align(leaves, &encoded, &leaves.inputs.floats(&batch.clues)?)?;
        let summary = Tensor::cat(
            &[aligned, features, (&distance * f64::from(SENTENCE_LENGTH))?, cosine],
            1,
        )?;

        let mut pass = self.score(leaves, &summary, &batch.labels)?;
        for (weight, loss) in [
            (MANHATTAN_WEIGHT, batch.labels.loss(leaves, MANHATTAN_LOSS, &distance)?),
            (RANKING_WEIGHT, ranking_loss(leaves, &sentence, &batch.ranking_weights[0])?),
            (
                SEARCH_RANKING_WEIGHT,
                ranking_loss(leaves, &encoded.search, &batch.ranking_weights[1])?,
            ),
            (COSINE_WEIGHT, batch.search_labels.loss(leaves, COSINE_LOSS, &taught)?),
            (SEARCH_WEIGHT, batch.targets.loss(leaves, &encoded.search)?),
        ] {
            pass.loss = (pass.loss + (loss * weight)?)?;
        }
        Ok(pass)
    }
}

fn diagonal(labels: &[f32], staging: &mut Staging) -> Floats {
    let duplicates = labels.iter().sum::<f32>().max(1.0);
    let mut weights = vec![0.0; labels.len().pow(2)];
    for (weight, label) in weights.iter_mut().step_by(labels.len() + 1).zip(labels) {
        *weight = -label / duplicates;
    }
    staging.floats(labels.len(), weights)
}

/// Each duplicate's first question must pick its own second question out of the batch.
fn ranking_loss(leaves: &Leaves, sentence: &Tensor, weights: &Floats) -> Result<Tensor> {
    let (first, second) = halves(sentence)?;
    let no_bias = Tensor::zeros((1, second.dim(0)?), second.dtype(), second.device())?;
    let logits = leaves.engine.linear(&(first * RANKING_SHARPNESS)?, &second, &no_bias, false)?;
    Ok((log_softmax(&logits, D::Minus1)? * leaves.inputs.floats(weights)?)?.sum_keepdim((0, 1))?)
}
