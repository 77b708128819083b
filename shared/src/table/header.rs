//! What every kind of table needs to find its header.

pub(super) const DELIMITERS: [char; 4] = ['\t', ',', ';', '|'];
/// How far down the header may be, under a title and notes.
pub(super) const HEADER_SEARCH: usize = 50;

/// Columns that the user named, or numbered from 1. For pairs they are two questions and perhaps a
/// label; for a collection, a question and perhaps its body.
#[derive(Clone, Debug, Default)]
pub struct ColumnChoice(pub Vec<String>);

/// Names are matched by their letters and digits alone, in any case.
pub(super) fn key(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

pub(super) fn is_sentence(cell: &str) -> bool {
    cell.trim().ends_with('?') || cell.split_whitespace().nth(2).is_some()
}

/// Names for the columns of a file that has no header.
pub(super) fn numbered_columns(count: usize) -> Vec<String> {
    (1..=count).map(|number| format!("column{number}")).collect()
}

pub(super) fn column_number(choice: &str, width: usize) -> Option<usize> {
    choice.parse::<usize>().ok()?.checked_sub(1).filter(|&column| column < width)
}
