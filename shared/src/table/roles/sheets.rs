//! Which of a workbook's sheets, or of a JSON file's lists, to read.

use std::collections::BTreeSet;

use super::{Certainty, Found, columns::chosen};
use crate::table::{
    Choice, ErrorKind, Reading, TableError,
    grid::Table,
    names::{is_within, key},
};

pub(in crate::table) struct Selection<'a, R> {
    /// One at least.
    pub tables: Vec<(Table<'a>, R)>,
    /// The names of all that could have been chosen.
    pub sheets: Vec<String>,
    /// A notice of those that were not.
    pub left_out: Option<String>,
}

impl<R> Selection<'_, R> {
    /// What is known of a table before its roles and rows are.
    pub fn reading(&self, file: &str, table: &Table) -> Reading {
        Reading {
            file: file.into(),
            sheet: table.sheet.clone(),
            is_list: table.path.is_some(),
            sheets: self.sheets.clone(),
            header: table.header,
            ..Reading::default()
        }
    }
}

struct Candidate<'a, R> {
    table: Table<'a>,
    found: Found<R>,
}

impl<R> Candidate<'_, R> {
    fn name(&self) -> String {
        self.table.sheet.clone().unwrap_or_default()
    }

    /// Whether its records have the other's list in them, as an issue has its comments.
    fn holds(&self, other: &Self) -> bool {
        let paths = self.table.path.as_ref().zip(other.table.path.as_ref());
        paths.is_some_and(|(outer, inner)| outer != inner && is_within(inner, outer))
    }

    /// Whether each of its records has some of the other's questions, as a FAQ's categories do.
    fn groups(&self, other: &Self) -> bool {
        let paths = self.table.path.as_ref().zip(other.table.path.as_ref());
        let Some((outer, inner)) = paths.filter(|_| self.holds(other)) else { return false };
        let inner = inner.strip_prefix(outer).unwrap_or_default().trim_start_matches('.');
        let list = self.table.columns.iter().position(|name| is_within(inner, name));
        let has_items = |row: &Vec<String>| {
            list.and_then(|list| row.get(list)).is_some_and(|cell| cell.contains('"'))
        };
        other.found.is_subject
            && other.found.has_sentences
            && self.table.sample.iter().all(has_items)
    }

    /// Whether it is surely no more than an object or a set of categories round the other's list.
    fn wraps(&self, other: &Self) -> bool {
        let is_lone = self.table.sample.len() == 1 && other.table.sample.len() > 1;
        let has_labels = !self.found.has_sentences || other.found.asks;
        let is_no_surer = self.found.certainty <= other.found.certainty;
        let is_round = match self.groups(other) {
            true => is_lone || (has_labels && is_no_surer),
            false => is_lone && is_no_surer && self.holds(other) && other.found.certainty.is_some(),
        };
        is_round && !self.found.asks && self.found.certainty != Some(Certainty::Certain)
    }

    /// Whether the other's list is part of its records, as comments are of issues.
    fn owns(&self, other: &Self) -> bool {
        self.holds(other)
            && !self.groups(other)
            && (self.found.is_subject || self.found.has_sentences)
    }

    fn keys(&self) -> BTreeSet<String> {
        self.table.columns.iter().map(|name| key(name)).collect()
    }
}

