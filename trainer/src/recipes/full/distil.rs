//! Teaches the encoder the teacher's sentence vectors, so that it knows more than the pairs do.

use std::sync::Arc;

use anyhow::Result;
use candle_core::Tensor;
use rand::{
    Rng,
    seq::{IndexedRandom, SliceRandom},
};
use rustc_hash::FxHashMap;
use shared::{
    kernels::{Matrix, dot},
    model_file::Weights,
};

use super::{Example, Full};
use crate::{
    learning::{
        Learner,
        leaves::{Leaves, download},
        objective::{Objective, Pass},
    },
    ops::{Engine, Floats, Staging},
    progress,
    random::{Random, Stream, seeded},
    recipes::batch::Questions,
    settings::Settings,
};

/// Embeddings have far to go in few steps here, so they move faster than on pairs.
const EMBEDDING_SPEED_UP: f32 = 10.0;
/// The share of texts that are read with typos. Their targets stay those of the right spelling.
const MISSPELT: f64 = 0.06;

/// Texts under this cosine are taken to differ without being read.
pub const DISTANT: f32 = 0.62;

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

    pub fn vector(&self, text: &str) -> Option<&[f32]> {
        self.places.get(text).map(|&place| self.vectors.row(place))
    }

    /// Two texts at random. The rare two that are near might be duplicates, and are passed over.
    pub fn unrelated_pair(&self, random: &mut Random) -> Option<Example> {
        let texts: [Arc<str>; 2] = self.texts.choose_multiple_array(random)?;
        (self.cosine(&texts[0], &texts[1])? < DISTANT).then(|| Example::new(texts, 0.0))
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

struct Imitation<'a>(&'a Full);

impl Objective for Imitation<'_> {
    /// What the encoder reads, and what the teacher read.
    type Example = [Arc<str>; 2];
    type Batch = (Questions, StagedTargets);

    fn stage(&self, texts: &[Self::Example], staging: &mut Staging) -> Self::Batch {
        let [read, taught] =
            [0, 1].map(|side| Vec::from_iter(texts.iter().map(|both| &*both[side])));
        (self.0.stage_questions(&read, staging).0, self.0.targets.stage(&taught, staging))
    }

    fn pass(&self, leaves: &mut Leaves, (questions, targets): &Self::Batch) -> Result<Pass> {
        let encoded = self.0.encode(leaves, questions, 0.0)?;
        Ok(Pass { loss: targets.loss(leaves, &encoded.search)?, scores: None })
    }
}

pub fn pretrain(
    full: &Full,
    engine: &Engine,
    weights: Weights,
    settings: &Settings,
) -> Result<Weights> {
    let mut texts = full.targets.texts.clone();
    if texts.is_empty() || settings.pretrain_epochs == 0 {
        return Ok(weights);
    }
    let settings = Settings {
        epochs: settings.pretrain_epochs,
        // As many texts as a step of pairs has.
        batch: 2 * settings.batch,
        embedding_rate: settings.embedding_rate * EMBEDDING_SPEED_UP,
        ..settings.clone()
    };
    let mut learner = Learner::new(engine, weights, &settings)?;
    let mut random = seeded(settings.seed, &[Stream::Examples as usize]);
    let bar = progress::bar("pretraining", 100 * settings.epochs as u64);
    for epoch in 0..settings.epochs {
        texts.shuffle(&mut random);
        let example = |text: &Arc<str>| {
            let typed =
                random.random_bool(MISSPELT).then(|| full.maker.misspelt(text, &mut random));
            [typed.flatten().map_or_else(|| text.clone(), Arc::from), text.clone()]
        };
        let examples: Vec<_> = texts.iter().map(example).collect();
        let advance = |done: f32| bar.set_position((100.0 * (epoch as f32 + done)) as u64);
        let cosine = 1.0
            - learner.train_epoch(&Imitation(full), &examples, epoch, &settings, advance)?.loss();
        bar.suspend(|| {
            log!("pretraining {}/{}: cosine to the teacher {cosine:.4}", epoch + 1, settings.epochs)
        });
    }
    learner.learned.append(&mut learner.frozen);
    download(&learner.learned)
}
