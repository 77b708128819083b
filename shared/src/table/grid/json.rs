//! JSON and JSON Lines as tables: one for each list of records, with fields named by their paths.
//!
//! Values stay slices of the file until they become cells, so a number keeps all of its digits.

use rustc_hash::FxHashMap;
use serde::de::IgnoredAny;
use serde_json::Deserializer;

use super::{SAMPLE_ROWS, Source, Table, lines::Lines, records::Record};
use crate::table::{ErrorKind, TableError, limits::check_count};

/// Every row has room for every field, so a file in which each row has its own would be huge.
const MAX_FIELDS: usize = 2_000;
/// What lies deeper stays JSON, in one cell.
const MAX_DEPTH: usize = 8;
/// The name of the list that the file itself is.
const TOP: &str = "(top level)";

/// By more than its first bracket, since a line such as "[Bug] It crashes" has one too.
pub(super) fn is_json(text: &str, extension: &str) -> bool {
    let is_preamble = |line: &&str| ["```", "//", "#"].iter().any(|mark| line.starts_with(mark));
    let lines = text.lines().map(str::trim).skip_while(|line| line.is_empty() || is_preamble(line));
    let opening: Vec<char> =
        lines.flat_map(str::chars).filter(|next| !next.is_whitespace()).take(2).collect();
    matches!(extension, "json" | "jsonl" | "ndjson")
        || matches!(opening[..], ['[', '{' | '"'] | ['{', '"'])
        || text.trim() == "[]"
}

/// Whether a file that begins so has one object on each line.
pub(super) fn is_json_lines(opening: &str) -> bool {
    let mut lines = opening.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty());
    lines.next().is_some_and(|first| first.starts_with('{') && values(first, 1).is_ok())
        && lines.next().is_some()
}

/// Without the code fence that it was pasted from a chat in. The fence's line stays, empty.
fn unfenced(text: &str) -> &str {
    let inside = text.trim().strip_prefix("```").and_then(|rest| rest.strip_suffix("```"));
    inside.map_or(text, |inside| inside.trim_start_matches(char::is_alphabetic))
}

fn invalid(error: &serde_json::Error, first_line: usize) -> TableError {
    // Its own message ends in a place, which may count from another line.
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
    let cause = format!("this is not valid JSON ({cause}, at character {})", error.column());
    TableError::new(ErrorKind::Damaged, cause).on_line(first_line + error.line().saturating_sub(1))
}

fn too_many_fields() -> TableError {
    let cause = format!("the records have over {MAX_FIELDS} different fields");
    TableError::new(ErrorKind::TooLarge, cause)
}

/// The values that follow one another in `text`, which starts on that line.
fn values(text: &str, line: usize) -> Result<Vec<&str>, TableError> {
    let mut stream = Deserializer::from_str(text).into_iter::<IgnoredAny>();
    let (mut found, mut start) = (Vec::new(), 0);
    while let Some(value) = stream.next() {
        value.map_err(|error| invalid(&error, line))?;
        found.push(text[start..stream.byte_offset()].trim_start());
        start = stream.byte_offset();
    }
    Ok(found)
}

/// What a valid array or object holds. An object's keys and values alternate.
fn contents(container: &str) -> impl Iterator<Item = &str> {
    let mut rest = &container[1..];
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches([' ', '\t', '\r', '\n', ',', ':']);
        if rest.starts_with([']', '}']) {
            return None;
        }
        let mut stream = Deserializer::from_str(rest).into_iter::<IgnoredAny>();
        stream.next()?.ok()?;
        let value;
        (value, rest) = rest.split_at(stream.byte_offset());
        Some(value)
    })
}

/// Each field under `path` that is no object itself, with its own path.
fn flatten<'a>(object: &'a str, path: &str, fields: &mut Vec<(String, &'a str)>) {
    let mut contents = contents(object);
    while let Some((key, value)) = contents.next().zip(contents.next()) {
        let key = serde_json::from_str(key).unwrap_or_else(|_| key.to_owned());
        let path = if path.is_empty() { key } else { format!("{path}.{key}") };
        if value.starts_with('{') && path.split('.').count() < MAX_DEPTH {
            flatten(value, &path, fields);
        } else {
            fields.push((path, value));
        }
    }
}

/// The columns that a list's records have had so far.
#[derive(Default)]
struct Fields {
    names: Vec<String>,
    places: FxHashMap<String, usize>,
    records: usize,
}

impl Fields {
    /// An item that is a bare string goes under `bare_name`.
    fn row(&mut self, item: &str, line: usize, bare_name: &str) -> Result<Record, TableError> {
        self.records += 1;
        let mut fields = Vec::new();
        match item.as_bytes().first() {
            Some(b'{') => flatten(item, "", &mut fields),
            Some(b'"') => fields.push((bare_name.into(), item)),
            _ => {
                let cause = format!("item {} is not an object or a string", self.records);
                return Err(TableError::row(line, cause));
            }
        }
        let mut cells = vec![String::new(); self.names.len()];
        for (name, value) in fields {
            let place = *self.places.entry(name).or_insert_with_key(|name| {
                self.names.push(name.clone());
                cells.push(String::new());
                cells.len() - 1
            });
            if self.names.len() > MAX_FIELDS {
                return Err(too_many_fields().on_line(line));
            }
            cells[place] = match value {
                "null" => String::new(),
                _ if value.starts_with('"') => serde_json::from_str(value).map_err(|_| {
                    TableError::row(line, "a \\u escape here is only half of a character")
                })?,
                _ => value.into(),
            };
        }
        Ok(Record { line, cells, after_gap: false })
    }
}

