//! The flags that say how to read a file, and the advice that names them.

use anyhow::anyhow;
use shared::table::{ErrorKind, TableError};

/// Defines a set of flags for files of questions. A command that reads two kinds of file has a second
/// set, whose names start with `prefix`.
macro_rules! question_flags {
    ($name:ident, $prefix:literal, $whose:literal) => {
        #[derive(clap::Args)]
        pub struct $name {
            #[arg(
                id = concat!($prefix, "columns"), long = concat!($prefix, "columns"),
                alias = concat!($prefix, "column"), value_delimiter = ',',
                value_name = "QUESTION[,BODY]",
                help = concat!("The question's column and perhaps its body's, by name or by number", $whose)
            )]
            columns: Vec<String>,
            #[arg(
                id = concat!($prefix, "id-column"), long = concat!($prefix, "id-column"),
                value_name = "COLUMN", help = concat!("The id's column, or \"\" for none", $whose)
            )]
            id: Option<String>,
            #[arg(
                id = concat!($prefix, "sheet"), long = concat!($prefix, "sheet"), value_name = "SHEET",
                help = concat!("A workbook's sheet or a JSON file's list to read", $whose, "; repeat it for more")
            )]
            sheets: Vec<String>,
            #[arg(
                id = concat!($prefix, "header"), long = concat!($prefix, "header"), value_name = "LINE",
                help = concat!("The line that has the columns' names, or 0 for none", $whose)
            )]
            header: Option<usize>,
            #[arg(
                id = concat!($prefix, "lines"), long = concat!($prefix, "lines"),
                help = concat!("Take each whole line as a question", $whose)
            )]
            lines: bool,
        }

        impl $name {
            const PREFIX: &str = concat!("--", $prefix);

            fn choice(&self) -> shared::table::Choice {
                shared::table::Choice {
                    columns: self.columns.clone(),
                    id: self.id.clone(),
                    sheets: self.sheets.clone(),
                    header: self.header,
                    lines: self.lines,
                }
            }
        }
    };
}
pub(super) use question_flags;

/// Names the file, and the flag that settles the error if one does. `prefix` starts each flag's name,
/// and `columns` is what the flag for columns takes.
pub(super) fn advise(file: &str, error: TableError, prefix: &str, columns: &str) -> anyhow::Error {
    let advice = match (error.kind, error.place.line) {
        (ErrorKind::Columns | ErrorKind::Pairs, _) => {
            format!(". Choose with {prefix}columns {columns}")
        }
        (ErrorKind::Sheet, _) => format!(". Choose with {prefix}sheet"),
        (ErrorKind::Header, Some(line)) => {
            format!(
                ". Give the header's line, as in {prefix}header {line}, or {prefix}header 0 for none"
            )
        }
        _ => String::new(),
    };
    anyhow!("{file}: {error}{advice}")
}
