//! Scores a file of pairs.

use std::{collections::VecDeque, io};

use serde::Serialize;
use serde_wasm_bindgen::from_value;
use shared::{
    collection::Progress,
    scoring::{Answer, NoteCounts, Tally},
    table::{Document, Format, PairReader, PairRow, TableWriter, unused_name},
};
use wasm_bindgen::prelude::*;

use super::{
    Work,
    boundary::{file_error, to_js},
    table::{Table, Written},
};

const PAIRS_IN_AN_ORDER: usize = 24;

#[derive(Serialize)]
struct Scored {
    summary: Tally,
    tables: Vec<Written>,
}

#[wasm_bindgen]
pub struct Scoring {
    reader: PairReader<'static>,
    /// Of all the questions.
    #[wasm_bindgen(readonly)]
    pub bytes: usize,
    /// The rows that await their answers, the oldest first.
    ordered: VecDeque<Vec<PairRow>>,
    /// CSV, and then any other format that was asked for.
    tables: Vec<TableWriter<Vec<u8>>>,
    tally: Tally,
    notes: NoteCounts,
}

#[wasm_bindgen]
impl Scoring {
    #[wasm_bindgen(constructor)]
    pub fn new(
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
        let mut bytes = 0;
        while let Some(row) = first.next_row().map_err(failed)? {
            bytes += row.questions().map(str::len).iter().sum::<usize>();
        }
        let tally =
            Tally { reading: first.reading(), notices: first.notices(), ..Tally::default() };
        let reader = PairReader::from_document(name, document, &choice).map_err(failed)?;

        let added = ["probability", "verdict"].map(|name| unused_name(name, reader.header()));
        let mut formats = vec![Format::Csv, from_value(format)?];
        formats.dedup();
        let table =
            |format| TableWriter::new(Vec::new(), format, reader.header().iter().chain(&added));
        let tables =
            formats.into_iter().map(table).collect::<io::Result<_>>().map_err(JsError::from)?;
        Ok(Self {
            reader,
            bytes,
            ordered: VecDeque::new(),
            tables,
            tally,
            notes: NoteCounts::default(),
        })
    }

    /// Work for `Engine::fill`, or nothing when all has been handed out.
    #[wasm_bindgen(js_name = nextOrder)]
    pub fn next_order(&mut self) -> Result<JsValue, JsValue> {
        let rows =
            std::iter::from_fn(|| self.reader.next_row().transpose()).take(PAIRS_IN_AN_ORDER);
        let rows = rows.collect::<Result<Vec<_>, _>>().map_err(JsError::from)?;
        if rows.is_empty() {
            return Ok(JsValue::UNDEFINED);
        }
        let order: Work =
            Work::Score(rows.iter().map(|row| row.questions().map(String::from)).collect());
        self.ordered.push_back(rows);
        to_js(&order)
    }

    /// Takes the answers to the oldest order.
    pub fn supply(&mut self, answers: JsValue) -> Result<JsValue, JsValue> {
        let answers: Vec<Answer> = from_value(answers)?;
        self.notes.add_all(&answers);
        for (row, answer) in self.ordered.pop_front().iter().flatten().zip(&answers) {
            self.write(row, answer).map_err(JsError::from)?;
            self.tally.add(row, answer);
        }
        self.step()
    }

    /// The orders are all of its work, so this only tells how far that is.
    pub fn step(&self) -> Result<JsValue, JsValue> {
        to_js(&Progress { done: self.tally.size, total: self.tally.reading.rows })
    }

    /// Each table has the file's columns, then each pair's probability and verdict.
    pub fn finish(self) -> Result<JsValue, JsValue> {
        let Self { mut tally, notes, tables, .. } = self;
        tally.notices.extend(notes.notices());
        let written = |table: TableWriter<_>| {
            table.finish().map(|table| Written { bytes: table.out, notices: table.notices })
        };
        let tables = tables.into_iter().map(written).collect::<io::Result<_>>();
        to_js(&Scored { summary: tally, tables: tables.map_err(JsError::from)? })
    }

    fn write(&mut self, row: &PairRow, answer: &Answer) -> io::Result<()> {
        for table in &mut self.tables {
            let mut rows = table.rows();
            row.cells.iter().for_each(|cell| rows.text(cell));
            rows.number(answer.probability);
            rows.text(answer.verdict.name());
            rows.end_row();
            table.write(rows)?;
        }
        Ok(())
    }
}
