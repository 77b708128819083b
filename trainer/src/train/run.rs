//! One training run, from first weights to exported model.

use std::{borrow::Cow, sync::Arc, time::Instant};

use anyhow::{Result, bail, ensure};
use rayon::prelude::*;
use shared::{
    Model,
    model::Epoch,
    model_file::{ModelFile, Weights},
    table::Scale,
    vocabulary::Vocabulary,
};
use xxhash_rust::xxh3::Xxh3;

use super::{Folder, export, report, review::Review, summary};
use crate::{
    data::Data,
    files::{full_model, output::save},
    learning::{Checkpoint, Learner, Record, leaves::download},
    ops::Engine,
    progress,
    random::{Stream, seeded},
    recipes::Recipe,
};

/// Steps of the progress bar in one epoch.
const TICKS: f32 = 1_000.0;
/// For the last of this many parts of a run, the embeddings are rounded and stand still.
const ROUNDED_PART: usize = 5;

pub struct Run {
    pub engine: Engine,
    pub folder: Folder,
    pub data: Data,
    pub record: Record,
}

impl Run {
    pub fn train<R: Recipe>(mut self, checkpoint: Option<Checkpoint>) -> Result<()> {
        let Record { inputs, settings, .. } = &self.record;
        let (recipe, mut weights) = R::prepare(&self.data, inputs, settings)?;
        if checkpoint.is_none() {
            weights = recipe.pretrain(&self.engine, weights, settings)?;
        }
        let mut learner = Learner::new(&self.engine, weights, settings)?;
        let mut best = download(&learner.average)?;
        self.record.rebuilt_fingerprint =
            fingerprint(recipe.vocabulary(), &download(&learner.frozen)?);
        if let Some(checkpoint) = checkpoint {
            ensure!(
                checkpoint.record.rebuilt_fingerprint == self.record.rebuilt_fingerprint,
                "the word vectors or the starting model have changed since this run began; start a new run"
            );
            checkpoint.restore(&mut learner, &mut best)?;
            self.record.history = checkpoint.record.history;
            log!("Resuming after epoch {}", self.record.history.len());
        }
        self.save_checkpoint(&learner, &best)?;
        if let Err(error) = self.fit(&recipe, &mut learner, &mut best) {
            bail!(
                "{}\nThe last checkpoint is intact. To go on from it: train --resume --out {}",
                explain(&error),
                self.folder.path.display()
            );
        }
        best.append(&mut download(&learner.frozen)?);
        drop(learner);
        self.export(&recipe, &best)
    }

    fn fit<R: Recipe>(
        &mut self,
        recipe: &R,
        learner: &mut Learner,
        best: &mut Weights,
    ) -> Result<()> {
        let mut settings = self.record.settings.clone();
        let first_rounded = self.first_rounded();
        let valid: Vec<_> = self.data.valid.par_iter().map(|pair| recipe.example(pair)).collect();
        let epochs = self.record.history.len()..settings.epochs;
        let bar = progress::bar("training", (epochs.len() as f32 * TICKS) as u64);
        let fixed = &self.record.settings.clone();
        let examples_of = |epoch: usize| match epoch < fixed.epochs {
            true => {
                recipe.epoch(fixed, &mut seeded(fixed.seed, &[Stream::Examples as usize, epoch]))
            }
            false => Vec::new(),
        };
        let mut examples = examples_of(epochs.start);
        for (finished, epoch) in epochs.enumerate() {
            let started = Instant::now();
            if epoch == first_rounded {
                learner.round_embeddings(R::EMBEDDING_PRECISION)?;
            }
            if epoch >= first_rounded {
                settings.embedding_rate = 0.0;
            }
            let advance = |done: f32| bar.set_position(((finished as f32 + done) * TICKS) as u64);
            // A GPU would stand idle while the next epoch's pairs were made up.
            let (trained, next) = rayon::join(
                || learner.train_epoch(recipe, &examples, epoch, &settings, advance),
                || examples_of(epoch + 1),
            );
            let trained = trained?;
            let speed = examples.len() as f64 / started.elapsed().as_secs_f64();
            examples = next;

            let validated = learner.evaluate(recipe, &valid, &settings)?;
            self.record.history.push(Epoch {
                train_loss: trained.loss(),
                train_accuracy: trained.accuracy(),
                valid_loss: validated.loss(),
                valid_accuracy: validated.accuracy(),
            });
            if self.best_epoch() == epoch {
                *best = download(&learner.average)?;
            }
            self.save_checkpoint(learner, best)?;
            bar.suspend(|| {
                log!(
                    "epoch {}/{}: loss {:.4}, accuracy {:.4}; validation loss {:.4}, accuracy {:.4}; {speed:.0} pairs/s",
                    epoch + 1,
                    settings.epochs,
                    trained.loss(),
                    trained.accuracy(),
                    validated.loss(),
                    validated.accuracy(),
                );
            });
        }
        Ok(())
    }

