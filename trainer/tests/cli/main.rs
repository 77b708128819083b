//! The command line, as its users run it.

mod adapting;
mod collections;
#[cfg(unix)]
mod faults;
mod files;
#[cfg(all(unix, not(feature = "cuda")))]
mod handover;
mod scoring;
#[path = "../support/mod.rs"]
mod support;
mod training;
