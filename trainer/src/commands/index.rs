use std::path::{Path, PathBuf};

use anyhow::Result;
use shared::{
    collection::Builder,
    pages::{Request, gather},
    publication,
    table::{Document, Questions},
};

use super::ModelChoice;
use crate::{
    files::{output::write_result, questions::QuestionFiles, site::LocalDisk},
    progress,
};

#[derive(clap::Args)]
#[command(mut_arg("files", |files| files.help(
    "Folders of built HTML or of Markdown, or files of questions of any kind that `search` takes"
)))]
pub struct Index {
    #[command(flatten)]
    questions: QuestionFiles,
    /// The index to write
    #[arg(long)]
    out: PathBuf,
    /// Columns to publish in it, beyond each row's id, question and URL
    #[arg(long, value_delimiter = ',', value_name = "COLUMN,...")]
    keep: Vec<String>,
    /// What the links to pages start with [default: they are relative to the index]
    #[arg(long, value_name = "URL")]
    base_url: Option<String>,
    /// Pages to leave out, such as "blog/**"; repeat it for more
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,
    #[command(flatten)]
    model: ModelChoice,
}

impl Index {
    pub fn run(self) -> Result<()> {
        let model = self.model.load_for(Some(&self.out))?;
        let mut report = Vec::new();
        write_result(Some(&self.out), &self.questions.paths(), |out| {
            let builder = Builder::new(model.into(), self.read()?.published(&self.keep)?);
            let mut builder = builder.without_encodings();
            progress::follow("encoding", || builder.encode_step());
            builder.questions().notices.iter().for_each(|notice| log!("{notice}"));
            report = publication::report(builder.questions());
            Ok(out.write_all(&builder.to_index()?)?)
        })?;
        report.iter().for_each(|line| log!("{line}"));
        Ok(())
    }

    fn read(&self) -> Result<Questions> {
        let text = |path: &Path| path.to_string_lossy().into_owned();
        let request = Request {
            inputs: self.questions.paths().into_iter().map(text).collect(),
            out: text(&self.out),
            base_url: self.base_url.clone(),
            exclude: self.exclude.clone(),
        };
        let pages = gather(&request, &LocalDisk)?.into_iter();
        self.questions.read_with(pages.map(|pages| pages.map(Document::Page)).collect())
    }
}
