//! Collections made from text, with the shipped model.

use std::sync::{Arc, LazyLock};

use shared::{
    Model, SHIPPED_MODEL,
    collection::{Builder, Collection},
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
