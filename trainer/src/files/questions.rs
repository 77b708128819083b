//! A collection of questions, from files.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use shared::{
    collection::{Builder, Collection},
    table::{ColumnChoice, Questions, TableError},
};

use super::input;
use crate::progress;

#[derive(clap::Args)]
pub struct QuestionFiles {
    /// CSV, TSV, XLSX, JSON, JSON Lines, one question a line, Markdown, HTML or an index; - is
    /// standard input
    #[arg(required = true, value_name = "QUESTIONS")]
    files: Vec<PathBuf>,
    /// The question's column and perhaps its body's, by name or by number
    #[arg(long, alias = "column", value_delimiter = ',', value_name = "QUESTION[,BODY]")]
    columns: Vec<String>,
}

impl QuestionFiles {
    pub fn paths(&self) -> Vec<&Path> {
        self.files.iter().map(PathBuf::as_path).collect()
    }

    pub fn read(&self) -> Result<Questions> {
        read(&self.paths(), &self.columns, "--columns")
    }
}

/// `flag` is how the user gives these `columns`.
pub fn read(paths: &[&Path], columns: &[String], flag: &str) -> Result<Questions> {
    ensure!(columns.len() <= 2, "{flag} takes one or two columns: QUESTION[,BODY]");
    let (mut questions, choice) = (Questions::default(), ColumnChoice(columns.into()));
    for path in paths {
        let name = input::name(path);
        let file = input::open(path).with_context(|| name.clone())?;
        match questions.add(&name, file, &choice) {
            Err(error @ TableError::Columns { .. }) => bail!("{name}: {error}. Choose with {flag}"),
            added => added.context(name)?,
        }
    }
    Ok(questions)
}

pub fn encode(mut builder: Builder) -> Collection {
    progress::follow("encoding", || builder.step());
    let collection = builder.finish();
    collection.questions().notices.iter().for_each(|notice| log!("{notice}"));
    collection
}
