//! The questions in a page's JSON-LD, as schema.org's `FAQPage` and `QAPage` have them.

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::{
    page::{Kind, Section, single_spaced},
    question::tidy,
    tree::Element,
    visibility::is_shown,
};

/// A question that the page also shows keeps its place and its anchor. Returns any notice.
pub(super) fn add_questions(root: &Element, sections: &mut Vec<Section>) -> Option<String> {
    let (mut found, mut notice) = (Vec::new(), None);
    let is_data = |own: &&Element| own.name == "script" && own.has("type", "application/ld+json");
    let scripts = root.descendants(|_| true).filter(is_data).map(|script| script.text(&|_| true));
    for script in scripts.filter(|script| script.contains("Question")) {
        // Templates put line breaks in strings, where JSON allows none.
        match serde_json::from_str(&script.replace(['\n', '\r', '\t'], " ")) {
            Ok(data) => collect(&data, &mut found),
            Err(error) => notice = Some(format!("its schema.org data was passed over: {error}")),
        }
    }
    let mut places: FxHashMap<String, usize> = sections.iter().map(Section::key).zip(0..).collect();
    for question in found {
        let place = *places.entry(question.key()).or_insert(sections.len());
        match sections.get_mut(place) {
            Some(shown) if shown.answer.is_empty() => shown.answer = question.answer,
            Some(_) => {}
            None => sections.push(question),
        }
    }
    notice
}

fn collect(data: &Value, found: &mut Vec<Section>) {
    let is_question = |kind: &Value| kind.as_str().is_some_and(|kind| kind.ends_with("Question"));
    match data {
        Value::Object(_) if values(&data["@type"]).iter().any(is_question) => {
            let name = data["name"].as_str().or(data["text"].as_str()).unwrap_or_default();
            let answers = ["acceptedAnswer", "suggestedAnswer"].map(|key| values(&data[key]));
            let answer = answers.into_iter().flatten().find_map(|answer| answer["text"].as_str());
            // An answer may have HTML in it. A name has entities at most, so its `<` is a sign.
            let plain = |html: &str| single_spaced(&Element::parse(html).text(&is_shown));
            let question = Section::new(Kind::Item, tidy(&plain(&name.replace('<', "&lt;"))));
            if !question.heading.is_empty() {
                found.push(Section { answer: plain(answer.unwrap_or_default()), ..question });
            }
        }
        Value::Object(fields) => fields.values().for_each(|field| collect(field, found)),
        Value::Array(items) => items.iter().for_each(|item| collect(item, found)),
        _ => {}
    }
}

/// In JSON-LD, any property may have one value or a list.
fn values(property: &Value) -> &[Value] {
    property.as_array().map_or(std::slice::from_ref(property), Vec::as_slice)
}
