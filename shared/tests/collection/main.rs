//! Collections, from their rows to their search results and groups.

mod decisions;
mod groups;
mod index;
mod quality;
mod search;
mod support;
mod topics;
