//! The third stage: a shortlist's entries are measured against the query, ordered and judged.

mod alignment;
mod passage;
mod probe;
mod reading;
mod search;
mod selection;
mod sentences;

pub use probe::Query;
pub(super) use probe::{MAX_LOG_ODDS, Probe, SAME_MEANING};
pub(super) use reading::{Reading, is_read_whole};
pub use search::{MAX_RESULTS, Match, SearchOptions};
pub use selection::Evidence;
