//! `shared`, as the worker's JavaScript sees it. No Leptos is linked into this module.
//!
//! Long work comes as objects with a `step`, so that the worker can answer other calls between steps.

#[path = "../boundary.rs"]
mod boundary;
mod collection;
mod opening;
mod pairs;
mod table;

use std::sync::Arc;

use shared::Model;
use wasm_bindgen::prelude::*;

use boundary::to_js;

#[wasm_bindgen]
pub struct Engine(Arc<Model>);

#[wasm_bindgen]
impl Engine {
    #[wasm_bindgen(constructor)]
    pub fn new(model_file: &[u8]) -> Result<Engine, JsError> {
        Ok(Self(Model::from_bytes(model_file)?.into()))
    }

    pub fn card(&self) -> Result<JsValue, JsValue> {
        to_js(self.0.card())
    }

    /// What `asked-before compare --json` prints.
    pub fn compare(&self, first: &str, second: &str, explain: bool) -> Result<JsValue, JsValue> {
        let answer = if explain { Model::explain } else { Model::compare };
        to_js(&answer(&self.0, first, second).map_err(JsError::from)?)
    }

    /// The texts' codes, end to end, for another thread's `Encoding`.
    pub fn encode(&self, texts: Vec<String>) -> Vec<i8> {
        texts.iter().flat_map(|text| shared::collection::encode(&self.0, text)).collect()
    }
}

/// Trunk builds workers from binaries.
fn main() {}
