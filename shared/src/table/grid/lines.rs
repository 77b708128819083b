//! A stream's lines, with a way to look ahead.

use std::{
    collections::VecDeque,
    io::{BufRead, BufReader, Cursor, Read},
};

use crate::table::{ErrorKind, TableError, documents::to_text};

/// Room for two questions at their limit, and other cells.
pub(super) const MAX_ROW_BYTES: usize = 4_000_000;

#[derive(Clone)]
pub(super) struct Line {
    pub number: usize,
    pub text: String,
    /// It is part of the cell, where a quote runs on to the next line.
    pub ending: &'static str,
}

impl Line {
    /// A table pasted from a chat is between code fences.
    pub fn is_blank(&self) -> bool {
        let text = self.text.trim();
        text.is_empty()
            || text.strip_prefix("```").is_some_and(|kind| kind.chars().all(char::is_alphabetic))
    }
}

pub(super) struct Lines<'a> {
    source: BufReader<Box<dyn Read + Send + 'a>>,
    ahead: VecDeque<Line>,
    /// The lines that were taken since [`Self::mark`].
    since_mark: Option<Vec<Line>>,
    count: usize,
    /// For a workbook's sheet: whether the last line ended inside a cell.
    in_cell: Option<bool>,
}

impl<'a> Lines<'a> {
    /// Takes UTF-8.
    pub fn new(bytes: impl Read + Send + 'a) -> Self {
        let source = BufReader::with_capacity(1 << 16, Box::new(bytes) as Box<dyn Read + Send>);
        Self { source, ahead: VecDeque::new(), since_mark: None, count: 0, in_cell: None }
    }

    /// Takes a sheet's CSV, and numbers each line by its row.
    pub fn of_sheet(csv: String) -> Self {
        Self { in_cell: Some(false), ..Self::new(Cursor::new(csv)) }
    }

    pub fn next(&mut self) -> Result<Option<Line>, TableError> {
        let line = self.ahead.pop_front().map_or_else(|| self.read(), |line| Ok(Some(line)))?;
        if let Some(taken) = &mut self.since_mark {
            taken.extend(line.clone());
        }
        Ok(line)
    }

    /// The line that many after the next one, left unread.
    pub fn peek(&mut self, offset: usize) -> Result<Option<&Line>, TableError> {
        while self.ahead.len() <= offset {
            let Some(line) = self.read()? else { break };
            self.ahead.push_back(line);
        }
        Ok(self.ahead.get(offset))
    }

    pub fn skip(&mut self, count: usize) -> Result<(), TableError> {
        (0..count).try_for_each(|_| self.next().map(drop))
    }

    pub fn mark(&mut self) {
        self.since_mark = Some(Vec::new());
    }

    /// Goes back to the mark, and removes it.
    pub fn rewind(&mut self) {
        let taken = self.since_mark.take().into_iter().flatten();
        taken.rev().for_each(|line| self.ahead.push_front(line));
    }

    /// Lines end in LF, CRLF or CR.
    fn read(&mut self) -> Result<Option<Line>, TableError> {
        let number = self.count + usize::from(self.in_cell != Some(true));
        let failed = |error| TableError::unreadable(error).on_line(number);
        let mut bytes = Vec::new();
        let ending = loop {
            let buffer = self.source.fill_buf().map_err(failed)?;
            if buffer.is_empty() && bytes.is_empty() {
                return Ok(None);
            }
            let end = memchr::memchr2(b'\n', b'\r', buffer);
            let (taken, ending) = (end.unwrap_or(buffer.len()), end.map(|end| buffer[end]));
            bytes.extend_from_slice(&buffer[..taken]);
            self.source.consume(taken + usize::from(ending.is_some()));
            if bytes.len() > MAX_ROW_BYTES {
                let cause = "the row is over the limit of 4 MB";
                return Err(TableError::new(ErrorKind::TooLarge, cause).on_line(number));
            }
            match ending {
                Some(b'\n') => break "\n",
                Some(_) if self.source.fill_buf().map_err(failed)?.starts_with(b"\n") => {
                    self.source.consume(1);
                    break "\r\n";
                }
                Some(_) => break "\r",
                None if taken == 0 => break "",
                None => {}
            }
        };
        self.count = number;
        if let Some(in_cell) = &mut self.in_cell {
            *in_cell ^= memchr::memchr_iter(b'"', &bytes).count() % 2 == 1;
        }
        Ok(Some(Line { number, text: to_text(bytes, number)?, ending }))
    }
}
