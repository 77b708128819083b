//! Files in and out.

mod json;
mod output;
mod pairs;
mod publishing;
mod questions;
mod samples;
mod shapes;
mod support;
