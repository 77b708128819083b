//! What this browser keeps between visits. `site/services.js` does the keeping.

use serde::{Serialize, de::DeserializeOwned};
use wasm_bindgen::prelude::*;

use crate::client::{read, to_js};

#[wasm_bindgen(raw_module = "services")]
extern "C" {
    #[wasm_bindgen(catch, js_name = keepValue)]
    fn keep_value(key: &str, value: JsValue) -> Result<(), JsValue>;
    #[wasm_bindgen(catch, js_name = keptValue)]
    fn kept_value(key: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch, js_name = keepFiles)]
    pub async fn keep_files(key: &str, input: JsValue) -> Result<(), JsValue>;
    #[wasm_bindgen(catch, js_name = keptFiles)]
    pub async fn kept_files(key: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch, js_name = forgetFiles)]
    pub async fn forget_files(key: &str) -> Result<(), JsValue>;
    #[wasm_bindgen(catch, js_name = forgetAll)]
    pub async fn forget_all() -> Result<(), JsValue>;
}

/// False if the browser has no room, or is set to keep nothing.
pub fn keep(key: &str, value: &impl Serialize) -> bool {
    keep_value(key, to_js(value)).is_ok()
}

pub fn kept<T: DeserializeOwned + Default>(key: &str) -> T {
    read(kept_value(key)).unwrap_or_default()
}
