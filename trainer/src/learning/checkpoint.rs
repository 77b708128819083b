//! All that a run needs to go on after its last whole epoch.

use std::{collections::HashMap, fs, path::Path};

use anyhow::{Context, Result};
use safetensors::{Dtype, SafeTensors, tensor::TensorView};
use serde::{Deserialize, Serialize};
use shared::{kernels::Matrix, model::Epoch, model_file::Weights};

use super::{
    Learner,
    leaves::{download, upload, variables},
};
use crate::{
    files::{CHECKPOINT_FILE, output::save},
    settings::{Inputs, Settings},
};

const KEY: &str = "asked-before-checkpoint";
const SETS: [&str; 5] = ["learned", "average", "first_moment", "second_moment", "best"];

#[derive(Serialize, Deserialize)]
pub struct Record {
    pub inputs: Inputs,
    pub settings: Settings,
    pub data_fingerprint: u64,
    /// Of what a resumed run makes again and does not restore: the vocabulary and frozen weights.
    pub rebuilt_fingerprint: u64,
    pub steps: usize,
    pub history: Vec<Epoch>,
}

pub struct Checkpoint {
    pub record: Record,
    bytes: Vec<u8>,
}

impl Checkpoint {
    pub fn write(path: &Path, record: &Record, learner: &Learner, best: &Weights) -> Result<()> {
        let [first, second] = &learner.optimiser.moments;
        let on_device = [&learner.learned, &learner.average, first, second];
        let sets = on_device.into_iter().map(download).collect::<Result<Vec<_>>>()?;
        let mut tensors = Vec::new();
        for (set, weights) in SETS.iter().zip(sets.iter().chain([best])) {
            for (name, matrix) in weights {
                let (shape, bytes) =
                    (vec![matrix.rows(), matrix.columns], bytemuck::cast_slice(&matrix.values));
                tensors.push((format!("{set}/{name}"), TensorView::new(Dtype::F32, shape, bytes)?));
            }
        }
        let metadata = HashMap::from([(KEY.into(), serde_json::to_string(record)?)]);
        save(path, &safetensors::serialize(tensors, Some(metadata))?)
    }

    pub fn read(path: &Path) -> Result<Self> {
        let read = || -> Result<Self> {
            let bytes = fs::read(path)?;
            let (_, header) = SafeTensors::read_metadata(&bytes)?;
            let json = header.metadata().as_ref().and_then(|metadata| metadata.get(KEY));
            Ok(Self {
                record: serde_json::from_str(json.context("it is not a checkpoint")?)?,
                bytes,
            })
        };
        read().with_context(|| format!("cannot resume from {}", path.display()))
    }

    /// On any device, whichever wrote it. `best` must already have the weights' names and shapes.
    pub fn restore(&self, learner: &mut Learner, best: &mut Weights) -> Result<()> {
        let [learned, average, first, second, saved_best] = SETS.map(|set| {
            let mut weights = best.clone();
            for (name, matrix) in &mut weights {
                let saved = saved(&self.bytes, set, name, matrix);
                *matrix = saved.with_context(|| {
                    format!("the checkpoint's {name} does not fit these inputs")
                })?;
            }
            anyhow::Ok(weights)
        });
        let device = learner.engine.device();
        learner.learned = variables(&upload(learned?, device)?)?;
        learner.average = upload(average?, device)?;
        learner.optimiser.moments =
            [variables(&upload(first?, device)?)?, variables(&upload(second?, device)?)?];
        learner.optimiser.steps = self.record.steps;
        *best = saved_best?;
        Ok(())
    }

    /// If `model` is a run's folder, swaps its rounded weights for the floats that they came from.
    pub fn unround(model: &Path, weights: &mut Weights) -> Result<()> {
        let path = model.join(CHECKPOINT_FILE);
        let checkpoint = path.exists().then(|| Self::read(&path)).transpose()?;
        // An adapting run may have written its starting model, and not these weights.
        if let Some(own) = checkpoint.filter(|own| own.record.inputs.from.is_none()) {
            for (name, matrix) in weights {
                // A frozen table is not in the checkpoint.
                if let Some(floats) = saved(&own.bytes, "best", name, matrix) {
                    *matrix = floats;
                }
            }
        }
        Ok(())
    }
}

/// One saved matrix, if it has the shape of `like`.
fn saved(bytes: &[u8], set: &str, name: &str, like: &Matrix) -> Option<Matrix> {
    let tensor = SafeTensors::deserialize(bytes).ok()?.tensor(&format!("{set}/{name}")).ok()?;
    let values = bytemuck::pod_collect_to_vec(tensor.data());
    (values.len() == like.values.len()).then_some(Matrix { columns: like.columns, values })
}
