//! The page's side of `asked-before.js`, the same module that other sites use.

use js_sys::{Array, Object, Reflect};
use serde::{Deserialize, de::DeserializeOwned};
use shared::{
    Comparison, Note, Verdict,
    collection::{Criterion, Progress},
    model::Card,
};
use wasm_bindgen::prelude::*;
use web_sys::{AbortSignal, Blob, File};

#[wasm_bindgen]
extern "C" {
    /// Defined in `index.html`, which knows the module's versioned address.
    #[wasm_bindgen(catch, js_name = loadModel)]
    async fn load(options: &Object) -> Result<JsValue, JsValue>;

    #[derive(Clone)]
    pub type Model;
    #[wasm_bindgen(method, getter, js_name = card)]
    fn raw_card(this: &Model) -> JsValue;
    #[wasm_bindgen(method, catch, js_name = compare)]
    async fn raw_compare(this: &Model, first: &str, second: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch, js_name = collection)]
    async fn raw_collection(
        this: &Model,
        files: &Array,
        options: &Object,
    ) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch, js_name = predict)]
    async fn raw_predict(this: &Model, file: &File, options: &Object) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method)]
    pub fn close(this: &Model);

    #[derive(Clone)]
    pub type Collection;
    #[wasm_bindgen(method, catch, js_name = search)]
    async fn raw_search(this: &Collection, text: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch, js_name = duplicates)]
    async fn raw_duplicates(this: &Collection, options: &Object) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch, js_name = csv)]
    async fn raw_csv(this: &Collection, options: &Object) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method)]
    pub fn close(this: &Collection);

    /// Stays in JavaScript, and only the rows that are shown are read.
    #[derive(Clone)]
    pub type Group;
    #[wasm_bindgen(method, getter)]
    fn rows(this: &Group) -> Array;
}

#[derive(Clone, Copy, Default, Deserialize)]
pub struct Download {
    pub loaded: u32,
    /// 0 while it is unknown.
    pub total: u32,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Failure {
    pub message: String,
    /// If it is not empty, the user has to choose the question's column from these.
    pub columns: Vec<String>,
}

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    pub size: usize,
    pub columns: Vec<String>,
    pub chosen_columns: Vec<String>,
    pub notices: Vec<String>,
    pub thresholds: shared::model::Thresholds,
}

#[derive(Clone, Deserialize)]
pub struct Row {
    pub row: usize,
    pub id: String,
    pub question: String,
    pub body: Option<String>,
    pub url: Option<String>,
    #[serde(alias = "probability")]
    pub score: f64,
    pub verdict: Option<Verdict>,
    #[serde(default)]
    pub notes: Vec<Note>,
    pub fields: Fields,
}

#[derive(Clone, Deserialize)]
pub struct Fields {
    #[serde(alias = "Answer", alias = "ANSWER")]
    pub answer: Option<String>,
}

#[derive(Clone, Deserialize)]
pub struct ScoredPair {
    pub first: String,
    pub second: String,
    pub probability: f64,
    pub verdict: Verdict,
}

#[derive(Clone, Deserialize)]
pub struct ScoredPairs {
    pub size: usize,
    pub duplicates: usize,
    pub preview: Vec<ScoredPair>,
    pub notices: Vec<String>,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    pub csv: Blob,
}

fn failure(error: JsValue) -> Failure {
    serde_wasm_bindgen::from_value(error).unwrap_or_default()
}

fn read<T: DeserializeOwned>(answer: Result<JsValue, JsValue>) -> Result<T, Failure> {
    serde_wasm_bindgen::from_value(answer.map_err(failure)?).map_err(|error| failure(error.into()))
}

/// The options of a call.
#[derive(Default)]
pub struct Options(Object);

impl Options {
    /// For long work, which `signal` stops.
    pub fn job(signal: &AbortSignal, on_progress: impl Fn(Progress) + 'static) -> Self {
        Self::default().with("signal", signal).with_progress(on_progress)
    }

    pub fn columns(self, names: &[String]) -> Self {
        self.with("columns", names.iter().map(JsValue::from).collect::<Array>())
    }

    pub fn criterion(self, Criterion { threshold, related }: Criterion) -> Self {
        self.with("threshold", threshold).with("related", related)
    }

    pub fn rejected(self, matches: impl Iterator<Item = [usize; 2]>) -> Self {
        let pair = |[leader, row]: [usize; 2]| Array::of2(&leader.into(), &row.into());
        self.with("rejected", matches.map(pair).collect::<Array>())
    }

    fn with_progress<T: DeserializeOwned + Default>(
        self,
        on_progress: impl Fn(T) + 'static,
    ) -> Self {
        let tell = move |progress| on_progress(read(Ok(progress)).unwrap_or_default());
        self.with("onProgress", Closure::<dyn Fn(JsValue)>::new(tell).into_js_value())
    }

    fn with(self, name: &str, value: impl Into<JsValue>) -> Self {
        Reflect::set(&self.0, &name.into(), &value.into()).unwrap_or_default();
        self
    }
}

impl Model {
    /// With no file, the site's own model.
    pub async fn load(
        file: Option<File>,
        on_progress: impl Fn(Download) + 'static,
    ) -> Result<Self, Failure> {
        let options = Options::default().with("model", file).with_progress(on_progress);
        load(&options.0).await.map(JsCast::unchecked_into).map_err(failure)
    }

    pub fn card(&self) -> Result<Card, Failure> {
        read(Ok(self.raw_card()))
    }

    pub async fn compare(&self, first: &str, second: &str) -> Result<Comparison, Failure> {
        read(self.raw_compare(first, second).await)
    }

    pub async fn collection(
        &self,
        files: &[File],
        options: Options,
    ) -> Result<(Collection, Summary), Failure> {
        let opened =
            self.raw_collection(&files.iter().collect(), &options.0).await.map_err(failure)?;
        Ok((opened.clone().unchecked_into(), read(Ok(opened))?))
    }

    pub async fn predict(&self, file: &File, options: Options) -> Result<ScoredPairs, Failure> {
        read(self.raw_predict(file, &options.0).await)
    }
}

impl Collection {
    pub async fn search(&self, text: &str) -> Result<Vec<Row>, Failure> {
        read(self.raw_search(text).await)
    }

    pub async fn duplicates(&self, options: Options) -> Result<Vec<Group>, Failure> {
        let groups: Array =
            self.raw_duplicates(&options.0).await.map_err(failure)?.unchecked_into();
        Ok(groups.iter().map(JsCast::unchecked_into).collect())
    }

    pub async fn csv(&self, options: Options) -> Result<Blob, Failure> {
        self.raw_csv(&options.0).await.map(JsCast::unchecked_into).map_err(failure)
    }
}

impl Group {
    pub fn size(&self) -> usize {
        self.rows().length() as usize
    }

    /// The representative comes first.
    pub fn first_rows(&self, count: usize) -> Vec<Row> {
        read(Ok(self.rows().slice(0, count as u32).into())).unwrap_or_default()
    }
}
