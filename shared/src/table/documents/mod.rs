//! Turns workbooks, pages and UTF-16 into plain tables.
//!
//! The libraries for these are as large as all the rest of the engine, so a browser fetches this
//! step apart, and only for a file that needs it.

mod page;
mod workbook;

use std::io::{Cursor, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::{Deserialize, Serialize};

use super::{
    TableError,
    limits::{MAX_FILE_BYTES, too_many_bytes},
    records::to_text,
};

/// A workbook is a zip archive.
const WORKBOOK: &[u8] = b"PK\x03\x04";

/// A file, in a form that the readers of pairs and of questions take.
#[derive(Clone, Serialize, Deserialize)]
pub enum Document {
    /// UTF-8 text, or an index.
    Plain(Vec<u8>),
    /// Text that was UTF-16.
    Decoded(String),
    /// Each sheet's name and its CSV.
    Workbook(Vec<(String, String)>),
    /// Each heading, its address and the text under it.
    Page(Vec<[String; 3]>),
}

impl Document {
    /// Whether [`Self::new`] would leave these bytes as they are.
    pub fn is_plain(name: &str, bytes: &[u8]) -> bool {
        let is_page = || {
            str::from_utf8(bytes).is_ok_and(|text| page::markup(text, &extension(name)).is_some())
        };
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
        match page::markup(&text, &extension) {
            // A host that has no such file often answers with its home page.
            Some(_)
                if matches!(
                    &*extension,
                    "csv" | "tsv" | "txt" | "xlsx" | "json" | "jsonl" | "index"
                ) =>
            {
                Err(TableError::Layout(format!("this is a web page, not a .{extension} file")))
            }
            Some(markup) => page::headings(&text, markup, &address(name)).map(Self::Page),
            None => Ok(Self::Decoded(text)),
        }
    }

    pub fn read(name: &str, file: impl Read) -> Result<Self, TableError> {
        Self::new(name, read_whole(file)?)
    }
}

/// In lower case, and under any `.gz` or a URL's query.
pub(super) fn extension(name: &str) -> String {
    let path =
        if name.contains("://") { name.split(['?', '#']).next().unwrap_or(name) } else { name };
    let file_name = path.rsplit(['/', '\\']).next().unwrap_or(path).to_ascii_lowercase();
    file_name.trim_end_matches(".gz").rsplit_once('.').unwrap_or_default().1.into()
}

/// What a link to this page starts with. An index gets published, so never the folders above it.
fn address(name: &str) -> String {
    let path = name.replace('\\', "/");
    if name.contains("://") {
        name.split('#').next().unwrap_or(name).into()
    } else if extension(name).is_empty() {
        String::new()
    } else if path.starts_with('/') || path.contains(":/") {
        path.rsplit('/').next().unwrap_or_default().into()
    } else {
        path
    }
}

/// UTF-8, or UTF-16 with its byte order mark.
fn decoder<R: Read>(bytes: R) -> impl Read + use<R> {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes)
}

fn read_up_to(most: usize, file: impl Read) -> Result<Vec<u8>, TableError> {
    let mut bytes = Vec::new();
    let failed = |error| TableError::Layout(format!("reading failed: {error}"));
    file.take(most as u64).read_to_end(&mut bytes).map_err(failed)?;
    Ok(bytes)
}

fn read_whole(file: impl Read) -> Result<Vec<u8>, TableError> {
    let bytes = read_up_to(MAX_FILE_BYTES + 1, file)?;
    if bytes.len() > MAX_FILE_BYTES { Err(too_many_bytes()) } else { Ok(bytes) }
}

pub(super) enum Opened<'a> {
    /// In UTF-8, and of any length.
    Text(Box<dyn Read + Send + 'a>),
    Whole(Document),
}

/// Reads no more of a file than it must.
pub(super) fn open<'a>(mut file: impl Read + Send + 'a) -> Result<Opened<'a>, TableError> {
    let start = read_up_to(WORKBOOK.len(), &mut file)?;
    let (is_workbook, file) = (start == WORKBOOK, Cursor::new(start).chain(file));
    Ok(if is_workbook {
        Opened::Whole(Document::read("", file)?)
    } else {
        Opened::Text(Box::new(decoder(file)))
    })
}
