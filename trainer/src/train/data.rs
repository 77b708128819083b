//! The labelled pairs of a run, and how they are divided.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use rand::seq::SliceRandom;
use shared::table::Scale;
use xxhash_rust::xxh3::{Xxh3, xxh3_64_with_seed};

use super::{Inputs, RecipeName, Settings};
use crate::{
    files::pairs::{PairFile, ReadOptions, Row},
    random::{Stream, seeded},
};

/// Enough to fit a slope and a bias closely.
const CALIBRATION_PAIRS: usize = 8_000;
const FEWEST_PAIRS: usize = 10;

#[derive(Clone)]
pub struct Pair {
    pub questions: [String; 2],
    pub label: f32,
}

pub struct Data {
    pub train: Vec<Pair>,
    pub valid: Vec<Pair>,
    /// Held out of `train`, so that it has its balance of labels. The article's recipe has none.
    pub calibration: Vec<Pair>,
    /// Scored once, when the model is finished.
    pub test: Vec<Pair>,
    pub scale: Scale,
    /// Changes when any question or label does.
    pub fingerprint: u64,
}

impl Data {
    pub fn read(inputs: &Inputs, settings: &Settings) -> Result<Self> {
        let path = inputs.data.as_ref().context("--data is missing")?;
        let mut hash = Xxh3::new();
        let (mut train, scale) = read_pairs(path, &inputs.read, &mut hash)?;
        let (count, name) = (train.len(), path.display());
        ensure!(
            count >= FEWEST_PAIRS,
            "{name}: {count} pairs are too few; training needs {FEWEST_PAIRS}"
        );
        ensure!(
            train.iter().any(|pair| pair.label != train[0].label),
            "{name}: every pair has the same label; training needs duplicates and others"
        );
        train.shuffle(&mut seeded(settings.seed, &[Stream::Split as usize]));
        if inputs.from.is_some() {
            // A small file often pairs one question with several. Split across the sets, they would
            // flatter the result.
            train.sort_by_cached_key(|pair| {
                xxh3_64_with_seed(pair.questions[0].as_bytes(), settings.seed)
            });
        }
        let other_set = |path: &Path, hash: &mut Xxh3| {
            let (pairs, own_scale) = read_pairs(path, &inputs.read, hash)?;
            ensure!(!pairs.is_empty(), "{}: there are no pairs in it", path.display());
            ensure!(
                own_scale == scale,
                "{}: its labels are not on the scale of {name}",
                path.display()
            );
            Ok(pairs)
        };
        let valid = match &inputs.valid {
            Some(path) => other_set(path, &mut hash)?,
            None => train.split_off(count - settings.held_out.min(count / 5)),
        };
        let test = inputs
            .test
            .as_deref()
            .map_or(Ok(Vec::new()), |path| other_set(path, &mut Xxh3::new()))?;
        let calibrating =
            if settings.recipe == RecipeName::Full { CALIBRATION_PAIRS.min(count / 10) } else { 0 };
        // A user's pairs are too few to spare more, and two fitted numbers hardly flatter the rest.
        let calibration = if inputs.from.is_some() && inputs.valid.is_none() {
            valid.clone()
        } else {
            train.split_off(train.len() - calibrating)
        };
        Ok(Self { train, valid, calibration, test, scale, fingerprint: hash.digest() })
    }

    /// Never quite 0 or 1, so that its odds are finite.
    pub fn duplicate_share(&self) -> f64 {
        let sum: f64 = self.train.iter().map(|pair| f64::from(pair.label)).sum();
        (sum + 0.5) / (self.train.len() + 1) as f64
    }
}

fn read_pairs(path: &Path, options: &ReadOptions, hash: &mut Xxh3) -> Result<(Vec<Pair>, Scale)> {
    let mut file = PairFile::open(path, options)?.with_labels();
    let mut pairs = Vec::new();
    let to_pair =
        |row: &Row| Pair { questions: row.pair.questions().map(str::to_owned), label: row.label };
    file.process(
        |rows| Ok(rows.iter().map(to_pair).collect::<Vec<_>>()),
        |chunk| {
            pairs.extend(chunk);
            Ok(())
        },
    )?;
    for Pair { questions: [first, second], label } in &pairs {
        [first.as_bytes(), b"\0", second.as_bytes(), &label.to_le_bytes()]
            .iter()
            .for_each(|bytes| hash.update(bytes));
    }
    Ok((pairs, file.reader.scale().unwrap_or(Scale::Binary)))
}
