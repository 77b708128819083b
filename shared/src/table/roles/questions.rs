//! Which columns hold the question, its body, its answer, its id and its address.

use serde::{Deserialize, Serialize};

use super::{
    Certainty, Found,
    columns::{Column, check_unique, chosen_column, chosen_id, named, refuse_serialised},
    pairs::named_pair,
};
use crate::table::{
    Choice, ErrorKind, TableError,
    grid::Table,
    kind::{Kind, is_email, most},
    names::{ANSWERS, BODIES, IDS, NOTES, PEOPLE, QUESTIONS, SUBJECTS, URLS, is_within},
};

const UNCLEAR: &str = "no column is clearly the question";

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(in crate::table) struct Roles {
    pub question: usize,
    pub body: Option<usize>,
    pub id: Option<usize>,
    pub url: Option<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub answer: Option<usize>,
}

impl Roles {
    pub fn find(table: &Table, choice: &Choice) -> Found<Self> {
        let columns = Column::all_of(table);
        let (certainty, question) = match choice.columns.first() {
            Some(wanted) => by_choice(table, wanted),
            None => by_name(table, &columns).unwrap_or_else(|| by_contents(table, &columns)),
        };
        let column = question.as_ref().ok().map(|&place| &columns[place]);
        Found {
            certainty,
            is_subject: column.is_some_and(|own| own.is_named(QUESTIONS) || own.is_named(SUBJECTS)),
            has_sentences: column.is_some_and(Column::has_sentences),
            asks: column.is_some_and(Column::asks),
            roles: question.and_then(|place| Self::around(table, &columns, place, choice)),
        }
    }

    fn around(
        table: &Table,
        columns: &[Column],
        question: usize,
        choice: &Choice,
    ) -> Result<Self, TableError> {
        let own = &columns[question];
        refuse_serialised(table, own)?;
        let body = match &choice.columns[..] {
            [] if own.is_named(BODIES) => None,
            [] => beside(columns, own, BODIES).map(|body| body.place),
            [_] => None,
            [_, wanted, ..] => Some(chosen_column(table, wanted)?),
        };
        let answer = beside(columns, own, ANSWERS).or_else(|| unnamed_answer(table, columns, own));
        // An id lies beside the question or above it. One in `fields.reporter` is a person's.
        let is_ours = |other: &Column| {
            other.place != question && is_within(own.field.parent, other.field.parent)
        };
        let is_id = |other: &Column| {
            is_ours(other)
                && !matches!(other.usual, Some(Kind::Sentence | Kind::Serialised))
                && !other.cells.iter().any(|cell| is_contact(cell))
        };
        // GitHub and Jira have an `id` too, which nobody quotes.
        let quoted = match &*own.field.key {
            "title" => named(columns, &["number", "iid"], is_id),
            "summary" => named(columns, &["issuekey", "key"], is_id),
            _ => None,
        };
        let id = quoted.or_else(|| named(columns, IDS, is_id)).map(|id| id.place);
        let is_link = |other: &Column| {
            is_ours(other) && !most(&other.cells, |url| is_api(url) || is_contact(url))
        };
        Ok(Self {
            question,
            body,
            answer: answer.map(|answer| answer.place).filter(|&answer| Some(answer) != body),
            id: chosen_id(table, choice.id.as_deref())?.unwrap_or(id),
            url: named(columns, URLS, is_link).map(|url| url.place),
        })
    }

    pub fn moved_to(self, places: &[usize]) -> Self {
        let [body, id, url, answer] =
            [self.body, self.id, self.url, self.answer].map(|role| Some(places[role?]));
        Self { question: places[self.question], body, id, url, answer }
    }

    pub fn columns(self) -> impl Iterator<Item = usize> {
        [Some(self.question), self.body, self.id, self.url, self.answer].into_iter().flatten()
    }
}

type Question = (Option<Certainty>, Result<usize, TableError>);

fn by_choice(table: &Table, wanted: &str) -> Question {
    let found = chosen_column(table, wanted);
    let is_place = wanted.parse::<usize>().is_ok();
    let certainty = if is_place { Certainty::Text } else { Certainty::Named };
    (found.is_ok().then_some(certainty), found)
}

fn by_name(table: &Table, columns: &[Column]) -> Option<Question> {
    let lists = [QUESTIONS, SUBJECTS, BODIES];
    // A ticket's number can be a query, where nothing else is.
    let has_no_other = table.sheet.is_none() && !columns.iter().any(Column::has_sentences);
    let is_text = |column: &Column| {
        (column.can_be_text() || (has_no_other && column.is_named(QUESTIONS)))
            && !is_numbering(column, columns)
    };
    let found = lists.into_iter().filter_map(|names| named(columns, names, is_text));
    // A record's own text comes before the `title` of its milestone.
    let column = found.min_by_key(|column| column.field.depth())?;
    let has_body = !column.is_named(BODIES) && beside(columns, column, BODIES).is_some();
    let (certainty, found) = if column.is_named(QUESTIONS) {
        (Certainty::Certain, Ok(column))
    } else if has_body && is_job_title(column, columns) {
        (Certainty::Text, Err(TableError::columns(UNCLEAR, &table.columns)))
    } else if has_body || !(column.is_named(&["title"]) || column.is_named(BODIES)) {
        (Certainty::Named, Ok(column))
    } else {
        (Certainty::Text, against_rivals(table, columns, column))
    };
    let unique =
        |column: &Column| check_unique(table, columns, column.place).map(|()| column.place);
    Some((Some(certainty), found.and_then(unique)))
}

/// A column `Question` of "Q1", "Q2" beside the one that asks.
fn is_numbering(column: &Column, columns: &[Column]) -> bool {
    column.usual == Some(Kind::Code) && columns.iter().any(Column::asks)
}

