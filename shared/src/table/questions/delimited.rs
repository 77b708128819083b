//! CSV, TSV, and one question a line.

use super::{
    Roles, Sheet,
    roles::{known_names, sentence_columns},
};
use crate::table::{
    ColumnChoice, TableError,
    header::{DELIMITERS, HEADER_SEARCH, is_sentence, numbered_columns},
    records::{Lines, Records, split_line},
};

/// No line holds this, so it splits none.
const NO_DELIMITER: char = '\0';
/// A title and notes above a single column are at most this many lines.
const TITLE_LINES: usize = 4;

pub(super) struct Header {
    /// `None` for plain lines, in which a quote never runs on to the next.
    delimiter: Option<char>,
    columns: Vec<String>,
    roles: Roles,
    /// Whether the file has a row of names.
    has_names: bool,
    /// The rows of title and notes that come first.
    pub rows_above: usize,
}

fn filled(row: &[String]) -> usize {
    row.iter().filter(|cell| !cell.trim().is_empty()).count()
}

fn records(text: &str, delimiter: char, width: usize) -> Records<'_> {
    Records { lines: Lines::new(text.as_bytes()), delimiter, width, rejoined: Vec::new() }
}

/// The first rows. One that cannot be read is left for the real reading to report.
fn sample(text: &str, delimiter: char) -> Vec<Vec<String>> {
    let mut records = records(text, delimiter, 0);
    let rows = std::iter::from_fn(|| records.next().transpose()).take(2 * HEADER_SEARCH);
    rows.map(|row| row.unwrap_or_default().1).collect()
}

fn names(row: &[String]) -> Vec<String> {
    let mut names: Vec<String> = row.iter().map(|name| name.trim().into()).collect();
    while names.pop_if(|name| name.is_empty()).is_some() {}
    names
}

impl Header {
    pub fn find(text: &str, extension: &str, choice: &ColumnChoice) -> Result<Self, TableError> {
        Self::among(text, &DELIMITERS, matches!(extension, "csv" | "tsv"), choice)
    }

    pub fn of_sheet(csv: &str, choice: &ColumnChoice) -> Result<Self, TableError> {
        Self::among(csv, &[','], true, choice)
    }

    fn among(
        text: &str,
        delimiters: &[char],
        is_table: bool,
        choice: &ColumnChoice,
    ) -> Result<Self, TableError> {
        let samples: Vec<_> = delimiters.iter().map(|&by| (by, sample(text, by))).collect();
        let named = samples.iter().flat_map(|(by, rows)| Self::named(*by, rows, choice));
        // A note above the header may have one such name, as in "Title,Our FAQ".
        if let Some(header) = named.min_by_key(|header| usize::MAX - known_names(&header.columns)) {
            return Ok(header);
        }
        let unnamed =
            samples.iter().find_map(|(by, rows)| Self::unnamed(*by, rows, is_table, choice));
        unnamed.unwrap_or_else(|| Self::single(text, &samples, is_table, choice))
    }

