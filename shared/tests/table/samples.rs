//! The files in `fixtures/files`, against what `expected.json` says of them.

use serde_json::{Value, json};
use shared::table::Row;

use crate::support::{read_with, sample, texts};

#[test]
fn each_sample_is_read_rightly_or_refused_with_its_cause() {
    let mut wrong = Vec::new();
    for case in serde_json::from_slice::<Vec<Value>>(&sample("expected.json")).unwrap() {
        let file = case["file"].as_str().unwrap();
        let choice = serde_json::from_value(case["choice"].clone()).unwrap_or_default();
        let (found, said) = match read_with(file, sample(file), &choice) {
            Err(error) => (json!({ "refused": error.kind }), error.to_string()),
            Ok(read) => {
                let each = |part: fn(Row) -> String| Vec::from_iter(read.rows().map(part));
                let mut found = json!({
                    "questions": texts(&read),
                    "ids": each(|row| row.id().into()),
                    "answers": each(|row| row.answer().into()),
                    "urls": each(|row| row.url().into()),
                });
                let said = format!("{} {}", read.readings()[0], read.notices.join(" "));
                found["published"] = json!(texts(&read.published(&[]).unwrap()));
                (found, said)
            }
        };
        let holds = |(key, expected): (&String, &Value)| match &**key {
            "file" | "choice" => true,
            "says" => said.contains(expected.as_str().unwrap()),
            _ => found[key] == *expected,
        };
        if !case.as_object().unwrap().iter().all(holds) {
            wrong.push(format!("{file} gave {found}, and said: {said}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
