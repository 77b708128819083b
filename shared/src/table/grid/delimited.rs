//! CSV, TSV, and one question a line, as a table.

use super::{
    Expected, SAMPLE_ROWS, Source, Table, column_name,
    header::{self, Start},
    lines::Lines,
    records::{NO_DELIMITER, Record, Records},
    remarks::{Remark, Remarks},
    separator::{self, is_prose, opens_with_value},
};
use crate::table::{
    Choice, ErrorKind, TableError,
    documents::refuse_structured_text,
    error::excerpt,
    kind::{Kind, asks, is_blank, most},
};

/// A report may end in this many lines of small print.
const FOOTER_LINES: usize = 10;

/// The rows below the header.
pub(super) struct Delimited<'a> {
    records: Records<'a>,
    /// Empty if the file has none.
    header: Vec<String>,
    /// For each column, whether it holds values, such as ids or dates.
    holds_values: Vec<bool>,
    /// Whether a row of one cell stands out, and whether a blank row above it does.
    can_have_footer: bool,
    is_double_spaced: bool,
    expected: Expected,
}

/// `delimiter` is `None` where it has to be found.
pub(super) fn open<'a>(
    lines: Lines<'a>,
    delimiter: Option<char>,
    expected: Expected,
    choice: &Choice,
) -> Result<Table<'a>, TableError> {
    let mut records = Records { lines, delimiter: NO_DELIMITER, is_plain: true, width: 0 };
    let mut remarks = Remarks::default();
    while let Some(line) = records.lines.peek(0)?
        && choice.header.is_some_and(|header| line.number < header)
    {
        if !line.is_blank() {
            remarks.add(Remark::Above, line.number, &line.text);
        }
        records.lines.skip(1)?;
    }
    if !choice.lines || delimiter.is_some() {
        if expected == Expected::Anything {
            let opening = records.peek(SAMPLE_ROWS)?;
            refuse_structured_text(&Vec::from_iter(opening.iter().map(|row| &*row.cells[0])))?;
        }
        records.is_plain = false;
        let found = match delimiter {
            None => separator::find(&mut records, expected, choice)?,
            known => known,
        };
        records.delimiter = found.unwrap_or(NO_DELIMITER);
        records.is_plain = found.is_none() && expected == Expected::Anything;
    }

    let mut sample = records.peek(SAMPLE_ROWS)?;
    let start = match header::find(&sample, records.delimiter, choice) {
        // Plain lines have no title, so "Question" on the third of them is a question.
        start if records.is_plain && start.row() > 0 => Start::Data(0),
        start => start,
    };
    for title in sample.drain(..start.row()) {
        remarks.add(Remark::Above, title.line, title.filled().next().unwrap_or_default());
    }
    // A bad row is missing from the sample, and must not be lost among the titles.
    for _ in 0..start.row() {
        records.next()?;
    }
    let doubt = sample.first().filter(|_| matches!(start, Start::Unclear(_))).map(|row| {
        let cells = excerpt(&Vec::from_iter(row.filled()).join(", "));
        let cause = format!("{cells} could be the columns' names or a row like the others");
        TableError::new(ErrorKind::Header, cause).on_line(row.line)
    });
    let header = match start {
        Start::Header(_) if !sample.is_empty() => {
            records.next()?.inspect(|_| drop(sample.remove(0)))
        }
        _ => None,
    };
    if let Some(line) = choice.header.filter(|&line| line > 0)
        && header.as_ref().is_none_or(|header| header.line != line)
    {
        return Err(TableError::new(ErrorKind::Header, "there is no header here").on_line(line));
    }
    let mut table = below(records, header, sample, expected);
    (table.doubt, table.remarks) = (doubt, remarks);
    Ok(table)
}

fn below<'a>(
    mut records: Records<'a>,
    header: Option<Record>,
    mut sample: Vec<Record>,
    expected: Expected,
) -> Table<'a> {
    let names = header.iter().flat_map(|header| &header.cells);
    let names: Vec<String> = names.map(|name| name.trim().into()).collect();
    records.width = if header.is_some() { names.len() } else { usual_width(&sample) };
    sample.retain(|row| !is_repeat(row, &names));

    // Spreadsheets pad every row with empty cells, out to the last one ever touched.
    let extent = |cells: &[String]| cells.iter().rposition(|cell| !is_blank(cell));
    let last = sample.iter().map(|row| &row.cells).chain([&names]).filter_map(|row| extent(row));
    let width = last.max().map_or(1, |last| (last + 1).min(records.width));
    let name = |column: usize| match names.get(column) {
        Some(name) if !name.is_empty() => name.clone(),
        _ if width == 1 => "question".into(),
        _ => column_name(column),
    };
    let holds_values = |column: usize| {
        let cells = sample.iter().filter_map(|row| row.cells.get(column));
        Kind::usual(cells.map(|cell| Kind::of(cell))).is_some_and(Kind::is_value)
    };
    let columns = (0..width).map(name).collect();
    let delimited = Delimited {
        records,
        holds_values: (0..width).map(holds_values).collect(),
        can_have_footer: width > 1 && sample.iter().any(|row| row.filled().nth(1).is_some()),
        is_double_spaced: most(&sample, |row| row.after_gap),
        header: names,
        expected,
    };
    let is_footer = |row| delimited.is_small_print(row) && delimited.starts_footer(row);
    let rows = sample.iter().filter(|row| !is_footer(row) && !delimited.is_note(row));
    let sample = rows.map(|row| row.cells.clone()).collect();
    let mut table = Table::new(columns, sample, Source::Delimited(Box::new(delimited)));
    (table.has_names, table.header) = (header.is_some(), header.map(|header| header.line));
    table
}

