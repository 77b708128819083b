//! Holds the built-in models' search to a standard, on a model-labelled help centre that nothing is
//! trained or fitted on.
//!
//! A line of its first block is an entry, a close rewording and a loose one. The second block has
//! near misses, which no entry answers, and the third has questions on other subjects.

use shared::{
    Model, OPEN_MODEL, SHIPPED_MODEL, Verdict,
    collection::{Builder, SearchOptions},
    table::Questions,
};

const HELP_CENTRE: &str = include_str!("../fixtures/collections/bike-hire.txt");

#[test]
fn right_entries_come_first_and_few_others_are_called_duplicates() {
    let [answered, unanswerable, strangers] =
        Vec::from_iter(HELP_CENTRE.split("\n\n")).try_into().unwrap();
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
        let suggested = strangers.lines().filter(|query| !search(query).is_empty()).count();

        assert!(first >= 48, "{name}: {first} of 60 are first and suggested");
        assert!(duplicates >= 24, "{name}: {duplicates} of 60 are first as duplicates");
        assert!(misled.len() <= 3, "{name}: of 30, these are told duplicate: {misled:?}");
        assert!(suggested <= 3, "{name}: {suggested} of 20 unrelated questions get a suggestion");
    }
}
