//! Teaches the encoder the teacher's sentence vectors, so that it knows more than Quora does.

use std::sync::Arc;

use anyhow::Result;
use candle_core::Tensor;
use rand::seq::SliceRandom;
use rustc_hash::FxHashMap;
use shared::{
    kernels::{Matrix, dot},
    model::Weights,
    text::{Text, is_stop_word},
    vocabulary::Vocabulary,
};
use xxhash_rust::xxh3::xxh3_64;

use super::{Corpus, Full, Topics, WordNet};
use crate::{
    ops::{Engine, Floats, Staging},
    progress,
    random::{Stream, seeded},
    recipes::batch::Questions,
    train::{
        Learner, Settings,
        leaves::{Leaves, download},
        objective::{Objective, Pass},
    },
};

/// Embeddings have far to go in few steps here, so they move faster than on pairs.
const EMBEDDING_SPEED_UP: f32 = 10.0;
const BATCH: usize = 256;

/// A unit vector for each of some normalised texts.
pub struct Targets {
    texts: Vec<Arc<str>>,
    places: FxHashMap<Arc<str>, usize>,
    vectors: Matrix,
}

impl Targets {
    pub fn new(texts: Vec<Arc<str>>, vectors: Matrix) -> Self {
        Self { places: texts.iter().cloned().zip(0..).collect(), texts, vectors }
    }

    fn vector(&self, text: &str) -> Option<&[f32]> {
        self.places.get(text).map(|&place| self.vectors.row(place))
    }

    pub fn cosine(&self, first: &str, second: &str) -> Option<f32> {
        Some(dot(self.vector(first)?, self.vector(second)?))
    }

    pub fn stage(&self, texts: &[&str], staging: &mut Staging) -> StagedTargets {
        let zeros = vec![0.0; self.vectors.columns];
        let found: Vec<_> = texts.iter().map(|text| self.vector(text)).collect();
        let values = found.iter().flat_map(|row| row.unwrap_or(&zeros)).copied();
        StagedTargets {
            vectors: staging.floats(zeros.len(), values),
            count: found.iter().flatten().count() as f64,
        }
    }
}

/// A batch's targets, with zeros for the texts that have none.
pub struct StagedTargets {
    vectors: Floats,
    count: f64,
}

impl StagedTargets {
    /// The mean of 1 - cosine.
    pub fn loss(&self, leaves: &Leaves, vectors: &Tensor) -> Result<Tensor> {
        let cosines =
            (vectors * leaves.inputs.floats(&self.vectors)?)?.sum_keepdim(1)?.sum_keepdim(0)?;
        Ok(cosines.affine(-1.0 / self.count.max(1.0), self.count.min(1.0))?)
    }
}

/// What the teacher is asked about: training questions, some as keywords or half typed and some
/// picked for their rare words; and for the sake of other subjects, the model-written questions,
/// every word of the vocabulary and WordNet's definitions.
///
/// They are chosen by hash and not by seed, so that runs share the teacher's cached answers.
pub fn texts(
    corpus: &Corpus,
    topics: &Topics,
    vocabulary: &Vocabulary,
    wordnet: &WordNet,
    questions: usize,
) -> Vec<Arc<str>> {
    let sample = |mut texts: Vec<Arc<str>>, count: usize| {
        texts.sort_by_cached_key(|text| xxh3_64(text.as_bytes()));
        texts.truncate(count);
        texts
    };
    let mut texts = sample(corpus.questions.clone(), questions);
    let fragments = texts.iter().filter_map(|text| {
        let words: Vec<&str> = text.split(' ').collect();
        match xxh3_64(text.as_bytes()) % 12 {
            0 => Some(
                words.into_iter().filter(|word| !is_stop_word(word)).collect::<Vec<_>>().join(" "),
            ),
            1 => Some(words[..words.len() * 2 / 3].join(" ")),
            _ => None,
        }
    });
    texts.extend(fragments.map(Arc::from).collect::<Vec<_>>());
    texts.extend(with_new_words(&corpus.questions, &texts, questions / 3));
    let words = vocabulary.entries().filter(|entry| entry.starts_with(char::is_alphabetic));
    texts.extend(sample(words.map(Arc::from).collect(), questions / 4));
    let definitions =
        wordnet.definitions.iter().map(|text| Text::beginning_of(text).as_str().into());
    texts.extend(sample(definitions.collect(), questions * 3 / 4));
    texts.extend(sample(topics.texts().cloned().collect(), questions * 2));
    texts.retain(|text| !text.is_empty());
    texts.sort();
    texts.dedup();
    texts
}

