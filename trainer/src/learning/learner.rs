//! Weights in training, and the step that improves them.

use anyhow::Result;
use rayon::prelude::*;
use shared::{
    kernels::{Precision, Quantized},
    model_file::Weights,
};

use super::{
    feed::{self, Shard, StepResult},
    leaves::{Leaves, Tensors, is_table, upload, variables},
    objective::{Objective, Tally},
    optimiser::{Optimiser, add_gradients},
};
use crate::{
    ops::{Engine, to_matrix},
    random::{Stream, seeded},
    settings::Settings,
};

/// Steps between updates of the running average, which has to touch every embedding.
const AVERAGE_EVERY: usize = 32;

pub struct Learner {
    pub engine: Engine,
    pub learned: Tensors,
    /// The running average of `learned`: what is validated and exported.
    pub average: Tensors,
    pub frozen: Tensors,
    pub optimiser: Optimiser,
}

impl Learner {
    pub fn new(engine: &Engine, weights: Weights, settings: &Settings) -> Result<Self> {
        let is_frozen = |(name, _): &(String, _)| is_table(name) && settings.embedding_rate == 0.0;
        let (frozen, average): (Tensors, Tensors) =
            upload(weights, engine.device())?.into_iter().partition(is_frozen);
        Ok(Self {
            engine: engine.clone(),
            learned: variables(&average)?,
            optimiser: Optimiser::new(&average)?,
            average,
            frozen,
        })
    }

    /// Trains on `examples`, in their order, as that epoch (from 0) of `settings.epochs`.
    /// `advance` is told the share of the epoch that is done.
    pub fn train_epoch<O: Objective>(
        &mut self,
        objective: &O,
        examples: &[O::Example],
        epoch: usize,
        settings: &Settings,
        advance: impl Fn(f32) + Sync,
    ) -> Result<Tally> {
        let (engine, steps) = (self.engine.clone(), examples.len().div_ceil(settings.batch));
        feed::run(&engine, objective, examples, settings, |step, shards| {
            let batch: usize = shards.iter().map(|shard| shard.examples).sum();
            let differentiate = |(index, shard): (usize, &Shard<O::Batch>)| {
                let random = seeded(settings.seed, &[Stream::Dropout as usize, epoch, step, index]);
                let mut leaves = Leaves::new(
                    &engine,
                    &shard.inputs,
                    [&self.learned, &self.frozen],
                    Some(random),
                );
                let pass = objective.pass(&mut leaves, &shard.batch)?;
                let share = shard.examples as f64 / batch as f64;
                let loss = if shards.len() > 1 { (&pass.loss * share)? } else { pass.loss.clone() };
                Ok((leaves.gradients(&loss)?, pass.detach()))
            };
            let (gradients, passes) = shards
                .par_iter()
                .enumerate()
                .map(differentiate)
                .collect::<Result<(Vec<_>, Vec<_>)>>()?;

            let done = (step as f32 + 0.5) / steps as f32;
            let progress = (epoch as f32 + done) / settings.epochs as f32;
            let squares = self.optimiser.step(
                &engine,
                &self.learned,
                &add_gradients(gradients)?,
                settings,
                progress,
            )?;
            if (step + 1) % AVERAGE_EVERY == 0 || step + 1 == steps {
                self.update_average(step % AVERAGE_EVERY + 1, settings.average * steps as f32)?;
            }
            advance(done);
            Ok(StepResult { passes, squares: Some(squares) })
        })
    }

    /// Rounds the embeddings as an export will, so that the layers can learn to live with that.
    pub fn round_embeddings(&mut self, precision: Precision) -> Result<()> {
        let Some(table) = self.average.get("embedding") else { return Ok(()) };
        let rounded = Quantized::new(&to_matrix(table)?, precision).to_matrix();
        let rounded = upload([("embedding".into(), rounded)].into(), self.engine.device())?;
        self.learned.extend(variables(&rounded)?);
        self.average.extend(rounded);
        Ok(())
    }

    fn update_average(&mut self, steps_since: usize, horizon: f32) -> Result<()> {
        // Early on the horizon is shorter, or the average would be mostly the first weights.
        let horizon = horizon.min(self.optimiser.steps as f32 / 8.0);
        let keep = f64::from((-(steps_since as f32) / horizon).exp());
        for (average, learned) in self.average.values_mut().zip(self.learned.values()) {
            let learned = learned.detach();
            *average = (&learned + ((&*average - &learned)? * keep)?)?;
        }
        Ok(())
    }

    /// Scores `examples` with the averaged weights.
    pub fn evaluate<O: Objective>(
        &self,
        objective: &O,
        examples: &[O::Example],
        settings: &Settings,
    ) -> Result<Tally> {
        let score = |shard: &Shard<O::Batch>| {
            objective.pass(
                &mut Leaves::new(&self.engine, &shard.inputs, [&self.average, &self.frozen], None),
                &shard.batch,
            )
        };
        feed::run(&self.engine, objective, examples, settings, |_, shards| {
            Ok(StepResult {
                passes: shards.par_iter().map(score).collect::<Result<_>>()?,
                squares: None,
            })
        })
    }
}
