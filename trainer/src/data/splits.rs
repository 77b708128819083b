//! Divides what `--data` holds into pairs to train, to validate and to calibrate on.

use std::path::Path;

use anyhow::{Result, ensure};
use rand::seq::SliceRandom;
use rustc_hash::FxHashSet;
use shared::{Model, table::Scale};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Data, Pair, own_labels, scores};
use crate::{
    files::{
        full_model, input,
        texts::{self, Labelled, Labels},
    },
    random::{Stream, seeded},
    settings::{Inputs, RecipeName, Settings},
};

/// Enough to fit a slope and a bias closely.
const CALIBRATION_PAIRS: usize = 8_000;
const FEWEST_PAIRS: usize = 10;
/// A neighbour that the starting model is in doubt about may fall either way, and proves no harm.
const SURELY_DIFFERENT: f32 = 0.3;
/// Past this, hard negatives are added to the validation pairs.
const MOST_DUPLICATES_FOR_EACH_OTHER: usize = 3;

impl Data {
    pub(super) fn read_own_labels(
        &mut self,
        path: &Path,
        inputs: &Inputs,
        settings: &Settings,
    ) -> Result<()> {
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
}
