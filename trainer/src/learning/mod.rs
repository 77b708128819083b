//! Gradient descent for any network: batches go to the device, and weights improve.

mod checkpoint;
mod feed;
mod learner;
pub mod leaves;
pub mod objective;
mod optimiser;

pub use checkpoint::{Checkpoint, Record};
pub use learner::Learner;
