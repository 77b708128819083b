//! Reads workbooks, pages and UTF-16 for the engine, and writes workbooks. The worker fetches it only
//! for such a file.

#[path = "../boundary.rs"]
mod boundary;

use shared::{
    pages::{self, Disk},
    table::{Document, to_workbook},
};
use wasm_bindgen::prelude::*;

use boundary::file_error;

/// Gives what the engine's `Table.converted` takes.
#[wasm_bindgen]
pub fn convert(name: &str, bytes: Vec<u8>) -> Result<JsValue, JsValue> {
    let document = Document::new(name, bytes).map_err(|error| file_error(name, &error))?;
    Ok(serde_wasm_bindgen::to_value(&document)?)
}

/// Takes what the engine wrote for a workbook.
#[wasm_bindgen]
pub fn workbook(table: &[u8]) -> Result<Vec<u8>, JsValue> {
    to_workbook(table).map_err(|error| file_error("the workbook", &error))
}

#[wasm_bindgen]
extern "C" {
    /// Node's file system, from `command/main.js`.
    pub type NodeDisk;
    #[wasm_bindgen(method, catch, js_name = list)]
    fn raw_list(this: &NodeDisk, path: &str) -> Result<JsValue, js_sys::Error>;
    #[wasm_bindgen(method, catch, js_name = read)]
    fn raw_read(this: &NodeDisk, path: &str) -> Result<Vec<u8>, js_sys::Error>;
    #[wasm_bindgen(method, catch, js_name = realPath)]
    fn raw_real_path(this: &NodeDisk, folder: &str) -> Result<String, js_sys::Error>;
}

fn message(error: js_sys::Error) -> String {
    error.message().into()
}

impl Disk for NodeDisk {
    fn list(&self, path: &str) -> Result<Option<Vec<(String, bool)>>, String> {
        let entries = self.raw_list(path).map_err(message)?;
        serde_wasm_bindgen::from_value(entries).map_err(|error| error.to_string())
    }

    fn read(&self, path: &str) -> Result<Vec<u8>, String> {
        self.raw_read(path).map_err(message)
    }

    fn real_path(&self, folder: &str) -> Result<String, String> {
        self.raw_real_path(folder).map_err(message)
    }
}

/// For each input of `index`, its pages as `convert` gives them, or nothing if it is a table.
#[wasm_bindgen]
pub fn gather(request: JsValue, disk: &NodeDisk) -> Result<JsValue, JsError> {
    let gathered = pages::gather(&serde_wasm_bindgen::from_value(request)?, disk)?;
    let documents: Vec<_> = gathered.into_iter().map(|pages| pages.map(Document::Page)).collect();
    Ok(serde_wasm_bindgen::to_value(&documents)?)
}

/// Trunk builds workers from binaries.
fn main() {}
