//! Reads workbooks, pages and UTF-16 for the engine. The worker fetches it only for such a file.

use shared::table::Document;
use wasm_bindgen::prelude::*;

/// Gives what the engine's `Table.converted` takes.
#[wasm_bindgen]
pub fn convert(name: &str, bytes: Vec<u8>) -> Result<JsValue, JsError> {
    Ok(serde_wasm_bindgen::to_value(&Document::new(name, bytes)?)?)
}

/// Trunk builds workers from binaries.
fn main() {}
