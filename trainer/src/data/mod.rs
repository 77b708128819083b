//! What a run learns from, and what is held out to measure it.

pub mod labels;
pub mod mining;
mod own_labels;
mod splits;
pub mod written;

use std::path::Path;

use anyhow::{Result, ensure};
use rustc_hash::FxHashSet;
use shared::{Model, model::Score, table::Scale};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

pub use crate::files::texts::Pair;
use crate::{
    files::texts::{self, Labelled, Source, read_pairs},
    random::{Stream, seeded},
    settings::{Inputs, RecipeName, Settings},
};
use written::Topics;

/// With `--open`, the pairs drawn from the model-written questions to train on, and from their
/// held-out topics to validate on. They stand beside the mined pairs, if `--texts` has those.
const WRITTEN_PAIRS: [usize; 2] = [20_000, 1_000];
/// One mined pair in this many is held out, in every run alike.
const MINED_HELD_OUT: u64 = 10;

pub fn scores(model: &Model, pairs: &[Pair]) -> Result<Vec<Score>> {
    let texts = pairs.iter().map(|pair| pair.questions.each_ref().map(String::as_str));
    Ok(model.score_pairs(&Vec::from_iter(texts))?)
}

pub struct Data {
    pub train: Vec<Pair>,
    pub valid: Vec<Pair>,
    /// Held out of `train`, so that it has its balance of labels. The article's recipe has none.
    pub calibration: Vec<Pair>,
    /// Scored once, when the model is finished.
    pub test: Vec<Pair>,
    pub scale: Scale,
    /// What `--texts` holds, less `collections`.
    pub sources: Vec<Source>,
    /// The model-labelled neighbours among `sources`, unless they are `train` itself.
    pub mined: Vec<Pair>,
    pub topics: Topics,
    /// Near neighbours among a user's held-out questions that are no duplicates.
    pub hard_negatives: Vec<Pair>,
    /// Never trained on as pairs, so that the ranker is fitted on signals that do not flatter.
    pub collections: Vec<Labelled>,
    /// Changes when any question or label does.
    pub fingerprint: u64,
}

impl Default for Data {
    fn default() -> Self {
        let [train, valid, calibration, test, mined, hard_negatives] = Default::default();
        let (sources, topics, collections, fingerprint) = Default::default();
        let scale = Scale::Binary;
        Self {
            train,
            valid,
            calibration,
            test,
            scale,
            sources,
            mined,
            topics,
            hard_negatives,
            collections,
            fingerprint,
        }
    }
}

impl Data {
    pub fn read(inputs: &Inputs, settings: &Settings) -> Result<Self> {
        let mut data = Self::default();
        if settings.recipe == RecipeName::Full {
            data.read_texts(inputs, settings)?;
        }
        match &inputs.data {
            Some(path) => data.read_own_labels(path, inputs, settings)?,
            None => data.take_open_pairs(inputs)?,
        }
        if let Some(path) = &inputs.test {
            data.test = data.read_like_train(path, inputs)?;
        }
        data.fingerprint = data.hash();
        Ok(data)
    }

    fn read_texts(&mut self, inputs: &Inputs, settings: &Settings) -> Result<()> {
        if let Some(folder) = &inputs.texts {
            self.sources = texts::read_folder(folder)?;
            self.mined = labels::found_in(&self.sources);
        }
        if settings.written > 0.0 {
            self.topics =
                if inputs.from.is_some() { Topics::for_replay() } else { Topics::for_training() };
        }
        if inputs.from.is_none() {
            self.collections.extend(self.sources.iter_mut().filter_map(Source::hold_out));
            self.collections.extend(Topics::collections());
        }
        // Trained on as pairs, a collection's duplicates would flatter the ranker.
        let duplicates = self.collections.iter().flat_map(Labelled::classes).flatten();
        let duplicates: FxHashSet<&str> = duplicates.map(|row| &*row.question).collect();
        self.mined.retain(|pair| pair.in_order().iter().all(|text| !duplicates.contains(text)));
        let is_held_out =
            |pair: &mut Pair| xxh3_64(pair.questions[0].as_bytes()).is_multiple_of(MINED_HELD_OUT);
        self.valid = self.mined.extract_if(.., is_held_out).collect();
        Ok(())
    }

    fn take_open_pairs(&mut self, inputs: &Inputs) -> Result<()> {
        let random = &mut seeded(0, &[Stream::Split as usize]);
        let [train, valid] = [Topics::for_training(), Topics::held_out()];
        self.train = std::mem::take(&mut self.mined);
        self.train.extend((0..WRITTEN_PAIRS[0]).filter_map(|_| train.pair(random)));
        self.valid.retain(|pair| pair.label != 0.5);
        self.valid.extend((0..WRITTEN_PAIRS[1]).filter_map(|_| valid.pair(random)));
        // Two fitted numbers hardly flatter them.
        self.calibration = self.valid.clone();
        if let Some(path) = &inputs.valid {
            self.valid = self.read_like_train(path, inputs)?;
        }
        Ok(())
    }

    fn read_like_train(&self, path: &Path, inputs: &Inputs) -> Result<Vec<Pair>> {
        let ((pairs, scale), name) = (read_pairs(path, &inputs.read)?, path.display());
        ensure!(!pairs.is_empty(), "{name}: there are no pairs in it");
        ensure!(scale == self.scale, "{name}: its labels are not on the training pairs' scale");
        Ok(pairs)
    }

    fn hash(&self) -> u64 {
        let mut hash = Xxh3::new();
        for Pair { questions: [first, second], label } in self.train.iter().chain(&self.valid) {
            [first.as_bytes(), b"\0", second.as_bytes(), &label.to_le_bytes()]
                .iter()
                .for_each(|bytes| hash.update(bytes));
        }
        self.sources
            .iter()
            .flat_map(Source::questions)
            .for_each(|text| hash.update(text.as_bytes()));
        hash.digest()
    }

    /// Every question that is trained on, as it was typed.
    pub fn questions(&self) -> impl Iterator<Item = &str> {
        let paired = self.train.iter().flat_map(|pair| &pair.questions).map(String::as_str);
        let written = self.topics.wordings();
        paired.chain(written).chain(self.sources.iter().flat_map(Source::questions))
    }

    /// Never quite 0 or 1, so that its odds are finite.
    pub fn duplicate_share(&self) -> f64 {
        let sum: f64 = self.train.iter().map(|pair| f64::from(pair.label)).sum();
        (sum + 0.5) / (self.train.len() + 1) as f64
    }
}
