use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result, ensure};
use shared::{
    collection::{Builder, Criterion, Decision, Grouper, Overlap, Pass, Report},
    table::{Choice, PairReader, Questions},
};

use super::ModelChoice;
use crate::{
    files::{
        input::{self, refuse_second_standard},
        output::write_table,
        questions::{self, AgainstFlags, QuestionFiles},
    },
    progress,
};

#[derive(clap::Args)]
pub struct Dedupe {
    #[command(flatten)]
    questions: QuestionFiles,
    /// The least probability with which a row joins a group, or with --related the least closeness
    /// of a topic's rows [default: the model's]
    #[arg(long, value_name = "P")]
    threshold: Option<f64>,
    /// Group by topic, so that questions which differ in a detail meet too
    #[arg(long)]
    related: bool,
    /// Mark the rows that this file already has, such as a FAQ or a test set; repeat it for more
    #[arg(long, value_name = "FILE")]
    against: Vec<PathBuf>,
    #[command(flatten)]
    against_flags: AgainstFlags,
    /// Labelled pairs of rows: the duplicates stay together and the others apart, at any threshold
    #[arg(long, value_name = "FILE")]
    decisions: Option<PathBuf>,
    #[command(flatten)]
    model: ModelChoice,
    /// Write here, not to standard output: .csv, .tsv, .json, .jsonl or .xlsx
    #[arg(long)]
    out: Option<PathBuf>,
}

impl Dedupe {
    pub fn run(self) -> Result<()> {
        let criterion = Criterion { threshold: self.threshold, related: self.related };
        ensure!(criterion.is_valid(), "--threshold must be from 0 to 1, such as 0.8");
        let against = Vec::from_iter(self.against.iter().map(PathBuf::as_path));
        let mut inputs = [self.questions.paths(), against.clone()].concat();
        inputs.extend(self.decisions.as_deref());
        refuse_second_standard(&inputs)?;
        let model = Arc::new(self.model.load_for(self.out.as_deref())?);

        write_table(self.out.as_deref(), &inputs, |out, format| {
            // Every file is read before the long work begins.
            let rows = self.questions.read()?;
            let other =
                (!against.is_empty()).then(|| self.against_flags.read(&against)).transpose()?;
            let decisions = self.decisions.as_deref().map(|path| read_decisions(path, &rows));
            let (decisions, count) = (decisions.transpose()?.unwrap_or_default(), rows.len());

            let collection = questions::encode(Builder::new(model.clone(), rows));
            let (mut grouper, mut pass) = (Grouper::default(), Pass::new(criterion));
            progress::follow("grouping", || grouper.step(&collection, &mut pass));
            let groups = pass.decided(&collection, &decisions);
            let grouped: usize = groups.iter().map(|group| group.0.len()).sum();
            log!("{grouped} of {count} rows are in {} group(s) of two or more", groups.len());

            let other =
                other.map(|rows| questions::encode(Builder::new(model, rows).without_encodings()));
            let mut overlap = Overlap::new(criterion);
            if let Some(other) = &other {
                progress::follow("matching", || overlap.step(&collection, other));
                let matched = overlap.matches().iter().flatten().count();
                log!("{matched} of {count} rows have a match in --against");
            }
            let against = other.as_ref().map(|other| (other, &overlap));
            Ok(collection.write_groups(
                &Report { groups: &groups, criterion, against },
                out,
                format,
            )?)
        })
    }
}

fn read_decisions(path: &Path, questions: &Questions) -> Result<Vec<Decision>> {
    let name = input::name(path);
    let read = || -> Result<_> {
        let pairs = PairReader::open(&name, input::open(path)?, &Choice::default())?;
        Ok(Decision::read_all(questions, pairs)?)
    };
    let (decisions, notices) = read().with_context(|| name.clone())?;
    notices.iter().for_each(|notice| log!("{name}: {notice}"));
    Ok(decisions)
}
