//! Where the full recipe's weights start: from the teacher, or from a trained model.

use std::path::Path;

use anyhow::{Result, ensure};
use rayon::prelude::*;
use shared::{
    Model,
    kernels::{Matrix, add_scaled, normalise},
    model::{Calibration, Card},
    model_file::{ModelFile, Weights},
    text::Words,
    vocabulary::{TokenId, Unit, Vocabulary},
};

use super::{Corpus, Targets, WordNet, network, subspace, syllabus, teacher::Teacher};
use crate::{
    data::{Data, mining},
    files::full_model,
    learning::Checkpoint,
    recipes::initial::{centre, embedding_table},
    settings::{Inputs, Settings},
};

/// A piece that makes up this share of all text starts at half the weight of a rare one.
const HALF_WEIGHT_FREQUENCY: f32 = 0.003;
/// Enough texts to find how the teacher's vectors lie to ours.
const ALIGNED_TEXTS: usize = 30_000;

pub struct Start {
    pub vocabulary: Vocabulary,
    pub card: Card,
    pub weights: Weights,
    pub targets: Targets,
}

/// With `--start`, the weights are a trained model's, and only the targets are the teacher's.
pub fn from_teacher(
    data: &Data,
    inputs: &Inputs,
    corpus: &Corpus,
    wordnet: &WordNet,
    settings: &Settings,
) -> Result<Start> {
    let teacher = Teacher::load(inputs.teacher.as_deref())?;
    let (pieces, table) = teacher.pieces();
    let (model, start) = match &inputs.start {
        Some(path) => {
            let (model, mut start) = trained(path)?;
            Checkpoint::unround(path, &mut start.weights)?;
            start.card.ranker = None;
            (Some(model), start)
        }
        None => (None, untrained(pieces.clone(), table.clone(), corpus, settings)?),
    };

    let asked = if settings.features_only { 0 } else { settings.teacher_questions };
    let texts = syllabus::texts(data, corpus, (&pieces, &table), wordnet, asked);
    if texts.is_empty() {
        return Ok(start);
    }
    let mut answers = teacher.vectors(&pieces, &texts)?;
    // Turned to face what the network says now, the targets start out half learned.
    let stride = texts.len().div_ceil(ALIGNED_TEXTS);
    let sample = Vec::from_iter(texts.iter().step_by(stride));
    let width = start.weights["embedding"].columns;
    let values = if let Some(model) = model {
        centre(&mut answers, texts.len());
        mining::search_vectors(&model, &sample)
    } else {
        answers = subspace::principal_components(answers, width);
        sample.par_iter().flat_map_iter(|text| start.bag(text)).collect()
    };
    let vectors = subspace::rotate(&answers, stride, &Matrix { columns: width, values })?;
    Ok(Start { targets: Targets::new(texts, vectors), ..start })
}

impl Start {
    fn new(vocabulary: Vocabulary, card: Card, weights: Weights) -> Self {
        let none = Matrix { columns: weights["embedding"].columns, values: Vec::new() };
        Self { vocabulary, card, weights, targets: Targets::new(Vec::new(), none) }
    }

    fn bag(&self, text: &str) -> Vec<f32> {
        let (embedding, importance) = (&self.weights["embedding"], &self.weights["importance"]);
        let mut bag = vec![0.0; embedding.columns];
        for row in rows(&self.vocabulary, text) {
            add_scaled(&mut bag, importance.values[row].exp(), embedding.row(row));
        }
        normalise(&mut bag);
        bag
    }
}

fn untrained(
    vocabulary: Vocabulary,
    table: Matrix,
    corpus: &Corpus,
    settings: &Settings,
) -> Result<Start> {
    ensure!(settings.width <= table.columns, "--width is over the teacher's, {}", table.columns);
    let count = table.rows();
    let table = subspace::principal_components(table, settings.width);
    let embedding = embedding_table(table, count, settings.vector_length);

    let mut counts = vec![0.0f32; embedding.rows()];
    let used = corpus.questions.iter().flat_map(|question| rows(&vocabulary, question));
    used.for_each(|row| counts[row] += 1.0);
    let half_weight = HALF_WEIGHT_FREQUENCY * counts.iter().sum::<f32>().max(1.0);
    let importance = counts.iter().map(|count| -(count / half_weight).ln_1p()).collect();
    let weights = network::initial_weights(embedding, importance, settings);
    Ok(Start::new(vocabulary, Card::new(Unit::Pieces, settings.vector_length), weights))
}

fn trained(path: &Path) -> Result<(Model, Start)> {
    let (model, bytes) = full_model(path)?;
    let file = ModelFile::parse(&bytes)?;
    let mut weights = file.weights()?;
    weights.entry("importance".into()).and_modify(|importance| importance.columns = 1);
    let card = Card { calibration: Calibration::default(), quality: None, ..file.card };
    Ok((model, Start::new(file.vocabulary, card, weights)))
}

fn rows(vocabulary: &Vocabulary, text: &str) -> impl Iterator<Item = usize> + use<> {
    vocabulary.tokens(&Words::new(text.into())).into_iter().filter_map(|token| match token.id {
        TokenId::Row(row) => Some(row as usize),
        TokenId::Unknown(_) => None,
    })
}

/// The model is its own teacher here, so that its search vectors stay near what they were.
pub fn from_model(path: &Path, corpus: &Corpus) -> Result<Start> {
    let (model, start) = trained(path)?;
    let values = mining::search_vectors(&model, &corpus.questions);
    let vectors = Matrix { columns: start.weights["embedding"].columns, values };
    Ok(Start { targets: Targets::new(corpus.questions.clone(), vectors), ..start })
}
