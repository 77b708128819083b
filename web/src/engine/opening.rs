//! Files become rows, and rows become a collection or an index.

use std::mem::take;

use shared::{collection::Builder, publication, table::Questions};
use wasm_bindgen::prelude::*;

use super::{
    Engine, Work,
    boundary::{file_error, to_js},
    collection::Encoded,
    table::{Table, Written},
};

#[wasm_bindgen]
#[derive(Default)]
pub struct Files(Questions);

#[wasm_bindgen]
impl Files {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn add(&mut self, name: &str, table: Table, choice: JsValue) -> Result<(), JsValue> {
        let choice = serde_wasm_bindgen::from_value(choice)?;
        self.0.add_document(name, table.into(), &choice).map_err(|error| file_error(name, &error))
    }

    /// What was read, as a command says it. It takes the notices.
    pub fn report(&mut self) -> Vec<String> {
        let notices = take(&mut self.0.notices);
        self.0.readings().iter().map(ToString::to_string).chain(notices).collect()
    }

    /// Leaves this empty.
    pub fn encode(&mut self, engine: &Engine) -> Encoding {
        Encoding(Builder::new(engine.0.clone(), take(&mut self.0)))
    }

    /// Encodes only what an index may publish.
    pub fn publish(self, engine: &Engine, keep: Vec<String>) -> Result<Encoding, JsError> {
        Ok(Encoding(Builder::new(engine.0.clone(), self.0.published(&keep)?).without_encodings()))
    }
}

#[wasm_bindgen]
pub struct Encoding(Builder);

#[wasm_bindgen]
impl Encoding {
    pub fn step(&mut self) -> Result<JsValue, JsValue> {
        to_js(&self.0.step())
    }

    pub fn finish(self) -> Encoded {
        Encoded::new(self.0.finish())
    }

    #[wasm_bindgen(getter)]
    pub fn bytes(&self) -> usize {
        self.0.bytes_to_encode()
    }

    /// Work for `Engine::fill`, or nothing when all has been handed out.
    #[wasm_bindgen(js_name = nextOrder)]
    pub fn next_order(&mut self) -> Result<JsValue, JsValue> {
        to_js(&self.0.next_order().map(Work::Encode))
    }

    pub fn supply(&mut self, packed: &[f32]) -> Result<JsValue, JsValue> {
        to_js(&self.0.supply(packed))
    }

    /// The index, with what its maker should be told.
    pub fn index(self) -> Result<JsValue, JsValue> {
        let questions = self.0.questions();
        let notices = [questions.notices.clone(), publication::report(questions)].concat();
        to_js(&Written { bytes: self.0.to_index().map_err(JsError::from)?, notices })
    }
}
