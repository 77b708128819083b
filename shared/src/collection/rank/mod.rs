//! The third stage: a shortlist's entries are measured against the query, ordered and judged.

mod alignment;
mod passage;
mod query;
mod reading;
mod search;
mod selection;
mod sentences;

pub use query::Query;
pub(super) use query::{Prepared, SAME_MEANING};
pub(super) use reading::{PairReading, is_read_whole};
pub use search::{MAX_RESULTS, Match, SearchOptions};
pub use selection::Evidence;
