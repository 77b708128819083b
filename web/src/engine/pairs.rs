//! Scores a file of pairs.

use std::{io, sync::Arc};

use serde::Serialize;
use serde_wasm_bindgen::from_value;
use shared::{
    Model, Note, Verdict,
    collection::Progress,
    table::{Document, Format, PairReader, PairRow, Reading, TableWriter, unused_name},
};
use wasm_bindgen::prelude::*;

use crate::{
    Engine,
    boundary::{file_error, to_js},
    table::{Table, Written},
};

const PAIRS_IN_A_STEP: usize = 200;
const PREVIEWED_PAIRS: usize = 50;

#[derive(Serialize)]
struct ScoredPair {
    first: String,
    second: String,
    probability: f64,
    verdict: Verdict,
}

#[derive(Serialize)]
struct Summary {
    size: usize,
    duplicates: usize,
    preview: Vec<ScoredPair>,
    reading: Reading,
    notices: Vec<String>,
}

#[derive(Serialize)]
struct Scored {
    summary: Summary,
    tables: Vec<Written>,
}

#[wasm_bindgen]
pub struct Scoring {
    model: Arc<Model>,
    reader: PairReader<'static>,
    /// CSV, and then any other format that was asked for.
    tables: Vec<TableWriter<Vec<u8>>>,
    summary: Summary,
    notes: Vec<Note>,
}

#[wasm_bindgen]
impl Scoring {
    #[wasm_bindgen(constructor)]
    pub fn new(
        engine: &Engine,
        name: &str,
        table: Table,
        choice: JsValue,
        format: JsValue,
    ) -> Result<Scoring, JsValue> {
        let (document, choice) = (Document::from(table), from_value(choice)?);
        let failed = |error| file_error(name, &error);
        // Reading is quick beside scoring, so a first pass gives the total and finds any bad row.
        let mut first =
            PairReader::from_document(name, document.clone(), &choice).map_err(failed)?;
        while first.next_row().map_err(failed)?.is_some() {}
        let (reading, notices) = (first.reading(), first.notices());
        let reader = PairReader::from_document(name, document, &choice).map_err(failed)?;

        let added = ["probability", "verdict"].map(|name| unused_name(name, reader.header()));
        let mut formats = vec![Format::Csv, from_value(format)?];
        formats.dedup();
        let table =
            |format| TableWriter::new(Vec::new(), format, reader.header().iter().chain(&added));
        let tables = formats.into_iter().map(table).collect::<io::Result<_>>();
        Ok(Self {
            model: engine.0.clone(),
            tables: tables.map_err(JsError::from)?,
            reader,
            summary: Summary { size: 0, duplicates: 0, preview: Vec::new(), reading, notices },
            notes: Vec::new(),
        })
    }

    pub fn step(&mut self) -> Result<JsValue, JsValue> {
        for _ in 0..PAIRS_IN_A_STEP {
            let row = self.reader.next_row().map_err(JsError::from)?;
            row.map_or(Ok(()), |row| self.score(&row))?;
        }
        to_js(&Progress { done: self.summary.size, total: self.summary.reading.rows })
    }

    /// Each table has the file's columns, then each pair's probability and verdict.
    pub fn finish(self) -> Result<JsValue, JsValue> {
        let Self { mut summary, notes, tables, .. } = self;
        let count = |note: Note| notes.iter().filter(|&&own| own == note).count();
        let counted = Note::ALL.into_iter().filter_map(|note| note.counted(count(note), "pair"));
        summary.notices.extend(counted);
        let written = |table: TableWriter<_>| {
            table.finish().map(|table| Written { bytes: table.out, notices: table.notices })
        };
        let tables = tables.into_iter().map(written).collect::<io::Result<_>>();
        to_js(&Scored { summary, tables: tables.map_err(JsError::from)? })
    }

    fn score(&mut self, row: &PairRow) -> Result<(), JsError> {
        let [first, second] = row.questions();
        let score = self.model.score(&self.model.encode(first)?, &self.model.encode(second)?);
        let (probability, verdict) = (score.probability, score.verdict);
        for table in &mut self.tables {
            let mut rows = table.rows();
            row.cells.iter().for_each(|cell| rows.text(cell));
            rows.number(probability);
            rows.text(verdict.name());
            rows.end_row();
            table.write(rows)?;
        }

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
