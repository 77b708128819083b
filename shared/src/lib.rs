//! Tells whether two questions ask the same thing.
//!
//! Everything here works on bytes and strings, with no file system, and gives the same bits
//! natively and in WebAssembly. Data flows through the modules in this order:
//! [`text`], [`features`] and [`vocabulary`], [`network`] (on [`kernels`]), [`model`], and for
//! many questions at once, [`table`] and [`collection`].
//!
//! ```
//! let model = shared::Model::from_bytes(shared::SHIPPED_MODEL)?;
//! let answer = model.compare("Why is ice slippery?", "What makes ice slick?")?;
//! assert_eq!(answer.verdict, shared::Verdict::Duplicate);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod collection;
pub mod features;
pub mod kernels;
pub mod model;
pub mod network;
pub mod pages;
mod parallel;
pub mod publication;
pub mod table;
pub mod text;
pub mod vocabulary;

pub use model::{Comparison, Model, Note, Verdict};

/// The model file that comes with the project. Only programs that use it carry it.
pub static SHIPPED_MODEL: &[u8] = include_bytes!("../model/asked-before.safetensors");
/// The built-in model that saw no Quora, and nothing else that is non-commercial.
pub static OPEN_MODEL: &[u8] = include_bytes!("../model/open.safetensors");
