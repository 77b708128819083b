//! From what somebody typed to the words that the features and the networks read.

mod dictionary;
mod markup;
mod normalise;
mod numbers;
mod spelling;
mod symbols;
mod words;

#[doc(hidden)]
pub use dictionary::Dictionary;
#[doc(hidden)]
pub use numbers::in_digits;
pub use words::{Words, is_stop_word};

/// Stored in each model, which is only right with the rules that it was trained on.
#[doc(hidden)]
pub const NORMALISER_VERSION: u32 = 3;
/// Only this many characters of a question are read.
pub const MAX_CHARACTERS: usize = 2_000;
/// A longer question is refused.
pub const MAX_BYTES: usize = 1_000_000;

#[derive(Debug, thiserror::Error)]
#[error("a question of {0} bytes is over the limit of 1 MB")]
pub struct TooLong(pub usize);

/// A normalised question.
#[derive(Clone, Debug)]
pub struct Text {
    pub words: Words,
    /// Whether the question was too long to be read to its end.
    pub cut: bool,
}

impl Text {
    pub fn new(question: &str) -> Result<Self, TooLong> {
        check_length(question)?;
        Ok(Self::beginning_of(question))
    }

    /// Like [`Text::new`], for questions whose length was checked when they were read.
    #[doc(hidden)]
    pub fn beginning_of(question: &str) -> Self {
        let (normalised, cut) = normalise::normalise(question);
        Self { words: Words::new(normalised), cut }
    }

    pub fn as_str(&self) -> &str {
        self.words.as_str()
    }

    /// False for a question with no letter or digit in it.
    pub fn has_content(&self) -> bool {
        self.as_str().chars().any(char::is_alphanumeric)
    }
}

/// Whether only its beginning will be read.
#[doc(hidden)]
pub fn is_long(question: &str) -> bool {
    question.len() > MAX_CHARACTERS && question.trim().chars().nth(MAX_CHARACTERS).is_some()
}

#[doc(hidden)]
pub fn check_length(question: &str) -> Result<(), TooLong> {
    if question.len() > MAX_BYTES { Err(TooLong(question.len())) } else { Ok(()) }
}
