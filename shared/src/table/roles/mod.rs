//! Which of a file's tables to read, and what its columns mean.

mod columns;
mod pairs;
mod questions;
mod sheets;

pub(super) use columns::chosen;
pub(super) use pairs::PairRoles;
pub use pairs::Scale;
pub(super) use questions::Roles;
pub(super) use sheets::select;

/// How sure it is that a table holds what is wanted. Of a file's tables, the surest is read.
#[derive(Clone, Copy, PartialEq, PartialOrd, Eq, Ord)]
pub(super) enum Certainty {
    /// It has text, and no header. So has a sheet of notes.
    Unnamed,
    /// It has a column of text, perhaps called `title`. So has a sheet of staff.
    Text,
    /// It has a ticket's subject, or the columns that the user named.
    Named,
    /// It has a column called `question`.
    Certain,
}

/// What a table's sample says of it.
pub(super) struct Found<R> {
    /// `None` if it has no text at all.
    pub certainty: Option<Certainty>,
    pub roles: Result<R, super::TableError>,
    /// Whether the question's column is named as a question or a subject, and not as a body.
    pub is_subject: bool,
    /// Whether the question's cells are mostly sentences, and whether they end in question marks.
    pub has_sentences: bool,
    pub asks: bool,
}
