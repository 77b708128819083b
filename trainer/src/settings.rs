//! Every training setting. Each has a flag, and all are saved in the checkpoint and the model.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{ArgAction, ValueEnum, builder::ArgPredicate::IsPresent};
use serde::{Deserialize, Serialize};

use crate::files::{built_in_model, pairs::ReadOptions};

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RecipeName {
    /// Word pieces, a bidirectional MaLSTM, alignment and the 15 features
    Full,
    /// MaLSTM over frozen word vectors, as published
    Article,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum OptimiserName {
    /// With a short warm-up, then a rate that falls to zero
    Adamw,

    /// At a constant rate
    Adadelta,
}

/// The files that a run reads. They stay out of the model, which gets published.
#[derive(clap::Args, Clone, Debug, Serialize, Deserialize)]
#[command(next_help_heading = "Inputs")]
pub struct Inputs {
    /// Labelled pairs, duplicates alone, classes or duplicate links to train on [default: download Quora's, in GLUE's split]
    #[arg(long, value_name = "FILE")]
    pub data: Option<PathBuf>,
    /// Labelled pairs to validate on, instead of holding some out
    #[arg(long, value_name = "FILE")]
    pub valid: Option<PathBuf>,
    /// Labelled pairs to score the finished model on, and nothing else
    #[arg(long, value_name = "FILE")]
    pub test: Option<PathBuf>,
    /// Word vectors for the article's recipe: word2vec, GloVe or fastText .vec, perhaps gzipped
    #[arg(long, value_name = "FILE")]
    pub vectors: Option<PathBuf>,
    /// Adapt this model to --data: a file, a run's folder, or a built-in one, `shipped` or `open`
    #[arg(long, value_name = "MODEL")]
    pub from: Option<PathBuf>,
    /// Run the whole recipe, teacher and all, from this model's weights
    #[arg(long, value_name = "MODEL", conflicts_with = "from")]
    pub start: Option<PathBuf>,
    /// A folder of further texts (.txt), pairs, classes and linked issues to learn from
    #[arg(long, value_name = "DIR")]
    pub texts: Option<PathBuf>,
    /// Write the near neighbours found in --texts to this file, for someone to label
    #[arg(long, value_name = "FILE", requires = "texts")]
    pub save_mined: Option<PathBuf>,
    /// A folder with a BERT encoder to learn from [default: download all-MiniLM-L6-v2]
    #[arg(long, value_name = "DIR")]
    pub teacher: Option<PathBuf>,
    /// WordNet 3's database folder, for synonyms, antonyms and definitions
    #[arg(long, value_name = "DIR")]
    pub wordnet: Option<PathBuf>,
    /// Trained models, whose mean probability is averaged into each label
    #[arg(long, value_name = "MODEL", num_args = 1..)]
    pub ensemble: Vec<PathBuf>,
    #[command(flatten)]
    #[serde(flatten)]
    pub read: ReadOptions,
}

impl Inputs {
    /// So that `--resume` works from any folder. `-` and a built-in model name no file, and stay.
    pub fn make_absolute(&mut self) {
        let Self {
            data, valid, test, vectors, from, start, texts, teacher, wordnet, ensemble, ..
        } = self;
        for path in [data, valid, test, vectors, from, start, texts, teacher, wordnet]
            .into_iter()
            .flatten()
            .chain(ensemble)
        {
            if path.exists()
                && built_in_model(path).is_none()
                && let Ok(absolute) = std::path::absolute(&*path)
            {
                *path = absolute;
            }
        }
    }
}

#[derive(clap::Args, Clone, Debug, Serialize, Deserialize)]
#[command(next_help_heading = "Settings")]
pub struct Settings {
    #[arg(long, value_enum, default_value = "full")]
    pub recipe: RecipeName,
    /// Train without Quora's pairs, on --texts and the project's model-written questions alone
    #[arg(long, conflicts_with_all = ["data", "from", "vectors"])]
    pub open: bool,
    /// Passes over the pairs [article: 25; --from: 6]
    #[arg(
        long,
        default_value = "16",
        default_value_if("recipe", "article", "25"),
        default_value_if("from", IsPresent, "6")
    )]
    pub epochs: usize,
    /// Pairs in a step [on a GPU: 512; article: 64; --from: 32]
    #[arg(
        long,
        default_value = "128",
        default_value_if("recipe", "article", "64"),
        default_value_if("from", IsPresent, "32")
    )]
    pub batch: usize,
    /// The same seed and --shards give the same model
    #[arg(long, default_value = "0")]
    pub seed: u64,
    /// Parts of a batch that a CPU runs in parallel; 0 is one for each thread, of 16 pairs or more
    #[arg(long, default_value = "0")]
    pub shards: usize,
    /// Pairs held out when there is no --valid, and a fifth of them at most [article: 40000]
    #[arg(long, default_value = "10000", default_value_if("recipe", "article", "40000"))]
    pub held_out: usize,
    /// [article: adadelta]
    #[arg(
        long,
        value_enum,
        default_value = "adamw",
        default_value_if("recipe", "article", "adadelta")
    )]
    pub optimiser: OptimiserName,
    /// [default: 0.002 for AdamW, or 0.004 with a GPU's batch; 3 for Adadelta; --from: 0.0007]
    #[arg(long, default_value_if("from", IsPresent, "0.0007"))]
    pub learning_rate: Option<f32>,
    /// The embeddings' rate, as a multiple of the learning rate; 0 freezes them [article, --from: 0]
    #[arg(
        long,
        default_value = "0.6",
        default_value_if("recipe", "article", "0"),
        default_value_if("from", IsPresent, "0")
    )]
    pub embedding_rate: f32,
    /// Adadelta's decay
    #[arg(long, default_value = "0.95")]
    pub rho: f32,
    /// The optimiser's epsilon [article: 1e-6]
    #[arg(
        long,
        default_value = "1e-8",
        default_value_if("optimiser", "adadelta", "1e-6"),
        default_value_if("recipe", "article", "1e-6")
    )]
    pub epsilon: f32,
    /// AdamW's decay of the layers' weights
    #[arg(long, default_value = "0.05")]
    pub weight_decay: f32,
    /// The limit on the norm of all gradients together
    #[arg(long, default_value = "1.25")]
    pub clip: f32,
    /// Export a running average of the weights over about this many epochs; 0 turns it off
    #[arg(long, default_value = "0.5")]
    pub average: f32,
    /// LSTM units in each direction [article: 50]
    #[arg(long, default_value = "128", default_value_if("recipe", "article", "50"))]
    pub units: usize,
    /// The forget gate's first bias
    #[arg(long, default_value = "1")]
    pub forget_bias: f32,
    /// The mean length that embeddings are scaled to [article: 3]
    #[arg(long, default_value = "6", default_value_if("recipe", "article", "3"))]
    pub vector_length: f32,

    /// Subtract the word vectors' mean
    #[arg(long, default_value = "true", action = ArgAction::Set, help_heading = ARTICLE)]
    pub centre: bool,
    /// Words to keep: the training pairs' commonest, then the vector file's first
    #[arg(long, default_value = "150000", help_heading = ARTICLE)]
    pub max_words: usize,

    /// The width of the embeddings and the search vector
    #[arg(long, default_value = "192", help_heading = FULL)]
    pub width: usize,
    /// Units in the layer that reads each piece in its context
    #[arg(long, default_value = "384", help_heading = FULL)]
    pub context: usize,
    /// The width of the alignment, which is --width at most
    #[arg(long, default_value = "128", help_heading = FULL)]
    pub alignment: usize,
    /// Units in the score layer
    #[arg(long, default_value = "192", help_heading = FULL)]
    pub score_units: usize,
    /// The share of activations dropped in training
    #[arg(long, default_value = "0.15", help_heading = FULL)]
    pub dropout: f32,
    /// Training questions whose vectors are learned from the teacher; 0 turns distillation off
    #[arg(long, default_value = "120000", help_heading = FULL)]
    pub teacher_questions: usize,
    /// Passes over the teacher's vectors before any pair is seen [--start: 0]
    #[arg(long, default_value = "6", default_value_if("start", IsPresent, "0"), help_heading = FULL)]
    pub pretrain_epochs: usize,
    /// The chance that a question is swapped for one that is its duplicate by transitivity
    #[arg(long, default_value = "0.4", help_heading = FULL)]
    pub implied: f64,
    /// Made-up pairs (typos, negations, swapped roles and more) for each real one [--open: 1.4; --from: 0.4]
    #[arg(long, default_value = "0.25", default_value_if("open", "true", "1.4"), default_value_if("from", IsPresent, "0.4"), help_heading = FULL)]
    pub made_up: f64,
    /// Pairs made by swapping in a synonym, for each real one [--open: 0.2]
    #[arg(long, default_value = "0.05", default_value_if("open", "true", "0.2"), help_heading = FULL)]
    pub synonyms: f64,
    /// Pairs from the project's model-written questions, for each real one [--open: 0.6; --from: 0.2]
    #[arg(long, default_value = "0.12", default_value_if("open", "true", "0.6"), default_value_if("from", IsPresent, "0.2"), help_heading = FULL)]
    pub written: f64,
    /// Pairs from --texts, for each real one [--open: 0.8]
    #[arg(long, default_value = "0.15", default_value_if("open", "true", "0.8"), help_heading = FULL)]
    pub text_pairs: f64,
    /// Pairs of the teacher's texts, drawn at random so that they are not forgotten, for each real one [--open: 1; --from: 0]
    #[arg(long, default_value = "0.15", default_value_if("open", "true", "1"), default_value_if("from", IsPresent, "0"), help_heading = FULL)]
    #[serde(default)]
    pub replayed: f64,
    /// How far the search cosine corrects the score; 0 turns that off
    #[arg(long, default_value = "1", help_heading = FULL)]
    pub tempering: f32,
    /// Score from the 15 features alone, as a baseline
    #[arg(long, help_heading = FULL)]
    pub features_only: bool,
}

