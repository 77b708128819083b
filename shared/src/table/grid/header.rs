//! Where a table starts, and whether it starts with names.
//!
//! A header is a row that is unlike the rows below it: words over numbers, or short names over
//! sentences. A name that we know only adds to that, since "Question" is also a kind of ticket.

use super::{records::Record, separator::is_prose};
use crate::table::{
    Choice,
    kind::{Kind, asks, most},
    names::{is_known, is_question_name, key},
};

/// How far down the header may be, under a title and notes.
const HEADER_SEARCH: usize = 50;
/// The same for a single column, where a title looks like any other row.
const TITLE_LINES: usize = 4;

/// Each holds a row's place in the sample.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Start {
    Header(usize),
    Data(usize),
    /// That row could be either.
    Unclear(usize),
}

impl Start {
    pub fn row(self) -> usize {
        let (Self::Header(row) | Self::Data(row) | Self::Unclear(row)) = self;
        row
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    SurelyNames,
    Names,
    Unclear,
    Data,
}

struct Sample<'a> {
    rows: &'a [Record],
    kinds: Vec<Vec<Kind>>,
    /// The keys of the names that the user gave.
    chosen: Vec<String>,
}

pub(super) fn find(rows: &[Record], delimiter: char, choice: &Choice) -> Start {
    if let Some(line) = choice.header {
        // The lines above it are not in the sample.
        return if line == 0 { Start::Data(0) } else { Start::Header(0) };
    }
    let kinds = rows.iter().map(|row| row.cells.iter().map(|cell| Kind::of(cell)).collect());
    let names = choice.columns.iter().filter(|name| name.parse::<usize>().is_err());
    let sample =
        Sample { rows, kinds: kinds.collect(), chosen: names.map(|name| key(name)).collect() };

    // A title may have a comma in it, and is still one cell.
    let is_spaced = most(rows, |row| row.cells.iter().skip(1).any(|cell| cell.starts_with(' ')));
    let size = |row| if !is_spaced && is_prose(row, delimiter) { 1 } else { row.filled().count() };
    let sizes: Vec<usize> = rows.iter().map(size).collect();
    let is_single = rows.is_empty() || most(&sizes, |&size| size == 1);
    match sample.best_header(&sizes, is_single) {
        Some(row) => Start::Header(row),
        None if is_single => sample.start_of_single_column(),
        None => {
            let is_title = |&row: &usize| sizes[row] == 1 && !rows[row].filled().any(asks);
            let first = (0..rows.len()).take_while(is_title).count();
            let is_data = sample.judge(first) == Verdict::Data && !sample.alone_asks_nothing(first);
            if is_data { Start::Data(first) } else { Start::Unclear(first) }
        }
    }
}

