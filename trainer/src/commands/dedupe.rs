use std::path::PathBuf;

use anyhow::{Result, ensure};
use shared::collection::{Builder, Criterion, Grouper, Pass};

use super::ModelChoice;
use crate::{
    files::{
        output::write_result,
        questions::{self, QuestionFiles},
    },
    progress,
};

#[derive(clap::Args)]
pub struct Dedupe {
    #[command(flatten)]
    questions: QuestionFiles,
    /// The least probability, or with --related the least closeness, with which a row joins a group
    /// [default: 0.8; --related: 0.75]
    #[arg(long, value_name = "P")]
    threshold: Option<f64>,
    /// Group by topic, so that questions which differ in a detail meet too
    #[arg(long)]
    related: bool,
    #[command(flatten)]
    model: ModelChoice,
    /// Write here, not to standard output
    #[arg(long)]
    out: Option<PathBuf>,
}

impl Dedupe {
    pub fn run(self) -> Result<()> {
        let criterion = Criterion { threshold: self.threshold, related: self.related };
        ensure!(criterion.is_valid(), "--threshold must be from 0 to 1, such as 0.8");
        let model = self.model.load_for(self.out.as_deref())?;
        write_result(self.out.as_deref(), &self.questions.paths(), |out| {
            let collection = questions::encode(Builder::new(model.into(), self.questions.read()?));
            let (mut grouper, mut pass) = (Grouper::default(), Pass::new(criterion));
            progress::follow("grouping", || grouper.step(&collection, &mut pass));
            let groups = pass.groups(&collection);
            collection.write_groups(&groups, out)?;
            let grouped: usize = groups.iter().map(|group| group.0.len()).sum();
            let rows = collection.questions().len();
            log!("{grouped} of {rows} rows are in {} group(s) of two or more", groups.len());
            Ok(())
        })
    }
}