const ARTICLE: &str = "Settings of the article's recipe";
const FULL: &str = "Settings of the full recipe";

impl Settings {
    /// A GPU's step is several hundred small launches, and each costs something however few pairs it serves.
    /// AdamW's rate rises with the square root of the batch. The article's recipe stays as published.
    pub fn enlarge_steps(&mut self) {
        if self.recipe == RecipeName::Full && self.optimiser == OptimiserName::Adamw {
            self.batch = 512;
            self.learning_rate.get_or_insert(0.004);
        }
    }

    /// Fills in what depends on the machine or on other flags, so that what is saved is explicit.
    pub fn complete(&mut self) {
        if self.shards == 0 {
            self.shards = rayon::current_num_threads().min(self.batch / 16).max(1);
        }
        self.learning_rate.get_or_insert(match self.optimiser {
            OptimiserName::Adadelta => 3.0,
            OptimiserName::Adamw => 0.002,
        });
    }

    pub fn check(&self) -> Result<()> {
        let limits = [
            ("epochs", self.epochs as f64, 0.0, 1e5),
            ("batch", self.batch as f64, 1.0, 65_536.0),
            ("held-out", self.held_out as f64, 1.0, 1e9),
            ("learning-rate", self.learning_rate.unwrap_or(1.0).into(), 1e-9, 100.0),
            ("embedding-rate", self.embedding_rate.into(), 0.0, 1e3),
            ("rho", self.rho.into(), 0.0, 1.0),
            ("epsilon", self.epsilon.into(), 1e-20, 1.0),
            ("weight-decay", self.weight_decay.into(), 0.0, 10.0),
            ("clip", self.clip.into(), 1e-6, 1e9),
            ("average", self.average.into(), 0.0, 1e3),
            ("units", self.units as f64, 1.0, 1_024.0),
            ("forget-bias", self.forget_bias.into(), -10.0, 10.0),
            ("vector-length", self.vector_length.into(), 1e-3, 1e3),
            ("max-words", self.max_words as f64, 200.0, 1e7),
            ("width", self.width as f64, 2.0, 1_024.0),
            ("context", self.context as f64, 1.0, 4_096.0),
            ("alignment", self.alignment as f64, 1.0, 1_024.0),
            ("text-pairs", self.text_pairs, 0.0, 10.0),
            ("score-units", self.score_units as f64, 1.0, 4_096.0),
            ("dropout", self.dropout.into(), 0.0, 0.9),
            ("tempering", self.tempering.into(), 0.0, 10.0),
            ("implied", self.implied, 0.0, 1.0),
            ("made-up", self.made_up, 0.0, 10.0),
            ("synonyms", self.synonyms, 0.0, 10.0),
            ("replayed", self.replayed, 0.0, 10.0),
            ("written", self.written, 0.0, 10.0),
        ];
        for (flag, value, least, most) in limits {
            ensure!((least..=most).contains(&value), "--{flag} must be from {least} to {most}");
        }
        ensure!(self.width.is_multiple_of(2), "--width must be even");
        Ok(())
    }
}

#[cfg(test)]
pub mod tests {
    use clap::Parser;

    use super::*;

    #[derive(Parser)]
    struct Flags {
        #[command(flatten)]
        inputs: Inputs,
        #[command(flatten)]
        settings: Settings,
    }

    fn parse(flags: &[&str]) -> Flags {
        Flags::parse_from(["asked-before"].iter().chain(flags))
    }

    pub fn inputs(flags: &[&str]) -> Inputs {
        parse(flags).inputs
    }

    pub fn settings(flags: &[&str]) -> Settings {
        let mut settings = parse(flags).settings;
        settings.complete();
        settings
    }

    #[test]
    fn a_gpu_s_larger_steps_leave_a_typed_rate_and_the_article_s_recipe_alone() {
        let on_gpu = |flags| {
            let mut settings = parse(flags).settings;
            settings.enlarge_steps();
            settings.complete();
            (settings.batch, settings.learning_rate.unwrap())
        };
        assert_eq!(on_gpu(&[]), (512, 0.004));
        assert_eq!(on_gpu(&["--learning-rate", "0.001"]), (512, 0.001));
        assert_eq!(on_gpu(&["--recipe", "article"]), (64, 3.0));
    }
}
