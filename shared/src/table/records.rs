//! Lines, and the cells in them.
//!
//! The `csv` crate lets an unclosed quote swallow the rows after it without a word, and cannot read
//! both Quora's TSV, which quotes cells, and GLUE's, where a quote is just a character.

use std::{
    collections::VecDeque,
    io::{BufRead, BufReader, Read},
};

use super::TableError;

/// Room for two questions at their limit, and other cells.
const MAX_ROW_BYTES: usize = 4_000_000;
const OVERLONG: &str = "the row is over the limit of 4 MB; is a closing quote missing?";

pub(super) struct Line {
    pub number: usize,
    pub text: String,
}

impl Line {
    /// A table pasted from a chat is between code fences.
    pub fn is_blank(&self) -> bool {
        let text = self.text.trim();
        text.is_empty()
            || text.strip_prefix("```").is_some_and(|kind| kind.chars().all(char::is_alphabetic))
    }
}

/// `bytes` start on that line. A byte order mark may open any line of files that were joined.
pub(super) fn to_text(mut bytes: Vec<u8>, line: usize) -> Result<String, TableError> {
    const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
    if bytes.starts_with(BYTE_ORDER_MARK) {
        bytes.drain(..BYTE_ORDER_MARK.len());
    }
    let fault = |bytes: &[u8], at: usize, cause: &str| TableError::Unreadable {
        line: line + memchr::memchr_iter(b'\n', &bytes[..at]).count(),
        cause: format!("{cause}; save the file as CSV UTF-8"),
    };
    if let Some(at) = memchr::memchr(0, &bytes) {
        return Err(fault(&bytes, at, "there is a NUL byte here"));
    }
    String::from_utf8(bytes).map_err(|error| {
        fault(error.as_bytes(), error.utf8_error().valid_up_to(), "this is not UTF-8 text")
    })
}

pub(super) struct Lines<'a> {
    source: BufReader<Box<dyn Read + Send + 'a>>,
    ahead: VecDeque<Line>,
    count: usize,
}

impl<'a> Lines<'a> {
    /// Takes UTF-8.
    pub fn new(bytes: impl Read + Send + 'a) -> Self {
        let source = BufReader::with_capacity(1 << 16, Box::new(bytes) as Box<dyn Read + Send>);
        Self { source, ahead: VecDeque::new(), count: 0 }
    }

    pub fn next(&mut self) -> Result<Option<Line>, TableError> {
        self.ahead.pop_front().map_or_else(|| self.read(), |line| Ok(Some(line)))
    }

    /// The line that many after the next one, left unread.
    pub fn peek(&mut self, offset: usize) -> Result<Option<&Line>, TableError> {
        while self.ahead.len() <= offset {
            let Some(line) = self.read()? else { break };
            self.ahead.push_back(line);
        }
        Ok(self.ahead.get(offset))
    }

    /// Lines end in LF, CRLF or CR.
    fn read(&mut self) -> Result<Option<Line>, TableError> {
        let number = self.count + 1;
        let unreadable = |cause: String| TableError::Unreadable { line: number, cause };
        let failed = |error: std::io::Error| unreadable(format!("reading failed: {error}"));
        let mut bytes = Vec::new();
        loop {
            let buffer = self.source.fill_buf().map_err(failed)?;
            if buffer.is_empty() && bytes.is_empty() {
                return Ok(None);
            }
            let end = memchr::memchr2(b'\n', b'\r', buffer);
            let (taken, ending) = (end.unwrap_or(buffer.len()), end.map(|end| buffer[end]));
            bytes.extend_from_slice(&buffer[..taken]);
            self.source.consume(taken + usize::from(ending.is_some()));
            if ending == Some(b'\r') && self.source.fill_buf().map_err(failed)?.starts_with(b"\n") {
                self.source.consume(1);
            }
            if bytes.len() > MAX_ROW_BYTES {
                return Err(unreadable(OVERLONG.into()));
            }
            if ending.is_some() || taken == 0 {
                break;
            }
        }
        self.count = number;
        Ok(Some(Line { number, text: to_text(bytes, number)? }))
    }
}

/// Splits one line, taking a quote that does not close on it as text.
pub(super) fn split_line(text: &str, delimiter: char) -> Vec<String> {
    let (mut cells, mut rest) = (Vec::with_capacity(8), Some(text));
    while let Some(text) = rest {
        rest = take_cell(text, delimiter, &mut cells);
    }
    cells
}

/// Returns what follows the cell's delimiter, if it has one.
fn take_cell<'a>(text: &'a str, delimiter: char, cells: &mut Vec<String>) -> Option<&'a str> {
    if let Some(Quoted::Closed(cell, rest)) = opening(text).map(|inner| quoted(inner, delimiter)) {
        cells.push(cell);
        return rest;
    }
    let (cell, rest) = text.split_once(delimiter).map_or((text, None), |(a, b)| (a, Some(b)));
    cells.push(cell.into());
    rest
}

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

