//! The commands that use a trained model, or none.

mod compare;
mod dedupe;
mod eval;
mod features;
mod index;
mod predict;
mod search;

use std::{
    path::{Path, PathBuf},
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use anyhow::Result;
use shared::{Model, Note, model::Score};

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

/// Counts a file's answers that came with a note, from any thread.
#[derive(Default)]
struct NoteCounts([AtomicUsize; 3]);

impl NoteCounts {
    fn add(&self, note: Note) {
        self.0[note as usize].fetch_add(1, Relaxed);
    }

    fn score(&self, model: &Model, row: &Row) -> Result<Score> {
        let [first, second] = row.pair.questions();
        let score = model.score(&model.encode(first)?, &model.encode(second)?);
        score.notes.iter().for_each(|&note| self.add(note));
        Ok(score)
    }

    fn report(&self) {
        let counted = |note: Note| note.counted(self.0[note as usize].load(Relaxed), "pair");
        Note::ALL.into_iter().filter_map(counted).for_each(|line| log!("{line}"));
    }
}
