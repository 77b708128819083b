//! What somebody typed, made ready to search with.

use super::{Collection, Completions, Entry, spelling::Spelling, vectors};
use crate::{
    model::Question,
    text::{Text, is_long, is_stop_word},
};

pub(super) struct Query {
    pub entry: Entry,
    pub encoding: Question,
    pub spelling: Spelling,
    pub vector: Vec<i8>,
    pub is_cut: bool,
}

impl Query {
    /// `None` if there is nothing in it to compare.
    pub fn new(collection: &Collection, question: &str, body: &str) -> Option<Self> {
        // Typed alone, a word such as "feedback" is a keyword and no placeholder.
        let as_keyword = || {
            let text = Text::beginning_of(question);
            (text.words.len() == 1 && text.has_content())
                .then(|| Entry { text: text.as_str().into(), ..Entry::default() })
        };
        let typed = collection.boilerplate.entry(question, body).or_else(as_keyword)?;
        let last =
            typed.text.rsplit(' ').next().filter(|_| question.ends_with(char::is_alphabetic));
        let ending =
            last.and_then(|last| collection.completions().finish(last)?.strip_prefix(last));
        let finished = Entry {
            text: [&typed.text, ending.unwrap_or_default()].concat().into(),
            ..typed.clone()
        };
        let spelling = collection.rarity.spelling(&finished);

        // For meaning, a word that the model knows is taken as meant: "car" must not become "card".
        let is_whole = last.is_none_or(|last| collection.model.vocabulary().contains(last));
        let entry = if is_whole { typed } else { finished };
        let encoding = collection.encode(&entry);
        let vector = vectors::vector(vectors::meaning_codes(encoding.search_vector()), &spelling);
        Some(Self { entry, encoding, spelling, vector, is_cut: is_long(question) })
    }

    /// "How do I" has none yet.
    pub fn has_subject(&self) -> bool {
        !self.entry.text.split(' ').all(is_stop_word)
    }
}

impl Collection {
    pub(super) fn completions(&self) -> &Completions {
        self.completions.get_or_init(|| Completions::new(&self.entries))
    }
}
