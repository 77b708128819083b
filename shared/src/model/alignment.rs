//! The network's attention between pieces, told as links between words.

use serde::{Deserialize, Serialize};

use super::Question;
use crate::{
    kernels::{add_scaled, dot, normalise},
    network::Judgement,
    vocabulary::Token,
};

/// From this cosine of their embeddings, two words count as alike in meaning.
const ALIKE: f32 = 0.4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Likeness {
    Same,
    /// Near in spelling or in meaning to a word of the other question.
    Alike,
    /// The other question has nothing like it.
    Unmatched,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct AlignedWord {
    pub word: String,
    /// The position of the word in the other question that it attends to most.
    pub partner: usize,
    /// The share of its attention that goes there.
    pub attention: f64,
    pub likeness: Likeness,
}

pub(super) fn of_words(sides: [&Question; 2], judgement: &Judgement) -> [Vec<AlignedWord>; 2] {
    let meanings = [0, 1].map(|side| word_directions(sides[side], &judgement.directions[side]));
    [0, 1].map(|side| {
        let (own, other) = (sides[side], sides[1 - side]);
        let mut rows = judgement.attention[side].chunks_exact(other.encoding.tokens.len());
        let align = |pieces: &[Token]| {
            let mut shares = vec![0.0; other.text.words.len()];
            for row in rows.by_ref().take(pieces.len()) {
                for (weight, token) in row.iter().zip(&other.encoding.tokens) {
                    shares[token.word] += weight / pieces.len() as f32;
                }
            }
            let most = shares.iter().enumerate().max_by(|a, b| a.1.total_cmp(b.1));
            let (partner, &attention) = most.unwrap_or((0, &0.0));
            let word = pieces[0].word;
            let likeness = match judgement.twins[side][word] {
                Some(twin) if twin.exact => Likeness::Same,
                None if dot(&meanings[side][word], &meanings[1 - side][partner]) < ALIKE => {
                    Likeness::Unmatched
                }
                _ => Likeness::Alike,
            };
            AlignedWord {
                word: own.text.words.get(word).into(),
                partner,
                attention: attention.into(),
                likeness,
            }
        };
        own.encoding.tokens.chunk_by(|a, b| a.word == b.word).map(align).collect()
    })
}

fn word_directions(question: &Question, directions: &[f32]) -> Vec<Vec<f32>> {
    let tokens = &question.encoding.tokens;
    let width = directions.len() / tokens.len();
    let mut words = vec![vec![0.0; width]; question.text.words.len()];
    for (token, direction) in tokens.iter().zip(directions.chunks_exact(width)) {
        add_scaled(&mut words[token.word], 1.0, direction);
    }
    for word in &mut words {
        normalise(word);
    }
    words
}