impl Sample<'_> {
    /// The fullest row of names that has no equally full row of data above it.
    fn best_header(&self, sizes: &[usize], is_single: bool) -> Option<usize> {
        let (mut best, mut fullest_data) = (None, 0);
        for row in 0..self.rows.len().min(HEADER_SEARCH) {
            // pandas leaves its first column without a name.
            let span = sizes[row] + usize::from(self.kinds[row][0] == Kind::Blank);
            if span < 2 || sizes[row] <= fullest_data {
                continue;
            }
            let (verdict, known) = (self.judge(row), self.known_names(row));
            let is_thin = known < 2 && most(&sizes[row + 1..], |&size| size >= 2 * span);
            let is_header = match verdict {
                Verdict::SurelyNames => true,
                Verdict::Names => fullest_data == 0 && (known > 0 || !is_single),
                Verdict::Unclear | Verdict::Data => false,
            };
            if verdict == Verdict::Data {
                // What follows may be a second table, which must not make titles of these rows.
                if best.is_some_and(|(header, _)| self.names_question(header)) {
                    break;
                }
                fullest_data = sizes[row];
            }
            // One known name is too little to choose by: a note above may say "Title,Our FAQ".
            // Nor are two, in a row that has a sentence as well, such as "It is down,email,Question".
            let has_sentence = self.kinds[row].contains(&Kind::Sentence);
            let known = known.saturating_sub(1 + usize::from(has_sentence));
            let rank = (self.has_chosen(row), self.named_columns(row), known);
            if is_header && !is_thin && best.is_none_or(|(_, best)| rank > best) {
                best = Some((row, rank));
            }
        }
        best.map(|(row, _)| row)
    }

    /// Weighs each of a row's cells against the column below it.
    fn judge(&self, row: usize) -> Verdict {
        let is_last = row + 1 == self.rows.len();
        let [mut like_values, mut like_text, mut unlike_values, mut unlike_text] = [0; 4];
        let mut name_over_text = false;
        for (column, &kind) in self.kinds[row].iter().enumerate() {
            let below = self.kinds[row + 1..].iter().filter_map(|kinds| kinds.get(column));
            match (kind, Kind::usual(below.copied())) {
                (Kind::Blank, _) => {}
                (_, Some(usual)) if kind == usual && kind.is_value() => like_values += 1,
                (Kind::Number | Kind::Address, _) if is_last => like_values += 1,
                (Kind::Number | Kind::Address, _) => {}
                (Kind::Sentence, Some(Kind::Sentence)) => like_text += 1,
                (Kind::Sentence, _) if is_last => like_text += 1,
                _ if self.recurs(row, column) => like_text += 1,
                (Kind::Word | Kind::Sentence, Some(usual)) if usual.is_value() => {
                    unlike_values += 1
                }
                (Kind::Word | Kind::Code, Some(Kind::Sentence)) => {
                    unlike_text += 1;
                    name_over_text |= is_known(&self.rows[row].cells[column]);
                }
                _ => {}
            }
        }
        let known = self.known_names(row);
        if self.has_chosen(row) || (known >= 2 && known > like_values + like_text) {
            Verdict::SurelyNames
        } else if like_values > 0 && (unlike_values == 0 || like_values >= unlike_values + known) {
            if name_over_text { Verdict::Unclear } else { Verdict::Data }
        } else if self.kinds[row].contains(&Kind::Number) && known < 2 {
            Verdict::Unclear
        } else if unlike_values > 0 {
            Verdict::SurelyNames
        } else {
            match (unlike_text + known).cmp(&like_text) {
                std::cmp::Ordering::Greater => Verdict::Names,
                std::cmp::Ordering::Equal => Verdict::Unclear,
                std::cmp::Ordering::Less => Verdict::Data,
            }
        }
    }

    /// Whether the row has statements in two columns in which every row below it has a question.
    fn alone_asks_nothing(&self, row: usize) -> bool {
        let Some((own, below)) = self.rows[row..].split_first() else { return false };
        let stands_out = |&(column, cell): &(usize, &String)| {
            let asks_too = |other: &Record| other.cells.get(column).is_some_and(|cell| asks(cell));
            !asks(cell) && below.len() > 1 && below.iter().all(asks_too)
        };
        !self.kinds[row].iter().any(|kind| kind.is_value())
            && own.cells.iter().enumerate().filter(stands_out).count() > 1
    }

    /// Whether the cell's text comes again in its column, other than in a repeated header.
    fn recurs(&self, row: usize, column: usize) -> bool {
        let cells = &self.rows[row].cells;
        self.rows[row + 1..].iter().any(|below| {
            below.cells.get(column).is_some_and(|cell| cell.trim() == cells[column].trim())
                && (below.cells != *cells || !cells.iter().any(|cell| is_known(cell)))
        })
    }

    /// A form's header asks, as in "What is your question?".
    fn known_names(&self, row: usize) -> usize {
        let is_name = |&(column, cell): &(usize, &String)| {
            (is_known(cell) || key(cell).ends_with("question")) && !self.recurs(row, column)
        };
        self.rows[row].cells.iter().enumerate().filter(is_name).count()
    }

    /// Whether the row has a question's name and another that we know, as no mere note has.
    fn names_question(&self, row: usize) -> bool {
        let cells = || self.rows[row].filled();
        cells().filter(|cell| is_known(cell)).count() >= 2 && cells().any(is_question_name)
    }

    fn has_chosen(&self, row: usize) -> bool {
        let has = |name: &String| {
            let found = self.rows[row].cells.iter().position(|cell| key(cell) == *name);
            found.is_some_and(|column| !self.recurs(row, column))
        };
        !self.chosen.is_empty() && self.chosen.iter().all(has)
    }

    /// The row's filled cells, but for a note that is alone in its column.
    fn named_columns(&self, row: usize) -> usize {
        let is_filled = |kinds: &Vec<Kind>, column| {
            kinds.get(column).is_some_and(|&kind: &Kind| kind != Kind::Blank)
        };
        let is_named = |&column: &usize| {
            is_filled(&self.kinds[row], column)
                && self.kinds.iter().filter(|kinds| is_filled(kinds, column)).nth(1).is_some()
        };
        (0..self.kinds[row].len()).filter(is_named).count()
    }

    /// One column has no shape to go by, so only a question's name can head it.
    fn start_of_single_column(&self) -> Start {
        let is_name = |cell: &str| is_question_name(cell) || self.chosen.contains(&key(cell));
        let opening = self.rows.iter().take(TITLE_LINES + 1);
        let mut titles = opening.take_while(|row| !row.filled().any(asks));
        let Some(row) = titles.position(|row| row.filled().all(is_name)) else {
            return Start::Data(0);
        };
        let is_remark = |above: usize| {
            !self.kinds[above].contains(&Kind::Sentence)
                || self.rows[above].cells[0].starts_with('#')
        };
        let is_clear = self.rows[row].after_gap || (0..row).all(is_remark);
        if is_clear { Start::Header(row) } else { Start::Unclear(row) }
    }
}
