//! The two ways to make a model. Each is the candle twin of a network in `shared`.

mod article;
mod batch;
mod full;
mod initial;
#[cfg(test)]
mod tests;
mod word_table;

use anyhow::Result;
use shared::{kernels::Precision, model::Card, model_file::Weights, vocabulary::Vocabulary};

use crate::{
    data::{Data, Pair},
    learning::objective::Objective,
    ops::Engine,
    random::Random,
    settings::{Inputs, Settings},
};
pub use article::Article;
pub use full::Full;

pub trait Recipe: Objective<Example: Send> + Sized {
    const EMBEDDING_PRECISION: Precision;

    /// Returns the first weights too. The same inputs give the same result, which resuming needs.
    fn prepare(data: &Data, inputs: &Inputs, settings: &Settings) -> Result<(Self, Weights)>;

    fn pretrain(&self, _: &Engine, weights: Weights, _: &Settings) -> Result<Weights> {
        Ok(weights)
    }

    fn vocabulary(&self) -> &Vocabulary;

    /// The model's card, before anything has been measured.
    fn card(&self) -> &Card;

    fn example(&self, pair: &Pair) -> Self::Example;

    /// One epoch's examples, shuffled.
    fn epoch(&self, settings: &Settings, random: &mut Random) -> Vec<Self::Example>;
}
