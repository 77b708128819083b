//! A collection of questions, from files.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use shared::{
    collection::{Builder, Collection},
    table::{Choice, Document, Questions},
};

use super::{
    flags::{advise, question_flags},
    input,
};
use crate::progress;

const COLUMNS: &str = "QUESTION[,BODY]";

question_flags!(CollectionFlags, "", "");
question_flags!(QueryFlags, "query-", ", in the queries");
question_flags!(AgainstFlags, "against-", ", in the --against files");

#[derive(clap::Args)]
pub struct QuestionFiles {
    /// CSV, TSV, XLSX, JSON, JSON Lines, one question a line, Markdown, HTML or an index; - is
    /// standard input
    #[arg(required = true, value_name = "QUESTIONS")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    flags: CollectionFlags,
}

impl QuestionFiles {
    pub fn paths(&self) -> Vec<&Path> {
        self.files.iter().map(PathBuf::as_path).collect()
    }

    pub fn read(&self) -> Result<Questions> {
        self.read_with(Vec::new())
    }

    /// `ready` has, for each path, its document if that was read already.
    pub fn read_with(&self, ready: Vec<Option<Document>>) -> Result<Questions> {
        read_all(&self.paths(), ready, &self.flags.choice(), CollectionFlags::PREFIX)
    }
}

impl QueryFlags {
    pub fn read(&self, paths: &[&Path]) -> Result<Questions> {
        read_all(paths, Vec::new(), &self.choice(), Self::PREFIX)
    }
}

impl AgainstFlags {
    pub fn read(&self, paths: &[&Path]) -> Result<Questions> {
        read_all(paths, Vec::new(), &self.choice(), Self::PREFIX)
    }
}

/// Says what it took from each file. `prefix` starts the names of the flags that made `choice`.
pub fn read_all(
    paths: &[&Path],
    ready: Vec<Option<Document>>,
    choice: &Choice,
    prefix: &str,
) -> Result<Questions> {
    ensure!(choice.columns.len() <= 2, "{prefix}columns takes one or two columns: {COLUMNS}");
    let (mut questions, mut ready) = (Questions::default(), ready.into_iter());
    for path in paths {
        let (name, known) = (input::name(path), questions.readings().len());
        let added = match ready.next().flatten() {
            Some(document) => questions.add_document(&name, document, choice),
            None => questions.add(&name, input::open(path).with_context(|| name.clone())?, choice),
        };
        added.map_err(|error| advise(&name, error, prefix, COLUMNS))?;
        questions.readings()[known..].iter().for_each(|reading| log!("{reading}"));
        questions.notices.drain(..).for_each(|notice| log!("{notice}"));
    }
    Ok(questions)
}

pub fn encode(mut builder: Builder) -> Collection {
    progress::follow("encoding", || builder.step());
    let collection = builder.finish();
    collection.questions().notices.iter().for_each(|notice| log!("{notice}"));
    collection
}