/// Up to `count` of `candidates` that each bring a word which the chosen texts hardly have.
fn with_new_words(candidates: &[Arc<str>], chosen: &[Arc<str>], count: usize) -> Vec<Arc<str>> {
    const ENOUGH_USES: usize = 3;
    let mut uses = FxHashMap::<&str, usize>::default();
    chosen
        .iter()
        .flat_map(|text| text.split(' '))
        .for_each(|word| *uses.entry(word).or_default() += 1);
    let mut candidates: Vec<&Arc<str>> = candidates.iter().collect();
    // From the far end of the order that the others were taken in.
    candidates.sort_by_cached_key(|text| !xxh3_64(text.as_bytes()));

    let mut taken = Vec::new();
    for text in candidates {
        let is_new = |word: &str| {
            word.bytes().all(|byte| byte.is_ascii_lowercase())
                && uses.get(word).is_none_or(|&uses| uses < ENOUGH_USES)
        };
        if taken.len() < count && text.split(' ').any(is_new) {
            text.split(' ').for_each(|word| *uses.entry(word).or_default() += 1);
            taken.push(text.clone());
        }
    }
    taken
}

struct Imitation<'a>(&'a Full);

impl Objective for Imitation<'_> {
    type Example = Arc<str>;
    type Batch = (Questions, StagedTargets);

    fn stage(&self, texts: &[Arc<str>], staging: &mut Staging) -> Self::Batch {
        let texts: Vec<&str> = texts.iter().map(|text| &**text).collect();
        (self.0.stage_questions(&texts, staging).0, self.0.targets.stage(&texts, staging))
    }

    fn pass(&self, leaves: &mut Leaves, (questions, targets): &Self::Batch) -> Result<Pass> {
        let encoded = self.0.encode(leaves, questions)?;
        let mean = ((encoded.search + encoded.sentence)? * 0.5)?;
        Ok(Pass { loss: targets.loss(leaves, &mean)?, scores: None })
    }
}

pub fn pretrain(
    full: &Full,
    engine: &Engine,
    weights: Weights,
    settings: &Settings,
) -> Result<Weights> {
    let mut texts = full.targets.texts.clone();
    if texts.is_empty() {
        return Ok(weights);
    }
    let settings = Settings {
        epochs: settings.pretrain_epochs,
        batch: BATCH,
        embedding_rate: settings.embedding_rate * EMBEDDING_SPEED_UP,
        ..settings.clone()
    };
    let mut learner = Learner::new(engine, weights, &settings)?;
    let mut random = seeded(settings.seed, &[Stream::Examples as usize]);
    let bar = progress::bar("pretraining", 100 * settings.epochs as u64);
    for epoch in 0..settings.epochs {
        texts.shuffle(&mut random);
        let advance = |done: f32| bar.set_position((100.0 * (epoch as f32 + done)) as u64);
        let cosine =
            1.0 - learner.train_epoch(&Imitation(full), &texts, epoch, &settings, advance)?.loss();
        bar.suspend(|| {
            log!("pretraining {}/{}: cosine to the teacher {cosine:.4}", epoch + 1, settings.epochs)
        });
    }
    learner.learned.append(&mut learner.frozen);
    download(&learner.learned)
}
