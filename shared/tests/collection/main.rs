//! Collections, from their files to their search results and groups.

mod groups;
mod index;
mod reading;
mod search;
mod support;
