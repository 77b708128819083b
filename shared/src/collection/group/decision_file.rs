//! Decisions as labelled pairs, which outlast a row's place in its file and can be trained on.

use std::io::{self, Write};

use rustc_hash::FxHashMap;

use super::Decision;
use crate::table::{Format, PairReader, Questions, Row, TableError, TableWriter};

const IDS: [&str; 2] = ["id1", "id2"];

fn whole_text(row: Row) -> String {
    format!("{}\n{}", row.question(), row.body()).trim().into()
}

/// What survives a spreadsheet, whose guard against formulas is an opening apostrophe.
fn key(cell: &str) -> String {
    Vec::from_iter(cell.trim_start_matches('\'').split_whitespace()).join(" ").to_lowercase()
}

/// The rows that have each text, with or without their body, and each id.
struct Finder<'a> {
    questions: &'a Questions,
    by_text: FxHashMap<String, Vec<usize>>,
    by_id: FxHashMap<String, Vec<usize>>,
}

impl<'a> Finder<'a> {
    fn new(questions: &'a Questions) -> Self {
        let (mut by_text, mut by_id) = <(FxHashMap<_, Vec<_>>, FxHashMap<_, Vec<_>>)>::default();
        for row in questions.rows() {
            by_id.entry(key(&row.id())).or_default().push(row.place);
            by_text.entry(key(row.question())).or_default().push(row.place);
            if !row.body().is_empty() {
                by_text.entry(key(&whole_text(row))).or_default().push(row.place);
            }
        }
        Self { questions, by_text, by_id }
    }

    /// The row with this text and id. Failing that, one with this text, unless rows that differ
    /// have it. Failing that, the row whose id the text is. It is never the row that is `taken`.
    fn find(&self, text: &str, id: Option<&str>, taken: Option<usize>) -> Option<usize> {
        let rows = self.by_text.get(&key(text)).or_else(|| self.by_id.get(&key(text)))?;
        let is_free = |row: &usize| Some(*row) != taken;
        let with_id = id.and_then(|id| self.by_id.get(&key(id))).into_iter().flatten().copied();
        let by_text = || {
            let body = |&row: &usize| key(self.questions.row(row).body());
            let without_body =
                rows.iter().filter(|row| body(row).is_empty()).copied().find(is_free);
            let are_copies = || rows.iter().all(|row| body(row) == body(&rows[0]));
            without_body.or_else(|| rows.iter().copied().find(is_free).filter(|_| are_copies()))
        };
        with_id.filter(is_free).find(|row| rows.binary_search(row).is_ok()).or_else(by_text)
    }
}

impl Decision {
    /// With a notice of any pairs that name no two rows of `questions`.
    pub fn read_all(
        questions: &Questions,
        mut pairs: PairReader,
    ) -> Result<(Vec<Self>, Vec<String>), TableError> {
        let finder = Finder::new(questions);
        let id_columns = IDS.map(|name| pairs.header().iter().position(|own| key(own) == name));
        let (mut decisions, mut unknown) = (Vec::new(), Vec::new());
        while let Some(pair) = pairs.next_row()? {
            let duplicate = pairs.label(&pair)? >= 0.5;
            let find = |side: usize, taken| {
                let id = id_columns[side].and_then(|column| pair.cells.get(column));
                finder.find(pair.questions()[side], id.map(String::as_str), taken)
            };
            match find(0, None).and_then(|first| Some((first, find(1, Some(first))?))) {
                Some((first, second)) => decisions.push(Self { first, second, duplicate }),
                None => unknown.push(pair.line),
            }
        }
        let notice = unknown.first().map(|line| {
            let cause = "a question is in no row, or only an id could tell which row is meant";
            format!(
                "{} decision(s) were not used, the first on line {line}: {cause}",
                unknown.len()
            )
        });
        Ok((decisions, notice.into_iter().collect()))
    }

    /// Returns the writer's notices.
    pub fn write_all(
        questions: &Questions,
        decisions: &[Self],
        out: &mut dyn Write,
        format: Format,
    ) -> io::Result<Vec<String>> {
        let header = ["question1", "question2", "is_duplicate"].into_iter().chain(IDS);
        let mut table = TableWriter::new(out, format, header)?;
        let mut rows = table.rows();
        for own in decisions.iter().filter(|own| own.first.max(own.second) < questions.len()) {
            let pair = [own.first, own.second].map(|row| questions.row(row));
            pair.iter().for_each(|&row| rows.text(&whole_text(row)));
            rows.number(u8::from(own.duplicate).into());
            pair.iter().for_each(|row| rows.text(&row.id()));
            rows.end_row();
        }
        table.write(rows)?;
        Ok(table.finish()?.notices)
    }
}