    fn save_checkpoint(&mut self, learner: &Learner, best: &Weights) -> Result<()> {
        self.record.steps = learner.optimiser.steps;
        Checkpoint::write(&self.folder.checkpoint(), &self.record, learner, best)
    }

    fn first_rounded(&self) -> usize {
        let epochs = self.record.settings.epochs;
        epochs - epochs / ROUNDED_PART
    }

    /// By validation accuracy and then loss, or by loss alone for ratings. Where embeddings are
    /// trained, an epoch with rounded ones beats any other, whose accuracy the file would not have.
    fn best_epoch(&self) -> usize {
        let merit = |epoch: &Epoch| {
            (
                if self.data.scale == Scale::Binary { epoch.valid_accuracy } else { 0.0 },
                -epoch.valid_loss,
            )
        };
        let history = &self.record.history;
        let has_rounded =
            self.record.settings.embedding_rate > 0.0 && history.len() > self.first_rounded();
        let first = if has_rounded { self.first_rounded() } else { 0 };
        (first..history.len()).fold(first, |best, epoch| {
            if merit(&history[epoch]) > merit(&history[best]) { epoch } else { best }
        })
    }

    fn export<R: Recipe>(&self, recipe: &R, weights: &Weights) -> Result<()> {
        let mut card = recipe.card().clone();
        card.duplicate_share = self.data.duplicate_share();
        // Through text, so that 0.1 stays 0.1 and does not become the f64 nearest its f32.
        card.settings = serde_json::from_str(&serde_json::to_string(&self.record.settings)?)?;
        card.history.clone_from(&self.record.history);
        card.best_epoch = (!card.history.is_empty()).then(|| self.best_epoch());
        let draft = ModelFile::write(&card, recipe.vocabulary(), weights, R::EMBEDDING_PRECISION)?;
        let settings = &self.record.settings;
        let tempering = if settings.features_only { 0.0 } else { settings.tempering };
        let mut bytes = Cow::from(export::finish(&draft, &self.data, tempering)?);
        let mut model = Arc::new(Model::from_bytes(&bytes)?);
        let base = self.record.inputs.from.as_deref().map(full_model).transpose()?;
        summary::print_quality(&model, &self.data, base.as_ref().map(|(model, _)| model))?;
        if let Some((base, base_bytes)) = base {
            let base = Arc::new(base);
            let review = Review::new(&base, &model, &self.data)?;
            review.print();
            if !review.faults().is_empty() {
                (model, bytes) = (base, base_bytes);
            }
        }
        save(&self.folder.model(), &bytes)?;
        save(&self.folder.report(), report::render(model.card()).as_bytes())?;
        summary::print_test_quality(&model, &self.data)?;
        summary::print_files(&self.folder, bytes.len());
        Ok(())
    }
}

fn fingerprint(vocabulary: &Vocabulary, frozen: &Weights) -> u64 {
    let mut hash = Xxh3::new();
    vocabulary.entries().for_each(|entry| hash.update(entry.as_bytes()));
    // Rounded, since another processor may differ in the last bits.
    let sizes =
        frozen.values().flat_map(|matrix| &matrix.values).map(|value| f64::from(value.abs()));
    hash.update(format!("{:.4e}", sizes.sum::<f64>()).as_bytes());
    hash.digest()
}

/// candle passes on CUDA's and cuBLAS's errors as text, by their constants' names.
fn explain(error: &anyhow::Error) -> String {
    let text = format!("{error:#}");
    if text.contains("CUDA_ERROR_OUT_OF_MEMORY") || text.contains("CUBLAS_STATUS_ALLOC_FAILED") {
        format!(
            "the GPU ran out of memory; free some, or resume with a lower --batch or --device cpu ({text})"
        )
    } else if text.contains("CUDA_ERROR_") || text.contains("CUBLAS_STATUS_") {
        format!("the GPU stopped working; see nvidia-smi, or resume with --device cpu ({text})")
    } else {
        text
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_gpu_s_faults_name_the_way_on() {
        let explained = |text| super::explain(&anyhow::Error::msg(text).context("in a step"));
        assert!(
            explained("DriverError(CUDA_ERROR_OUT_OF_MEMORY, \"out of memory\")")
                .contains("lower --batch")
        );
        assert!(
            explained("DriverError(CUDA_ERROR_LAUNCH_FAILED, \"\")")
                .starts_with("the GPU stopped working")
        );
        assert_eq!(explained("no space"), "in a step: no space");
    }
}
