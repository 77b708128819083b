//! Results in each format, read back by other libraries and by ours.

use std::io::Cursor;

use calamine::{Reader, Xlsx};
use rand::{Rng, SeedableRng, seq::IndexedRandom};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::{Deserializer, Value};
use shared::table::{Choice, ErrorKind, Format, TableWriter, to_workbook};

use crate::support::{read, read_with};

type Cells = Vec<[String; 2]>;

fn write(format: Format, cells: &Cells) -> (Vec<u8>, Vec<String>) {
    let mut table = TableWriter::new(Vec::new(), format, ["question", "note"]).unwrap();
    for batch in cells.chunks(7) {
        let mut rows = table.rows();
        for row in batch {
            row.iter().for_each(|cell| rows.text(cell));
            rows.end_row();
        }
        table.write(rows).unwrap();
    }
    let written = table.finish().unwrap();
    let is_workbook = format == Format::Xlsx;
    (if is_workbook { to_workbook(&written.out).unwrap() } else { written.out }, written.notices)
}

fn awkward_cells() -> Cells {
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(5);
    let parts =
        ["007", "=1+1", "-", "@", " ", "\r\n", "\t", "\"", ",", "<&>", "\u{1b}", "_x0041_", "é😀"];
    let mut cell = || -> String {
        (0..random.random_range(1..5)).map(|_| *parts.choose(random).unwrap()).collect()
    };
    (0..300).map(|_| [format!("Why {}", cell()), cell()]).collect()
}

fn read_back(name: &str, file: &[u8]) -> Cells {
    Vec::from_iter(read(name, file).rows().map(|row| [0, 1].map(|column| row.cell(column).into())))
}

#[test]
fn json_and_workbooks_hold_every_cell_exactly() {
    let cells = awkward_cells();
    let of_record =
        |record: Value| ["question", "note"].map(|key| record[key].as_str().unwrap().to_owned());
    let [json, lines, workbook] = [Format::Json, Format::Jsonl, Format::Xlsx].map(|format| {
        let (file, notices) = write(format, &cells);
        assert!(notices.is_empty());
        file
    });
    let records: Vec<Value> = serde_json::from_slice(&json).unwrap();
    assert_eq!(Vec::from_iter(records.into_iter().map(of_record)), cells);
    let records = Deserializer::from_slice(&lines).into_iter().map(Result::unwrap);
    assert_eq!(Vec::from_iter(records.map(of_record)), cells);
    let sheet = Xlsx::new(Cursor::new(&workbook)).unwrap().worksheet_range("Results").unwrap();
    let rows = sheet.rows().skip(1).map(|row| [0, 1].map(|column| row[column].to_string()));
    assert_eq!(Vec::from_iter(rows), cells);
    for (name, file) in [("a.json", json), ("a.jsonl", lines), ("a.xlsx", workbook)] {
        assert_eq!(read_back(name, &file), cells, "{name}");
    }
    assert_eq!(write(Format::Json, &Vec::new()).0, b"[\n]\n");
}

#[test]
fn csv_guards_formulas_once_and_counts_them() {
    // In TSV, a cell with both tabs and line breaks can look like two rows with stray quotes.
    let mut cells = awkward_cells();
    cells.retain(|row| !row.iter().any(|cell| cell.contains('\t') && cell.contains('\n')));
    for (name, format, delimiter) in [("a.csv", Format::Csv, b','), ("a.tsv", Format::Tsv, b'\t')] {
        let (file, notices) = write(format, &cells);
        let mut reader = csv::ReaderBuilder::new().delimiter(delimiter).from_reader(&file[..]);
        let mut guarded = 0;
        for (record, [_, note]) in reader.records().zip(&cells) {
            let cell = &record.unwrap()[1];
            assert_eq!(cell.trim_start_matches('\''), note);
            assert!(!cell.trim_start().starts_with(['=', '@']));
            guarded += usize::from(cell != note);
        }
        assert!(notices[0].starts_with(&format!("{guarded} cell(s)")), "{notices:?}");
        assert_eq!(write(format, &read_back(name, &file)), (file, Vec::new()), "{name}");
    }
}

#[test]
fn a_cell_that_excel_would_cut_is_refused() {
    let row = serde_json::to_vec(&["a".repeat(32_768)]).unwrap();
    assert_eq!(to_workbook(&row).unwrap_err().kind, ErrorKind::TooLarge);
}

#[test]
fn a_workbook_s_lines_are_its_rows() {
    let rows = br#"["A title\nof two lines"] ["Nr", "Frage"] [1, "Why is it so?"]"#;
    let choice = Choice { header: Some(2), ..Choice::default() };
    let read = read_with("a.xlsx", to_workbook(rows).unwrap(), &choice).unwrap();
    assert_eq!((read.columns().join(","), read.len()), ("Nr,Frage".into(), 1));
}
