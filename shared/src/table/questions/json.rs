//! JSON arrays and JSON Lines, of objects or of plain strings.

use rustc_hash::FxHashMap;
use serde_json::{Deserializer, Value};

use super::{Roles, Sheet, check_count};
use crate::table::{ColumnChoice, TableError, header::HEADER_SEARCH};

/// Every row has room for every key, so a file in which each row has its own would be huge.
const MAX_KEYS: usize = 1_000;

/// By more than its first bracket, since a line such as "[Bug] It crashes" has one too.
pub(super) fn is_json(text: &str, extension: &str) -> bool {
    let opening: Vec<char> =
        unfenced(text).chars().filter(|next| !next.is_whitespace()).take(2).collect();
    matches!(extension, "json" | "jsonl" | "ndjson")
        || matches!(opening[..], ['[', '{' | '"' | ']'] | ['{', '"'])
}

/// Without the code fence that it was pasted from a chat in. The fence's line stays, empty.
fn unfenced(text: &str) -> &str {
    let inside = text.trim().strip_prefix("```").and_then(|rest| rest.strip_suffix("```"));
    inside.map_or(text, |inside| inside.trim_start_matches(char::is_alphabetic))
}

pub(super) fn read(text: &str, choice: &ColumnChoice) -> Result<Sheet, TableError> {
    let text = unfenced(text);
    let (mut table, mut line, mut read) = (Table::default(), 1, 0);
    let mut values = Deserializer::from_str(text).into_iter::<Value>();
    while let Some(value) = values.next() {
        let value = value.map_err(|error| TableError::Unreadable {
            line: error.line(),
            cause: format!("this is not valid JSON ({error})"),
        })?;
        let (before, end) =
            (text[read..].len() - text[read..].trim_start().len(), values.byte_offset());
        let breaks = |from: usize, to: usize| text[from..to].matches('\n').count();
        line += breaks(read, read + before);
        let is_whole_file = read == 0 && text[end..].trim().is_empty();
        for item in items(value, is_whole_file, choice) {
            table.add(item).map_err(|cause| TableError::Row { line, cause })?;
            table.lines.push(line);
            check_count(table.rows.len())?;
        }
        (line, read) = (line + breaks(read + before, end), end);
    }
    let Table { mut columns, rows, lines, .. } = table;
    if rows.is_empty() {
        columns = choice.0.iter().cloned().chain(["question".into()]).collect();
    }
    let roles = Roles::find(&columns, &rows[..rows.len().min(HEADER_SEARCH)], choice)?;
    let mut sheet = Sheet { columns, roles, rows: Vec::new() };
    lines.into_iter().zip(rows).try_for_each(|(line, row)| sheet.push(line, row))?;
    Ok(sheet)
}

/// An array's items, also where an export wraps it, as in `{"tickets": [...], "count": 2}`.
fn items(value: Value, is_whole_file: bool, choice: &ColumnChoice) -> Vec<Value> {
    match value {
        Value::Array(items) => items,
        Value::Object(mut object) if is_whole_file => {
            let mut lists = object.iter().filter(|(_, value)| value.is_array());
            let only = lists.next().filter(|_| lists.next().is_none()).map(|(key, _)| key.clone());
            let texts = object.iter().filter(|(_, value)| value.is_string());
            let keys: Vec<String> = texts.map(|(key, _)| key.clone()).collect();
            let holds_questions = |key: &String| {
                let first = object[key][0].as_object().into_iter().flatten();
                let inner: Vec<String> = first.map(|(key, _)| key.clone()).collect();
                let is_named = |keys: &[String]| Roles::by_name(keys, choice).is_some();
                !is_named(&keys) || (is_named(&inner) && key != "labels" && key != "comments")
            };
            match only.filter(holds_questions).and_then(|key| object.remove(&key)) {
                Some(Value::Array(items)) => items,
                _ => vec![Value::Object(object)],
            }
        }
        other => vec![other],
    }
}

#[derive(Default)]
struct Table {
    columns: Vec<String>,
    places: FxHashMap<String, usize>,
    rows: Vec<Vec<String>>,
    /// The line that each row, or its array, starts on.
    lines: Vec<usize>,
}

impl Table {
    fn add(&mut self, item: Value) -> Result<(), String> {
        let fields: Vec<(String, Value)> = match item {
            Value::Object(object) => object.into_iter().collect(),
            Value::String(_) => vec![("question".into(), item)],
            _ => return Err(format!("item {} is not an object or a string", self.rows.len() + 1)),
        };
        let mut row = vec![String::new(); self.columns.len()];
        for (key, value) in fields {
            let place = *self.places.entry(key).or_insert_with_key(|key| {
                self.columns.push(key.clone());
                row.push(String::new());
                row.len() - 1
            });
            row[place] = match value {
                Value::String(text) => text,
                Value::Null => String::new(),
                other => other.to_string(),
            };
        }
        self.rows.push(row);
        if self.columns.len() > MAX_KEYS {
            return Err(format!("the objects have over {MAX_KEYS} different keys"));
        }
        Ok(())
    }
}
