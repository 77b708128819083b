use std::path::PathBuf;

use anyhow::{Result, ensure};
use shared::table::CsvRows;

use super::{ModelChoice, NoteCounts};
use crate::files::{
    output::write_result,
    pairs::{PairFile, ReadOptions, Row},
};

#[derive(clap::Args)]
pub struct Predict {
    /// A CSV or TSV file of pairs, perhaps gzipped or zipped, or - for standard input
    pairs: PathBuf,
    #[command(flatten)]
    model: ModelChoice,
    /// The share of duplicates that you expect, if it is not that of the training pairs
    #[arg(long, value_name = "SHARE")]
    prior: Option<f64>,
    /// Write here, not to standard output
    #[arg(long)]
    out: Option<PathBuf>,
    #[command(flatten)]
    read: ReadOptions,
}

impl Predict {
    pub fn run(self) -> Result<()> {
        let is_share = |prior| 0.0 < prior && prior < 1.0;
        ensure!(self.prior.is_none_or(is_share), "--prior must be between 0 and 1, such as 0.17");
        let model = self.model.load()?;
        let odds = |share: f64| share / (1.0 - share);
        let shift = self.prior.map(|prior| odds(prior) / odds(model.card().duplicate_share));

        let mut file = PairFile::open(&self.pairs, &self.read)?;
        let id = file.reader.id_column();
        let header = CsvRows::with_header([
            id.map_or("row", |id| &file.reader.header()[id]),
            "is_duplicate",
        ])
        .into_bytes();
        let notes = NoteCounts::default();
        let predict = |rows: &[Row]| {
            let mut csv = CsvRows::default();
            for row in rows {
                match id {
                    Some(id) => csv.text(row.pair.cells[id].trim()),
                    None => csv.text(&row.number.to_string()),
                }
                let p = notes.score(&model, row)?.probability;
                // Bayes' rule: a new prior multiplies the odds.
                csv.number(shift.map_or(p, |shift| p * shift / (p * shift + (1.0 - p))));
                csv.end_row();
            }
            Ok(csv.into_bytes())
        };
        write_result(self.out.as_deref(), &[&self.pairs], |out| {
            out.write_all(&header)?;
            file.process(predict, |bytes| Ok(out.write_all(&bytes)?))
        })?;
        notes.report();
        Ok(())
    }
}
