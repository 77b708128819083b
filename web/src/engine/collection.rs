//! A collection, which answers searches, finds groups and is matched against another.

use std::io;

use serde::{Deserialize, Serialize};
use serde_wasm_bindgen::from_value;
use shared::{
    collection::{
        Collection, Criterion, Decision, Group, Grouper, Match, Overlap, Pass, Query, Report,
    },
    table::{Choice, Format, PairReader},
};
use wasm_bindgen::prelude::*;

use super::{
    boundary::{file_error, to_js},
    table::{Table, Written},
};

fn checked(criterion: JsValue) -> Result<Criterion, JsError> {
    let criterion: Criterion = from_value(criterion)?;
    if criterion.is_valid() {
        Ok(criterion)
    } else {
        Err(JsError::new("threshold must be from 0 to 1"))
    }
}

#[wasm_bindgen]
pub struct Grouping(Pass, Criterion);

#[wasm_bindgen]
impl Grouping {
    #[wasm_bindgen(constructor)]
    pub fn new(criterion: JsValue) -> Result<Grouping, JsError> {
        checked(criterion).map(|criterion| Self(Pass::new(criterion), criterion))
    }
}

#[wasm_bindgen]
pub struct Matching(Overlap);

#[wasm_bindgen]
impl Matching {
    #[wasm_bindgen(constructor)]
    pub fn new(criterion: JsValue) -> Result<Matching, JsError> {
        checked(criterion).map(Overlap::new).map(Self)
    }
}

#[derive(Deserialize)]
struct OwnedQuery {
    question: String,
    body: String,
    id: Option<String>,
}

#[wasm_bindgen]
pub struct Encoded {
    collection: Collection,
    grouper: Grouper,
}

impl Encoded {
    pub fn new(collection: Collection) -> Self {
        collection.prepare_search();
        Self { collection, grouper: Grouper::default() }
    }

    fn decided(&self, grouping: &Grouping, decisions: JsValue) -> Result<Vec<Group>, JsValue> {
        Ok(grouping.0.decided(&self.collection, &from_value::<Vec<Decision>>(decisions)?))
    }

    fn report(
        &self,
        grouping: &Grouping,
        [decisions, format]: [JsValue; 2],
        against: Option<(&Collection, &Overlap)>,
    ) -> Result<JsValue, JsValue> {
        let groups = self.decided(grouping, decisions)?;
        let report = Report { groups: &groups, criterion: grouping.1, against };
        written(format, |out, format| self.collection.write_groups(&report, out, format))
    }
}

fn written(
    format: JsValue,
    write: impl FnOnce(&mut dyn io::Write, Format) -> io::Result<Vec<String>>,
) -> Result<JsValue, JsValue> {
    let mut bytes = Vec::new();
    let notices = write(&mut bytes, from_value(format)?).map_err(JsError::from)?;
    to_js(&Written { bytes, notices })
}

#[wasm_bindgen]
impl Encoded {
    pub fn summary(&self) -> Result<JsValue, JsValue> {
        to_js(&self.collection.summary())
    }

    pub fn search(&self, query: JsValue, options: JsValue) -> Result<JsValue, JsValue> {
        let OwnedQuery { question, body, id } = &from_value(query)?;
        shared::text::check_length(question).map_err(JsError::from)?;
        let query = Query { question, body, id: id.as_deref() };
        let found = self.collection.search_many(&[query], from_value(options)?).concat();
        to_js(&Vec::from_iter(found.iter().map(|found| self.collection.with_row(found.row, found))))
    }

    pub fn rows(&self, places: Vec<usize>) -> Result<JsValue, JsValue> {
        if let Some(place) = places.iter().find(|&&at| at >= self.collection.questions().len()) {
            return Err(JsError::new(&format!("there is no row {place}")).into());
        }
        to_js(&Vec::from_iter(places.into_iter().map(|place| self.collection.describe(place))))
    }

    /// One step of finding the groups.
    pub fn group(&mut self, grouping: &mut Grouping) -> Result<JsValue, JsValue> {
        to_js(&self.grouper.step(&self.collection, &mut grouping.0))
    }

    /// Each group is a list of rows, its representative first.
    pub fn groups(&self, grouping: &Grouping, decisions: JsValue) -> Result<JsValue, JsValue> {
        let groups = self.decided(grouping, decisions)?;
        let rows = groups.iter().map(|Group(members)| {
            Vec::from_iter(
                members.iter().map(|member| self.collection.with_row(member.row, member)),
            )
        });
        to_js(&Vec::from_iter(rows))
    }

    /// One step of finding each row's match in `other`.
    #[wasm_bindgen(js_name = match)]
    pub fn match_with(&self, matching: &mut Matching, other: &Encoded) -> Result<JsValue, JsValue> {
        to_js(&matching.0.step(&self.collection, &other.collection))
    }

    /// The rows of this collection that another's were matched with.
    pub fn matches(&self, matching: &Matching) -> Result<JsValue, JsValue> {
        let matches = matching.0.matches().iter().map(Option::as_ref);
        let described =
            matches.map(|found| found.map(|own: &Match| self.collection.with_row(own.row, own)));
        to_js(&Vec::from_iter(described))
    }

    /// What `asked-before dedupe` writes.
    pub fn write(
        &self,
        grouping: &Grouping,
        decisions: JsValue,
        format: JsValue,
    ) -> Result<JsValue, JsValue> {
        self.report(grouping, [decisions, format], None)
    }

    /// The same with `--against`. An argument that is a reference cannot be optional.
    #[wasm_bindgen(js_name = writeAgainst)]
    pub fn write_against(
        &self,
        grouping: &Grouping,
        decisions: JsValue,
        format: JsValue,
        other: &Encoded,
        matching: &Matching,
    ) -> Result<JsValue, JsValue> {
        self.report(grouping, [decisions, format], Some((&other.collection, &matching.0)))
    }

    #[wasm_bindgen(js_name = readDecisions)]
    pub fn read_decisions(&self, name: &str, table: Table) -> Result<JsValue, JsValue> {
        #[derive(Serialize)]
        struct Read {
            decisions: Vec<Decision>,
            notices: Vec<String>,
        }
        let (decisions, notices) =
            PairReader::from_document(name, table.into(), &Choice::default())
                .and_then(|pairs| Decision::read_all(self.collection.questions(), pairs))
                .map_err(|error| file_error(name, &error))?;
        to_js(&Read { decisions, notices })
    }

    #[wasm_bindgen(js_name = writeDecisions)]
    pub fn write_decisions(&self, decisions: JsValue, format: JsValue) -> Result<JsValue, JsValue> {
        let (questions, decisions) =
            (self.collection.questions(), from_value::<Vec<Decision>>(decisions)?);
        written(format, |out, format| Decision::write_all(questions, &decisions, out, format))
    }
}
