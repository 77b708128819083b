//! Collections, from their files to their search results and groups.

mod groups;
mod index;
mod search;
mod support;
