use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use rustc_hash::FxHashSet;
use shared::{
    scoring::Answer,
    table::{Format, Scale, TableWriter},
};
use xxhash_rust::xxh3::xxh3_64;

use super::{ModelChoice, NoteCounts, answers, report};
use crate::{
    files::{
        output::{format_of, write_result, write_table},
        pairs::{PairFile, ReadOptions, Row},
    },
    metrics::{self, Outcome},
};

#[derive(clap::Args)]
pub struct Eval {
    /// CSV, TSV, XLSX, JSON or JSON Lines of labelled pairs, perhaps gzipped or zipped; - is standard input
    pairs: PathBuf,
    #[command(flatten)]
    model: ModelChoice,
    /// Score only the pairs that share no question with this file
    #[arg(long, value_name = "TRAINING_PAIRS")]
    unseen_in: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Write here, not to standard output, as .csv, .tsv, .json, .jsonl or .xlsx
    #[arg(long)]
    out: Option<PathBuf>,
    #[command(flatten)]
    read: ReadOptions,
}

fn hashes(row: &Row) -> [u64; 2] {
    row.pair.questions().map(|question| xxh3_64(question.trim().as_bytes()))
}

impl Eval {
    pub fn run(self) -> Result<()> {
        let model = self.model.load_for(self.out.as_deref())?;
        let format = format_of(self.out.as_deref())?;
        let seen = self
            .unseen_in
            .as_deref()
            .map(|path| self.questions_in(path))
            .transpose()?
            .unwrap_or_default();
        let mut file = PairFile::open(&self.pairs, &self.read)?.with_labels();
        let (notes, mut outcomes) = (NoteCounts::default(), Vec::new());
        let score = |rows: &[Row]| -> Result<Vec<Outcome>> {
            let unseen =
                rows.iter().filter(|row| !hashes(row).iter().any(|hash| seen.contains(hash)));
            let scores = answers(&model, unseen.clone(), &notes)?;
            let outcome = |(row, score): (&Row, Answer)| Outcome {
                probability: score.probability,
                label: row.label.into(),
            };
            Ok(unseen.zip(scores).map(outcome).collect())
        };
        file.process(score, |scored| {
            outcomes.extend(scored);
            Ok(())
        })?;
        ensure!(!outcomes.is_empty(), "{}: there are no pairs to score", file.name);
        report(&notes);

        let quality = metrics::quality(&outcomes, file.reader.scale().unwrap_or(Scale::Binary));
        let inputs =
            Vec::from_iter([&self.pairs].into_iter().chain(&self.unseen_in).map(PathBuf::as_path));
        let is_json = self.json || matches!(format, Some(Format::Json | Format::Jsonl));
        if format.is_some() && !is_json {
            return write_table(self.out.as_deref(), &inputs, |out, format| {
                let mut table = TableWriter::new(out, format, ["measure", "value"])?;
                let mut rows = table.rows();
                for (name, value) in metrics::rows(&quality) {
                    rows.text(name);
                    rows.number(value.parse().unwrap_or(f64::NAN));
                    rows.end_row();
                }
                table.write(rows)?;
                Ok(table.finish()?.notices)
            });
        }
        write_result(self.out.as_deref(), &inputs, |out| {
            if is_json {
                return Ok(writeln!(out, "{}", serde_json::to_string(&quality)?)?);
            }
            for (name, value) in metrics::rows(&quality) {
                let remark = if name == "accuracy" { "  (a duplicate from 0.5)" } else { "" };
                writeln!(out, "{name:<19}{value}{remark}")?;
            }
            Ok(())
        })
    }

    fn questions_in(&self, path: &Path) -> Result<FxHashSet<u64>> {
        let mut seen = FxHashSet::default();
        let hash_all = |rows: &[Row]| Ok(rows.iter().flat_map(hashes).collect::<Vec<_>>());
        PairFile::open(path, &self.read)?.process(hash_all, |hashes| {
            seen.extend(hashes);
            Ok(())
        })?;
        Ok(seen)
    }
}
