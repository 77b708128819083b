//! `shared`, as the worker's JavaScript sees it. No Leptos is linked into this module.
//!
//! Long work comes as objects with a `step`, so that the worker can answer other calls between steps.

mod collection;
mod pairs;
mod table;

use std::sync::Arc;

use serde::Serialize;
use serde_wasm_bindgen::Serializer;
use shared::{
    Model,
    table::{ErrorKind, TableError},
};
use wasm_bindgen::prelude::*;

fn to_js(value: &impl Serialize) -> Result<JsValue, JsValue> {
    Ok(value.serialize(&Serializer::json_compatible())?)
}

/// Names the file, and lists its `columns` if the user has to choose among them.
fn file_error(name: &str, error: &TableError) -> JsValue {
    let thrown = js_sys::Error::new(&format!("{name}: {error}"));
    if matches!(error.kind, ErrorKind::Columns | ErrorKind::Pairs) {
        let columns: js_sys::Array = error.choices.iter().map(JsValue::from).collect();
        js_sys::Reflect::set(&thrown, &"columns".into(), &columns).unwrap_or_default();
    }
    thrown.into()
}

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
    pub fn compare(&self, first: &str, second: &str) -> Result<JsValue, JsValue> {
        to_js(&self.0.compare(first, second).map_err(JsError::from)?)
    }
}

/// Trunk builds workers from binaries.
fn main() {}
