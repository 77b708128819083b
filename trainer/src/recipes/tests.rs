//! Holds each candle network to its quantized twin in `shared`, and to itself on every engine.

use rand::Rng;
use shared::{Model, model_file::ModelFile};

use super::*;
use crate::{
    learning::{
        Learner,
        leaves::{Leaves, download},
    },
    ops::{Staging, Uploaded, check::agree, tests::other_engines, to_matrix},
    random::seeded,
    settings::tests::settings,
};

#[path = "../../tests/support/tiny.rs"]
mod tiny;

fn data() -> Data {
    let pair = |(questions, label): ([String; 2], bool)| Pair { questions, label: label.into() };
    let mut train: Vec<Pair> = tiny::pairs(40).into_iter().map(pair).collect();
    train.push(pair((["Why?".into(), "what is the zzqx 語 10,000 ".repeat(20)], false)));
    Data { train, ..Data::default() }
}

fn check<R: Recipe>(flags: &[&str]) {
    let (data, (inputs, settings)) =
        (data(), (crate::settings::tests::inputs(flags), settings(flags)));
    let (recipe, mut weights) = R::prepare(&data, &inputs, &settings).unwrap();
    let random = &mut seeded(1, &[]);
    // Biases start at zero, where leaving one out would not show.
    for (name, matrix) in &mut weights {
        // A table's row 0 stands under unknown tokens, and stays zero in training too.
        let kept = if matches!(&**name, "embedding" | "importance") { matrix.columns } else { 0 };
        matrix.values[kept..].iter_mut().for_each(|value| *value += random.random_range(-0.1..0.1));
    }
    let bytes =
        ModelFile::write(recipe.card(), recipe.vocabulary(), &weights, R::EMBEDDING_PRECISION)
            .unwrap();
    // Weights this far from any trained ones would magnify a coarse rounding, and hide a real fault.
    let mut file = ModelFile::parse(&bytes).unwrap();
    file.coarse = shared::kernels::Inputs::Fine;
    let model = Model::from_file(file).unwrap();
    // Both sides get the rounded weights, so that what is left is the forward passes' difference.
    for (matrix, rounded) in
        weights.values_mut().zip(ModelFile::parse(&bytes).unwrap().weights().unwrap().into_values())
    {
        matrix.values = rounded.values;
    }

    let examples: Vec<_> = data.train.iter().map(|pair| recipe.example(pair)).collect();
    let learner = Learner::new(&Engine::Cpu, weights.clone(), &settings).unwrap();
    let mut staging = Staging::default();
    let batch = recipe.stage(&examples, &mut staging);
    let uploaded = Uploaded::new(&[&staging], Engine::Cpu.device()).unwrap();
    let mut leaves =
        Leaves::new(&Engine::Cpu, &uploaded[0], [&learner.learned, &learner.frozen], None);
    let pass = recipe.pass(&mut leaves, &batch).unwrap();
    let outcomes = pass.outcomes().unwrap();
    for (outcome, Pair { questions: [first, second], .. }) in outcomes.iter().zip(&data.train) {
        let found = model.compare(first, second).unwrap().probability;
        assert!(
            (found - outcome.probability).abs() < 0.002,
            "{found} against {outcome:?} for {first}"
        );
    }
    let probabilities = || outcomes.iter().map(|outcome| outcome.probability);
    let spread = probabilities().fold(0.0, f64::max) - probabilities().fold(1.0, f64::min);
    assert!(spread > 0.1, "scores within {spread} of each other would agree by default");

    let gradients = leaves.gradients(&pass.loss).unwrap();
    assert!(gradients.keys().eq(weights.keys()));
    for (name, gradient) in gradients {
        assert!(
            to_matrix(&gradient.values).unwrap().values.iter().any(|&value| value != 0.0),
            "{name} does not learn"
        );
    }

    // Adadelta with a large epsilon is plain gradient descent, which magnifies no rounding.
    let settings =
        Settings { batch: 2, shards: 1, epsilon: 1.0, learning_rate: Some(0.1), ..settings };
    let trained_on = |engine: &Engine| {
        let mut learner = Learner::new(engine, weights.clone(), &settings).unwrap();
        learner.train_epoch(&recipe, &examples[..4], 0, &settings, |_| {}).unwrap();
        download(&learner.learned).unwrap()
    };
    let expected = trained_on(&Engine::Cpu);
    for ((name, after), before) in expected.iter().zip(weights.values()) {
        // The gate's bias scales every piece alike, which a sum at length 1 does not show.
        assert!(after != before || name == "gate.bias", "{name}");
    }
    for engine in other_engines() {
        for ((name, found), expected) in trained_on(&engine).iter().zip(expected.values()) {
            agree(found, expected).unwrap_or_else(|error| panic!("{name}: {error}"));
        }
    }
}

#[test]
fn the_article_s_network_agrees_with_shared_and_learns_alike_on_every_engine() {
    let folder = tempfile::tempdir().unwrap();
    let vectors = folder.path().join("vectors.txt");
    tiny::write_vectors(&vectors);
    check::<Article>(&[
        "--recipe",
        "article",
        "--units",
        "10",
        "--embedding-rate",
        "1",
        "--vectors",
        vectors.to_str().unwrap(),
    ]);
}

#[test]
fn the_full_network_agrees_with_shared_and_learns_alike_on_every_engine() {
    check::<Full>(&["--from", "shipped", "--optimiser", "adadelta", "--embedding-rate", "1"]);
}

#[test]
fn word_vectors_fall_back_across_case_and_keep_common_other_words() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("vectors.txt");
    std::fs::write(&path, "Ice 9 9\nsnow 0 1\nNew_York 1 1\nParis 0 2\nice 4 0\n").unwrap();
    let counts =
        [("ice", 2), ("paris", 1), ("zzqx", 1)].map(|(word, count)| (word.to_owned(), count));
    let settings = settings(&["--recipe", "article", "--centre", "false"]);
    let (vocabulary, table) =
        word_table::read(&path, &counts.into_iter().collect(), &settings).unwrap();
    assert_eq!(Vec::from_iter(vocabulary.entries()), ["", "ice", "paris", "snow"]);
    assert_eq!(table.values, [0.0, 0.0, 4.0, 0.0, 0.0, 2.0, 0.0, 1.0]);
}
