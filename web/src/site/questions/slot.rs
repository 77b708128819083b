//! A set of files that is open, and kept in this browser. It stays until another has opened.

use std::rc::Rc;

use js_sys::Array;
use leptos::{prelude::*, task::spawn_local};
use serde::{Deserialize, Serialize};
use shared::{collection::Summary, table::Choice};
use wasm_bindgen::JsCast;
use web_sys::File;

use super::job::Job;
use crate::{
    client::{Collection, Failure, Kind, Model, Options, ScoredPairs, read, to_js},
    live::Local,
    models::Models,
    storage,
};

/// Files, and how the user wants them read.
#[derive(Clone, Serialize, Deserialize)]
pub struct Input {
    #[serde(with = "serde_wasm_bindgen::preserve")]
    pub files: Array,
    /// One for each file.
    pub choices: Vec<Choice>,
    /// `None` leaves it to the file.
    pub is_pairs: Option<bool>,
}

impl Input {
    pub fn names(&self) -> Vec<String> {
        self.files.iter().map(|file| file.unchecked_into::<File>().name()).collect()
    }

    pub async fn score(&self, model: &Model, job: Options) -> Result<ScoredPairs, Failure> {
        model.predict(&self.files.get(0), &self.choices[0], job).await
    }

    async fn open(&self, model: &Model, job: Options) -> Result<Contents, Failure> {
        if self.is_pairs != Some(true) {
            let may_be_pairs = self.is_pairs.is_none() && self.choices.len() == 1;
            match model.collection(&self.files, &self.choices, job.clone()).await {
                Err(failure) if failure.kind == Kind::Pairs && may_be_pairs => {}
                opened => return opened.map(|(rows, summary)| Contents::Questions(rows, summary)),
            }
        }
        self.score(model, job).await.map(|pairs| Contents::Pairs(pairs.into()))
    }
}

pub enum Contents {
    Questions(Collection, Summary),
    Pairs(Box<ScoredPairs>),
}

pub struct Opened {
    pub input: Input,
    pub contents: Contents,
}

#[derive(Clone, Copy)]
pub struct Slot {
    /// Its name in the browser's storage.
    key: &'static str,
    models: Models,
    /// Whether a file of pairs may be opened here.
    pub takes_pairs: bool,
    pub opened: Local<Option<Rc<Opened>>>,
    /// What is being opened, or could not be.
    pub wanted: Local<Option<Input>>,
    pub failure: RwSignal<Option<Failure>>,
    pub job: Job,
    pub is_kept: RwSignal<bool>,
}

impl Slot {
    pub fn new(key: &'static str, task: &'static str, takes_pairs: bool, models: Models) -> Self {
        let slot = Self {
            key,
            models,
            takes_pairs,
            opened: RwSignal::new_local(None),
            wanted: RwSignal::new_local(None),
            failure: RwSignal::new(None),
            job: Job::new(task),
            is_kept: RwSignal::new(true),
        };
        // What is open belongs to the model before, which has been closed.
        Effect::new(move || {
            models.current.track();
            untrack(|| {
                let old = slot.opened.write().take().map(|opened| opened.input.clone());
                let pending = slot.wanted.get();
                let input = if slot.job.is_running() { pending } else { old.or(pending) };
                input.into_iter().for_each(|input| slot.open(input));
            });
        });
        slot
    }

    pub fn collection(self) -> Option<Collection> {
        match &self.opened.get()?.contents {
            Contents::Questions(collection, _) => Some(collection.clone()),
            Contents::Pairs(_) => None,
        }
    }

    pub fn open_files(self, files: Vec<File>) {
        if !files.is_empty() {
            let choices = vec![Choice::default(); files.len()];
            let is_pairs = (!self.takes_pairs).then_some(false);
            self.open(Input { files: files.into_iter().collect(), choices, is_pairs });
        }
    }

    /// It waits for the model, if that has not loaded yet.
    pub fn open(self, input: Input) {
        self.wanted.set(Some(input.clone()));
        self.failure.set(None);
        let Some(model) = self.models.current.get_untracked() else { return };
        let open = async move |job| {
            input.open(&model, job).await.map(|contents| Opened { input, contents })
        };
        self.job.start(open, move |opened| match opened {
            Ok(opened) => {
                let input = to_js(&opened.input);
                self.show(Some(opened));
                spawn_local(async move {
                    self.is_kept.set(storage::keep_files(self.key, input).await.is_ok());
                });
            }
            Err(failure) => self.failure.set(Some(failure)),
        });
    }

    /// Opens what an earlier visit left, unless something else has been chosen.
    pub fn restore(self) {
        spawn_local(async move {
            let kept = read(storage::kept_files(self.key).await);
            let is_unused =
                untrack(|| self.wanted.read().is_none() && self.opened.read().is_none());
            if let (Ok(input), true) = (kept, is_unused) {
                self.open(input);
            }
        });
    }

    pub fn close(self) {
        self.job.cancel();
        self.show(None);
        spawn_local(async move { storage::forget_files(self.key).await.unwrap_or_default() });
    }

    fn show(self, opened: Option<Opened>) {
        untrack(|| self.collection()).inspect(Collection::close);
        self.opened.set(opened.map(Rc::new));
        self.wanted.set(None);
        self.failure.set(None);
    }
}
