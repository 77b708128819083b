//! Collections made from text, with the shipped model.

use std::sync::{Arc, LazyLock};

use shared::{
    Model, SHIPPED_MODEL,
    collection::{Builder, Collection, Criterion, Group, Grouper, SearchOptions},
    table::Questions,
};

pub static MODEL: LazyLock<Arc<Model>> =
    LazyLock::new(|| Model::from_bytes(SHIPPED_MODEL).unwrap().into());

/// On subjects that have nothing to do with each other.
pub const DISTINCT: [&str; 10] = [
    "How do I reset my password?",
    "When will my parcel arrive?",
    "Which payment methods do you accept?",
    "Can I bring my dog into the shop?",
    "Why does the app crash when I upload a photo?",
    "What does error E4107 mean?",
    "How do I export my invoices as PDF?",
    "Is the Zorblax kettle safe in a dishwasher?",
    "Where is the nearest car park?",
    "Do you offer a student discount?",
];

pub fn read(name: &str, file: impl AsRef<[u8]>) -> Questions {
    let mut questions = Questions::default();
    questions.add(name, file.as_ref(), &Default::default()).unwrap();
    questions
}

/// Of strings, or of objects.
pub fn collection<T: serde::Serialize>(rows: impl IntoIterator<Item = T>) -> Collection {
    let json = serde_json::to_string(&Vec::from_iter(rows)).unwrap();
    Builder::new(MODEL.clone(), read("rows.json", json)).finish()
}

/// A file of tests/fixtures/collections.
pub fn fixture(name: &str) -> Collection {
    let path = format!("{}/tests/fixtures/collections/{name}", env!("CARGO_MANIFEST_DIR"));
    Builder::new(MODEL.clone(), read(name, std::fs::read(path).unwrap())).finish()
}

/// The rows that a search suggests, in order.
pub fn found(collection: &Collection, query: &str) -> Vec<usize> {
    let results = collection.search(query, SearchOptions::default()).unwrap();
    results.iter().map(|found| found.row).collect()
}

/// Each group's rows, in order.
pub fn rows_of(groups: &[Group]) -> Vec<Vec<usize>> {
    let sorted = |group: &Group| {
        let mut rows = Vec::from_iter(group.0.iter().map(|member| member.row));
        rows.sort();
        rows
    };
    groups.iter().map(sorted).collect()
}

pub fn duplicates(collection: &Collection) -> Vec<Vec<usize>> {
    rows_of(&Grouper::default().groups(collection, Criterion::default()))
}

/// Both sides of the behaviour suite's first pairs: many duplicates, and many near misses.
pub fn crowd() -> Vec<String> {
    let suite = csv::Reader::from_reader(&include_bytes!("../../model/behaviour.csv")[..]);
    let pairs = suite.into_records().map(Result::unwrap).take(200);
    pairs.flat_map(|row| [1, 2].map(|side| row[side].to_owned())).collect()
}
