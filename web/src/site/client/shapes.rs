//! What the JavaScript module answers, as `asked-before.d.ts` describes it.

use js_sys::{Array, Object};
use serde::{Deserialize, de::DeserializeOwned};
use shared::{collection::Match, scoring::Tally};
use wasm_bindgen::prelude::*;
use web_sys::Blob;

pub fn failure(error: JsValue) -> Failure {
    serde_wasm_bindgen::from_value(error).unwrap_or_default()
}

pub fn read<T: DeserializeOwned>(answer: Result<JsValue, JsValue>) -> Result<T, Failure> {
    serde_wasm_bindgen::from_value(answer.map_err(failure)?).map_err(|error| failure(error.into()))
}

#[derive(Clone, Copy, Default, Deserialize)]
pub struct Download {
    pub loaded: u32,
    /// 0 while it is unknown.
    pub total: u32,
}

/// Those that the pages act on.
#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Stalled,
    Unreachable,
    Redeployed,
    Columns,
    Pairs,
    Sheet,
    Header,
    Row,
    #[default]
    #[serde(other)]
    Other,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Failure {
    pub message: String,
    pub kind: Kind,
    pub file: String,
    /// The columns or the sheets, if the user has to choose.
    pub choices: Vec<String>,
}

#[derive(Clone)]
pub struct ScoredPairs {
    pub tally: Tally,
    pub file: Blob,
}

#[derive(Deserialize)]
pub struct Saved {
    #[serde(with = "serde_wasm_bindgen::preserve")]
    pub file: Blob,
    pub notices: Vec<String>,
}

#[wasm_bindgen]
extern "C" {
    /// A row, a match or a member. It stays in JavaScript, and only what is shown is read.
    #[derive(Clone, PartialEq)]
    pub type Row;
    #[wasm_bindgen(method, getter, js_name = row)]
    pub fn place(this: &Row) -> usize;
    #[wasm_bindgen(method, getter)]
    pub fn id(this: &Row) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn question(this: &Row) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn body(this: &Row) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    pub fn answer(this: &Row) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    pub fn url(this: &Row) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    fn fields(this: &Row) -> Object;
    /// Of a member.
    #[wasm_bindgen(method, getter)]
    pub fn score(this: &Row) -> f64;

    #[derive(Clone)]
    pub type Group;
    /// The representative comes first.
    #[wasm_bindgen(method, getter)]
    fn rows(this: &Group) -> Array;
}

impl Row {
    /// Each column's name and its cell.
    pub fn cells(&self) -> Vec<[String; 2]> {
        read(Ok(Object::entries(&self.fields()).into())).unwrap_or_default()
    }

    pub fn judged(&self) -> Option<Match> {
        read(Ok(self.into())).ok()
    }
}

impl Group {
    pub fn members(&self) -> Vec<Row> {
        self.rows().iter().map(JsCast::unchecked_into).collect()
    }
}
