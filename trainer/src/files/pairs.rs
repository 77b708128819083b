//! A file of pairs, streamed through every core.

use std::path::Path;

use anyhow::{Context, Result, bail};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use shared::table::{ColumnChoice, PairReader, PairRow, TableError};

use super::input;
use crate::progress;

/// Rows in memory at once are about twice this much text, however long the file is.
const BATCH_BYTES: usize = 1 << 20;
/// Rows that one thread takes at a time.
const CHUNK_ROWS: usize = 64;

#[derive(clap::Args, Clone, Debug, Default, Serialize, Deserialize)]
pub struct ReadOptions {
    /// The question columns and, if needed, the label: names, or numbers in a file with no header
    #[arg(long, value_delimiter = ',', value_name = "FIRST,SECOND[,LABEL]")]
    pub columns: Vec<String>,
    /// Report each malformed row and go on, instead of stopping at the first
    #[arg(long)]
    pub skip_bad_rows: bool,
}

pub struct Row {
    /// Counts the rows of data from 1, skipped ones too.
    pub number: usize,
    pub pair: PairRow,
    /// 0 unless the file was opened for its labels.
    pub label: f32,
}

pub struct PairFile {
    pub name: String,
    pub reader: PairReader<'static>,
    labelled: bool,
    skip_bad_rows: bool,
    rows: usize,
    skipped: usize,
}

impl PairFile {
    pub fn open(path: &Path, options: &ReadOptions) -> Result<Self> {
        if !matches!(options.columns.len(), 0 | 2 | 3) {
            bail!("--columns takes two or three columns: FIRST,SECOND[,LABEL]");
        }
        let name = input::name(path);
        let open = || {
            anyhow::Ok(PairReader::new(input::open(path)?, &ColumnChoice(options.columns.clone()))?)
        };
        let reader = open().with_context(|| name.clone())?;
        Ok(Self {
            name,
            reader,
            labelled: false,
            skip_bad_rows: options.skip_bad_rows,
            rows: 0,
            skipped: 0,
        })
    }

    pub fn with_labels(self) -> Self {
        Self { labelled: true, ..self }
    }

    /// Runs `work` on chunks of rows in parallel, while the next ones are read, and gives its results
    /// to `take` in the file's order.
    pub fn process<T: Send>(
        &mut self,
        work: impl Fn(&[Row]) -> Result<T> + Sync,
        mut take: impl FnMut(T) -> Result<()>,
    ) -> Result<()> {
        let progress = progress::counter("pairs");
        let mut batch = self.read_batch()?;
        while !batch.is_empty() {
            let (next, results) = rayon::join(
                || self.read_batch(),
                || batch.par_chunks(CHUNK_ROWS).map(&work).collect::<Result<Vec<T>>>(),
            );
            progress.suspend(|| results?.into_iter().try_for_each(&mut take))?;
            progress.inc(batch.len() as u64);
            batch = next?;
        }
        drop(progress);
        if let [first, ..] = self.reader.rejoined_lines() {
            let count = self.reader.rejoined_lines().len();
            log!(
                "{}: rejoined {count} row(s) split by a line break, the first on line {first}",
                self.name
            );
        }
        if self.skipped > 0 {
            log!("{}: skipped {} of {} rows", self.name, self.skipped, self.rows);
        }
        Ok(())
    }

    fn read_batch(&mut self) -> Result<Vec<Row>> {
        let (mut batch, mut bytes) = (Vec::new(), 0);
        while bytes < BATCH_BYTES {
            match self.read_row() {
                Ok(None) => break,
                Ok(Some(row)) => {
                    bytes += row.pair.cells.iter().map(|cell| cell.len() + 8).sum::<usize>();
                    batch.push(row);
                }
                Err(error @ TableError::Row { .. }) if self.skip_bad_rows => {
                    log!("{}: {error} (skipped)", self.name);
                    self.skipped += 1;
                }
                Err(error @ TableError::Row { .. }) => {
                    bail!("{}: {error}. Mend it, or pass --skip-bad-rows", self.name)
                }
                Err(error) => bail!("{}: {error}", self.name),
            }
            self.rows += 1;
        }
        Ok(batch)
    }

    fn read_row(&mut self) -> Result<Option<Row>, TableError> {
        let Some(pair) = self.reader.next_row()? else { return Ok(None) };
        let label = if self.labelled { self.reader.label(&pair)? } else { 0.0 };
        Ok(Some(Row { number: self.rows + 1, pair, label }))
    }
}
