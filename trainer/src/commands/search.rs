use std::{
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::{Result, ensure};
use serde::Serialize;
use shared::{
    collection::{Builder, Collection, MAX_RESULTS, Match, Query, SearchOptions, WithRow},
    table::{Format, Row, TableWriter},
};

use super::{ModelChoice, NoteCounts, report};
use crate::{
    files::{
        input::refuse_second_standard,
        output::{format_of, write_result, write_table},
        questions::{self, QueryFlags, QuestionFiles},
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
    #[command(flatten)]
    query_flags: QueryFlags,
    /// The most results for each query
    #[arg(long, default_value = "5", value_name = "K")]
    top: usize,
    /// Keep the results that are too weak to suggest, as `different`
    #[arg(long)]
    all: bool,
    /// Give each query with its results and all their fields, even a query that has none
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    model: ModelChoice,
    /// Write here, not to standard output: .csv, .tsv, .json, .jsonl or .xlsx
    #[arg(long)]
    out: Option<PathBuf>,
}

/// A query and its results, for `--json`.
#[derive(Serialize)]
struct Answered<'a> {
    id: &'a str,
    question: &'a str,
    results: Vec<WithRow<'a, Match>>,
}

impl Search {
    pub fn run(self) -> Result<()> {
        ensure!((1..=MAX_RESULTS).contains(&self.top), "--top must be from 1 to {MAX_RESULTS}");
        let (out, format) = (self.out.as_deref(), format_of(self.out.as_deref())?);
        ensure!(
            !self.json || matches!(format, None | Some(Format::Json | Format::Jsonl)),
            "with --json, --out must be .json or .jsonl"
        );
        let inputs: Vec<&Path> = [self.questions.paths(), vec![&self.queries]].concat();
        refuse_second_standard(&inputs)?;
        let model = self.model.load_for(out)?;
        let queries = self.query_flags.read(&[&self.queries])?;
        let queries = Vec::from_iter(queries.rows());
        let open = || -> Result<Collection> {
            let builder = Builder::new(model.into(), self.questions.read()?);
            Ok(questions::encode(builder.without_encodings()))
        };
        if self.json {
            let as_lines = format == Some(Format::Jsonl);
            write_result(out, &inputs, |out| self.write_json(&open()?, &queries, out, as_lines))
        } else {
            write_table(out, &inputs, |out, format| {
                self.write_rows(&open()?, &queries, out, format)
            })
        }
    }

    /// Calls `write` with each query and its results, in order.
    fn search(
        &self,
        collection: &Collection,
        queries: &[Row],
        mut write: impl FnMut(Row, Vec<Match>) -> Result<()>,
    ) -> Result<()> {
        let (options, notes) =
            (SearchOptions { top: self.top, all: self.all }, NoteCounts::default());
        let bar = progress::bar("searching", queries.len() as u64);
        for rows in queries.chunks(QUERIES_AT_ONCE) {
            let queries = Vec::from_iter(rows.iter().copied().map(Query::from));
            let results = collection.search_many(&queries, options);
            results
                .iter()
                .flatten()
                .flat_map(|found| &found.notes)
                .for_each(|&note| notes.add(note));
            bar.suspend(|| {
                rows.iter().zip(results).try_for_each(|(&row, found)| write(row, found))
            })?;
            bar.inc(rows.len() as u64);
        }
        bar.suspend(|| report(&notes));
        Ok(())
    }

    fn write_rows(
        &self,
        collection: &Collection,
        queries: &[Row],
        out: &mut dyn Write,
        format: Format,
    ) -> Result<Vec<String>> {
        let questions = collection.questions();
        let has_passages =
            questions.rows().any(|row| !row.body().is_empty() || !row.answer().is_empty());
        let header = ["query_id", "rank", "id", "question", "probability", "verdict"];
        let header = header.into_iter().chain(has_passages.then_some("passage"));
        let mut table = TableWriter::new(out, format, header)?;
        self.search(collection, queries, |query, results| {
            let mut rows = table.rows();
            for (rank, found) in (1..).zip(results) {
                let row = questions.row(found.row);
                rows.text(&query.id());
                rows.number(rank.into());
                rows.text(&row.id());
                rows.text(row.question());
                rows.number(found.probability);
                rows.text(found.verdict.name());
                match found.passage {
                    Some(passage) => rows.text(&passage),
                    None if has_passages => rows.blank(),
                    None => {}
                }
                rows.end_row();
            }
            Ok(table.write(rows)?)
        })?;
        Ok(table.finish()?.notices)
    }

    fn write_json(
        &self,
        collection: &Collection,
        queries: &[Row],
        out: &mut dyn Write,
        as_lines: bool,
    ) -> Result<()> {
        let [opening, comma, closing] = if as_lines { [""; 3] } else { ["[\n", ",", "]\n"] };
        out.write_all(opening.as_bytes())?;
        self.search(collection, queries, |query, results| {
            let with_row = |found: Match| collection.with_row(found.row, found);
            let results = results.into_iter().map(with_row).collect();
            let answered = Answered { id: &query.id(), question: query.question(), results };
            let comma = if query.place + 1 < queries.len() { comma } else { "" };
            Ok(writeln!(out, "{}{comma}", serde_json::to_string(&answered)?)?)
        })?;
        Ok(out.write_all(closing.as_bytes())?)
    }
}
