//! Tables of pairs and of questions, read from bytes, and results written as CSV.

mod documents;
mod header;
mod layout;
mod limits;
mod output;
mod pairs;
mod questions;
mod records;

pub use documents::Document;
pub use header::ColumnChoice;
pub use layout::Scale;
pub use limits::{MAX_FILE_BYTES, MAX_QUESTIONS, too_many_bytes};
pub use output::{CsvRows, unused_name};
pub use pairs::{PairReader, PairRow};
pub(crate) use questions::Sheet;
pub use questions::{Questions, Row};

#[derive(Debug, thiserror::Error)]
pub enum TableError {
    /// One row is at fault, and the rows after it can still be read.
    #[error("line {line}: {cause}")]
    Row { line: usize, cause: String },
    #[error("line {line}: {cause}")]
    Unreadable { line: usize, cause: String },
    #[error("{0}")]
    Layout(String),
    /// The user has to choose the question's column from these.
    #[error("{cause}; the columns are {}", .columns.join(", "))]
    Columns { cause: String, columns: Vec<String> },
    #[error("it is over the limit of {0}")]
    TooLarge(String),
}
