//! A query, made ready to measure entries against.

use std::{borrow::Cow, cell::OnceCell, sync::Arc};

use super::{PairReading, alignment::KeyWords};
use crate::{
    collection::{
        Collection,
        index::{QueryTerms, meaning_text, vectors_of},
    },
    kernels::dot,
    model::{Question, Signals},
    table::Row,
    text::Text,
};

/// A text's `meaning` against itself is over this, whatever rounding did to its vector.
pub(in crate::collection) const SAME_MEANING: f32 = 0.95;

#[derive(Clone, Copy, Debug, Default)]
pub struct Query<'a> {
    pub question: &'a str,
    pub body: &'a str,
    /// A row that has this id and this question is the query itself, and is never a result.
    pub id: Option<&'a str>,
}

impl<'a> From<Row<'a>> for Query<'a> {
    fn from(row: Row<'a>) -> Self {
        Self { question: row.question(), body: row.body(), id: row.own_id() }
    }
}

pub(in crate::collection) struct Prepared<'a> {
    collection: &'a Collection,
    /// As the model reads it.
    pub question: Cow<'a, str>,
    /// As its terms were taken, with a half-typed last word finished.
    pub finished: Cow<'a, str>,
    pub body: &'a str,
    pub terms: QueryTerms<'a>,
    pub codes: Vec<i8>,
    pub centred: Vec<f32>,
    /// The entry that it is, where a collection is matched against itself.
    entry: Option<usize>,
    encoding: OnceCell<Arc<Question>>,
    words: OnceCell<KeyWords>,
}

impl<'a> Prepared<'a> {
    /// `None` if there is nothing in it to look for.
    pub fn typed(
        collection: &'a Collection,
        Query { question, body, .. }: Query<'a>,
    ) -> Option<Self> {
        let Collection { model, lexicon, .. } = collection;
        let last = question.rsplit(|own: char| !own.is_alphanumeric()).next()?.to_lowercase();
        let ending = lexicon.completion(&last).filter(|_| body.is_empty());
        let finished = ending.map_or(question.into(), |ending| [question, ending].concat().into());
        // For meaning, a word that the model knows is taken as meant: "car" must not become "card".
        let question = match model.vocabulary().contains(&last) {
            true => Cow::Borrowed(question),
            false => Cow::clone(&finished),
        };
        let terms = lexicon.query_terms(&finished, body);
        if terms.words.is_empty() && !question.contains(char::is_alphanumeric) {
            return None;
        }
        let encoding = OnceCell::new();
        let mut codes = vectors_of(model, &[&meaning_text(&question, body)], |texts| {
            let encoded = encoding.get_or_init(|| Arc::new(model.encode_text(texts[0].clone())));
            vec![encoded.search_vector().into()]
        });
        let codes = codes.pop()?;
        let (centred, entry, words) = (collection.vectors.centre(&codes), None, OnceCell::new());
        Some(Self {
            collection,
            question,
            finished,
            body,
            terms,
            codes,
            centred,
            entry,
            encoding,
            words,
        })
    }

    pub fn of_entry(collection: &'a Collection, entry: usize) -> Self {
        let row = collection.row_of(entry);
        Self {
            collection,
            question: row.question().into(),
            finished: row.question().into(),
            body: row.body(),
            terms: collection.lexicon.query_terms(row.question(), row.body()),
            codes: collection.vectors.get(entry).into(),
            centred: collection.vectors.centred(entry),
            entry: Some(entry),
            encoding: OnceCell::new(),
            words: OnceCell::new(),
        }
    }

    pub fn encoding(&self) -> &Arc<Question> {
        self.encoding.get_or_init(|| match self.entry {
            Some(entry) => self.encoding_of(entry),
            None => Arc::new(self.collection.model.encode_text(Text::beginning_of(&self.question))),
        })
    }

    fn encoding_of(&self, entry: usize) -> Arc<Question> {
        let Collection { model, encodings, .. } = self.collection;
        encodings.get(model, entry, || Text::beginning_of(self.collection.row_of(entry).question()))
    }

    /// The signals that the index has ready.
    pub fn signals(&self, entry: usize) -> Signals {
        let vectors = &self.collection.vectors;
        let words = self.terms.words.agreement(entry);
        let has_bodies = !self.body.is_empty() && !self.collection.row_of(entry).body().is_empty();
        Signals {
            meaning: vectors.cosine(&self.codes, entry),
            centred: dot(&self.centred, &vectors.centred(entry)),
            spelling: self.terms.spelling.agreement(entry).bm25,
            words: words.cosine,
            coverage: words.coverage,
            body: if has_bodies { words.cosine } else { 0.0 },
            ..Signals::default()
        }
    }

    /// Adds the signals that match word with word.
    pub fn align(&self, entry: usize, signals: &mut Signals) {
        let own = self.words.get_or_init(|| KeyWords::new(self.collection, &self.finished));
        let theirs = KeyWords::new(self.collection, self.collection.row_of(entry).question());
        own.align(&theirs, |term| self.collection.lexicon.holds(entry, term), signals);
    }

    /// The pair model's reading of the two questions, which may stop once it is under `least`.
    pub fn read_question(&self, entry: usize, least: f64) -> PairReading<'a> {
        let mut reading = PairReading::new(&self.collection.model, least);
        let questions = [&*self.question, self.collection.row_of(entry).question()];
        reading.read_encoded(questions, || [self.encoding().clone(), self.encoding_of(entry)]);
        reading
    }
}
