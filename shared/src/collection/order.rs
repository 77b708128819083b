//! Some entries to encode, here or in another worker that has the same model.

use serde::{Deserialize, Serialize};

use super::index::{question_of, vectors_of};
use crate::{Model, model::Question};

#[derive(Serialize, Deserialize)]
pub struct Order {
    pub(super) texts: Vec<String>,
    /// Whether to give what the pair model needs of each question too.
    pub(super) with_questions: bool,
}

pub(super) struct Filled {
    /// One vector for each text.
    pub codes: Vec<Vec<i8>>,
    /// One for each text, or none.
    pub questions: Vec<Question>,
}

impl Order {
    pub(super) fn fill(&self, model: &Model) -> Filled {
        let (texts, mut questions) =
            (Vec::from_iter(self.texts.iter().map(|own| &**own)), Vec::new());
        let codes = vectors_of(model, &texts, |texts| {
            if !self.with_questions {
                return model.search_vectors(texts);
            }
            questions = model.encode_texts(texts.into());
            questions.iter().map(|question| question.search_vector().into()).collect()
        });
        Filled { codes, questions }
    }

    /// For [`Builder::supply`](super::Builder::supply): lists of floats, each after its length.
    /// A worker hands over one array of floats far faster than any structure.
    pub fn fill_and_pack(&self, model: &Model) -> Vec<f32> {
        let (Filled { codes, questions }, mut packed) = (self.fill(model), Vec::new());
        let codes = Vec::from_iter(
            codes.into_iter().map(|own| Vec::from_iter(own.into_iter().map(f32::from))),
        );
        for list in
            codes.iter().map(|own| &**own).chain(questions.iter().flat_map(Question::floats))
        {
            packed.push(list.len() as f32);
            packed.extend_from_slice(list);
        }
        packed
    }

    pub(super) fn unpack(&self, model: &Model, mut packed: &[f32]) -> Filled {
        let mut next = || {
            let list;
            (list, packed) = packed[1..].split_at(packed[0] as usize);
            list
        };
        let codes = self.texts.iter().map(|_| next().iter().map(|&code| code as i8).collect());
        let (codes, texts) = (codes.collect(), self.texts.iter().filter(|_| self.with_questions));
        let question = |text: &String| model.restore(question_of(text), [next(), next(), next()]);
        Filled { codes, questions: texts.map(question).collect() }
    }
}
