//! What both of the worker's modules hand to JavaScript: values, and errors with a kind and a place.

use serde::Serialize;
use serde_wasm_bindgen::Serializer;
use shared::table::{ErrorKind, Place, TableError};
use wasm_bindgen::prelude::*;

pub fn to_js(value: &impl Serialize) -> Result<JsValue, JsValue> {
    Ok(value.serialize(&Serializer::json_compatible().serialize_bytes_as_arrays(false))?)
}

/// `Failure` in `asked-before.d.ts`.
#[derive(Serialize)]
struct Failure<'a> {
    kind: &'a ErrorKind,
    file: &'a str,
    place: &'a Place,
    reason: &'a str,
    choices: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    columns: Option<&'a [String]>,
}

pub fn file_error(file: &str, error: &TableError) -> JsValue {
    let TableError { kind, place, cause: reason, choices } = error;
    let columns = matches!(kind, ErrorKind::Columns | ErrorKind::Pairs).then_some(&choices[..]);
    let details = to_js(&Failure { kind, file, place, reason, choices, columns });
    let thrown = js_sys::Error::new(&format!("{file}: {error}"));
    js_sys::Object::assign(&thrown, details.unwrap_or_default().unchecked_ref()).into()
}
