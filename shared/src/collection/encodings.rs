//! What the pair model needs of each entry's question, kept for as many as there is room for.

use std::sync::{
    Arc, OnceLock,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use crate::{Model, model::Question, text::Text};

/// A short question takes about 8 kB. Any that do not fit are encoded each time they are compared.
/// A browser has one thread for that, so it keeps the most short questions that it may open.
const MAX_BYTES: usize = if cfg!(target_family = "wasm") { 900_000_000 } else { 600_000_000 };

pub(super) struct Encodings {
    kept: Vec<OnceLock<Arc<Question>>>,
    bytes: AtomicUsize,
}

impl Encodings {
    pub fn new(entries: usize) -> Self {
        Self { kept: vec![OnceLock::new(); entries], bytes: 0.into() }
    }

    pub fn has_room(&self) -> bool {
        self.bytes.load(Relaxed) < MAX_BYTES
    }

    pub fn get(&self, model: &Model, entry: usize, text: impl FnOnce() -> Text) -> Arc<Question> {
        let kept = self.kept[entry].get().cloned();
        kept.unwrap_or_else(|| self.offer(entry, model.encode_text(text())))
    }

    /// Keeps it, if there is room.
    pub fn offer(&self, entry: usize, question: Question) -> Arc<Question> {
        let question = Arc::new(question);
        if self.has_room() {
            self.bytes.fetch_add(question.bytes(), Relaxed);
            self.kept[entry].get_or_init(|| question.clone());
        }
        question
    }
}
