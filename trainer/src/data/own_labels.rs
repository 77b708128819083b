//! From a user's labels, in the form that they have them, to pairs with hard negatives.
//!
//! A model that sees only duplicates, or only unrelated others, learns to say yes to every near
//! neighbour. So each question is also paired with its nearest questions of other classes.

use rand::seq::IndexedRandom;
use shared::Model;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Pair, mining};
use crate::{
    files::texts::{Labelled, LabelledRow},
    random::{Stream, seeded},
    unchecked::View,
};

/// Neighbours are looked for among this many rows at a time, so that time grows only as the rows do.
const MINED_AT_ONCE: usize = 20_000;
/// The hard negatives for each question.
const NEGATIVES: usize = 2;
/// One class in this many is held out.
const HELD_OUT: u64 = 5;

/// The rows to train on, and those held out. New requests come in the same intents, so rows of each
/// are held out. New duplicates are of other issues, so whole classes of those are.
pub fn split(labelled: Labelled, seed: u64) -> [Labelled; 2] {
    let Labelled { name, rows, broad } = labelled;
    let is_trained = |row: &LabelledRow| {
        let class = row.class.to_le_bytes();
        let key = if broad { row.question.as_bytes() } else { &class };
        !xxh3_64_with_seed(key, seed).is_multiple_of(HELD_OUT)
    };
    let parts: (Vec<_>, Vec<_>) = rows.into_iter().partition(is_trained);
    <[_; 2]>::from(parts).map(|rows| Labelled { name: name.clone(), rows, broad })
}

fn pair(rows: [&LabelledRow; 2], label: f32) -> Pair {
    Pair { questions: rows.map(|row| row.question.clone()), label }
}

/// Each row that has a classmate, with one of them.
pub fn duplicates(labelled: &Labelled, seed: u64) -> Vec<Pair> {
    let (random, mut pairs) = (&mut seeded(seed, &[Stream::Split as usize]), Vec::new());
    for rows in labelled.classes() {
        for (place, row) in rows.iter().enumerate().skip(1) {
            pairs.extend(rows[..place].choose(random).map(|earlier| pair([row, earlier], 1.0)));
        }
    }
    pairs
}

/// Each row that has a classmate, with its nearest rows of other classes. They are labelled 0.
pub fn hard_negatives(model: &Model, labelled: &Labelled) -> Vec<Pair> {
    let mut rows: Vec<&LabelledRow> = labelled.rows.iter().collect();
    rows.sort_by_cached_key(|row| xxh3_64_with_seed(row.question.as_bytes(), 0));
    rows.dedup_by_key(|row| &row.question);
    let mut with_classmates = Vec::from_iter(labelled.classes().iter().map(|rows| rows[0].class));
    with_classmates.sort_unstable();
    let is_anchor = |row: &&LabelledRow| with_classmates.binary_search(&row.class).is_ok();

    let mut pairs = Vec::new();
    for rows in rows.chunks_mut(MINED_AT_ONCE) {
        rows.sort_by_key(|row| !is_anchor(row));
        let questions = Vec::from_iter(rows.iter().map(|row| &row.question));
        let vectors = mining::search_vectors(model, &questions);
        let vectors = View::new(&vectors, vectors.len() / rows.len());
        let differ = |one: usize, other: usize| rows[one].class != rows[other].class;
        let found = mining::neighbours(vectors, rows.partition_point(is_anchor), NEGATIVES, differ);
        for (row, nearest) in rows.iter().zip(found) {
            pairs.extend(nearest.iter().map(|near| pair([row, rows[near.place]], 0.0)));
        }
    }
    pairs
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labelled(rows: &[(&str, u32)], broad: bool) -> Labelled {
        let row = |&(question, class): &(&str, u32)| LabelledRow {
            question: question.into(),
            body: String::new(),
            class,
        };
        Labelled { name: String::new(), rows: rows.iter().map(row).collect(), broad }
    }

    #[test]
    fn a_hard_negative_is_the_nearest_question_of_another_class() {
        let rows = [
            ("How do I freeze my card?", 0),
            ("Can I put my card on hold?", 0),
            ("How do I unfreeze my card?", 1),
            ("Why is the sky blue?", 2),
            ("Who painted this ceiling?", 3),
        ];
        let (model, labelled) =
            (Model::from_bytes(shared::OPEN_MODEL).unwrap(), labelled(&rows, false));
        let mined = hard_negatives(&model, &labelled);
        assert_eq!(mined.len(), 2 * NEGATIVES);
        assert!(mined.iter().step_by(NEGATIVES).all(|pair| pair.questions[1] == rows[2].0));
        assert_eq!(Vec::from_iter(duplicates(&labelled, 0))[0].questions, [rows[1].0, rows[0].0]);
    }

    #[test]
    fn linked_issues_are_held_out_together_and_intents_in_part() {
        let texts: Vec<String> = (0..600).map(|number| number.to_string()).collect();
        let rows = Vec::from_iter(texts.iter().zip(0..).map(|(text, at)| (&**text, at / 20)));
        let shared_classes = |broad| {
            let [train, held] = split(labelled(&rows, broad), 0);
            assert!(train.rows.len() + held.rows.len() == 600 && !held.rows.is_empty());
            held.rows
                .iter()
                .filter(|row| train.rows.iter().any(|own| own.class == row.class))
                .count()
        };
        assert!(shared_classes(false) == 0 && shared_classes(true) > 80);
    }
}
