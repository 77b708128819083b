//! Where the full recipe's weights start: from the teacher, or from a trained model.

use std::{path::Path, sync::Arc};

use anyhow::{Result, ensure};
use rayon::prelude::*;
use shared::{
    kernels::{Matrix, add_scaled, normalise},
    model::{Calibration, Card, ModelFile, Weights},
    text::Words,
    vocabulary::{TokenId, Unit, Vocabulary},
};

use super::{Corpus, Targets, Topics, WordNet, distil, network, subspace, teacher::Teacher};
use crate::{files::load_model, recipes::initial::embedding_table, train::Settings};

/// A piece that makes up this share of all text starts at half the weight of a rare one.
const HALF_WEIGHT_FREQUENCY: f32 = 0.003;

pub struct Start {
    pub vocabulary: Vocabulary,
    pub card: Card,
    pub weights: Weights,
    pub targets: Targets,
}

pub fn from_teacher(
    folder: Option<&Path>,
    corpus: &Corpus,
    topics: &Topics,
    wordnet: &WordNet,
    settings: &Settings,
) -> Result<Start> {
    let teacher = Teacher::load(folder)?;
    let (vocabulary, pieces) = teacher.pieces();
    ensure!(settings.width <= pieces.columns, "--width is over the teacher's, {}", pieces.columns);
    let count = pieces.rows();
    let embedding = embedding_table(
        subspace::principal_components(pieces, settings.width, 0.0),
        count,
        settings.vector_length,
    );

    let mut counts = vec![0.0f32; embedding.rows()];
    corpus
        .questions
        .iter()
        .flat_map(|question| rows(&vocabulary, question))
        .for_each(|row| counts[row] += 1.0);
    let half_weight = HALF_WEIGHT_FREQUENCY * counts.iter().sum::<f32>().max(1.0);
    let importance: Vec<f32> = counts.iter().map(|count| -(count / half_weight).ln_1p()).collect();

    let asked = if settings.features_only { 0 } else { settings.teacher_questions };
    let texts = distil::texts(corpus, topics, &vocabulary, wordnet, asked);
    let mut vectors =
        Matrix { columns: settings.width, values: vec![0.0; texts.len() * settings.width] };
    if !texts.is_empty() {
        // Turned to face the first bags of embeddings, the targets start out half learned.
        vectors.values.par_chunks_mut(settings.width).zip(&texts).for_each(|(bag, text)| {
            rows(&vocabulary, text)
                .for_each(|row| add_scaled(bag, importance[row].exp(), embedding.row(row)));
            normalise(bag);
        });
        let answers = teacher.vectors(&vocabulary, &texts)?;
        vectors = subspace::rotate(
            subspace::principal_components(answers, settings.width, 0.5),
            &vectors,
        );
    }
    Ok(Start {
        vocabulary,
        card: Card::new(Unit::Pieces, settings.vector_length),
        weights: network::initial_weights(embedding, importance, settings),
        targets: Targets::new(texts, vectors),
    })
}

fn rows(vocabulary: &Vocabulary, text: &str) -> impl Iterator<Item = usize> + use<> {
    vocabulary.tokens(&Words::new(text.into())).into_iter().filter_map(|token| match token.id {
        TokenId::Row(row) => Some(row as usize),
        TokenId::Unknown(_) => None,
    })
}

/// The model is its own teacher here, so that its search vectors stay near what they were.
pub fn from_model(path: &Path, corpus: &Corpus) -> Result<Start> {
    let (model, bytes) = load_model(Some(path))?;
    let file = ModelFile::parse(&bytes)?;
    ensure!(
        file.card.unit == Unit::Pieces,
        "{}: --from needs a model of the full recipe",
        path.display()
    );
    let mut weights = file.weights()?;
    weights.entry("importance".into()).and_modify(|importance| importance.columns = 1);

    let search_vector = |text: &Arc<str>| Ok(model.encode(text)?.search_vector().to_vec());
    let vectors: Vec<Vec<f32>> =
        corpus.questions.par_iter().map(search_vector).collect::<Result<_>>()?;
    let vectors = Matrix { columns: vectors[0].len(), values: vectors.concat() };
    Ok(Start {
        card: Card { calibration: Calibration::default(), quality: None, ..file.card },
        vocabulary: file.vocabulary,
        weights,
        targets: Targets::new(corpus.questions.clone(), vectors),
    })
}
