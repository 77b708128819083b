//! What an index publishes, for its maker to check.

use crate::table::Questions;

const SAMPLE_ROWS: usize = 5;

/// The lines that `index` ends with. `questions` are those that [`Questions::published`] gave.
pub fn report(questions: &Questions) -> Vec<String> {
    let (rows, columns) = (questions.len(), questions.columns().join(", "));
    let summary =
        format!("Indexed {rows} rows, with {columns}. Anyone who has the index can read:");
    let sample = questions.sample(SAMPLE_ROWS).into_iter().map(|row| format!("  {row}"));
    let more = (rows > SAMPLE_ROWS).then(|| format!("  and {} more", rows - SAMPLE_ROWS));
    [summary].into_iter().chain(sample).chain(more).collect()
}