/// Every list of objects or strings. Lists at the same path, as in a list of categories, are one.
#[derive(Default)]
struct Lists<'a> {
    lists: Vec<(String, Vec<&'a str>)>,
    places: FxHashMap<String, usize>,
}

impl<'a> Lists<'a> {
    /// An item of the file's own list. Where that is a list of objects, it is one page of an export.
    fn add_page(&mut self, item: &'a str) {
        match item.starts_with('[') && contents(item).all(|record| record.starts_with('{')) {
            true => contents(item).for_each(|record| self.add("", record)),
            false => self.add("", item),
        }
    }

    fn add(&mut self, path: &str, item: &'a str) {
        let place = *self.places.entry(path.into()).or_insert_with(|| {
            self.lists.push((path.into(), Vec::new()));
            self.lists.len() - 1
        });
        self.lists[place].1.push(item);
        let mut fields = Vec::new();
        if item.starts_with('{') && path.split('.').count() < MAX_DEPTH {
            flatten(item, path, &mut fields);
        }
        for (path, list) in fields.into_iter().filter(|(_, value)| value.starts_with('[')) {
            if contents(list).any(|item| item.starts_with(['{', '"'])) {
                contents(list).for_each(|item| self.add(&path, item));
            }
        }
    }
}

/// The file itself comes first, and then the lists in it.
pub(super) fn tables(text: &str) -> Result<Vec<Table<'static>>, TableError> {
    let (text, mut lists) = (unfenced(text), Lists::default());
    for value in values(text, 1)? {
        match value.starts_with('[') {
            true => contents(value).for_each(|item| lists.add_page(item)),
            false => lists.add("", value),
        }
    }
    if lists.lists.len() > MAX_FIELDS {
        return Err(too_many_fields());
    }
    if lists.lists.is_empty() {
        lists.lists.push(Default::default());
    }
    let breaks: Vec<usize> = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
    let line_of = |item: &str| {
        1 + breaks.partition_point(|&at| at < item.as_ptr().addr() - text.as_ptr().addr())
    };
    let has_several = lists.lists.len() > 1;
    let table = |(path, items): (String, Vec<&str>)| {
        let bare_name = path.rsplit('.').next().filter(|key| !key.is_empty()).unwrap_or("question");
        let (mut fields, mut rows) = (Fields::default(), Vec::new());
        for item in items {
            let row = check_count(rows.len() + 1);
            rows.push(row.and_then(|()| fields.row(item, line_of(item), bare_name)));
            if matches!(rows.last(), Some(Err(error)) if error.kind == ErrorKind::TooLarge) {
                break;
            }
        }
        fields.names.extend(rows.is_empty().then(|| bare_name.into()));
        let mut table = of_rows(fields.names, rows, None);
        table.sheet = has_several.then(|| if path.is_empty() { TOP.into() } else { path.clone() });
        table.path = Some(path);
        table
    };
    Ok(lists.lists.into_iter().map(table).collect())
}

fn of_rows<'a>(
    columns: Vec<String>,
    rows: Vec<Result<Record, TableError>>,
    rest: Option<JsonLines<'a>>,
) -> Table<'a> {
    let sample = rows.iter().flatten().take(SAMPLE_ROWS).map(|row| row.cells.clone()).collect();
    // With no good row there are no columns, and the first fault says why.
    let doubt = rows.first().filter(|_| columns.is_empty()).and_then(|row| row.clone().err());
    let mut table = Table::new(columns, sample, Source::Json(rows.into_iter(), rest.map(Box::new)));
    (table.has_names, table.doubt) = (true, doubt);
    table
}

/// JSON Lines of any length.
pub(super) struct JsonLines<'a> {
    lines: Lines<'a>,
    fields: Fields,
}

impl<'a> JsonLines<'a> {
    /// The table's columns are the fields of its first records.
    pub fn open(lines: Lines<'a>) -> Table<'a> {
        let mut rest = Self { lines, fields: Fields::default() };
        let rows = std::iter::from_fn(|| rest.next().transpose()).take(SAMPLE_ROWS).collect();
        of_rows(rest.fields.names.clone(), rows, Some(rest))
    }

    pub fn next(&mut self) -> Result<Option<Record>, TableError> {
        while let Some(line) = self.lines.next()? {
            if line.is_blank() {
                continue;
            }
            let item = line.text.trim();
            let checked = serde_json::from_str::<IgnoredAny>(item);
            checked.map_err(|error| TableError {
                kind: ErrorKind::Row,
                ..invalid(&error, line.number)
            })?;
            return self.fields.row(item, line.number, "question").map(Some);
        }
        Ok(None)
    }
}
