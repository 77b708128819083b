//! The cells of CSV and TSV.
//!
//! The `csv` crate lets an unclosed quote swallow the rows after it without a word, and cannot read
//! both Quora's TSV, which quotes cells, and GLUE's, where a quote is just a character.

use super::lines::{Line, Lines, MAX_ROW_BYTES};
use crate::table::{ErrorKind, TableError, kind::is_blank};

/// No line holds this, so it splits none.
pub(super) const NO_DELIMITER: char = '\0';

fn opening(text: &str) -> Option<&str> {
    text.trim_start_matches(' ').strip_prefix('"')
}

enum Quoted<'a> {
    Closed(String, Option<&'a str>),
    /// The line ended inside the quotes.
    Open(String),
    /// The first quote was only the start of the text, as in `"Hello" means what?`.
    Malformed,
}

fn quoted(mut text: &str, delimiter: char) -> Quoted<'_> {
    let mut cell = String::new();
    while let Some((inside, after)) = text.split_once('"') {
        cell.push_str(inside);
        if let Some(after) = after.strip_prefix('"') {
            cell.push('"');
            text = after;
            continue;
        }
        let after = after.trim_start_matches(' ');
        return match after.strip_prefix(delimiter) {
            None if !after.is_empty() => Quoted::Malformed,
            rest => Quoted::Closed(cell, rest),
        };
    }
    Quoted::Open(cell + text)
}

/// A row that is not blank.
#[derive(Clone)]
pub(in crate::table) struct Record {
    /// The line that it starts on.
    pub line: usize,
    pub cells: Vec<String>,
    /// Whether a blank row is above it.
    pub after_gap: bool,
}

impl Record {
    pub(super) fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(|cell| cell.trim()).filter(|cell| !cell.is_empty())
    }
}

pub(super) struct Records<'a> {
    pub lines: Lines<'a>,
    pub delimiter: char,
    /// Plain lines have no quotes that run on to the next.
    pub is_plain: bool,
    /// The number of cells in a whole row, once that is known.
    pub width: usize,
}

impl Records<'_> {
    pub fn next(&mut self) -> Result<Option<Record>, TableError> {
        let mut after_gap = false;
        while let Some(line) = self.lines.next()? {
            let mut cells = self.cells(&line)?;
            // A Markdown table has a rule under its header.
            let is_rule =
                self.delimiter == '|' && line.text.chars().all(|sign| "|-: ".contains(sign));
            if line.is_blank() || is_rule || cells.iter().all(|cell| is_blank(cell)) {
                after_gap = true;
                continue;
            }
            // In GLUE's TSV a row comes out short if quotes in two questions seem to pair up.
            if cells.len() < self.width && self.is_whole_tsv_row(&line) {
                cells = line.text.split('\t').map(str::to_owned).collect();
            }
            return Ok(Some(Record { line: line.number, cells, after_gap }));
        }
        Ok(None)
    }

    /// Up to `count` of the next rows, left unread. A bad one is left for [`Self::next`] to report.
    pub fn peek(&mut self, count: usize) -> Result<Vec<Record>, TableError> {
        let mut records = Vec::new();
        self.lines.mark();
        for _ in 0..count {
            match self.next() {
                Ok(Some(record)) => records.push(record),
                Ok(None) => break,
                Err(error) if error.kind == ErrorKind::Row => {}
                Err(error) => return Err(error),
            }
        }
        self.lines.rewind();
        Ok(records)
    }

    fn cells(&mut self, line: &Line) -> Result<Vec<String>, TableError> {
        let mut cells = Vec::with_capacity(self.width);
        let mut later: String;
        let (mut rest, mut ending) = (Some(line.text.as_str()), line.ending);
        while let Some(text) = rest {
            match opening(text).map(|inner| quoted(inner, self.delimiter)) {
                Some(Quoted::Closed(cell, after)) => {
                    cells.push(cell);
                    rest = after;
                }
                Some(Quoted::Open(mut cell)) if !self.quotes_are_text(line)? => {
                    let after = self.close_quote(&mut cell, &mut ending, line.number)?;
                    cells.push(cell);
                    let Some(after) = after else { break };
                    later = after;
                    rest = Some(&later);
                }
                _ => {
                    let split = text.split_once(self.delimiter);
                    cells.push(split.map_or(text, |(cell, _)| cell).into());
                    rest = split.map(|(_, after)| after);
                }
            }
        }
        Ok(cells)
    }

    fn is_whole_tsv_row(&self, line: &Line) -> bool {
        self.delimiter == '\t' && line.text.split('\t').count() == self.width
    }

    /// In a TSV, an open quote is text when its line and the next are whole rows as they stand.
    fn quotes_are_text(&mut self, line: &Line) -> Result<bool, TableError> {
        if !self.is_whole_tsv_row(line) {
            return Ok(self.is_plain);
        }
        Ok(self.lines.peek(0)?.cloned().is_none_or(|next| self.is_whole_tsv_row(&next)))
    }

    /// Reads on to the closing quote, and returns what follows its delimiter. If there is no such
    /// quote, the lines after the first stay unread. `ending` is that of the last line read.
    fn close_quote(
        &mut self,
        cell: &mut String,
        ending: &mut &'static str,
        line: usize,
    ) -> Result<Option<String>, TableError> {
        for offset in 0.. {
            let Some(next) = self.lines.peek(offset)? else { break };
            cell.push_str(std::mem::replace(ending, next.ending));
            match quoted(&next.text, self.delimiter) {
                Quoted::Open(_) if cell.len() > MAX_ROW_BYTES => {
                    let cause = "the row is over the limit of 4 MB; is a closing quote missing?";
                    return Err(TableError::row(line, cause));
                }
                Quoted::Open(more) => cell.push_str(&more),
                Quoted::Closed(more, rest) => {
                    cell.push_str(&more);
                    let rest = rest.map(str::to_owned);
                    self.lines.skip(offset + 1)?;
                    return Ok(rest);
                }
                Quoted::Malformed => break,
            }
        }
        Err(TableError::row(line, "a quote opens here and is never closed"))
    }

    /// GLUE's TSV has questions with a bare line break in them. Joins such a row's lines, if they
    /// make a whole row and none of them `starts_a_row`.
    pub fn rejoin(
        &mut self,
        cells: &mut Vec<String>,
        starts_a_row: impl Fn(&str) -> bool,
    ) -> Result<bool, TableError> {
        /// More breaks than this in one row are a broken file, not a question.
        const MAX_BREAKS: usize = 20;
        if self.delimiter != '\t' || cells.len() < 2 {
            return Ok(false);
        }
        let mut joined = cells.clone();
        for offset in 0..MAX_BREAKS {
            let Some(next) = self.lines.peek(offset)? else { break };
            let mut more = next.text.split('\t').map(str::to_owned).collect::<Vec<_>>();
            if more.len() >= self.width || starts_a_row(&more[0]) {
                break;
            }
            more[0] = format!("{}\n{}", joined.pop().unwrap_or_default(), more[0]);
            joined.append(&mut more);
            if joined.len() == self.width {
                self.lines.skip(offset + 1)?;
                *cells = joined;
                return Ok(true);
            }
        }
        Ok(false)
    }
}
