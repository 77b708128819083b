//! Which character parts a file's columns, if any does.

use super::{
    Expected,
    header::{self, Start},
    records::{Record, Records},
};
use crate::table::{
    Choice, TableError,
    kind::{Kind, asks, most},
    names::is_known,
};

/// Of two that fit equally, the earlier is the less likely to be punctuation.
const DELIMITERS: [char; 4] = ['\t', ';', '|', ','];

/// `None` if the file is a single column.
pub(super) fn find(
    records: &mut Records,
    expected: Expected,
    choice: &Choice,
) -> Result<Option<char>, TableError> {
    let mut best = None;
    for delimiter in DELIMITERS {
        records.delimiter = delimiter;
        let sample = records.peek(super::SAMPLE_ROWS)?;
        let start = header::find(&sample, delimiter, choice);
        let rows = &sample[start.row().min(sample.len())..];
        let header = rows.first().filter(|_| matches!(start, Start::Header(_)));
        let known = header.map_or(0, |row| row.filled().filter(|cell| is_known(cell)).count());
        if !is_table(rows, delimiter, known, expected) {
            continue;
        }
        let fitting = |row: &&Record| row.cells.len() == rows[0].cells.len();
        let parted = rows.iter().filter(fitting).filter(|row| row.filled().nth(1).is_some());
        let rank = (known, parted.count());
        if best.is_none_or(|(_, best)| rank > best) {
            best = Some((delimiter, rank));
        }
    }
    Ok(best.map(|(delimiter, _)| delimiter))
}

/// `known` counts the names that we know in the header.
fn is_table(rows: &[Record], delimiter: char, known: usize, expected: Expected) -> bool {
    let Some(first) = rows.first() else { return false };
    let is_parted = |row: &Record| row.cells.len() > 1 && !is_prose(row, delimiter);
    let is_even = first.cells.len() > 1
        && rows.len() > 1
        && 4 * rows.iter().filter(|row| row.cells.len() == first.cells.len()).count()
            > 3 * rows.len();
    if known >= 2 && known == first.filled().count() {
        true
    } else if expected != Expected::Anything || known >= 2 {
        is_even || most(rows, is_parted)
    } else {
        // One line can have a comma by chance, as in "Is 1,5 a number?".
        most(rows, is_parted) && (rows.len() > 1 || delimiter == '\t' || opens_with_value(first))
    }
}

pub(super) fn opens_with_value(row: &Record) -> bool {
    Kind::of(&row.cells[0]).is_value() && !row.cells[0].trim().contains(' ')
}

/// Whether the row's first separator reads as punctuation: "Hi, where is it?", "Is 10,000 a lot?" or
/// "Why does max(a,b) fail?".
pub(super) fn is_prose(row: &Record, delimiter: char) -> bool {
    let [before, after, ..] = &row.cells[..] else { return false };
    let digits = after.bytes().take_while(u8::is_ascii_digit).count();
    let is_in_number = before.ends_with(|last: char| last.is_ascii_digit())
        && digits == 3
        && before.contains(char::is_alphabetic)
        && before.contains(' ');
    let closes_bracket =
        |cell: &String| cell.matches([')', ']']).count() > cell.matches(['(', '[']).count();
    let is_in_brackets = before.matches(['(', '[']).count() > before.matches([')', ']']).count()
        && row.cells[1..].iter().any(closes_bracket);
    let is_field = |cell: &String| match Kind::of(cell) {
        Kind::Number => row.cells.len() > 2,
        kind => kind == Kind::Address,
    };
    let is_pause = after.starts_with(' ')
        && !asks(before)
        && !opens_with_value(row)
        && !row.cells.iter().any(is_field)
        && !row.filled().all(is_known);
    delimiter != '\t' && (is_in_number || is_in_brackets || is_pause)
}
