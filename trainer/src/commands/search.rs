use std::path::PathBuf;

use anyhow::{Result, ensure};
use shared::{
    collection::{Builder, MAX_RESULTS, SearchOptions},
    table::{Format, Row, TableWriter},
};

use super::{ModelChoice, NoteCounts};
use crate::{
    files::{
        input::is_standard,
        output::write_result,
        questions::{self, QuestionFiles},
    },
    progress,
};

const QUERIES_AT_ONCE: usize = 2_048;

#[derive(clap::Args)]
pub struct Search {
    #[command(flatten)]
    questions: QuestionFiles,
    /// The new questions, in any of the same kinds of file
    #[arg(long, value_name = "FILE")]
    queries: PathBuf,
    /// As --columns, for the queries
    #[arg(long, value_delimiter = ',', value_name = "QUESTION[,BODY]")]
    query_columns: Vec<String>,
    /// The most results for each query
    #[arg(long, default_value = "5", value_name = "K")]
    top: usize,
    /// Keep the results that are too weak to suggest, as `different`
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    model: ModelChoice,
    /// Write here, not to standard output
    #[arg(long)]
    out: Option<PathBuf>,
}

impl Search {
    pub fn run(self) -> Result<()> {
        ensure!((1..=MAX_RESULTS).contains(&self.top), "--top must be from 1 to {MAX_RESULTS}");
        let inputs = [self.questions.paths(), vec![&self.queries]].concat();
        let from_standard = inputs.iter().filter(|path| is_standard(path)).count();
        ensure!(from_standard < 2, "only one of the files can be standard input");
        let model = self.model.load_for(self.out.as_deref())?;
        let queries = questions::read(&[&self.queries], &self.query_columns, "--query-columns")?;
        queries.notices.iter().for_each(|notice| log!("{notice}"));
        let queries: Vec<Row> = queries.rows().collect();

        write_result(self.out.as_deref(), &inputs, |out| {
            let builder = Builder::new(model.into(), self.questions.read()?);
            let collection = questions::encode(builder.without_encodings());
            collection.prepare_search();
            let header = ["query_id", "rank", "id", "question", "probability", "verdict"];
            let mut table = TableWriter::new(out, Format::Csv, header)?;
            let notes = NoteCounts::default();
            let bar = progress::bar("searching", queries.len() as u64);
            for queries in queries.chunks(QUERIES_AT_ONCE) {
                let texts: Vec<_> =
                    queries.iter().map(|row| (row.question(), row.body())).collect();
                let found =
                    collection.search_many(&texts, SearchOptions { top: self.top, all: self.all });
                let mut csv = table.rows();
                for (query, matches) in queries.iter().zip(found) {
                    for (rank, found) in (1..).zip(matches) {
                        found.notes.iter().for_each(|&note| notes.add(note));
                        let row = collection.questions().row(found.row);
                        csv.text(&query.id());
                        csv.number(rank.into());
                        csv.text(&row.id());
                        csv.text(row.question());
                        csv.number(found.probability);
                        csv.text(found.verdict.name());
                        csv.end_row();
                    }
                }
                bar.suspend(|| table.write(csv))?;
                bar.inc(queries.len() as u64);
            }
            bar.suspend(|| notes.report());
            Ok(())
        })
    }
}
