use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::Result;
use shared::{
    Note,
    features::NAMES,
    table::{Format, TableWriter},
    text::{NORMALISER_VERSION, Text},
};
use xxhash_rust::xxh3::Xxh3;

use super::{NoteCounts, report};
use crate::files::{
    output::{save, write_table},
    pairs::{PairFile, ReadOptions, Row},
};

#[derive(clap::Args)]
pub struct Features {
    /// CSV, TSV, XLSX, JSON or JSON Lines of pairs, perhaps gzipped or zipped; - is standard input
    pairs: PathBuf,
    /// Write here, not to standard output, as .csv, .tsv, .json, .jsonl or .xlsx. A file already made from the same input is kept
    #[arg(long)]
    out: Option<PathBuf>,
    #[command(flatten)]
    read: ReadOptions,
}

impl Features {
    pub fn run(self) -> Result<()> {
        let receipt_path = self.out.as_ref().map(|out| out.with_added_extension("source"));
        // Taken before the work, so that an input which changes meanwhile is not vouched for.
        let input = self.out.as_ref().and_then(|_| fingerprint(&self.pairs));
        let receipt = || {
            let (input, output) = (input?, fingerprint(self.out.as_ref()?)?);
            let release = env!("CARGO_PKG_VERSION");
            Some(format!(
                "{input:032x} {output:032x} {release} {NORMALISER_VERSION} {:?}\n",
                self.read
            ))
        };
        if let Some(saved) = receipt_path.as_ref().and_then(|path| fs::read_to_string(path).ok())
            && Some(saved) == receipt()
        {
            log!("Reusing the output file: it was made from this same input");
            return Ok(());
        }
        let mut file = PairFile::open(&self.pairs, &self.read)?;
        write_table(self.out.as_deref(), &[&self.pairs], |out, format| {
            write_features(&mut file, out, format)
        })?;
        receipt_path
            .zip(receipt())
            .map_or(Ok(()), |(path, receipt)| save(&path, receipt.as_bytes()))
    }
}

/// `None` for what cannot be read twice, such as a pipe.
fn fingerprint(path: &Path) -> Option<u128> {
    let mut hash = Xxh3::new();
    path.is_file().then(|| io::copy(&mut File::open(path)?, &mut hash))?.ok()?;
    Some(hash.digest128())
}

fn write_features(file: &mut PairFile, out: &mut dyn Write, format: Format) -> Result<Vec<String>> {
    let (header, questions) = (file.reader.header(), file.reader.question_columns());
    // Run on its own output, it replaces the old features.
    let kept: Vec<usize> =
        (0..header.len()).filter(|&column| !NAMES.contains(&&*header[column])).collect();
    let names = kept.iter().map(|&column| &*header[column]).chain(NAMES);
    let mut table = TableWriter::new(out, format, names)?;
    let (empty, notes) = (table.rows(), NoteCounts::default());
    let describe = |rows: &[Row]| {
        let mut batch = empty.clone();
        for row in rows {
            let texts = row.pair.questions().map(Text::beginning_of);
            if texts.iter().any(|text| text.cut) {
                notes.add(Note::Cut);
            }
            if !texts.iter().all(Text::has_content) {
                notes.add(Note::NothingToCompare);
            }
            for &column in &kept {
                let side = questions.iter().position(|&question| question == column);
                batch.text(side.map_or(&row.pair.cells[column], |side| texts[side].as_str()));
            }
            let features = shared::features::Features::new(&texts[0].words, &texts[1].words);
            features.0.into_iter().for_each(|value| batch.number(value));
            batch.end_row();
        }
        Ok(batch)
    };
    file.process(describe, |batch| Ok(table.write(batch)?))?;
    report(&notes);
    Ok(table.finish()?.notices)
}
