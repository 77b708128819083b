//! Tells whether two questions ask the same thing.
//!
//! Everything here works on bytes and strings, with no file system, and gives the same bits
//! natively and in WebAssembly. A [`Model`] compares two questions. For many at once, [`table`]
//! reads a file, and [`collection`] searches and groups its rows.
//!
//! ```
//! let model = shared::Model::from_bytes(shared::SHIPPED_MODEL)?;
//! let answer = model.compare("Why is ice slippery?", "What makes ice slick?")?;
//! assert_eq!(answer.verdict, shared::Verdict::Duplicate);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod collection;
pub mod features;
pub mod model;
pub mod table;
pub mod text;

// These are for `trainer` and `web` alone, and may change in any release.
#[doc(hidden)]
pub mod kernels;
#[doc(hidden)]
pub mod model_file;
#[doc(hidden)]
pub mod network;
#[doc(hidden)]
pub mod pages;
#[doc(hidden)]
pub mod publication;
#[doc(hidden)]
pub mod scoring;
#[doc(hidden)]
pub mod sets;
#[doc(hidden)]
pub mod vocabulary;

mod parallel;
#[cfg(test)]
mod typescript;

pub use model::{Comparison, Model, Note, Verdict};

/// The model file that comes with the project. Only programs that use it carry it.
pub static SHIPPED_MODEL: &[u8] = include_bytes!("../model/asked-before.safetensors");
/// The built-in model that saw no Quora, and nothing else that is non-commercial.
pub static OPEN_MODEL: &[u8] = include_bytes!("../model/open.safetensors");
