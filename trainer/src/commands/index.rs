use std::path::PathBuf;

use anyhow::Result;
use shared::collection::Builder;

use super::ModelChoice;
use crate::files::{
    output::write_result,
    questions::{self, QuestionFiles},
};

#[derive(clap::Args)]
pub struct Index {
    #[command(flatten)]
    questions: QuestionFiles,
    /// The index to write
    #[arg(long)]
    out: PathBuf,
    /// Columns to publish in it, beyond each row's id, question and URL
    #[arg(long, value_delimiter = ',', value_name = "COLUMN,...")]
    keep: Vec<String>,
    #[command(flatten)]
    model: ModelChoice,
}

impl Index {
    pub fn run(self) -> Result<()> {
        let model = self.model.load()?;
        write_result(Some(&self.out), &self.questions.paths(), |out| {
            let builder = Builder::new(model.into(), self.questions.read()?.published(&self.keep)?);
            let collection = questions::encode(builder.without_encodings());
            out.write_all(&collection.to_index()?)?;
            let questions = collection.questions();
            log!("Indexed {} rows, with {}", questions.len(), questions.columns().join(", "));
            Ok(())
        })
    }
}