fn is_job_title(column: &Column, columns: &[Column]) -> bool {
    column.is_named(&["title"])
        && is_capitalised(column)
        && beside(columns, column, PEOPLE).is_some()
}

/// Whether its cells read like "Head of Customer Care".
fn is_capitalised(column: &Column) -> bool {
    let fits = |word: &str| word.len() <= "and".len() || !word.starts_with(char::is_lowercase);
    column.asking_cells() == 0 && most(&column.cells, |cell| cell.split(' ').all(fits))
}

/// `Title` may be a job's, and `Description` a product's, so the other columns have their say.
fn against_rivals<'a>(
    table: &Table,
    columns: &'a [Column],
    own: &'a Column,
) -> Result<&'a Column<'a>, TableError> {
    refuse_pairs(table, columns)?;
    let is_rival = |other: &&Column| {
        other.place != own.place && other.field.depth() <= own.field.depth() && is_prose(other)
    };
    let rivals: Vec<&Column> = columns.iter().filter(is_rival).collect();
    if own.asks() {
        return Ok(own);
    }
    let is_menu = !own.has_sentences()
        || is_capitalised(own)
        || 4 * own.distinct_cells() <= 3 * own.cells.len();
    let says_more = |rival: &&Column| rival.distinct_cells() >= own.distinct_cells();
    let is_title = own.is_named(&["title"]);
    let unclear = || Err(TableError::columns(UNCLEAR, &table.columns));
    match clearest(table, &rivals) {
        Some(rival) if !is_title || is_menu || rival.field.key.contains("question") => Ok(rival),
        // It may be the body under this title, which an index must not publish.
        Some(_) => unclear(),
        None if is_title && is_menu && rivals.iter().any(says_more) => unclear(),
        None => Ok(own),
    }
}

fn by_contents(table: &Table, columns: &[Column]) -> Question {
    let prose: Vec<&Column> = columns.iter().filter(|column| is_prose(column)).collect();
    let is_words = |column: &&Column| {
        !column.cells.is_empty()
            && !column.usual.is_some_and(Kind::is_value)
            && !column.is_named(ANSWERS)
            && !column.is_named(NOTES)
    };
    let found = match (&prose[..], columns) {
        ([only], _) => Some(*only),
        ([], [only]) if !table.has_names => Some(only),
        ([], _) => only(columns.iter().filter(is_words)).filter(|_| table.path.is_none()),
        _ => clearest(table, &prose),
    };
    let asks_most = |own: &&Column| {
        let asks_more = |other: &Column| other.asking_cells() > own.asking_cells();
        own.asks() || !columns.iter().any(|other| is_words(&other) && asks_more(other))
    };
    // One JSON object may be anything, such as a map from questions to their answers.
    let is_lone_object = table.path.is_some() && table.sample.len() == 1;
    let found = found.filter(asks_most).filter(|own| own.asks() || !is_lone_object);
    let certainty = match table.has_names {
        true => (!prose.is_empty()).then_some(Certainty::Text),
        false => (!table.sample.is_empty()).then_some(Certainty::Unnamed),
    };
    let found = found.ok_or_else(|| TableError::columns(UNCLEAR, &table.columns));
    match refuse_pairs(table, columns) {
        Ok(()) => (certainty, found.map(|column| column.place)),
        Err(error) => (Some(Certainty::Unnamed), Err(error)),
    }
}

fn is_prose(column: &Column) -> bool {
    column.has_sentences() && !column.is_named(ANSWERS) && !column.is_named(NOTES)
}

/// The one column that says "question" in its name, or else the one whose cells ask.
fn clearest<'a>(table: &Table, columns: &[&'a Column<'a>]) -> Option<&'a Column<'a>> {
    let columns = || columns.iter().copied();
    // Under a name that we do not know, one question mark is too little to go by.
    let asks = |column: &&Column| column.asks() && (column.cells.len() > 1 || !table.has_names);
    only(columns().filter(|column| column.field.key.contains("question")))
        .or_else(|| only(columns().filter(asks)))
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

fn refuse_pairs(table: &Table, columns: &[Column]) -> Result<(), TableError> {
    if named_pair(columns).is_some() {
        let cause = format!("{UNCLEAR}, since the file holds pairs");
        return Err(TableError::new(ErrorKind::Pairs, cause).among(&table.columns));
    }
    Ok(())
}

/// A column of text with one of these names, in the same object as the question.
fn beside<'a>(columns: &'a [Column], question: &Column, names: &[&str]) -> Option<&'a Column<'a>> {
    named(columns, names, |other| {
        other.place != question.place
            && other.field.parent == question.field.parent
            && other.usual != Some(Kind::Serialised)
    })
}

/// With no header, the one other column of sentences beside questions answers them.
fn unnamed_answer<'a>(
    table: &Table,
    columns: &'a [Column],
    question: &Column,
) -> Option<&'a Column<'a>> {
    let others = columns.iter().filter(|other| other.place != question.place && is_prose(other));
    only(others).filter(|other| !table.has_names && question.asks() && !other.asks())
}

/// A person's e-mail address or phone number, which must not be published as an id or a link.
fn is_contact(cell: &str) -> bool {
    (is_email(cell) && !cell.contains('/')) || cell.starts_with('+')
}

/// An address for programs, such as a Zendesk ticket's `url`, which a visitor cannot open.
fn is_api(url: &str) -> bool {
    let path = url.split('?').next().unwrap_or(url);
    let is_page = path.contains('#') || path.ends_with(".html");
    let marks = ["/rest/api/", "/api/v1/", "/api/v2/", "://api."];
    !is_page && (path.ends_with(".json") || marks.iter().any(|mark| path.contains(mark)))
}
