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
    let is_part_of_taken = |own: &Candidate<R>| taken.iter().any(|&at| candidates[at].holds(own));
    let is_worth_naming = |own: &Candidate<R>| {
        own.table.path.is_none() || (own.found.certainty.is_some() && !is_part_of_taken(own))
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
        (!left_out.is_empty()).then(|| format!("left out the sheet(s) {}", left_out.join(", ")));
    Ok(Selection { tables, sheets, left_out })
}

/// The places of the tables to read, or the names of those that the user has to choose between.
fn surest<R>(candidates: &[Candidate<R>]) -> Result<Vec<usize>, Vec<String>> {
    let certainty = |place: &usize| {
        let own = &candidates[*place];
        (own.found.certainty.is_some() && !own.table.sample.is_empty(), own.found.certainty)
    };
    let all = || 0..candidates.len();
    let best = all().map(|place| certainty(&place)).max().unwrap_or_default();
    if best.1.is_none() {
        // The longest will say what it lacks.
        return Ok(Vec::from_iter(all().rev().max_by_key(|&at| candidates[at].table.sample.len())));
    }
    let mut leaders: Vec<usize> = all().filter(|place| certainty(place) == best).collect();
    // One object round a list is its wrapper. A list inside each of many tickets is part of them.
    let tied: Vec<&Candidate<R>> = leaders.iter().map(|&place| &candidates[place]).collect();
    let is_wrapper = |own: &Candidate<R>| {
        own.table.sample.len() == 1
            && !own.found.asks
            && tied.iter().any(|other| own.holds(other) && other.table.sample.len() > 1)
    };
    let is_part = |own: &Candidate<R>| {
        tied.iter().any(|other| other.holds(own) && other.found.has_sentences && !is_wrapper(other))
    };
    leaders.retain(|&place| !is_wrapper(&candidates[place]) && !is_part(&candidates[place]));

    let first = &candidates[leaders[0]];
    let is_certain = best.1 == Some(Certainty::Certain);
    // Sheets with the same columns are one table, such as a month's tickets on each.
    let goes_with_first = |own: &Candidate<R>| {
        !first.holds(own) && (is_certain || (own.table.has_names && own.keys() == first.keys()))
    };
    let is_rival = |&place: &usize| match &candidates[place] {
        own if leaders.contains(&place) => place != leaders[0] && !goes_with_first(own),
        own => own.found.asks && own.table.sample.len() > 1 && !first.found.asks && !is_certain,
    };
    let rivals: Vec<usize> = all().filter(is_rival).collect();
    if rivals.is_empty() {
        return Ok(leaders);
    }
    Err(leaders[..1].iter().chain(&rivals).map(|&place| candidates[place].name()).collect())
}
