//! Writes a workbook of one plain sheet (ECMA-376, SpreadsheetML).
//!
//! The crates for this hold every cell in memory, and would double what a browser fetches for
//! documents. A sheet with no styles is five small parts.

use std::{
    fmt::Write as _,
    io::{Cursor, Write},
};

use serde_json::{Deserializer, Value};
use zip::{CompressionMethod, DateTime, ZipWriter, write::SimpleFileOptions};

use crate::table::{ErrorKind, TableError};

// Excel's own limits.
const MAX_ROWS: usize = 1_048_576;
const MAX_COLUMNS: usize = 16_384;
const MAX_CELL_UNITS: usize = 32_767;

const DECLARATION: &str = r#"<?xml version="1.0" encoding="UTF-8" standalone="yes"?>"#;
const PARTS: [(&str, &str); 4] = [
    (
        "[Content_Types].xml",
        concat!(
            r#"<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">"#,
            r#"<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>"#,
            r#"<Override PartName="/xl/workbook.xml" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml"/>"#,
            r#"<Override PartName="/xl/worksheets/sheet1.xml" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.worksheet+xml"/>"#,
            "</Types>"
        ),
    ),
    (
        "_rels/.rels",
        concat!(
            r#"<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">"#,
            r#"<Relationship Id="rId1" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument" Target="xl/workbook.xml"/>"#,
            "</Relationships>"
        ),
    ),
    (
        "xl/workbook.xml",
        concat!(
            r#"<workbook xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main" xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships">"#,
            r#"<sheets><sheet name="Results" sheetId="1" r:id="rId1"/></sheets></workbook>"#
        ),
    ),
    (
        "xl/_rels/workbook.xml.rels",
        concat!(
            r#"<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">"#,
            r#"<Relationship Id="rId1" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/worksheet" Target="worksheets/sheet1.xml"/>"#,
            "</Relationships>"
        ),
    ),
];
const SHEET_START: &str =
    r#"<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><sheetData>"#;

/// Finishes what a [`TableWriter`](crate::table::TableWriter) wrote for
/// [`Format::Xlsx`](crate::table::Format::Xlsx). Text stays text, so it needs no guard.
pub fn to_workbook(rows: &[u8]) -> Result<Vec<u8>, TableError> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    // A fixed time, so that the same rows give the same bytes.
    let options = SimpleFileOptions::default()
        .compression_method(CompressionMethod::Deflated)
        .last_modified_time(DateTime::default());
    for (name, xml) in PARTS.into_iter().chain([("xl/worksheets/sheet1.xml", SHEET_START)]) {
        archive.start_file(name, options).map_err(failed)?;
        write!(archive, "{DECLARATION}{xml}").map_err(failed)?;
    }
    for (number, cells) in (1..).zip(Deserializer::from_slice(rows).into_iter::<Vec<Value>>()) {
        archive.write_all(row(number, &cells.map_err(failed)?)?.as_bytes()).map_err(failed)?;
    }
    archive.write_all(b"</sheetData></worksheet>").map_err(failed)?;
    Ok(archive.finish().map_err(failed)?.into_inner())
}

fn failed(error: impl std::fmt::Display) -> TableError {
    TableError::new(ErrorKind::Damaged, format!("the workbook could not be made: {error}"))
}

fn row(number: usize, cells: &[Value]) -> Result<String, TableError> {
    let over = |limit: &str| {
        let cause = format!("a workbook holds at most {limit}; write CSV or JSON instead");
        Err(TableError::new(ErrorKind::TooLarge, cause).on_line(number))
    };
    if number > MAX_ROWS || cells.len() > MAX_COLUMNS {
        return over("1,048,576 rows and 16,384 columns");
    }
    let mut xml = format!(r#"<row r="{number}">"#);
    for (column, cell) in cells.iter().enumerate() {
        let (kind, value) = match cell {
            Value::String(text) if text.encode_utf16().nth(MAX_CELL_UNITS).is_some() => {
                return over("32,767 characters in a cell");
            }
            Value::String(text) if !text.is_empty() => {
                ("inlineStr", format!(r#"<is><t xml:space="preserve">{}</t></is>"#, escaped(text)))
            }
            Value::Number(value) => ("n", format!("<v>{value}</v>")),
            Value::Bool(flag) => ("b", format!("<v>{}</v>", u8::from(*flag))),
            _ => continue,
        };
        write!(xml, r#"<c r="{}{number}" t="{kind}">{value}</c>"#, letters(column))
            .map_err(failed)?;
    }
    Ok(xml + "</row>")
}

/// A, B, ..., Z, AA.
fn letters(column: usize) -> String {
    let before = if column < 26 { String::new() } else { letters(column / 26 - 1) };
    format!("{before}{}", char::from(b'A' + (column % 26) as u8))
}

/// XML cannot hold control codes, so a workbook writes them as `_x001B_`. Text that looks like such
/// an escape has its first underscore escaped.
fn escaped(text: &str) -> String {
    let is_escape = |rest: &[u8]| match rest {
        [b'_', b'x', digits @ .., b'_'] => digits.iter().all(u8::is_ascii_hexdigit),
        _ => false,
    };
    let mut xml = String::with_capacity(text.len());
    for (at, next) in text.char_indices() {
        match next {
            '&' => xml.push_str("&amp;"),
            '<' => xml.push_str("&lt;"),
            '>' => xml.push_str("&gt;"),
            // An XML parser would turn a bare return into a line feed.
            '\r' => xml.push_str("&#13;"),
            '\t' | '\n' => xml.push(next),
            '_' if text.as_bytes().get(at..at + 7).is_some_and(is_escape) => {
                xml.push_str("_x005F_")
            }
            '\0'..' ' | '\u{fffe}' | '\u{ffff}' => xml.push_str(&format!("_x{:04X}_", next as u32)),
            _ => xml.push(next),
        }
    }
    xml
}
