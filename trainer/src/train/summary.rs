//! What a run prints when it has finished.

use anyhow::{Context, Result};
use shared::{Model, model::Quality};

use super::{Folder, export::measure};
use crate::{data::Data, metrics};

/// `base` is the model that this one was adapted from.
pub fn print_quality(model: &Model, data: &Data, base: Option<&Model>) -> Result<()> {
    let after = model.card().quality.as_ref().context("the model was not measured")?;
    if let Some(best) = model.card().best_epoch {
        let in_floats = model.card().history[best].valid_accuracy;
        report!("Epoch {} was the best, with accuracy {in_floats:.4} in floats.", best + 1);
    }
    report!("The exported file, on the validation pairs:");
    match base {
        Some(base) => print_change(&measure(base, &data.valid, data.scale)?, after),
        None => print_measures(after),
    }
    Ok(())
}

pub fn print_test_quality(model: &Model, data: &Data) -> Result<()> {
    if !data.test.is_empty() {
        report!("On the test pairs:");
        print_measures(&measure(model, &data.test, data.scale)?);
    }
    Ok(())
}

pub fn print_files(folder: &Folder, model_bytes: usize) {
    report!("Model:  {} ({:.1} MB)", folder.model().display(), model_bytes as f64 / 1e6);
    report!("Report: {}", folder.report().display());
    report!("To put it in the site: ./dev build {}", folder.model().display());
}

fn print_measures(quality: &Quality) {
    metrics::rows(quality).iter().for_each(|(name, value)| report!("  {name:<19}{value}"));
}

fn print_change(before: &Quality, after: &Quality) {
    report!("  {:<19}{:<9}after", "", "before");
    for ((name, before), (_, after)) in metrics::rows(before).iter().zip(metrics::rows(after)) {
        report!("  {name:<19}{before:<9}{after}");
    }
}
