//! How large a collection may be. A file of pairs is streamed, and natively has no limit.

use super::{ErrorKind, TableError};

const IN_BROWSER: bool = cfg!(target_family = "wasm");
pub const MAX_QUESTIONS: usize = if IN_BROWSER { 100_000 } else { 5_000_000 };
pub const MAX_FILE_BYTES: usize = if IN_BROWSER { 300_000_000 } else { 4_000_000_000 };
const ELSEWHERE: &str =
    if IN_BROWSER { " in a browser or in Node; use the native command line" } else { "" };

pub fn too_many_bytes() -> TableError {
    over(&format!("{} MB{ELSEWHERE}", MAX_FILE_BYTES / 1_000_000))
}

pub(super) fn check_count(rows: usize) -> Result<(), TableError> {
    let limit = if IN_BROWSER { "100,000" } else { "5 million" };
    let error = || over(&format!("{limit} questions{ELSEWHERE}"));
    if rows > MAX_QUESTIONS { Err(error()) } else { Ok(()) }
}

fn over(limit: &str) -> TableError {
    TableError::new(ErrorKind::TooLarge, format!("it is over the limit of {limit}"))
}
