use std::io::{self, Write};

use anyhow::Result;
use shared::{Model, features::NAMES};

use super::ModelChoice;

#[derive(clap::Args)]
pub struct Compare {
    #[arg(allow_hyphen_values = true)]
    first: String,
    #[arg(allow_hyphen_values = true)]
    second: String,
    #[command(flatten)]
    model: ModelChoice,
    /// Print JSON, with the alignment too
    #[arg(long)]
    json: bool,
    /// Add the words that decided the answer to the JSON
    #[arg(long)]
    explain: bool,
}

impl Compare {
    pub fn run(self) -> Result<()> {
        let ask = if self.json && !self.explain { Model::compare } else { Model::explain };
        let answer = ask(&self.model.load()?, &self.first, &self.second)?;
        let mut out = io::stdout().lock();
        if self.json {
            return Ok(writeln!(out, "{}", serde_json::to_string(&answer)?)?);
        }
        writeln!(out, "probability  {:.4}", answer.probability)?;
        writeln!(out, "verdict      {}", answer.verdict.name())?;
        if let Some(reason) = &answer.reason {
            writeln!(out, "why          {} {}", answer.in_words().1, reason.text)?;
        }
        writeln!(out, "similarity   {:.4}", answer.similarity)?;
        for note in &answer.notes {
            writeln!(out, "note         {}", note.message())?;
        }
        writeln!(out, "features")?;
        for (name, value) in NAMES.iter().zip(answer.features.0) {
            writeln!(out, "  {name:<21}{value:>9.4}")?;
        }
        Ok(())
    }
}
