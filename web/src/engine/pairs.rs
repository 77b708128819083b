//! Scores a file of pairs.

use std::sync::Arc;

use serde::Serialize;
use shared::{
    Model, Note, Verdict,
    collection::Progress,
    table::{Choice, Document, Format, PairReader, PairRow, TableError, TableWriter, unused_name},
};
use wasm_bindgen::prelude::*;

use crate::{Engine, file_error, table::Table, to_js};

const PAIRS_IN_A_STEP: usize = 200;
const PREVIEWED_PAIRS: usize = 50;

#[derive(Serialize)]
struct ScoredPair {
    first: String,
    second: String,
    probability: f64,
    verdict: Verdict,
}

#[derive(Default, Serialize)]
struct Summary {
    size: usize,
    duplicates: usize,
    preview: Vec<ScoredPair>,
    notices: Vec<String>,
}

#[wasm_bindgen]
pub struct Scoring {
    model: Arc<Model>,
    name: String,
    reader: PairReader<'static>,
    total: usize,
    csv: TableWriter<Vec<u8>>,
    summary: Summary,
    notes: Vec<Note>,
}

#[wasm_bindgen]
impl Scoring {
    #[wasm_bindgen(constructor)]
    pub fn new(
        engine: &Engine,
        name: String,
        table: Table,
        columns: Vec<String>,
    ) -> Result<Scoring, JsValue> {
        let (document, choice) = (Document::from(table), Choice { columns, ..Choice::default() });
        let open = || PairReader::from_document(&name, document.clone(), &choice);
        // Reading is quick beside scoring, so a first pass gives the total and finds any bad row.
        let count = |mut reader: PairReader| {
            std::iter::from_fn(|| reader.next_row().transpose())
                .try_fold(0, |count, row| row.map(|_| count + 1))
        };
        let opened: Result<_, TableError> =
            open().and_then(count).and_then(|total| Ok((total, open()?)));
        let (total, reader) = opened.map_err(|error| file_error(&name, &error))?;

        let added = ["probability", "verdict"].map(|name| unused_name(name, reader.header()));
        let csv = TableWriter::new(Vec::new(), Format::Csv, reader.header().iter().chain(&added))
            .map_err(JsError::from)?;
        let (model, summary) = (engine.0.clone(), Summary::default());
        Ok(Self { model, name, reader, total, csv, summary, notes: Vec::new() })
    }

    pub fn step(&mut self) -> Result<JsValue, JsValue> {
        for _ in 0..PAIRS_IN_A_STEP {
            let row = self.reader.next_row().map_err(|error| file_error(&self.name, &error))?;
            row.map_or(Ok(()), |row| self.score(&row))?;
        }
        to_js(&Progress { done: self.summary.size, total: self.total })
    }

    pub fn summary(&mut self) -> Result<JsValue, JsValue> {
        let count = |note: Note| self.notes.iter().filter(|&&own| own == note).count();
        self.summary.notices =
            Note::ALL.into_iter().filter_map(|note| note.counted(count(note), "pair")).collect();
        to_js(&self.summary)
    }

    /// The file's columns, then each pair's probability and verdict.
    pub fn csv(&mut self) -> Result<Vec<u8>, JsError> {
        let empty = TableWriter::new(Vec::new(), Format::Csv, [""])?;
        Ok(std::mem::replace(&mut self.csv, empty).finish()?.out)
    }

    fn score(&mut self, row: &PairRow) -> Result<(), JsError> {
        let [first, second] = row.questions();
        let score = self.model.score(&self.model.encode(first)?, &self.model.encode(second)?);
        let (probability, verdict) = (score.probability, score.verdict);
        let mut csv = self.csv.rows();
        row.cells.iter().for_each(|cell| csv.text(cell));
        csv.number(probability);
        csv.text(verdict.name());
        csv.end_row();
        self.csv.write(csv)?;

        self.notes.extend(score.notes);
        self.summary.size += 1;
        self.summary.duplicates += usize::from(verdict == Verdict::Duplicate);
        if self.summary.size <= PREVIEWED_PAIRS {
            let (first, second) = (first.into(), second.into());
            self.summary.preview.push(ScoredPair { first, second, probability, verdict });
        }
        Ok(())
    }
}
