//! Which columns hold the question, its body, its id and its address.

use serde::{Deserialize, Serialize};

use crate::table::{
    ColumnChoice, TableError,
    header::{column_number, is_sentence, key},
};

// In each list, the earlier names win.
const QUESTIONS: [&str; 4] = ["question", "questions", "questiontext", "q"];
const SUBJECTS: [&str; 6] =
    ["subject", "title", "summary", "questiontitle", "ticketsubject", "shortdescription"];
/// The question itself, in a file that has neither of the above.
const BODIES: [&str; 9] = [
    "body",
    "description",
    "message",
    "text",
    "content",
    "details",
    "questionbody",
    "ticketdescription",
    "query",
];
/// GitHub's `number` is the id that people know, and its `html_url` the page that they read.
const IDS: [&str; 9] =
    ["issuekey", "id", "number", "qid", "questionid", "ticketid", "issueid", "key", "ticket"];
const URLS: [&str; 6] = ["htmlurl", "weburl", "url", "link", "permalink", "href"];

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Roles {
    pub question: usize,
    pub body: Option<usize>,
    pub id: Option<usize>,
    pub url: Option<usize>,
}

fn find(columns: &[String], names: &[&str]) -> Option<usize> {
    let keys: Vec<String> = columns.iter().map(|column| key(column)).collect();
    names.iter().find_map(|name| keys.iter().position(|own| own == name))
}

/// How much these cells look like a header.
pub(super) fn known_names(cells: &[String]) -> usize {
    let lists: [&[&str]; 6] = [&QUESTIONS, &SUBJECTS, &BODIES, &IDS, &URLS, &["answer"]];
    lists.iter().filter(|names| find(cells, names).is_some()).count()
}

/// The columns in which most of the filled cells read as sentences.
pub(super) fn sentence_columns(width: usize, rows: &[Vec<String>]) -> Vec<usize> {
    let holds_sentences = |&column: &usize| {
        let cells =
            || rows.iter().filter_map(|row| row.get(column)).filter(|cell| !cell.is_empty());
        let is_prose = |cell: &&String| is_sentence(cell) && !cell.starts_with(char::is_numeric);
        2 * cells().filter(is_prose).count() > cells().count()
    };
    (0..width).filter(holds_sentences).collect()
}

impl Roles {
    /// By the user's choice, or else by the names that we know.
    pub(super) fn by_name(columns: &[String], choice: &ColumnChoice) -> Option<Self> {
        if choice.0.is_empty() {
            let body = find(columns, &BODIES);
            return match (find(columns, &QUESTIONS), find(columns, &SUBJECTS)) {
                (Some(question), _) => Some(Self::around(columns, question, None)),
                (None, Some(subject)) => Some(Self::around(columns, subject, body)),
                (None, None) => Some(Self::around(columns, body?, None)),
            };
        }
        Self::chosen(columns, choice, |name| find(columns, &[&key(name)]))
    }

    /// As [`Self::by_name`], or else by the user's numbers, or by the one column of sentences.
    pub(super) fn find(
        columns: &[String],
        sample: &[Vec<String>],
        choice: &ColumnChoice,
    ) -> Result<Self, TableError> {
        let by_contents = || {
            let mut candidates = sentence_columns(columns.len(), sample);
            if candidates.len() > 1 || find(columns, &["answer"]).is_some() {
                candidates.retain(|&column| key(&columns[column]).contains("question"));
            }
            (candidates.len() == 1).then(|| Self::around(columns, candidates[0], None))
        };
        let (found, cause) = match &choice.0[..] {
            [] => (by_contents(), "no column is clearly the question".into()),
            names => (
                Self::chosen(columns, choice, |number| column_number(number, columns.len())),
                format!("there is no column {}", names.join(" or ")),
            ),
        };
        let error = || TableError::Columns { cause, columns: columns.into() };
        Self::by_name(columns, choice).or(found).ok_or_else(error)
    }

    fn chosen(
        columns: &[String],
        choice: &ColumnChoice,
        find: impl Fn(&str) -> Option<usize>,
    ) -> Option<Self> {
        let chosen: Vec<usize> = choice.0.iter().map(|name| find(name)).collect::<Option<_>>()?;
        Some(Self::around(columns, *chosen.first()?, chosen.get(1).copied()))
    }

    fn around(columns: &[String], question: usize, body: Option<usize>) -> Self {
        let is_github = find(columns, &["title"]).is_some();
        let id = find(columns, &["number"]).filter(|_| is_github).or_else(|| find(columns, &IDS));
        Self { question, body, id: id.filter(|&id| id != question), url: find(columns, &URLS) }
    }

    pub(super) fn moved_to(self, places: &[usize]) -> Self {
        let [body, id, url] = [self.body, self.id, self.url].map(|role| Some(places[role?]));
        Self { question: places[self.question], body, id, url }
    }

    pub fn columns(self) -> impl Iterator<Item = usize> {
        [Some(self.question), self.body, self.id, self.url].into_iter().flatten()
    }
}
