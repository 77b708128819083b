//! Counts the rows that were not taken as they stood, so that none goes unannounced.

use std::collections::BTreeMap;

use crate::table::error::excerpt;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::table) enum Remark {
    Above,
    Below,
    RepeatedHeader,
    Rejoined,
    Short,
    Beside,
    Note,
}

/// For each kind, how many there were, and the line and the text of the first.
#[derive(Default)]
pub(in crate::table) struct Remarks(BTreeMap<Remark, (usize, usize, String)>);

impl Remarks {
    pub fn add(&mut self, remark: Remark, line: usize, text: &str) {
        self.0.entry(remark).or_insert_with(|| (0, line, excerpt(text))).0 += 1;
    }

    pub fn notices(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|(remark, (count, line, text))| {
            let what = match remark {
                Remark::Above => format!("passed over {count} line(s) above the table"),
                Remark::Below => format!("passed over {count} line(s) below the table"),
                Remark::RepeatedHeader => format!("passed over {count} repeated header(s)"),
                Remark::Rejoined => format!("rejoined {count} row(s) split by a line break"),
                Remark::Short => format!("took the missing cells of {count} short row(s) as empty"),
                Remark::Note => format!("passed over {count} note(s) beside the table"),
                Remark::Beside => format!("{count} row(s) have a cell beside the table"),
            };
            format!("{what}, the first on line {line}: {text}")
        })
    }
}
