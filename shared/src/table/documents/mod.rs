//! Tells what a file is, and turns workbooks, pages and UTF-16 into plain tables.
//!
//! The libraries for those are as large as all the rest of the engine, so a browser fetches
//! [`Document::new`] and [`to_workbook`] apart, and only for a file that needs them.

mod foreign;
mod workbook;
mod workbook_writer;

use std::io::{Cursor, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::{Deserialize, Serialize};

use super::{
    ErrorKind, Place, TableError,
    limits::{MAX_FILE_BYTES, too_many_bytes},
};
use crate::pages::{Markup, PageError, Pages};
pub(super) use foreign::{refuse_extension, refuse_foreign, refuse_structured_text};
pub use workbook_writer::to_workbook;

/// A workbook is a zip archive.
const WORKBOOK: &[u8] = b"PK\x03\x04";

const NEVER_HTML: [&str; 10] =
    ["csv", "tsv", "txt", "xlsx", "json", "jsonl", "index", "md", "markdown", "mdx"];

/// A file, in a form that the readers of pairs and of questions take.
#[derive(Clone, Serialize, Deserialize)]
pub enum Document {
    /// UTF-8 text, or an index.
    Plain(Vec<u8>),
    /// Text that was UTF-16.
    Decoded(String),
    Workbook(Vec<Worksheet>),
    Page(Pages),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Worksheet {
    pub(super) name: String,
    pub(super) is_hidden: bool,
    pub(super) csv: String,
}

impl Document {
    /// Whether [`Self::new`] would leave these bytes as they are.
    pub fn is_plain(name: &str, bytes: &[u8]) -> bool {
        let is_page =
            || str::from_utf8(bytes).is_ok_and(|text| Markup::of(text, &extension(name)).is_some());
        !matches!(bytes, [0xff, 0xfe, ..] | [0xfe, 0xff, ..])
            && !bytes.starts_with(WORKBOOK)
            && !is_page()
    }

    /// The end of `name` tells a file's kind where its contents do not.
    pub fn new(name: &str, bytes: Vec<u8>) -> Result<Self, TableError> {
        if Self::is_plain(name, &bytes) {
            return Ok(Self::Plain(bytes));
        }
        if bytes.starts_with(WORKBOOK) {
            return workbook::sheets(&bytes).map(Self::Workbook);
        }
        let (text, extension) = (to_text(read_whole(decoder(&bytes[..]))?, 1)?, extension(name));
        match Markup::of(&text, &extension) {
            // A host that has no such file often answers with its home page.
            Some(Markup::Html) if NEVER_HTML.contains(&&*extension) => {
                let cause = format!("this is a web page, not a .{extension} file");
                Err(TableError::new(ErrorKind::Unsupported, cause))
            }
            Some(markup) => Pages::of_one(name, &text, markup).map(Self::Page).map_err(page_error),
            None => Ok(Self::Decoded(text)),
        }
    }

    pub fn read(name: &str, file: impl Read) -> Result<Self, TableError> {
        Self::new(name, read_whole(file)?)
    }
}

fn page_error(PageError { line, cause, .. }: PageError) -> TableError {
    let kind = if line.is_some() { ErrorKind::Damaged } else { ErrorKind::Empty };
    TableError { place: Place { sheet: None, line }, ..TableError::new(kind, cause) }
}

/// In lower case, and under any `.gz` or a URL's query.
pub(super) fn extension(name: &str) -> String {
    let path =
        if name.contains("://") { name.split(['?', '#']).next().unwrap_or(name) } else { name };
    let file_name = path.rsplit(['/', '\\']).next().unwrap_or(path).to_ascii_lowercase();
    file_name.trim_end_matches(".gz").rsplit_once('.').unwrap_or_default().1.into()
}

/// UTF-8, or UTF-16 with its byte order mark.
fn decoder<R: Read>(bytes: R) -> impl Read + use<R> {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes)
}

/// `bytes` start on that line. A byte order mark may open any line of files that were joined.
pub(super) fn to_text(mut bytes: Vec<u8>, line: usize) -> Result<String, TableError> {
    const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
    if bytes.starts_with(BYTE_ORDER_MARK) {
        bytes.drain(..BYTE_ORDER_MARK.len());
    }
    let fault = |bytes: &[u8], at: usize, cause: &str| {
        TableError::new(ErrorKind::Damaged, format!("{cause}; save the file as CSV UTF-8"))
            .on_line(line + memchr::memchr_iter(b'\n', &bytes[..at]).count())
    };
    if let Some(at) = memchr::memchr(0, &bytes) {
        return Err(fault(&bytes, at, "this is not text, since it has a NUL byte"));
    }
    String::from_utf8(bytes).map_err(|error| {
        fault(error.as_bytes(), error.utf8_error().valid_up_to(), "this is not UTF-8 text")
    })
}

fn read_up_to(most: usize, file: impl Read) -> Result<Vec<u8>, TableError> {
    let mut bytes = Vec::new();
    file.take(most as u64).read_to_end(&mut bytes).map_err(TableError::unreadable)?;
    Ok(bytes)
}

pub(super) fn read_whole(file: impl Read) -> Result<Vec<u8>, TableError> {
    let bytes = read_up_to(MAX_FILE_BYTES + 1, file)?;
    if bytes.len() > MAX_FILE_BYTES { Err(too_many_bytes()) } else { Ok(bytes) }
}

pub(super) enum Opened<'a> {
    /// In UTF-8, and of any length. `text` is all of it, and `opening` a copy of its start.
    Text {
        opening: String,
        text: Box<dyn Read + Send + 'a>,
    },
    Whole(Document),
}

/// Reads no more of a file than it must.
pub(super) fn open<'a>(
    name: &str,
    mut file: impl Read + Send + 'a,
) -> Result<Opened<'a>, TableError> {
    /// Enough for two records of JSON Lines.
    const OPENING_BYTES: usize = 1 << 18;
    let start = read_up_to(OPENING_BYTES, &mut file)?;
    let opening = String::from_utf8_lossy(&read_whole(decoder(&start[..]))?).into_owned();
    let is_whole = start.starts_with(WORKBOOK)
        || refuse_foreign(&start).is_err()
        || Markup::of(&opening, &extension(name)).is_some();
    let file = Cursor::new(start).chain(file);
    if is_whole {
        return Document::read(name, file).map(Opened::Whole);
    }
    refuse_extension(&extension(name))?;
    Ok(Opened::Text { opening, text: Box::new(decoder(file)) })
}
