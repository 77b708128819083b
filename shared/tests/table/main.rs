//! Files in and out.

mod pairs;
mod questions;
mod samples;
mod support;
