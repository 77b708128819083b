use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::json;
use shared::{
    collection::{Criterion, Decision, Grouper, Pass},
    table::{Format, PairReader},
};

use crate::support::{collection, crowd, rows_of};

#[test]
fn decisions_hold_at_any_threshold_and_in_topics() {
    let faq = collection(crowd());
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(2);
    // On the suite's own pairs, so that many go against the model. Two more join strangers.
    let decide = |first, second, duplicate| Decision { first, second, duplicate };
    let pairs = (2..100).map(|pair| decide(2 * pair, 2 * pair + 1, random.random()));
    let decisions = Vec::from_iter(pairs.chain([decide(0, 300, true), decide(300, 350, true)]));
    let mut grouper = Grouper::default();
    for (threshold, related) in [(0.0, false), (0.7, false), (1.0, false), (0.2, true)] {
        let mut pass = Pass::new(Criterion { threshold: Some(threshold), related });
        while !grouper.step(&faq, &mut pass).is_done() {}
        let groups = rows_of(&pass.decided(&faq, &decisions));
        for Decision { first, second, duplicate } in &decisions {
            let together = groups.iter().any(|rows| rows.contains(first) && rows.contains(second));
            assert_eq!(together, *duplicate, "{first} and {second} at {threshold}");
        }
    }
}

#[test]
fn a_rejection_parts_even_copies_and_the_later_decision_holds() {
    let (faq, mut pass) = (collection(["Where is my parcel?"; 3]), Pass::new(Criterion::default()));
    let mut grouper = Grouper::default();
    while !grouper.step(&faq, &mut pass).is_done() {}
    let [reject, accept] =
        [false, true].map(|duplicate| Decision { first: 0, second: 2, duplicate });
    assert_eq!(rows_of(&pass.decided(&faq, &[accept, reject])), [[0, 1]]);
    assert_eq!(rows_of(&pass.decided(&faq, &[reject, accept])), [[0, 1, 2]]);
}

#[test]
fn saved_decisions_find_their_rows_in_another_order() {
    let rows = [
        ("a", "Help", "It broke."),
        ("b", "Help", "It broke."),
        ("c", "=1+1 is wrong", ""),
        ("d", "Help", ""),
    ];
    let rows =
        rows.map(|(id, subject, body)| json!({ "id": id, "subject": subject, "body": body }));
    let decide = |(first, second, duplicate)| Decision { first, second, duplicate };
    let (decisions, mut file) = ([(1, 2, true), (0, 3, false)].map(decide), Vec::new());
    Decision::write_all(collection(&rows).questions(), &decisions, &mut file, Format::Csv).unwrap();
    file.extend(b"Who is this?,Help,1,,\n");

    let pairs = PairReader::new(&file[..], &Default::default()).unwrap();
    let (read, notices) =
        Decision::read_all(collection(rows.iter().rev()).questions(), pairs).unwrap();
    assert_eq!(read, [(2, 1, true), (3, 0, false)].map(decide));
    assert!(notices[0].starts_with("1 decision(s) were not used"), "{notices:?}");
}
