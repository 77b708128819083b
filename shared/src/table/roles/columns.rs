//! Finds columns by their names, and sums up what they hold.

use rustc_hash::FxHashSet;

use crate::table::{
    TableError,
    grid::Table,
    kind::{Kind, asks},
    names::{Field, key},
};

/// One column of a table's sample.
pub(in crate::table) struct Column<'a> {
    pub place: usize,
    pub name: &'a str,
    pub field: Field<'a>,
    /// Those that are not blank.
    pub cells: Vec<&'a str>,
    pub usual: Option<Kind>,
}

impl<'a> Column<'a> {
    pub fn all_of(table: &'a Table) -> Vec<Self> {
        let column = |(place, name): (usize, &'a String)| {
            let cells = table.sample.iter().filter_map(|row| Some(row.get(place)?.trim()));
            let cells: Vec<&str> = cells.filter(|cell| !cell.is_empty()).collect();
            let usual = Kind::usual(cells.iter().map(|cell| Kind::of(cell)));
            // Names that we made up say nothing.
            let field = Field::of(if table.has_names { name } else { "" });
            Self { place, name, field, cells, usual }
        };
        table.columns.iter().enumerate().map(column).collect()
    }

    pub fn is_named(&self, names: &[&str]) -> bool {
        names.contains(&&*self.field.key)
    }

    pub fn has_sentences(&self) -> bool {
        self.usual == Some(Kind::Sentence)
    }

    pub fn asks(&self) -> bool {
        2 * self.asking_cells() > self.cells.len()
    }

    pub fn asking_cells(&self) -> usize {
        self.cells.iter().filter(|cell| asks(cell)).count()
    }

    /// A code can be a question, as `E4107` is, but not a column of numbers or of addresses.
    pub fn can_be_text(&self) -> bool {
        !matches!(self.usual, Some(Kind::Number | Kind::Address | Kind::Serialised))
    }

    pub fn distinct_cells(&self) -> usize {
        self.cells.iter().collect::<FxHashSet<_>>().len()
    }
}

/// Of the columns that `fit`, the one with the earliest of these names.
pub(super) fn named<'a>(
    columns: &'a [Column<'a>],
    names: &[&str],
    fits: impl Fn(&Column) -> bool,
) -> Option<&'a Column<'a>> {
    let with_name = |name: &&str| {
        let fitting = columns.iter().filter(|column| column.field.key == *name && fits(column));
        fitting.min_by_key(|column| column.field.depth())
    };
    names.iter().find_map(with_name)
}

/// Refuses a column that was found by a name which another has as well.
pub(super) fn check_unique(
    table: &Table,
    columns: &[Column],
    place: usize,
) -> Result<(), TableError> {
    let own = &columns[place];
    let is_twin = |other: &Column| {
        other.place != place
            && other.field.key == own.field.key
            && other.field.depth() == own.field.depth()
            && other.can_be_text() == own.can_be_text()
    };
    if table.has_names && columns.iter().any(is_twin) {
        let cause = format!("two columns are named {}", own.name.rsplit('.').next().unwrap_or(""));
        return Err(TableError::columns(cause, &table.columns));
    }
    Ok(())
}

/// Finds what the user asked for among `names`. A number is always a place, counting from 1.
pub(in crate::table) fn chosen(names: &[String], wanted: &str) -> Option<usize> {
    if let Ok(number) = wanted.trim().parse::<usize>() {
        return number.checked_sub(1).filter(|&place| place < names.len());
    }
    let fields = || names.iter().map(|name| Field::of(name)).enumerate();
    let exactly = names.iter().position(|name| name == wanted);
    exactly.or_else(|| names.iter().position(|name| key(name) == key(wanted))).or_else(|| {
        let by_own_key = fields().filter(|(_, field)| field.key == key(wanted));
        by_own_key.min_by_key(|(_, field)| field.depth()).map(|(place, _)| place)
    })
}

pub(super) fn chosen_column(table: &Table, wanted: &str) -> Result<usize, TableError> {
    let missing = || TableError::columns(format!("there is no column {wanted}"), &table.columns);
    chosen(&table.columns, wanted).ok_or_else(missing)
}

/// The id's column, if the user has said which it is or that there is none.
pub(super) fn chosen_id(
    table: &Table,
    wanted: Option<&str>,
) -> Result<Option<Option<usize>>, TableError> {
    let find =
        |wanted: &str| (!wanted.is_empty()).then(|| chosen_column(table, wanted)).transpose();
    wanted.map(find).transpose()
}

pub(super) fn refuse_serialised(table: &Table, column: &Column) -> Result<(), TableError> {
    if column.usual == Some(Kind::Serialised) {
        let cause = format!("{} holds serialised data, such as JSON, not questions", column.name);
        return Err(TableError::columns(cause, &table.columns));
    }
    Ok(())
}
