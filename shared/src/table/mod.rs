//! Files in and out.
//!
//! Pairs and questions are read in the same three steps. `documents` tells what a file is, and
//! unpacks it. `grid` makes tables of it, by their shape. `roles` gives the columns their meanings.
//! `output` writes results.

mod choice;
mod documents;
mod error;
mod grid;
mod index_file;
mod kind;
mod limits;
mod names;
mod output;
mod pairs;
mod questions;
mod reading;
mod roles;

pub use choice::Choice;
#[doc(hidden)]
pub use documents::{Document, to_workbook};
pub use error::{ErrorKind, Place, TableError};
#[doc(hidden)]
pub use index_file::INDEX_VERSION;
pub(crate) use index_file::IndexFile;
#[doc(hidden)]
pub use limits::too_many_bytes;
pub use limits::{MAX_FILE_BYTES, MAX_QUESTIONS};
#[doc(hidden)]
pub use names::{distinct_names, unused_name};
pub use output::Format;
#[doc(hidden)]
pub use output::{Rows, TableWriter, Written};
pub use pairs::{PairReader, PairRow, Scale};
pub use questions::{Questions, Row};
pub use reading::Reading;
