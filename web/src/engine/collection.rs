//! Files become a collection, which answers searches and finds groups.

use serde::{Serialize, Serializer};
use shared::{
    Note, Verdict,
    collection::{Builder, Collection, Criterion, Grouper, Match, Member, Pass},
    table::{Choice, Questions, Row},
};
use wasm_bindgen::prelude::*;

use crate::{Engine, file_error, table::Table, to_js};

#[wasm_bindgen]
#[derive(Default)]
pub struct Files(Questions);

#[wasm_bindgen]
impl Files {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn add(&mut self, name: &str, table: Table, columns: Vec<String>) -> Result<(), JsValue> {
        self.0
            .add_document(name, table.into(), &Choice { columns, ..Choice::default() })
            .map_err(|error| file_error(name, &error))
    }

    /// Leaves this empty.
    pub fn encode(&mut self, engine: &Engine) -> Encoding {
        Encoding(Some(Builder::new(engine.0.clone(), std::mem::take(&mut self.0))))
    }
}

/// Empty once finished, so that JavaScript frees it in the same way whether it was or not.
#[wasm_bindgen]
pub struct Encoding(Option<Builder>);

#[wasm_bindgen]
impl Encoding {
    pub fn step(&mut self) -> Result<JsValue, JsValue> {
        to_js(&self.0.as_mut().map(Builder::step))
    }

    pub fn finish(&mut self) -> Option<Encoded> {
        let collection = self.0.take()?.finish();
        collection.prepare_search();
        let field_names = distinct(collection.questions().columns());
        Some(Encoded { grouper: Grouper::default(), collection, field_names })
    }
}

/// An object cannot repeat a key, so a column's second use is "Labels (2)".
fn distinct(columns: &[String]) -> Vec<String> {
    let name = |(place, column): (usize, &String)| match columns[..place]
        .iter()
        .filter(|earlier| *earlier == column)
        .count()
    {
        0 => column.clone(),
        earlier => format!("{column} ({})", earlier + 1),
    };
    columns.iter().enumerate().map(name).collect()
}

#[wasm_bindgen]
pub struct Grouping(Pass);

#[wasm_bindgen]
impl Grouping {
    #[wasm_bindgen(constructor)]
    pub fn new(criterion: JsValue) -> Result<Grouping, JsError> {
        let criterion: Criterion = serde_wasm_bindgen::from_value(criterion)?;
        if !criterion.is_valid() {
            return Err(JsError::new("threshold must be from 0 to 1"));
        }
        Ok(Self(Pass::new(criterion)))
    }
}

#[wasm_bindgen]
pub struct Encoded {
    collection: Collection,
    grouper: Grouper,
    field_names: Vec<String>,
}

#[wasm_bindgen]
impl Encoded {
    pub fn summary(&self) -> Result<JsValue, JsValue> {
        let questions = self.collection.questions();
        let threshold =
            |related| Criterion { related, threshold: None }.threshold(&self.collection);
        to_js(&serde_json::json!({
            "size": questions.len(),
            "columns": questions.columns(),
            "chosenColumns": questions.readings().first().map(|read| Vec::from_iter([&read.question].into_iter().chain(&read.body))),
            "notices": questions.notices,
            "thresholds": { "duplicate": threshold(false), "related": threshold(true) },
        }))
    }

    pub fn search(&self, text: &str, options: JsValue) -> Result<JsValue, JsValue> {
        let found = self.collection.search(text, serde_wasm_bindgen::from_value(options)?);
        let described = |Match { row, probability, verdict, notes }| Described {
            probability: Some(probability),
            verdict: Some(verdict),
            notes: Some(notes),
            ..self.describe(row)
        };
        to_js(&found.map_err(JsError::from)?.into_iter().map(described).collect::<Vec<_>>())
    }

    pub fn step(&mut self, grouping: &mut Grouping) -> Result<JsValue, JsValue> {
        to_js(&self.grouper.step(&self.collection, &mut grouping.0))
    }

    /// Each group is a list of rows, its representative first.
    pub fn groups(&self, grouping: &Grouping) -> Result<JsValue, JsValue> {
        let described =
            |member: &Member| Described { score: Some(member.score), ..self.describe(member.row) };
        let groups = grouping.0.groups(&self.collection);
        to_js(
            &groups
                .iter()
                .map(|group| group.0.iter().map(described).collect())
                .collect::<Vec<Vec<_>>>(),
        )
    }

    /// What `asked-before dedupe` writes, less the `rejected` matches of a representative and a row.
    pub fn csv(&self, grouping: &Grouping, rejected: JsValue) -> Result<Vec<u8>, JsError> {
        let mut rejected: Vec<[usize; 2]> = serde_wasm_bindgen::from_value(rejected)?;
        rejected.sort_unstable();
        let (mut groups, mut csv) = (grouping.0.groups(&self.collection), Vec::new());
        for group in &mut groups {
            let leader = group.0[0].row;
            group.0.retain(|member| {
                member.row == leader || rejected.binary_search(&[leader, member.row]).is_err()
            });
        }
        self.collection.write_groups(&groups, &mut csv)?;
        Ok(csv)
    }

    fn describe(&self, place: usize) -> Described<'_> {
        let row = self.collection.questions().row(place);
        Described {
            row: place,
            id: row.id().into(),
            question: row.question(),
            body: Some(row.body()).filter(|body| !body.is_empty()),
            url: Some(row.url()).filter(|url| !url.is_empty()),
            fields: Fields(&self.field_names, row),
            probability: None,
            verdict: None,
            notes: None,
            score: None,
        }
    }
}

#[derive(Serialize)]
struct Described<'a> {
    row: usize,
    id: String,
    question: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    body: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    url: Option<&'a str>,
    fields: Fields<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    probability: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    verdict: Option<Verdict>,
    #[serde(skip_serializing_if = "Option::is_none")]
    notes: Option<Vec<Note>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<f64>,
}

struct Fields<'a>(&'a [String], Row<'a>);

impl Serialize for Fields<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(
            self.0.iter().enumerate().map(|(column, name)| (name, self.1.cell(column))),
        )
    }
}
