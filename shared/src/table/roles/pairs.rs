//! Which columns hold a pair's two questions, its label and its id.

use super::{
    Certainty, Found,
    columns::{Column, check_unique, chosen_column, chosen_id, named, refuse_serialised},
};
use crate::table::{
    Choice, TableError,
    grid::Table,
    kind::most,
    names::{LABELS, PAIR_IDS, PAIRS, RATING},
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scale {
    /// Duplicate or not.
    Binary,
    /// SICK's relatedness, from 1 to 5.
    Rated,
}

impl Scale {
    /// A label, from 0 to 1.
    pub(in crate::table) fn parse(self, cell: &str) -> Option<f32> {
        let cell = cell.trim().to_lowercase();
        let number = cell.replace(',', ".").parse::<f32>().ok();
        match (self, cell.as_str()) {
            (Self::Binary, "true" | "yes" | "y") => Some(1.0),
            (Self::Binary, "false" | "no" | "n") => Some(0.0),
            (Self::Binary, _) => number.filter(|&label| label == 0.0 || label == 1.0),
            (Self::Rated, _) => number.filter(|n| (1.0..=5.0).contains(n)).map(|n| (n - 1.0) / 4.0),
        }
    }
}

#[derive(Clone, Copy)]
pub(in crate::table) struct PairRoles {
    pub questions: [usize; 2],
    pub label: Option<(usize, Scale)>,
    pub id: Option<usize>,
}

pub(super) fn named_pair(columns: &[Column]) -> Option<[usize; 2]> {
    let find = |name| named(columns, &[name], |_| true).map(|column| column.place);
    PAIRS.iter().find_map(|&[first, second]| Some([find(first)?, find(second)?]))
}

impl PairRoles {
    pub fn find(table: &Table, choice: &Choice) -> Found<Self> {
        let roles = Self::of(table, choice);
        let certainty = if table.has_names { Certainty::Named } else { Certainty::Unnamed };
        let certainty = roles.is_ok().then_some(certainty);
        Found { certainty, roles, is_subject: false, has_sentences: true, asks: false }
    }

    fn of(table: &Table, choice: &Choice) -> Result<Self, TableError> {
        let columns = Column::all_of(table);
        let chosen = choice.columns.iter().map(|wanted| chosen_column(table, wanted));
        let chosen: Vec<usize> = chosen.collect::<Result<_, _>>()?;
        let questions = match chosen[..] {
            [first, second, ..] => Some([first, second]),
            [_] => None,
            [] if table.has_names => named_pair(&columns),
            [] => {
                let prose = columns.iter().filter(|column| column.has_sentences());
                Vec::from_iter(prose.map(|column| column.place)).try_into().ok()
            }
        };
        let unclear = || TableError::columns("no two columns are clearly a pair", &table.columns);
        let questions = questions.ok_or_else(unclear)?;
        questions.iter().try_for_each(|&place| refuse_serialised(table, &columns[place]))?;

        let is_label =
            |last: &&Column| most(&last.cells, |cell| Scale::Binary.parse(cell).is_some());
        let found = match table.has_names {
            true => named(&columns, LABELS, |_| true),
            false => columns.last().filter(is_label),
        };
        let label = chosen.get(2).copied().or(found.map(|label| label.place));
        // A place is never in doubt.
        for (role, place) in questions.into_iter().chain(label).enumerate() {
            if choice.columns.get(role).is_none_or(|wanted| wanted.parse::<usize>().is_err()) {
                check_unique(table, &columns, place)?;
            }
        }
        let scale = |place: usize| match columns[place].is_named(&[RATING]) {
            true => (place, Scale::Rated),
            false => (place, Scale::Binary),
        };
        let id = named(&columns, PAIR_IDS, |id| id.field.depth() == 0).map(|id| id.place);
        let id = chosen_id(table, choice.id.as_deref())?.unwrap_or(id);
        Ok(Self { questions, label: label.map(scale), id })
    }
}
