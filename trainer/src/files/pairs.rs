//! A file of pairs, streamed through every core.

use std::path::Path;

use anyhow::{Context, Result, bail};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use shared::table::{Choice, ErrorKind, PairReader, PairRow, TableError};

use super::{flags::advise, input};
use crate::progress;

/// Rows in memory at once are about twice this much text, however long the file is.
const BATCH_BYTES: usize = 1 << 20;
/// Rows that one thread takes at a time.
const CHUNK_ROWS: usize = 64;
const COLUMNS: &str = "FIRST,SECOND[,LABEL]";

#[derive(clap::Args, Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ReadOptions {
    /// The question columns and, if needed, the label, by name or by number
    #[arg(long, value_delimiter = ',', value_name = COLUMNS)]
    pub columns: Vec<String>,
    /// The id's column, or "" for none
    #[arg(long, value_name = "COLUMN")]
    pub id_column: Option<String>,
    /// The workbook's sheet, or the JSON file's list, that has the pairs
    #[arg(long)]
    pub sheet: Option<String>,
    /// The line that has the columns' names, or 0 for none
    #[arg(long, value_name = "LINE")]
    pub header: Option<usize>,
    /// Report each malformed row and go on, instead of stopping at the first
    #[arg(long)]
    pub skip_bad_rows: bool,
}

impl ReadOptions {
    pub fn choice(&self) -> Choice {
        Choice {
            columns: self.columns.clone(),
            id: self.id_column.clone(),
            sheets: Vec::from_iter(self.sheet.clone()),
            header: self.header,
            lines: false,
        }
    }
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
            bail!("--columns takes two or three columns: {COLUMNS}");
        }
        let name = input::name(path);
        let file = input::open(path).with_context(|| name.clone())?;
        let reader = PairReader::open(&name, file, &options.choice());
        let reader = reader.map_err(|error| advise(&name, error, "--", COLUMNS))?;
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
        log!("{}", self.reader.reading());
        self.reader.notices().iter().for_each(|notice| log!("{notice}"));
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
                Err(error) if error.kind == ErrorKind::Row && self.skip_bad_rows => {
                    log!("{}: {error} (skipped)", self.name);
                    self.skipped += 1;
                }
                Err(error) if error.kind == ErrorKind::Row => {
                    bail!("{}: {error}. Mend it, or pass --skip-bad-rows", self.name)
                }
                Err(error) => return Err(advise(&self.name, error, "--", COLUMNS)),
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
