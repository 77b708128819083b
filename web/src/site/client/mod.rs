//! The page's side of the JavaScript module, the same one that other sites use.

mod shapes;

use js_sys::{Array, Function, Object, Promise, Reflect};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use shared::{
    Comparison,
    collection::{Criterion, Decision, Progress, Summary},
    model::Card,
    table::{Choice, Format},
};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{AbortSignal, File};

pub use shapes::*;

#[wasm_bindgen(raw_module = "services")]
extern "C" {
    #[wasm_bindgen(catch, js_name = loadModel)]
    async fn load(options: &Object) -> Result<JsValue, JsValue>;
}

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    pub type Model;
    #[wasm_bindgen(method, getter, js_name = card)]
    fn raw_card(this: &Model) -> JsValue;
    #[wasm_bindgen(method)]
    pub fn close(this: &Model);

    #[derive(Clone)]
    pub type Collection;
    #[wasm_bindgen(method)]
    pub fn close(this: &Collection);
}

/// Awaits one of the module's methods, all of which give promises.
async fn call(this: &JsValue, name: &str, arguments: &[&JsValue]) -> Result<JsValue, JsValue> {
    let method: Function = Reflect::get(this, &name.into())?.unchecked_into();
    let answer = method.apply(this, &arguments.iter().collect())?;
    JsFuture::from(answer.unchecked_into::<Promise>()).await
}

fn list<T: JsCast>(answer: Result<JsValue, JsValue>) -> Result<Vec<T>, Failure> {
    let items: Array = answer.map_err(failure)?.unchecked_into();
    Ok(items.iter().map(JsCast::unchecked_into).collect())
}

pub fn to_js(value: &(impl Serialize + ?Sized)) -> JsValue {
    serde_wasm_bindgen::to_value(value).unwrap_or_default()
}

/// The options of a call.
#[derive(Clone, Default)]
pub struct Options(Object);

impl Options {
    /// For long work, which `signal` stops.
    pub fn job(signal: &AbortSignal, on_progress: impl Fn(Progress) + 'static) -> Self {
        Self::default().with("signal", signal).with_progress(on_progress)
    }

    pub fn criterion(self, Criterion { threshold, related }: Criterion) -> Self {
        self.with("threshold", threshold).with("related", related)
    }

    pub fn decisions(self, decisions: &[Decision]) -> Self {
        self.with("decisions", to_js(decisions))
    }

    pub fn format(self, format: Format) -> Self {
        self.with("format", to_js(&format))
    }

    pub fn against(self, other: Option<Collection>) -> Self {
        self.with("against", other)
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
    /// `source` is a built-in model's name, or a file.
    pub async fn load(
        source: JsValue,
        on_progress: impl Fn(Download) + 'static,
    ) -> Result<Self, Failure> {
        let options = Options::default().with("model", source).with_progress(on_progress);
        load(&options.0).await.map(JsCast::unchecked_into).map_err(failure)
    }

    pub fn card(&self) -> Result<Card, Failure> {
        read(Ok(self.raw_card()))
    }

    pub async fn explain(&self, first: &str, second: &str) -> Result<Comparison, Failure> {
        let options = Options::default().with("explain", true);
        read(call(self, "compare", &[&first.into(), &second.into(), &options.0]).await)
    }

    pub async fn collection(
        &self,
        files: &Array,
        choices: &[Choice],
        options: Options,
    ) -> Result<(Collection, Summary), Failure> {
        let options = options.with("choices", to_js(choices));
        let opened = call(self, "collection", &[files, &options.0]).await.map_err(failure)?;
        Ok((opened.clone().unchecked_into(), read(Ok(opened))?))
    }

    pub async fn predict(
        &self,
        file: &JsValue,
        choice: &Choice,
        options: Options,
    ) -> Result<ScoredPairs, Failure> {
        let options = Object::assign(&options.0, to_js(choice).unchecked_ref());
        let scored = call(self, "predict", &[file, &options]).await;
        Ok(ScoredPairs { file: read::<Saved>(scored.clone())?.file, tally: read(scored)? })
    }
}

#[derive(Deserialize)]
pub struct ReadDecisions {
    pub decisions: Vec<Decision>,
    pub notices: Vec<String>,
}

impl Collection {
    pub async fn search(&self, text: &str) -> Result<Vec<Row>, Failure> {
        list(call(self, "search", &[&text.into()]).await)
    }

    pub async fn rows(&self, places: &[usize]) -> Result<Vec<Row>, Failure> {
        list(call(self, "rows", &[&to_js(places)]).await)
    }

    pub async fn duplicates(&self, options: Options) -> Result<Vec<Group>, Failure> {
        list(call(self, "duplicates", &[&options.0]).await)
    }

    /// For each row, its match in `other`.
    pub async fn against(
        &self,
        other: &Self,
        options: Options,
    ) -> Result<Vec<Option<Row>>, Failure> {
        let matches: Vec<Row> = list(call(self, "against", &[other, &options.0]).await)?;
        Ok(matches.into_iter().map(|row| (!row.is_null()).then_some(row)).collect())
    }

    pub async fn save(&self, options: Options) -> Result<Saved, Failure> {
        read(call(self, "save", &[&options.0]).await)
    }

    pub async fn save_decisions(&self, decisions: &[Decision]) -> Result<Saved, Failure> {
        read(call(self, "saveDecisions", &[&to_js(decisions)]).await)
    }

    pub async fn read_decisions(&self, file: &File) -> Result<ReadDecisions, Failure> {
        read(call(self, "readDecisions", &[file]).await)
    }
}
