use std::io::{self, Write};

use anyhow::Result;
use shared::features::NAMES;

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
}

impl Compare {
    pub fn run(self) -> Result<()> {
        let answer = self.model.load()?.compare(&self.first, &self.second)?;
        let mut out = io::stdout().lock();
        if self.json {
            return Ok(writeln!(out, "{}", serde_json::to_string(&answer)?)?);
        }
        writeln!(out, "probability  {:.4}", answer.probability)?;
        writeln!(out, "verdict      {}", answer.verdict.name())?;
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
