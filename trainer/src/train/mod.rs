//! The `train` command: flags, then data, then a recipe, then a [`run::Run`].

mod export;
mod folder;
mod plot;
mod ranking;
mod report;
mod review;
mod run;
mod summary;

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use clap::{ArgMatches, builder::ArgPredicate::IsPresent, parser::ValueSource};
use serde::Serialize;

use crate::{
    data::Data,
    device,
    files::quora,
    learning::{Checkpoint, Record},
    ops::Engine,
    recipes::{Article, Full},
    settings::{Inputs, RecipeName, Settings},
};
use folder::Folder;
use run::Run;

#[derive(clap::Args)]
pub struct Train {
    /// The run's folder, for its model, checkpoint and report [default: the next runs/N]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Go on from the checkpoint in --out, with its inputs and settings
    #[arg(long)]
    resume: bool,
    /// Where to train [--from: cpu, since it takes seconds]
    #[arg(long, value_enum, default_value = "auto", default_value_if("from", IsPresent, "cpu"))]
    device: device::Choice,
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    settings: Settings,
}

impl Train {
    /// `given` tells the flags that the user typed from those left at their defaults.
    pub fn run(self, given: &ArgMatches) -> Result<()> {
        let Self { out, resume, device, mut inputs, mut settings } = self;
        // First, since this may hand the whole command over to another process.
        let engine = device::open(device)?;
        inputs.make_absolute();
        let is_typed = |name| given.value_source(name) == Some(ValueSource::CommandLine);
        if !matches!(engine, Engine::Cpu) && inputs.from.is_none() && !is_typed("batch") {
            settings.enlarge_steps();
        }
        settings.complete();

        let mut resumed = None;
        if resume {
            let folder = Folder::reopen(out.as_deref())?;
            let checkpoint = Checkpoint::read(&folder.checkpoint())?;
            let saved = &checkpoint.record;
            // Its files may have moved, and fingerprints vouch for what is in them.
            inputs = overlay(&saved.inputs, &inputs, given, |name| {
                matches!(
                    name,
                    "data" | "valid" | "test" | "vectors" | "teacher" | "wordnet" | "texts"
                )
            })?;
            settings = overlay(&saved.settings, &settings, given, |name| {
                matches!(name, "epochs" | "batch" | "learning_rate" | "shards" | "tempering")
            })?;
            resumed = Some((folder, checkpoint));
        }
        settings.check()?;
        check_inputs(&inputs, &settings)?;
        if inputs.data.is_none() && !settings.open {
            let [train, dev] = quora::fetch()?;
            inputs.data = Some(train);
            inputs.test.get_or_insert(dev);
            // The user cannot be asked to mend a published file. Each such row is still reported.
            inputs.read.skip_bad_rows = true;
        }
        let data = Data::read(&inputs, &settings)?;
        let (folder, checkpoint) = match resumed {
            Some((folder, checkpoint)) => {
                let unchanged = checkpoint.record.data_fingerprint == data.fingerprint;
                ensure!(unchanged, "the pairs have changed since this run began; start a new run");
                (folder, Some(checkpoint))
            }
            None => (Folder::create(out.as_deref())?, None),
        };
        log!(
            "{}: {} pairs to train on, {} to validate on, {} to calibrate on",
            folder.path.display(),
            data.train.len(),
            data.valid.len(),
            data.calibration.len(),
        );

        let record = Record {
            inputs,
            settings,
            data_fingerprint: data.fingerprint,
            rebuilt_fingerprint: 0,
            steps: 0,
            history: Vec::new(),
        };
        let run = Run { engine, folder, data, record };
        match run.record.settings.recipe {
            RecipeName::Article => run.train::<Article>(checkpoint),
            RecipeName::Full => run.train::<Full>(checkpoint),
        }
    }
}

/// An input that the recipe would ignore is a mistake worth stopping for.
fn check_inputs(inputs: &Inputs, settings: &Settings) -> Result<()> {
    let Inputs { vectors, from, teacher, wordnet, ensemble, start, texts, .. } = inputs;
    let for_full = [from, start, teacher, texts, wordnet].iter().any(|path| path.is_some())
        || !ensemble.is_empty()
        || settings.open;
    ensure!(from.is_none() || inputs.data.is_some(), "--from needs your own labels: --data FILE");
    match settings.recipe {
        RecipeName::Article if for_full => {
            bail!(
                "--from, --start, --open, --teacher, --texts, --wordnet and --ensemble are for --recipe full"
            )
        }
        RecipeName::Article if vectors.is_none() => {
            bail!("--recipe article needs word vectors: --vectors FILE")
        }
        RecipeName::Full if vectors.is_some() => bail!("--vectors is for --recipe article"),
        _ => Ok(()),
    }
}

/// The saved values, with the typed flags that `may_change`. Any other typed flag must agree.
fn overlay<T: Serialize + serde::de::DeserializeOwned>(
    saved: &T,
    typed: &T,
    given: &ArgMatches,
    may_change: impl Fn(&str) -> bool,
) -> Result<T> {
    let (mut merged, typed) = (serde_json::to_value(saved)?, serde_json::to_value(typed)?);
    for (name, value) in typed.as_object().into_iter().flatten() {
        if given.value_source(name) == Some(ValueSource::CommandLine) && merged[name] != *value {
            let flag = name.replace('_', "-");
            ensure!(
                may_change(name),
                "this run began with --{flag} {}; it cannot change now",
                merged[name]
            );
            merged[name] = value.clone();
        }
    }
    Ok(serde_json::from_value(merged)?)
}
