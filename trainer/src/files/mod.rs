//! Everything that touches the file system or the network.

pub mod download;
pub mod input;
pub mod output;
pub mod pairs;
pub mod questions;
pub mod quora;
pub mod vectors;

use std::{borrow::Cow, fs, path::Path};

use anyhow::{Context, Result};
use shared::Model;

/// The model's name inside a run's folder.
pub const MODEL_FILE: &str = "model.safetensors";

/// Loads a model file, a run's folder, or the built-in model (for `None` or `shipped`).
pub fn load_model(path: Option<&Path>) -> Result<(Model, Cow<'static, [u8]>)> {
    let Some(path) = path.filter(|path| *path != Path::new("shipped") || path.exists()) else {
        let model = Model::from_bytes(shared::SHIPPED_MODEL).context("the built-in model")?;
        return Ok((model, shared::SHIPPED_MODEL.into()));
    };
    let path = if path.is_dir() { path.join(MODEL_FILE) } else { path.into() };
    let load = || -> Result<_> {
        let bytes = fs::read(&path)?;
        Ok((Model::from_bytes(&bytes)?, bytes.into()))
    };
    load().with_context(|| path.display().to_string())
}
