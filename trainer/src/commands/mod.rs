//! The commands that use a trained model, or none.

mod compare;
mod dedupe;
mod eval;
mod features;
mod index;
mod predict;
mod search;

use std::path::{Path, PathBuf};

use anyhow::Result;
use shared::{
    Model,
    scoring::{self, Answer, NoteCounts},
};

use crate::files::{self, MODEL_FILE, output::refuse_overwriting, pairs::Row};
pub use compare::Compare;
pub use dedupe::Dedupe;
pub use eval::Eval;
pub use features::Features;
pub use index::Index;
pub use predict::Predict;
pub use search::Search;

#[derive(clap::Args)]
struct ModelChoice {
    /// A model file, a run's folder, or a built-in model: `shipped`, or `open`, which saw no Quora
    /// [default: shipped]
    #[arg(long)]
    model: Option<PathBuf>,
}

impl ModelChoice {
    fn load(&self) -> Result<Model> {
        Ok(files::load_model(self.model.as_deref())?.0)
    }

    /// For a command that writes to `out`, which must not replace the model.
    fn load_for(&self, out: Option<&Path>) -> Result<Model> {
        if let (Some(model), Some(out)) = (&self.model, out) {
            let file = if model.is_dir() { model.join(MODEL_FILE) } else { model.clone() };
            refuse_overwriting(out, &file, "model's")?;
        }
        self.load()
    }
}

fn answers<'a>(
    model: &Model,
    rows: impl Iterator<Item = &'a Row>,
    notes: &NoteCounts,
) -> Result<Vec<Answer>> {
    let answers = scoring::answers(model, &Vec::from_iter(rows.map(|row| row.pair.questions())))?;
    notes.add_all(&answers);
    Ok(answers)
}

fn report(notes: &NoteCounts) {
    notes.notices().for_each(|notice| log!("{notice}"));
}