/// `tables` is not empty.
pub(in crate::table) fn select<'a, R>(
    tables: Vec<Table<'a>>,
    choice: &Choice,
    find: impl Fn(&Table, &Choice) -> Found<R>,
) -> Result<Selection<'a, R>, TableError> {
    let candidate = |table| Candidate { found: find(&table, choice), table };
    let candidates: Vec<Candidate<R>> = tables.into_iter().map(candidate).collect();
    let sheets: Vec<String> = candidates.iter().filter_map(|own| own.table.sheet.clone()).collect();
    let error = |cause: String| TableError::new(ErrorKind::Sheet, cause).among(&sheets);
    let taken = if choice.sheets.is_empty() || sheets.is_empty() {
        surest(&candidates).map_err(|rivals| {
            error(format!("the questions could be in {}", rivals.join(" or in ")))
        })?
    } else {
        // A sheet may well be called 2024.
        let find = |wanted: &String| {
            let found = sheets.iter().position(|name| name == wanted);
            let found = found.or_else(|| chosen(&sheets, wanted));
            found.ok_or_else(|| error(format!("there is no sheet {wanted}")))
        };
        choice.sheets.iter().map(find).collect::<Result<_, _>>()?
    };

    let (mut tables, mut left_out) = (Vec::new(), Vec::new());
    let is_with_taken = |own: &Candidate<R>| {
        taken.iter().any(|&at| candidates[at].holds(own) || own.wraps(&candidates[at]))
    };
    let noun = if candidates[0].table.path.is_some() { "list" } else { "sheet" };
    let is_worth_naming = |own: &Candidate<R>| {
        own.table.path.is_none() || (own.found.certainty.is_some() && !is_with_taken(own))
    };
    let worth_naming: Vec<bool> = candidates.iter().map(is_worth_naming).collect();
    for (place, mut own) in candidates.into_iter().enumerate() {
        if taken.contains(&place) {
            let roles = own.table.doubt.take().map_or(own.found.roles, Err);
            let roles = roles.map_err(|error| error.in_sheet(&own.table.sheet))?;
            tables.push((own.table, roles));
        } else if worth_naming[place] && choice.sheets.is_empty() {
            left_out.push(own.name());
        }
    }
    let left_out =
        (!left_out.is_empty()).then(|| format!("left out the {noun}(s) {}", left_out.join(", ")));
    Ok(Selection { tables, sheets, left_out })
}

/// The places of the tables to read, or the names of those that the user has to choose between.
fn surest<R>(candidates: &[Candidate<R>]) -> Result<Vec<usize>, Vec<String>> {
    let all = || 0..candidates.len();
    let is_open = |own: &Candidate<R>| {
        !own.table.is_hidden && !candidates.iter().any(|other| own.wraps(other))
    };
    let open: Vec<usize> = all().filter(|&place| is_open(&candidates[place])).collect();
    let certainty = |place: &usize| {
        let own = &candidates[*place];
        (own.found.certainty.is_some() && !own.table.sample.is_empty(), own.found.certainty)
    };
    let best = open.iter().map(certainty).max().unwrap_or_default();
    if best.1.is_none() {
        // The longest will say what it lacks.
        let length = |&at: &usize| (open.contains(&at), candidates[at].table.sample.len());
        return Ok(Vec::from_iter(all().rev().max_by_key(length)));
    }
    let tied: Vec<usize> = open.iter().copied().filter(|place| certainty(place) == best).collect();
    let is_part = |place: &usize| tied.iter().any(|&at| candidates[at].owns(&candidates[*place]));
    let leaders: Vec<usize> = tied.iter().copied().filter(|place| !is_part(place)).collect();

    let first = &candidates[leaders[0]];
    let is_certain = best.1 == Some(Certainty::Certain);
    // Sheets with the same columns are one table, such as a month's tickets on each.
    let goes_with_first = |own: &Candidate<R>| {
        !first.holds(own) && (is_certain || (own.table.has_names && own.keys() == first.keys()))
    };
    let is_rival = |&place: &usize| match &candidates[place] {
        own if leaders.contains(&place) => place != leaders[0] && !goes_with_first(own),
        _ if is_certain || first.found.asks => false,
        own => first.groups(own) || (own.found.asks && own.table.sample.len() > 1),
    };
    let rivals: Vec<usize> = open.iter().copied().filter(is_rival).collect();
    if rivals.is_empty() {
        return Ok(leaders);
    }
    Err(leaders[..1].iter().chain(&rivals).map(|&place| candidates[place].name()).collect())
}
