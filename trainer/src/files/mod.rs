//! Everything that touches the file system or the network.

pub mod clusters;
pub mod download;
mod flags;
pub mod input;
pub mod output;
pub mod pairs;
pub mod questions;
pub mod quora;
pub mod site;
pub mod texts;
mod unfinished;
pub mod vectors;

use std::{borrow::Cow, fs, path::Path};

use anyhow::{Context, Result, ensure};
use shared::{Model, vocabulary::Unit};

/// Names inside a run's folder.
pub const MODEL_FILE: &str = "model.safetensors";
pub const CHECKPOINT_FILE: &str = "checkpoint.safetensors";

/// The built-in model that a path names. A folder of texts may well be called `open`, so only a
/// model there takes the name.
pub fn built_in_model(path: &Path) -> Option<&'static [u8]> {
    match path.to_str().filter(|_| !path.is_file() && !path.join(MODEL_FILE).exists()) {
        Some("shipped") => Some(shared::SHIPPED_MODEL),
        Some("open") => Some(shared::OPEN_MODEL),
        _ => None,
    }
}

/// For a run to go on from.
pub fn full_model(path: &Path) -> Result<(Model, Cow<'static, [u8]>)> {
    let (model, bytes) = load_model(Some(path))?;
    ensure!(
        model.card().unit == Unit::Pieces,
        "{}: going on from it needs a model of the full recipe",
        path.display()
    );
    Ok((model, bytes))
}

/// Loads a model file, a run's folder, or a built-in model: `shipped` (or `None`), or `open`.
pub fn load_model(path: Option<&Path>) -> Result<(Model, Cow<'static, [u8]>)> {
    let built_in = |bytes: &'static [u8]| {
        Ok((Model::from_bytes(bytes).context("the built-in model")?, bytes.into()))
    };
    let Some(path) = path else { return built_in(shared::SHIPPED_MODEL) };
    if let Some(bytes) = built_in_model(path) {
        return built_in(bytes);
    }
    let path = if path.is_dir() { path.join(MODEL_FILE) } else { path.into() };
    let load = || -> Result<_> {
        let bytes = fs::read(&path)?;
        Ok((Model::from_bytes(&bytes)?, bytes.into()))
    };
    load().with_context(|| path.display().to_string())
}
