//! Holds the built-in models' search to a standard, on a model-labelled help centre that nothing is
//! trained or fitted on.
//!
//! A line of its first block is an entry, a close rewording and a loose one. The second block has
//! near misses, which no entry answers.

use shared::{
    Model, OPEN_MODEL, SHIPPED_MODEL, Verdict,
    collection::{Builder, SearchOptions},
    table::Questions,
};

use crate::support::DISTINCT;

const HELP_CENTRE: &str = include_str!("../fixtures/collections/bike-hire.txt");

#[test]
fn right_entries_come_first_and_few_others_are_called_duplicates() {
    let (answered, unanswerable) = HELP_CENTRE.split_once("\n\n").unwrap();
    let lines = Vec::from_iter(answered.lines().map(|line| Vec::from_iter(line.split(" | "))));
    for (name, model) in [("shipped", SHIPPED_MODEL), ("open", OPEN_MODEL)] {
        let entries = Questions::of_texts(lines.iter().map(|line| [line[0], ""])).unwrap();
        let faq = Builder::new(Model::from_bytes(model).unwrap().into(), entries).finish();
        let search = |query: &str| faq.search(query, SearchOptions::default()).unwrap();

        let (mut first, mut duplicates) = (0, 0);
        for (row, line) in lines.iter().enumerate() {
            for query in &line[1..] {
                let best = search(query).into_iter().next().filter(|best| best.row == row);
                first += usize::from(best.is_some());
                duplicates +=
                    usize::from(best.is_some_and(|own| own.verdict == Verdict::Duplicate));
            }
        }
        let is_misled =
            |query: &&str| search(query).iter().any(|own| own.verdict == Verdict::Duplicate);
        let misled = Vec::from_iter(unanswerable.lines().filter(is_misled));
        let strangers = [0, 1, 3, 7].map(|row| DISTINCT[row]);
        let suggested = strangers.into_iter().filter(|query| !search(query).is_empty()).count();

        println!("{name}: {first} first, {duplicates} as duplicates, {misled:?}, {suggested}");
        assert!(first >= 48, "{name}: {first} of 60 are first and suggested");
        assert!(duplicates >= 18, "{name}: {duplicates} of 60 are first as duplicates");
        assert!(misled.len() <= 2, "{name}: of 30, these are told duplicate: {misled:?}");
        assert!(suggested <= 1, "{name}: {suggested} of 4 unrelated questions get a suggestion");
    }
}
