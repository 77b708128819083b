//! What a visitor tries first. The pairs in `model/behaviour.csv` are model-labelled, and are
//! never trained on. Run with `--nocapture` for each kind's pass rate.

use std::collections::BTreeMap;

use shared::{Model, SHIPPED_MODEL, Verdict};

type Case = (String, String, String, u8);

fn cases() -> Vec<Case> {
    let file = csv::Reader::from_reader(include_str!("../model/behaviour.csv").as_bytes());
    let mut cases: Vec<Case> = file.into_deserialize().collect::<Result<_, _>>().unwrap();
    let questions: Vec<String> = cases.iter().map(|case| case.1.clone()).collect();
    for (index, question) in questions.iter().enumerate() {
        cases.push(("same text".into(), question.clone(), question.clone(), 1));
        for distance in [1, 37] {
            cases.push((
                "unrelated".into(),
                question.clone(),
                questions[(index + distance) % questions.len()].clone(),
                0,
            ));
        }
    }
    cases
}

#[test]
fn the_shipped_model_keeps_its_pass_rate_in_every_kind() {
    let model = Model::from_bytes(SHIPPED_MODEL).unwrap();
    let mut results = BTreeMap::<String, Vec<bool>>::new();
    for (kind, first, second, label) in cases() {
        let is_duplicate = model.compare(&first, &second).unwrap().verdict == Verdict::Duplicate;
        results.entry(kind).or_default().push(is_duplicate == (label == 1));
    }
    assert_eq!(results.len(), 19);
    results.retain(|kind, results| {
        let passed = results.iter().filter(|&&passed| passed).count();
        println!("{kind}: {passed} of {}", results.len());
        let least = match kind.as_str() {
            "same text" | "unrelated" => 99,

            _ => 80,
        };
        100 * passed < least * results.len()
    });
    assert!(results.is_empty(), "under their floor: {:?}", results.keys());
}