pub(super) struct Records<'a> {
    pub lines: Lines<'a>,
    pub delimiter: char,
    /// The number of cells in a whole row.
    pub width: usize,
    /// The lines on which a row was put together again from several.
    pub rejoined: Vec<usize>,
}

impl Records<'_> {
    /// As [`Self::next`], for a row that must have a cell for each name in `header`.
    pub fn next_under(
        &mut self,
        header: &[String],
    ) -> Result<Option<(usize, Vec<String>)>, TableError> {
        while let Some((line, mut cells)) = self.next()? {
            while cells.len() > header.len()
                && cells.pop_if(|cell| cell.trim().is_empty()).is_some()
            {}
            if cells.len() != header.len() {
                let (found, expected) = (cells.len(), header.len());
                let cause =
                    format!("the row has {found} fields, but the file has {expected} columns");
                return Err(TableError::Row { line, cause });
            }
            // Files that were joined end to end repeat their header. A lone cell may be a question.
            if header.len() == 1 || !cells.iter().map(|cell| cell.trim()).eq(header) {
                return Ok(Some((line, cells)));
            }
        }
        Ok(None)
    }

    /// The next row that is not blank, and the line that it starts on.
    pub fn next(&mut self) -> Result<Option<(usize, Vec<String>)>, TableError> {
        while let Some(line) = self.lines.next()? {
            let mut cells = self.cells(&line)?;
            if line.is_blank() || cells.iter().all(|cell| cell.trim().is_empty()) {
                continue;
            }
            if self.delimiter == '\t' && cells.len() < self.width {
                self.mend(&line, &mut cells)?;
            }
            return Ok(Some((line.number, cells)));
        }
        Ok(None)
    }

    fn cells(&mut self, line: &Line) -> Result<Vec<String>, TableError> {
        let mut cells = Vec::with_capacity(self.width);
        let mut later: String;
        let mut rest = Some(line.text.as_str());
        while let Some(text) = rest {
            match opening(text).map(|inner| quoted(inner, self.delimiter)) {
                Some(Quoted::Closed(cell, after)) => {
                    cells.push(cell);
                    rest = after;
                }
                Some(Quoted::Open(start)) if !self.quotes_are_text(line)? => {
                    let (cell, after) = self.close_quote(start, line.number)?;
                    cells.push(cell);
                    let Some(after) = after else { break };
                    later = after;
                    rest = Some(&later);
                }
                _ => rest = take_cell(text, self.delimiter, &mut cells),
            }
        }
        Ok(cells)
    }

    /// In a TSV, an open quote is text when its line and the next are whole rows as they stand.
    fn quotes_are_text(&mut self, line: &Line) -> Result<bool, TableError> {
        let width = self.width;
        let is_whole = |line: &Line| line.text.split('\t').count() == width;
        Ok(self.delimiter == '\t' && is_whole(line) && self.lines.peek(0)?.is_none_or(is_whole))
    }

    /// Reads on to the closing quote. If there is none, the lines after the first stay unread.
    fn close_quote(
        &mut self,
        mut cell: String,
        line: usize,
    ) -> Result<(String, Option<String>), TableError> {
        for offset in 0.. {
            let Some(next) = self.lines.peek(offset)? else { break };
            cell.push('\n');
            match quoted(&next.text, self.delimiter) {
                Quoted::Open(_) if cell.len() > MAX_ROW_BYTES => {
                    return Err(TableError::Unreadable { line, cause: OVERLONG.into() });
                }
                Quoted::Open(more) => cell.push_str(&more),
                Quoted::Closed(more, rest) => {
                    let closed = (cell + &more, rest.map(str::to_owned));
                    self.lines.ahead.drain(..=offset);
                    return Ok(closed);
                }
                Quoted::Malformed => break,
            }
        }
        Err(TableError::Row { line, cause: "a quote opens here and is never closed".into() })
    }

    /// In GLUE's TSV a row comes out short if quotes in two questions seem to pair up, or if a
    /// question has a bare line break in it.
    fn mend(&mut self, line: &Line, cells: &mut Vec<String>) -> Result<(), TableError> {
        /// More breaks than this in one row are a broken file, not a question.
        const MAX_BREAKS: usize = 20;
        if line.text.split('\t').count() == self.width {
            *cells = line.text.split('\t').map(str::to_owned).collect();
            return Ok(());
        }
        let mut joined = cells.clone();
        for offset in 0..MAX_BREAKS {
            let Some(next) = self.lines.peek(offset)? else { break };
            let mut more = next.text.split('\t').map(str::to_owned).collect::<Vec<_>>();
            if more.len() >= self.width && joined.len() > 1 {
                break;
            }
            more[0] = format!("{}\n{}", joined.pop().unwrap_or_default(), more[0]);
            joined.append(&mut more);
            if joined.len() == self.width && cells.len() > 1 {
                self.lines.ahead.drain(..=offset);
                self.rejoined.push(line.number);
                *cells = joined;
                break;
            }
        }
        Ok(())
    }
}
