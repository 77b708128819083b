//! Excel workbooks. Each sheet becomes CSV, so that one reader finds the header in both.

use std::io::Cursor;

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx, XlsxError};

use super::{Worksheet, foreign::refuse_archive};
use crate::table::{ErrorKind, MAX_FILE_BYTES, TableError, output::write_field, too_many_bytes};

/// Each sheet that has cells, in order.
pub(super) fn sheets(bytes: &[u8]) -> Result<Vec<Worksheet>, TableError> {
    let opened = Xlsx::new(Cursor::new(bytes)).map_err(unreadable);
    if !opened.as_ref().is_ok_and(|workbook| !workbook.sheets_metadata().is_empty()) {
        refuse_archive(bytes)?;
    }
    let mut workbook = opened?;
    let (mut sheets, mut room) = (Vec::new(), MAX_FILE_BYTES);
    for sheet in workbook.sheets_metadata().to_vec() {
        if sheet.typ != SheetType::WorkSheet {
            continue;
        }
        // Cell by cell, since a range would be as large as its furthest stray cell.
        let mut reader = workbook.worksheet_cells_reader(&sheet.name).map_err(unreadable)?;
        let mut cells = Vec::new();
        while let Some((cell, style)) = reader.next_cell_with_style_id().map_err(unreadable)? {
            let format = reader.styles().get(style).and_then(|style| style.number_format.as_ref());
            let mut text = text(cell.get_value());
            if let (DataRef::Int(_) | DataRef::Float(_), Some(format)) = (cell.get_value(), format)
            {
                text = with_zeros(&text, &format.format_code).unwrap_or(text);
            }
            room = take_room(room, text.len())?;
            cells.extend((!text.is_empty()).then(|| (cell.get_position(), text)));
        }
        if !cells.is_empty() {
            let is_hidden = sheet.visible != SheetVisible::Visible;
            sheets.push(Worksheet { name: sheet.name, is_hidden, csv: to_csv(cells, room)? });
        }
    }
    if sheets.is_empty() {
        return Err(TableError::new(ErrorKind::Empty, "the workbook is empty"));
    }
    Ok(sheets)
}

fn unreadable(error: XlsxError) -> TableError {
    TableError::new(
        ErrorKind::Damaged,
        format!(
            "this is not an .xlsx workbook that can be read ({error}); unpack any other zip archive first"
        ),
    )
}

/// A small workbook can unpack to any size.
fn take_room(room: usize, bytes: usize) -> Result<usize, TableError> {
    room.checked_sub(bytes).ok_or_else(too_many_bytes)
}

/// Leaves out the columns that are empty throughout.
fn to_csv(mut cells: Vec<((u32, u32), String)>, mut room: usize) -> Result<String, TableError> {
    cells.sort_by_key(|(position, _)| *position);
    let mut columns: Vec<u32> = cells.iter().map(|((_, column), _)| *column).collect();
    columns.sort_unstable();
    columns.dedup();
    let (mut csv, mut rows_written) = (Vec::new(), 0);
    for row in cells.chunk_by(|a, b| a.0.0 == b.0.0) {
        // Empty rows stay, so that a message's line is the sheet's row.
        let empty_rows = row[0].0.0.saturating_sub(rows_written) as usize;
        room = take_room(room, columns.len().saturating_add(empty_rows))?;
        csv.resize(csv.len() + empty_rows, b'\n');
        rows_written = row[0].0.0.saturating_add(1);
        for column in &columns {
            let found = row.binary_search_by_key(column, |((_, column), _)| *column);
            write_field(&mut csv, found.map_or("", |at| &row[at].1), ',');
            csv.push(if Some(column) == columns.last() { b'\n' } else { b',' });
        }
    }
    Ok(String::from_utf8_lossy(&csv).into_owned())
}

/// A whole number in a format such as `00000` or `00000-0000`, which is how a sheet shows the zeros
/// that start a postcode or an id. `None` for any other number or format.
fn with_zeros(digits: &str, format: &str) -> Option<String> {
    let format = format.replace('\\', "");
    let places = format.matches('0').count();
    let is_plain = format.chars().all(|next| "0- ".contains(next));
    if !is_plain || digits.len() > places || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let mut digits = std::iter::repeat_n('0', places - digits.len()).chain(digits.chars());
    format.chars().map(|next| if next == '0' { digits.next() } else { Some(next) }).collect()
}

fn text(value: &DataRef) -> String {
    match value {
        DataRef::Empty => String::new(),
        DataRef::SharedString(text) => (*text).into(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            text.clone()
        }
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) => number.to_string(),
        DataRef::Bool(flag) => flag.to_string(),
        DataRef::Error(error) => error.to_string(),
        DataRef::DateTime(span) if span.is_duration() => {
            let seconds = (span.as_f64() * 86_400.0).round() as i64;
            format!("{}:{:02}:{:02}", seconds / 3_600, seconds / 60 % 60, seconds % 60)
        }
        DataRef::DateTime(moment) => {
            let (year, month, day, hour, minute, second, _) = moment.to_ymd_hms_milli();
            let date = format!("{year}-{month:02}-{day:02}");
            let time = format!("{hour:02}:{minute:02}:{second:02}");
            match moment.as_f64() {
                ..1.0 => time,
                days if days.fract() == 0.0 => date,
                _ => format!("{date} {time}"),
            }
        }
    }
}
