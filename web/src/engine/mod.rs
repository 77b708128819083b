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

use serde::{Deserialize, Serialize};
use shared::{Model, collection::Order, scoring};
use wasm_bindgen::prelude::*;

use boundary::to_js;

/// A part of a long job that any worker with the model can do.
#[derive(Serialize, Deserialize)]
enum Work<O = Order> {
    Encode(O),
    Score(Vec<[String; 2]>),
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
    pub fn compare(&self, first: &str, second: &str, explain: bool) -> Result<JsValue, JsValue> {
        let answer = if explain { Model::explain } else { Model::compare };
        to_js(&answer(&self.0, first, second).map_err(JsError::from)?)
    }

    /// Takes what a job's `nextOrder` gave, and gives what its `supply` takes.
    pub fn fill(&self, order: JsValue) -> Result<JsValue, JsValue> {
        match serde_wasm_bindgen::from_value::<Work>(order)? {
            Work::Encode(order) => {
                Ok(js_sys::Float32Array::from(&order.fill_and_pack(&self.0)[..]).into())
            }
            Work::Score(pairs) => {
                let pairs =
                    Vec::from_iter(pairs.iter().map(|pair| pair.each_ref().map(String::as_str)));
                to_js(&scoring::answers(&self.0, &pairs).map_err(JsError::from)?)
            }
        }
    }
}
