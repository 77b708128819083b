//! Feeds batches to the device in stretches of many steps.
//!
//! A stretch is staged on the host while the one before it runs, and goes over in one transfer.
//! Results come back when it ends, so no step waits for the device.

use anyhow::Result;
use candle_core::Tensor;
use rayon::prelude::*;

use super::objective::{Objective, Pass, Tally, finite_sum};
use crate::{
    ops::{Engine, Staging, Uploaded},
    settings::Settings,
};

const STRETCH_EXAMPLES: usize = 8_192;

/// The part of a batch that one thread takes.
pub struct Shard<B> {
    pub batch: B,
    pub inputs: Uploaded,
    pub examples: usize,
}

/// A shard on its way to the device.
struct Staged<B> {
    batch: B,
    staging: Staging,
    examples: usize,
}

pub struct StepResult {
    /// One for each shard.
    pub passes: Vec<Pass>,
    /// The gradients' sums of squares, in training.
    pub squares: Option<Tensor>,
}

/// Calls `step` with each batch's number and shards.
pub fn run<O: Objective>(
    engine: &Engine,
    objective: &O,
    examples: &[O::Example],
    settings: &Settings,
    mut step: impl FnMut(usize, &[Shard<O::Batch>]) -> Result<StepResult> + Send,
) -> Result<Tally> {
    let shards = if matches!(engine, Engine::Cpu) { settings.shards } else { 1 };
    let stage_shard = |examples: &[O::Example]| {
        let mut staging = Staging::default();
        Staged { batch: objective.stage(examples, &mut staging), staging, examples: examples.len() }
    };
    let stage = |stretch: &[O::Example]| -> Vec<Vec<_>> {
        let batches = stretch.par_chunks(settings.batch);
        batches
            .map(|batch| batch.chunks(batch.len().div_ceil(shards)).map(stage_shard).collect())
            .collect()
    };
    let (mut tally, mut number) = (Tally::default(), 0);
    let mut run_stretch = |stretch: Vec<Vec<Staged<O::Batch>>>| -> Result<()> {
        let stagings: Vec<&Staging> =
            stretch.iter().flatten().map(|shard| &shard.staging).collect();
        let mut uploaded = Uploaded::new(&stagings, engine.device())?.into_iter();
        let mut results = Vec::new();
        for staged in stretch {
            let counts: Vec<usize> = staged.iter().map(|shard| shard.examples).collect();
            let arrived =
                |(Staged { batch, examples, .. }, inputs)| Shard { batch, inputs, examples };
            let shards: Vec<_> = staged.into_iter().zip(&mut uploaded).map(arrived).collect();
            results.push((step(number, &shards)?, counts));
            number += 1;
        }
        for (StepResult { passes, squares }, counts) in results {
            squares.as_ref().map(finite_sum).transpose()?;
            passes.iter().zip(counts).try_for_each(|(pass, examples)| tally.add(pass, examples))?;
        }
        Ok(())
    };

    let mut staged = Vec::new();
    for next in examples.chunks(STRETCH_EXAMPLES.next_multiple_of(settings.batch)).chain([&[][..]])
    {
        let (ran, upcoming) = rayon::join(|| run_stretch(staged), || stage(next));
        ran?;
        staged = upcoming;
    }
    Ok(tally)
}
