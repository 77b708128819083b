use super::header::key;

/// The name for a column that is added to a user's own. Theirs keep their names, and ours gives way.
pub fn unused_name(name: &str, columns: &[String]) -> String {
    let numbered = (2..).map(|number| format!("{name}_{number}"));
    let is_free = |name: &String| columns.iter().all(|column| key(column) != key(name));
    std::iter::once(name.to_owned()).chain(numbered).find(is_free).unwrap_or_default()
}

/// Rows of CSV that a spreadsheet opens as text, never as a formula.
pub struct CsvRows(csv::Writer<Vec<u8>>);

const IN_MEMORY: &str = "rows of any length can be written to memory";

impl Default for CsvRows {
    fn default() -> Self {
        Self(csv::WriterBuilder::new().flexible(true).from_writer(Vec::new()))
    }
}

impl CsvRows {
    pub fn with_header<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        let mut rows = Self::default();
        names.into_iter().for_each(|name| rows.text(name));
        rows.end_row();
        rows
    }

    pub fn text(&mut self, cell: &str) {
        let is_formula =
            cell.trim_start().starts_with(['=', '+', '-', '@']) && cell.parse::<f64>().is_err();
        if is_formula { self.verbatim(&format!("'{cell}")) } else { self.verbatim(cell) }
    }

    pub fn number(&mut self, value: f64) {
        self.verbatim(zmij::Buffer::new().format(value).trim_end_matches(".0"));
    }

    pub(super) fn verbatim(&mut self, cell: &str) {
        self.0.write_field(cell).expect(IN_MEMORY);
    }

    pub fn end_row(&mut self) {
        self.0.write_record(None::<&[u8]>).expect(IN_MEMORY);
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.0.into_inner().expect(IN_MEMORY)
    }
}
