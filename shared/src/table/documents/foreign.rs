//! Says what a file is, when it is of no kind that can be read.

use crate::table::{
    ErrorKind, TableError,
    kind::{asks, most},
    names::{is_known, key},
};

/// How the files of Office before 2007 start, and those of any version that have a password.
pub(super) const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1";

const SIGNATURES: [(&[u8], &str); 13] = [
    (b"\x89PNG", "a PNG image"),
    (b"\xff\xd8\xff", "a JPEG image"),
    (b"GIF87a", "a GIF image"),
    (b"GIF89a", "a GIF image"),
    (b"%PDF-", "a PDF"),
    (b"{\\rtf", "an RTF document"),
    (b"SQLite format 3\0", "an SQLite database"),
    (b"PAR1\x15", "a Parquet file"),
    (b"\x1f\x8b", "a gzip archive"),
    (b"7z\xbc\xaf", "a 7-Zip archive"),
    (b"Rar!\x1a", "a RAR archive"),
    (b"\xfd7zXZ", "an xz archive"),
    (b"\x28\xb5\x2f\xfd", "a Zstandard archive"),
];
/// Each is in a zip archive of that kind, as a member's name or as its `mimetype`.
const ARCHIVES: [(&str, &str); 5] = [
    ("word/document.xml", "a Word document"),
    ("ppt/presentation.xml", "a PowerPoint presentation"),
    ("xl/workbook.bin", "a binary workbook (.xlsb)"),
    ("opendocument.spreadsheet", "an OpenDocument spreadsheet (.ods)"),
    ("Index/Document.iwa", "a Numbers or Pages document"),
];

fn refusal(what: &str) -> TableError {
    let cause = format!("this is {what}; save the questions as CSV, XLSX or JSON");
    TableError::new(ErrorKind::Unsupported, cause)
}

fn has(bytes: &[u8], part: &[u8]) -> bool {
    memchr::memmem::find(bytes, part).is_some()
}

pub(in crate::table) fn refuse_foreign(bytes: &[u8]) -> Result<(), TableError> {
    if bytes.starts_with(COMPOUND_FILE) {
        let has_stream = |name: &str| {
            has(bytes, &Vec::from_iter(name.encode_utf16().flat_map(u16::to_le_bytes)))
        };
        return Err(if has_stream("EncryptedPackage") {
            let cause = "this workbook has a password; save a copy without one";
            TableError::new(ErrorKind::Unsupported, cause)
        } else if has_stream("WordDocument") {
            refusal("a Word document")
        } else {
            refusal("an old Excel workbook (.xls)")
        });
    }
    let found = SIGNATURES.iter().find(|(signature, _)| bytes.starts_with(signature));
    found.map_or(Ok(()), |(_, what)| Err(refusal(what)))
}

/// For a zip archive that did not open as a workbook.
pub(super) fn refuse_archive(bytes: &[u8]) -> Result<(), TableError> {
    let found = ARCHIVES.iter().find(|(mark, _)| has(bytes, mark.as_bytes()));
    found.map_or(Ok(()), |(_, what)| Err(refusal(what)))
}

/// Read as one question a line, these would give every field of every record as a question.
pub(in crate::table) fn refuse_extension(extension: &str) -> Result<(), TableError> {
    Err(refusal(match extension {
        "xml" | "rss" | "atom" => "XML",
        "yaml" | "yml" => "YAML",
        "toml" | "ini" => "a file of settings",
        "sql" => "SQL",
        "eml" | "mbox" => "mail",
        _ => return Ok(()),
    }))
}

/// The same, by a file's first lines, for one whose name does not tell.
pub(in crate::table) fn refuse_structured_text(lines: &[&str]) -> Result<(), TableError> {
    let Some(first) = lines.iter().find(|line| !line.starts_with('#') && line.trim() != "---")
    else {
        return Ok(());
    };
    let is_element =
        |line: &str| line.trim_start().starts_with('<') && line.trim_end().ends_with('>');
    if first.starts_with("<?xml")
        || (is_element(first)
            && lines.iter().any(|line| line.contains("</") || line.ends_with("/>")))
    {
        return Err(refusal("XML"));
    }
    let is_setting = |line: &&str| {
        let is_name = |name: &str| !name.trim().contains(' ');
        line.split_once('=').is_some_and(|(name, _)| is_name(name)) && !asks(line)
    };
    if first.starts_with('[') && first.trim_end().ends_with(']') && most(lines, is_setting) {
        return Err(refusal("a file of settings"));
    }
    let labels: Vec<String> = lines.iter().filter_map(|line| label(line)).map(key).collect();
    let mut known = labels.iter().filter(|label| is_known(label));
    let has_fields = known.next().is_some_and(|first| known.any(|other| other != first));
    let is_indented = |line: &str| line.starts_with("  ");
    let is_nested = lines.iter().any(|line| is_indented(line) && label(line).is_some())
        && lines.iter().any(|line| !is_indented(line));
    let is_yaml =
        |line: &&str| label(line).is_some() || is_indented(line) || line.starts_with("- ");
    if label(first).is_some() && (has_fields || is_nested) && most(lines, is_yaml) {
        return Err(refusal("YAML, or other text with a name and a colon on each line"));
    }
    Ok(())
}

/// The `name` of `name: value` or `- name: value`.
fn label(line: &str) -> Option<&str> {
    let (name, value) = line.trim_start_matches([' ', '-']).split_once(':')?;
    let is_name =
        !name.is_empty() && name.chars().all(|next| next.is_alphanumeric() || "_-".contains(next));
    (is_name && (value.is_empty() || value.starts_with(' '))).then_some(name)
}