    /// The rows that name the question's column among others.
    fn named<'a>(
        delimiter: char,
        rows: &'a [Vec<String>],
        choice: &'a ColumnChoice,
    ) -> impl Iterator<Item = Self> + 'a {
        (0..rows.len().min(HEADER_SEARCH)).filter_map(move |at| {
            let (columns, below) = (names(&rows[at]), &rows[at + 1..]);
            let roles = Roles::by_name(&columns, choice)?;
            let fitting = below.iter().filter(|row| row.len() >= columns.len()).count();
            let is_header = columns.len() > 1
                && (known_names(&columns) > 1 || 2 * fitting >= below.len())
                && !rows[..at].iter().any(|row| is_data(row, columns.len()));
            let delimiter = Some(delimiter);
            is_header.then_some(Self { delimiter, columns, roles, has_names: true, rows_above: at })
        })
    }

    /// A table whose header, if it has one, has no name that we know.
    fn unnamed(
        delimiter: char,
        rows: &[Vec<String>],
        is_table: bool,
        choice: &ColumnChoice,
    ) -> Option<Result<Self, TableError>> {
        let rows_above = rows.iter().position(|row| filled(row) > 1)?;
        let rows = &rows[rows_above..];
        let width = rows[0].len();
        // In prose, a space follows a comma.
        let is_prose = |row: &[String]| delimiter != '\t' && row[1].starts_with(' ');
        let fitting = rows.iter().filter(|row| row.len() == width && !is_prose(row)).count();
        if 4 * fitting < 3 * rows.len() || rows_above > TITLE_LINES.min(rows.len() - 1) {
            return None;
        }
        let has_names = starts_with_names(rows);
        // Plain lines can split evenly by chance, as the one line "Is 10,000 a lot?" does.
        let is_numbered = rows.iter().all(|row| row.iter().any(|cell| cell.parse::<f64>().is_ok()));
        if !(is_table || delimiter == '\t' || has_names || is_numbered) {
            return None;
        }
        let columns = if has_names { names(&rows[0]) } else { numbered_columns(width) };
        let roles = Roles::find(&columns, &rows[usize::from(has_names)..], choice);
        let delimiter = Some(delimiter);
        Some(roles.map(|roles| Self { delimiter, columns, roles, has_names, rows_above }))
    }

    /// One column, perhaps under its name.
    fn single(
        text: &str,
        samples: &[(char, Vec<Vec<String>>)],
        is_table: bool,
        choice: &ColumnChoice,
    ) -> Result<Self, TableError> {
        // A spreadsheet pads even a single column with empty cells.
        let padded = samples.iter().find(|(_, rows)| {
            !rows.is_empty() && rows.iter().all(|row| row.len() > 1 && filled(&row[1..]) == 0)
        });
        let delimiter = padded.map(|(by, _)| *by).or(is_table.then_some(NO_DELIMITER));
        let rows = sample(text, delimiter.unwrap_or(NO_DELIMITER));
        let is_title = |row: &&Vec<String>| !row.concat().contains('?');
        let mut opening = rows.iter().take(if is_table { TITLE_LINES + 1 } else { 1 });
        let at = opening
            .by_ref()
            .take_while(is_title)
            .position(|row| Roles::by_name(&names(row), choice).is_some());
        let columns = at.map_or_else(|| vec!["question".into()], |at| names(&rows[at]));
        let roles = Roles::find(&columns, &[], choice)?;
        Ok(Self { delimiter, columns, roles, has_names: at.is_some(), rows_above: at.unwrap_or(0) })
    }

    pub fn is_named(&self) -> bool {
        self.has_names && known_names(&self.columns) > 0
    }

    pub fn read(self, text: &str) -> Result<Sheet, TableError> {
        let mut sheet = Sheet { columns: self.columns, roles: self.roles, rows: Vec::new() };
        let skipped = self.rows_above + usize::from(self.has_names);
        let Some(delimiter) = self.delimiter else {
            let (mut lines, mut seen) = (Lines::new(text.as_bytes()), 0);
            while let Some(line) = lines.next()? {
                seen += usize::from(!line.is_blank());
                if seen > skipped && !line.is_blank() {
                    sheet.push(line.number, split_line(&line.text, NO_DELIMITER))?;
                }
            }
            return Ok(sheet);
        };
        let mut records = records(text, delimiter, 0);
        let header = (0..skipped).fold(None, |_, _| records.next().ok().flatten());
        records.width = header.map_or(sheet.columns.len(), |(_, cells)| cells.len());
        while let Some((line, cells)) = records.next_under(&sheet.columns)? {
            sheet.push(line, cells)?;
        }
        Ok(sheet)
    }
}

/// The first row is unlike the rest: it has no digit where they all do, or no sentence or number.
fn starts_with_names(rows: &[Vec<String>]) -> bool {
    let [first, below @ ..] = rows else { return false };
    let has_digit = |cell: &String| cell.contains(char::is_numeric);
    let heads_numbers = |column: usize| {
        !has_digit(&first[column]) && below.iter().filter_map(|row| row.get(column)).all(has_digit)
    };
    let reads_as_data =
        sentence_columns(first.len(), below).iter().any(|&column| is_sentence(&first[column]))
            || first.iter().any(|cell| cell.trim().parse::<f64>().is_ok());
    !below.is_empty() && ((0..first.len()).any(heads_numbers) || !reads_as_data)
}

/// A full row with a question in it is no title, so the header cannot be below it.
fn is_data(row: &[String], width: usize) -> bool {
    filled(row) >= width && row.iter().any(|cell| cell.trim().ends_with('?'))
}
