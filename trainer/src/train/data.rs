//! What a run learns from, and what is held out to measure it.

use std::path::Path;

use anyhow::{Result, ensure};
use rand::seq::SliceRandom;
use rustc_hash::FxHashSet;
use shared::{Model, table::Scale};
use xxhash_rust::xxh3::{Xxh3, xxh3_64, xxh3_64_with_seed};

use super::{Inputs, RecipeName, Settings, labels, own_labels, scores, written::Topics};
use crate::{
    files::{
        full_model, input,
        texts::{self, Labelled, Labels, Pair, Source, read_pairs},
    },
    random::{Stream, seeded},
};

/// Enough to fit a slope and a bias closely.
const CALIBRATION_PAIRS: usize = 8_000;
const FEWEST_PAIRS: usize = 10;
/// A neighbour that the starting model is in doubt about may fall either way, and proves no harm.
const SURELY_DIFFERENT: f32 = 0.3;
/// Past this, hard negatives are added to the validation pairs.
const MOST_DUPLICATES_FOR_EACH_OTHER: usize = 3;
/// With `--open`, the pairs drawn from the model-written questions to train on, and from their
/// held-out topics to validate on. They stand beside the mined pairs, if `--texts` has those.
const WRITTEN_PAIRS: [usize; 2] = [20_000, 1_000];
/// One mined pair in this many is held out, in every run alike.
const MINED_HELD_OUT: u64 = 10;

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

    fn read_own_labels(&mut self, path: &Path, inputs: &Inputs, settings: &Settings) -> Result<()> {
        let name = input::name(path);
        let miner = || {
            let model = inputs.from.as_deref().unwrap_or(Path::new("open"));
            full_model(model).map(|(model, _)| model)
        };
        match texts::read_labels(path, &inputs.read)? {
            Labels::Classes(labelled) => self.take_classes(labelled, &miner()?, inputs, settings),
            Labels::Pairs(pairs, scale) => {
                let duplicates_alone = pairs.iter().all(|pair| pair.label == 1.0);
                ensure!(
                    duplicates_alone || pairs.iter().any(|pair| pair.label != pairs[0].label),
                    "{name}: every pair has the same label; training needs duplicates"
                );
                self.scale = scale;
                self.take_pairs(&name, pairs, inputs, settings)?;
                if scale == Scale::Binary && (duplicates_alone || inputs.from.is_some()) {
                    self.add_neighbours(&name, &miner()?)?;
                }
                Ok(())
            }
        }
    }

    fn take_pairs(
        &mut self,
        name: &str,
        mut train: Vec<Pair>,
        inputs: &Inputs,
        settings: &Settings,
    ) -> Result<()> {
        let count = train.len();
        ensure!(
            count >= FEWEST_PAIRS,
            "{name}: {count} pairs are too few; training needs {FEWEST_PAIRS}"
        );
        train.shuffle(&mut seeded(settings.seed, &[Stream::Split as usize]));
        if inputs.from.is_some() {
            // A small file often pairs one question with several. Split across the sets, they would
            // flatter the result.
            train.sort_by_cached_key(|pair| {
                xxh3_64_with_seed(pair.questions[0].as_bytes(), settings.seed)
            });
        }
        self.valid = match &inputs.valid {
            Some(path) => self.read_like_train(path, inputs)?,
            None => train.split_off(count - settings.held_out.min(count / 5)),
        };
        let calibrating =
            if settings.recipe == RecipeName::Full { CALIBRATION_PAIRS.min(count / 10) } else { 0 };
        // A user's pairs are too few to spare more, and two fitted numbers hardly flatter the rest.
        self.calibration = if inputs.from.is_some() && inputs.valid.is_none() {
            self.valid.clone()
        } else {
            train.split_off(train.len() - calibrating)
        };
        self.train = train;
        Ok(())
    }

    /// Two questions that no pair joins may be duplicates all the same, so the label of such
    /// neighbours is the model's present opinion, which keeps it from drifting there.
    fn add_neighbours(&mut self, name: &str, model: &Model) -> Result<()> {
        let mine = |pairs: &[Pair]| {
            let given: FxHashSet<_> = pairs.iter().map(Pair::in_order).collect();
            let labelled = Labelled::of_pairs(name, pairs);
            let mut mined = own_labels::hard_negatives(model, &labelled);
            mined.retain(|pair| !given.contains(&pair.in_order()));
            for (score, pair) in scores(model, &mined)?.iter().zip(&mut mined) {
                pair.label = score.probability as f32;
            }
            anyhow::Ok((labelled, mined))
        };
        let [(_, trained), (collection, held_out)] = [mine(&self.train)?, mine(&self.valid)?];
        self.train.extend(trained);
        let denied = held_out.iter().filter(|pair| pair.label < SURELY_DIFFERENT);
        self.hard_negatives = denied.map(|pair| Pair { label: 0.0, ..pair.clone() }).collect();
        self.calibration.extend(held_out);
        // Accuracy on little but duplicates would reward a model that says yes to everything.
        let duplicates = self.valid.iter().filter(|pair| pair.label == 1.0).count();
        if duplicates > MOST_DUPLICATES_FOR_EACH_OTHER * (self.valid.len() - duplicates) {
            self.valid.extend(self.hard_negatives.iter().take(duplicates).cloned());
        }
        self.collections.push(collection);
        Ok(())
    }

    fn take_classes(
        &mut self,
        labelled: Labelled,
        model: &Model,
        inputs: &Inputs,
        settings: &Settings,
    ) -> Result<()> {
        let [trained, held_out] = own_labels::split(labelled, settings.seed);
        [self.train, self.valid] =
            [&trained, &held_out].map(|part| own_labels::duplicates(part, settings.seed));
        ensure!(
            self.train.len() >= FEWEST_PAIRS && !self.valid.is_empty(),
            "{}: too few rows have a duplicate; training needs about {}",
            trained.name,
            4 * FEWEST_PAIRS
        );
        self.train.extend(own_labels::hard_negatives(model, &trained));
        self.hard_negatives = own_labels::hard_negatives(model, &held_out);
        ensure!(!self.hard_negatives.is_empty(), "{}: training needs more classes", trained.name);
        self.valid.extend(self.hard_negatives.iter().cloned());
        self.calibration = self.valid.clone();
        if let Some(path) = &inputs.valid {
            self.valid = self.read_like_train(path, inputs)?;
        }
        self.collections.push(held_out);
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
