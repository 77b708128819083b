//! A file on its way to being read as questions or as pairs, and a table that has been written.

use serde::{Serialize, Serializer};
use shared::table::{Document, MAX_FILE_BYTES, too_many_bytes};
use wasm_bindgen::prelude::*;

use super::boundary::file_error;

#[wasm_bindgen]
pub struct Table(Document);

#[wasm_bindgen]
impl Table {
    /// Refuses a file by its size, before it is read.
    #[wasm_bindgen(js_name = checkSize)]
    pub fn check_size(name: &str, bytes: f64) -> Result<(), JsValue> {
        if bytes > MAX_FILE_BYTES as f64 {
            Err(file_error(name, &too_many_bytes()))
        } else {
            Ok(())
        }
    }

    /// `None` for a file that has to go through `documents.rs` first.
    pub fn plain(name: &str, bytes: Vec<u8>) -> Option<Table> {
        Document::is_plain(name, &bytes).then_some(Self(Document::Plain(bytes)))
    }

    pub fn converted(document: JsValue) -> Result<Table, JsError> {
        Ok(Self(serde_wasm_bindgen::from_value(document)?))
    }
}

impl From<Table> for Document {
    fn from(table: Table) -> Self {
        table.0
    }
}

/// `Written` in `protocol.d.ts`.
#[derive(Serialize)]
pub struct Written {
    #[serde(serialize_with = "as_bytes")]
    pub bytes: Vec<u8>,
    pub notices: Vec<String>,
}

fn as_bytes<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(bytes)
}