/// The commonest number of cells in a row. Of equals, the first that is not a line of one cell.
fn usual_width(rows: &[Record]) -> usize {
    let widths: Vec<usize> = rows.iter().map(|row| row.cells.len()).collect();
    let uses = |width: &&usize| (**width > 1, widths.iter().filter(|own| own == width).count());
    widths.iter().rev().max_by_key(uses).copied().unwrap_or(1)
}

/// Files that were joined end to end repeat their header. A lone cell may be a question.
fn is_repeat(row: &Record, header: &[String]) -> bool {
    row.cells.iter().map(|cell| cell.trim()).eq(header) && row.filled().nth(1).is_some()
}

impl Delimited<'_> {
    /// The row has at least `width` cells. It has more where a cell stands beside the table.
    pub fn next(
        &mut self,
        width: usize,
        remarks: &mut Remarks,
    ) -> Result<Option<Record>, TableError> {
        while let Some(mut row) = self.records.next()? {
            if is_repeat(&row, &self.header) {
                remarks.add(Remark::RepeatedHeader, row.line, &row.cells[0]);
                continue;
            }
            if self.starts_footer(&row)
                && self.is_small_print(&row)
                && self.pass_footer(&row, remarks)?
            {
                break;
            }
            if self.is_note(&row) {
                remarks.add(Remark::Note, row.line, &row.cells.concat());
                continue;
            }
            if row.cells.len() < width {
                self.fill_out(&mut row, width, remarks)?;
            }
            let found = row.cells.len();
            while row.cells.len() > width && row.cells.pop_if(|cell| is_blank(cell)).is_some() {}
            if row.cells.len() > width && found > self.records.width {
                return Err(misfit(&row, width));
            }
            return Ok(Some(row));
        }
        Ok(None)
    }

    /// Whether the row has nothing under any of the header's names, nor before them.
    fn is_note(&self, row: &Record) -> bool {
        let last = self.header.iter().rposition(|name| !name.is_empty());
        last.is_some_and(|last| row.cells.iter().take(last + 1).all(|cell| is_blank(cell)))
    }

    /// One remark, where a row has several cells. Under ids or dates, it may have totals beside it.
    fn is_small_print(&self, row: &Record) -> bool {
        let is_total = |cell: &str| self.holds_values[0] && Kind::of(cell) == Kind::Number;
        let is_one_cell = row.cells.iter().skip(1).all(|cell| is_blank(cell) || is_total(cell))
            || (row.cells.len() != self.records.width && is_prose(row, self.records.delimiter));
        self.can_have_footer && is_one_cell && !row.filled().any(asks)
    }

    fn starts_footer(&self, row: &Record) -> bool {
        (self.holds_values[0] || (row.after_gap && !self.is_double_spaced))
            && !is_blank(&row.cells[0])
            && !opens_with_value(row)
    }

    /// Passes over `first` and the rest of the file, if all of that is small print.
    fn pass_footer(&mut self, first: &Record, remarks: &mut Remarks) -> Result<bool, TableError> {
        let rest = self.records.peek(FOOTER_LINES)?;
        if rest.len() == FOOTER_LINES || !rest.iter().all(|row| self.is_small_print(row)) {
            return Ok(false);
        }
        remarks.add(Remark::Below, first.line, &first.cells[0]);
        while let Some(row) = self.records.next()? {
            remarks.add(Remark::Below, row.line, &row.cells[0]);
        }
        Ok(true)
    }

    /// Some programs leave out a row's last cells when they are empty. A line break that is not in
    /// quotes makes short rows too, but then cells fall under the wrong columns.
    fn fill_out(
        &mut self,
        row: &mut Record,
        width: usize,
        remarks: &mut Remarks,
    ) -> Result<(), TableError> {
        let is_strict = self.expected == Expected::Pairs;
        let starts_a_row = |cell: &str| match self.holds_values[0] {
            true => Kind::of(cell).is_value(),
            false => !is_strict,
        };
        if self.records.rejoin(&mut row.cells, starts_a_row)? {
            remarks.add(Remark::Rejoined, row.line, &row.cells[0]);
            return Ok(());
        }
        let fits = |(cell, holds_values): (&String, &bool)| {
            !holds_values || is_blank(cell) || Kind::of(cell).is_value()
        };
        // Only the names say how many cells a row is meant to have.
        let is_beside_names = self.header.iter().skip(row.cells.len()).all(String::is_empty);
        if self.header.is_empty() || !is_beside_names {
            if is_strict || !row.cells.iter().zip(&self.holds_values).all(fits) {
                return Err(misfit(row, width));
            }
            remarks.add(Remark::Short, row.line, &row.cells[0]);
        }
        row.cells.resize(width, String::new());
        Ok(())
    }
}

fn misfit(row: &Record, width: usize) -> TableError {
    let found = row.cells.len();
    TableError::row(
        row.line,
        format!("the row has {found} fields, but the file has {width} columns"),
    )
}
