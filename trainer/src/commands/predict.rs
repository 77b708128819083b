use std::path::PathBuf;

use anyhow::{Result, ensure};
use shared::table::TableWriter;

use super::{ModelChoice, NoteCounts, answers, report};
use crate::files::{
    output::write_table,
    pairs::{PairFile, ReadOptions, Row},
};

#[derive(clap::Args)]
pub struct Predict {
    /// CSV, TSV, XLSX, JSON or JSON Lines of pairs, perhaps gzipped or zipped; - is standard input
    pairs: PathBuf,
    #[command(flatten)]
    model: ModelChoice,
    /// The share of duplicates that you expect, if it is not that of the training pairs
    #[arg(long, value_name = "SHARE")]
    prior: Option<f64>,
    /// Write here, not to standard output, as .csv, .tsv, .json, .jsonl or .xlsx
    #[arg(long)]
    out: Option<PathBuf>,
    #[command(flatten)]
    read: ReadOptions,
}

impl Predict {
    pub fn run(self) -> Result<()> {
        let is_share = |prior| 0.0 < prior && prior < 1.0;
        ensure!(self.prior.is_none_or(is_share), "--prior must be between 0 and 1, such as 0.17");
        let model = self.model.load_for(self.out.as_deref())?;
        let odds = |share: f64| share / (1.0 - share);
        let shift = self.prior.map(|prior| odds(prior) / odds(model.card().duplicate_share));

        let mut file = PairFile::open(&self.pairs, &self.read)?;
        let id = file.reader.id_column();
        let header =
            [id.map_or("row", |id| &file.reader.header()[id]), "is_duplicate"].map(String::from);
        let notes = NoteCounts::default();
        write_table(self.out.as_deref(), &[&self.pairs], |out, format| {
            let mut table = TableWriter::new(out, format, header)?;
            let empty = table.rows();
            let predict = |rows: &[Row]| {
                let mut batch = empty.clone();
                for (row, score) in rows.iter().zip(answers(&model, rows.iter(), &notes)?) {
                    match id {
                        Some(id) => batch.text(row.pair.cells[id].trim()),
                        None => batch.number(row.number as f64),
                    }
                    let p = score.probability;
                    // Bayes' rule: a new prior multiplies the odds.
                    batch.number(shift.map_or(p, |shift| p * shift / (p * shift + (1.0 - p))));
                    batch.end_row();
                }
                Ok(batch)
            };
            file.process(predict, |batch| Ok(table.write(batch)?))?;
            Ok(table.finish()?.notices)
        })?;
        report(&notes);
        Ok(())
    }
}
