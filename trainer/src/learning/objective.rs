//! What the training loop needs of a network, and what it hears back.

use anyhow::{Result, ensure};
use candle_core::Tensor;

use super::leaves::Leaves;
use crate::{
    metrics::Outcome,
    ops::{Loss, Staging, to_matrix},
};

/// A network and its loss.
pub trait Objective: Sync {
    type Example: Sync;
    type Batch: Send + Sync;

    /// All of a step's work that needs no weights. It runs ahead, on the host.
    fn stage(&self, examples: &[Self::Example], staging: &mut Staging) -> Self::Batch;

    fn pass(&self, leaves: &mut Leaves, batch: &Self::Batch) -> Result<Pass>;
}

pub struct Pass {
    /// [1][1]: the mean over the examples.
    pub loss: Tensor,
    /// `None` where the examples are not pairs.
    pub scores: Option<Scores>,
}

pub struct Scores {
    /// [pairs][1]
    pub values: Tensor,
    /// Turns them into probabilities.
    pub loss: Loss,
    pub labels: Vec<f32>,
}

impl Pass {
    /// Lets go of the graph behind it.
    pub fn detach(self) -> Self {
        let scores = self.scores.map(|scores| Scores { values: scores.values.detach(), ..scores });
        Self { loss: self.loss.detach(), scores }
    }

    /// Waits for the device.
    pub fn outcomes(&self) -> Result<Vec<Outcome>> {
        let Some(Scores { values, loss, labels }) = &self.scores else { return Ok(Vec::new()) };
        let outcome = |(score, &label): (f32, &f32)| Outcome {
            probability: loss.probability(score).into(),
            label: label.into(),
        };
        Ok(to_matrix(values)?.values.into_iter().zip(labels).map(outcome).collect())
    }
}

/// Waits for the device.
pub fn finite_sum(tensor: &Tensor) -> Result<f64> {
    let sum: f32 = to_matrix(tensor)?.values.iter().sum();
    ensure!(sum.is_finite(), "the loss stopped being a finite number; try a lower --learning-rate");
    Ok(sum.into())
}

#[derive(Default)]
pub struct Tally {
    loss: f64,
    right: usize,
    examples: usize,
}

impl Tally {
    pub fn add(&mut self, pass: &Pass, examples: usize) -> Result<()> {
        self.loss += finite_sum(&pass.loss)? * examples as f64;
        self.right += pass.outcomes()?.iter().filter(|outcome| outcome.is_right()).count();
        self.examples += examples;
        Ok(())
    }

    pub fn loss(&self) -> f64 {
        self.loss / self.examples as f64
    }

    pub fn accuracy(&self) -> f64 {
        self.right as f64 / self.examples as f64
    }
}
