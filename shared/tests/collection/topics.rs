use shared::collection::{Criterion, Grouper};

use crate::support::{DISTINCT, collection, crowd, duplicates, rows_of};

const TOPICS: Criterion = Criterion { threshold: None, related: true };

#[test]
fn topics_come_largest_first_and_are_led_by_a_typical_question() {
    let rows = [
        "Where is booking 55?",
        "where is my booking 98123",
        "Refund order 1041 because the box was crushed",
        "Please refund my order",
        "Refund order 2297",
        "Can you refund my order of socks?",
    ];
    let tickets = collection(rows.iter().chain(&DISTINCT[3..6]).chain(&DISTINCT[7..]));
    let topics = Grouper::default().groups(&tickets, TOPICS);
    assert_eq!(rows_of(&topics), [vec![2, 3, 4, 5], vec![0, 1]]);
    assert!([3, 4].contains(&topics[0].0[0].row), "{topics:?}");
    assert!(duplicates(&tickets).is_empty());
}

#[test]
fn a_lower_threshold_gives_wider_topics() {
    let (faq, mut grouper) = (collection(crowd()), Grouper::default());
    let largest = [0.9, 0.5, 0.1].map(|threshold| {
        grouper.groups(&faq, Criterion { threshold: Some(threshold), ..TOPICS })[0].0.len()
    });
    assert!(largest[0] < largest[1] && largest[1] < largest[2], "{largest:?}");
}

#[test]
fn a_collection_on_one_subject_is_one_topic() {
    let rows =
        (0..200).map(|order| format!("Please refund order {}", 310_000 + 4_871 * order % 90_000));
    let topics = Grouper::default().groups(&collection(rows), TOPICS);
    assert!(topics[0].0.len() > 160, "{:?}", rows_of(&topics));
}
