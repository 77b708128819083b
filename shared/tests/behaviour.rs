//! What a visitor tries first. The pairs in `model/behaviour.csv` are model-labelled, and are
//! never trained on. Run with `--nocapture` for each kind's pass rate.

use std::collections::BTreeMap;

use shared::{Model, OPEN_MODEL, SHIPPED_MODEL, Verdict, kernels::Inputs, model_file::ModelFile};

/// For each kind, the pairs that the default model and the open one may miss: one more than they do.
const MAY_MISS: &[(&str, [usize; 2])] = &[
    ("active and passive", [3, 1]),
    ("antonym", [6, 4]),
    ("before and after", [1, 1]),
    ("case and punctuation", [1, 1]),
    ("contractions", [1, 1]),
    ("everyday", [10, 4]),
    ("harmless additions", [1, 3]),
    ("harmless reordering", [2, 1]),
    ("keywords", [1, 1]),
    ("language", [2, 2]),
    ("look-alike words", [4, 6]),
    ("name", [1, 1]),
    ("negation", [1, 1]),
    ("not English", [0, 0]),
    ("number", [1, 1]),
    ("numbers in words", [3, 3]),
    ("once wrong", [4, 2]),
    ("persons", [3, 3]),
    ("place", [1, 1]),
    ("qualifier", [3, 3]),
    ("question word", [1, 3]),
    ("reworded statements", [4, 3]),
    ("same symbol", [5, 2]),
    ("same text", [0, 0]),
    ("same words, not English", [0, 0]),
    ("statements", [2, 1]),
    ("swapped roles", [1, 1]),
    ("symbols", [1, 1]),
    ("synonyms", [5, 5]),
    ("tense", [9, 2]),
    ("typos", [1, 1]),
    ("unrelated", [1, 2]),
    ("word order", [1, 5]),
    ("words and digits", [2, 1]),
    ("x and y", [1, 1]),
];

type Case = (String, String, String, u8);

fn cases() -> Vec<Case> {
    let file = csv::Reader::from_reader(include_str!("../model/behaviour.csv").as_bytes());
    let mut cases: Vec<Case> = file.into_deserialize().collect::<Result<_, _>>().unwrap();
    let questions: Vec<String> = cases.iter().map(|case| case.1.clone()).collect();
    for (index, question) in questions.iter().enumerate() {
        cases.push(("same text".into(), question.clone(), question.clone(), 1));
        for distance in [37, 211] {
            let other = questions[(index + distance) % questions.len()].clone();
            cases.push(("unrelated".into(), question.clone(), other, 0));
        }
    }
    let reported = csv::Reader::from_reader(include_str!("fixtures/visitors.csv").as_bytes());
    for row in reported.into_deserialize() {
        let (first, second, label, _): (String, String, u8, String) = row.unwrap();
        cases.push(("once wrong".into(), first, second, label));
    }
    cases
}

#[test]
fn each_built_in_model_keeps_its_pass_rate_in_every_kind() {
    let mut faults = Vec::new();
    for (place, bytes) in [SHIPPED_MODEL, OPEN_MODEL].into_iter().enumerate() {
        let model = Model::from_bytes(bytes).unwrap();
        let mut missed = BTreeMap::<String, Vec<[String; 2]>>::new();
        for (kind, first, second, label) in cases() {
            let verdict = model.compare(&first, &second).unwrap().verdict;
            let is_wrong = (verdict == Verdict::Duplicate) != (label == 1);
            missed.entry(kind).or_default().extend(is_wrong.then_some([first, second]));
        }
        assert!(missed.keys().eq(MAY_MISS.iter().map(|(kind, _)| kind)), "{:?}", missed.keys());
        for ((kind, missed), (_, most)) in missed.into_iter().zip(MAY_MISS) {
            println!("model {place}, {kind}: {} missed", missed.len());
            faults.extend((missed.len() > most[place]).then_some((place, kind, missed)));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn coarse_inputs_hardly_move_a_probability() {
    let cases = cases();
    let pairs = Vec::from_iter(
        cases
            .iter()
            .filter(|case| !matches!(&*case.0, "same text" | "unrelated"))
            .map(|case| [&*case.1, &case.2]),
    );
    for bytes in [SHIPPED_MODEL, OPEN_MODEL] {
        let [coarse, fine] = [Inputs::Coarse, Inputs::Fine].map(|rounding| {
            let mut file = ModelFile::parse(bytes).unwrap();
            file.coarse = rounding;
            Model::from_file(file).unwrap().score_pairs(&pairs).unwrap()
        });
        let moves = coarse.iter().zip(&fine).map(|(a, b)| (a.probability - b.probability).abs());
        let mean = moves.sum::<f64>() / pairs.len() as f64;
        assert!(0.0 < mean && mean < 0.004, "{mean}");
    }
}

#[test]
fn a_pair_s_score_does_not_depend_on_the_pairs_beside_it() {
    let (model, cases) = (Model::from_bytes(SHIPPED_MODEL).unwrap(), cases());
    let pairs = Vec::from_iter(cases.iter().step_by(7).map(|case| [&*case.1, &case.2]));
    for (score, [first, second]) in model.score_pairs(&pairs).unwrap().iter().zip(&pairs) {
        assert_eq!(
            *score,
            model.score(&model.encode(first).unwrap(), &model.encode(second).unwrap())
        );
    }
}
