//! What an index publishes.
