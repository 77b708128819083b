//! Whether one element is a heading or a question, and what it says.

use super::{
    page::{Kind, QUESTION_MARKS, asks, single_spaced},
    tree::Element,
    visibility::is_shown,
};

/// In bytes. Longer text that merely looks like a question is part of an answer.
pub(super) const LONGEST_QUESTION: usize = 400;

/// `in_schema_question`: the element is part of an item of schema.org's type `Question`.
pub(super) fn of(element: &Element, in_schema_question: bool) -> Option<(Kind, String)> {
    let level = element.heading_level().or_else(|| {
        let level = element.attribute("aria-level").and_then(|level| level.parse().ok());
        element.has("role", "heading").then_some(level.unwrap_or(2).clamp(1, 6))
    });
    let is_item = || {
        matches!(&*element.name, "summary" | "dt")
            || (in_schema_question && element.has("itemprop", "name"))
            || is_accordion_button(element)
    };
    let kind = level.map(Kind::Heading).or_else(|| is_item().then_some(Kind::Item))?;
    Some((kind, wording(element))).filter(|(_, text)| !text.is_empty())
}

/// It shows or hides something when it is clicked.
pub(super) fn is_toggle(element: &Element) -> bool {
    element.attribute("aria-haspopup").is_none()
        && (element.name == "button"
            || element.has("role", "button")
            || element.attribute("aria-expanded").is_some()
            || ["data-toggle", "data-bs-toggle"].iter().any(|name| element.has(name, "collapse")))
}

/// A link to another page.
pub(super) fn leads_away(element: &Element) -> bool {
    target(element).is_some_and(|href| !href.starts_with('#') && !href.starts_with("javascript:"))
}

/// A link to a place on this page.
pub(super) fn is_own_link(element: &Element) -> bool {
    target(element).is_some_and(|href| href.starts_with('#') && href != "#") && !is_toggle(element)
}

fn target(element: &Element) -> Option<&str> {
    element.attribute("href").filter(|_| element.name == "a")
}

/// Accordions have no element of their own, so this goes by the class and the wording.
fn is_accordion_button(element: &Element) -> bool {
    let is_named = first_line(element).is_some_and(|line| line != FirstLine::Text);
    let is_button = is_toggle(element) || (is_named && element.name == "label");
    if !is_button || leads_away(element) {
        return false;
    }
    let text = wording(element);
    // "Show more" and "Menu" unfold things too.
    let is_phrase = text.split(' ').count() > 2 && element.attribute("aria-expanded").is_some();
    text.len() <= LONGEST_QUESTION && (is_named || is_phrase || asks(&text))
}

/// What the class of a part of an accordion says of the first line in it.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum FirstLine {
    #[default]
    Text,
    QuestionIfItAsks,
    Question,
}

pub(super) fn first_line(element: &Element) -> Option<FirstLine> {
    let has = |parts: &[&str]| element.has_class_part(parts);
    let is_header = || has(&["title", "header", "toggle", "trigger"]) && !has(&["faq"]);
    has(&["accordion", "collapsible", "faq", "question"]).then(|| {
        if has(&["answer", "body", "content"]) {
            FirstLine::Text
        } else if has(&["question"]) || is_header() {
            FirstLine::Question
        } else {
            FirstLine::QuestionIfItAsks
        }
    })
}

/// Without the permanent link, or the button that copies it, which generators put in a heading.
fn wording(element: &Element) -> String {
    let is_ornament = |part: &Element| {
        let is_permalink = target(part).is_some_and(|href| href.contains('#'))
            && (part.has_class_part(&["anchor", "headerlink", "permalink"])
                || !has_letters(&part.text(&is_shown)));
        is_permalink || (part.name == "button" && part.attribute("aria-expanded").is_none())
    };
    let text = element.text(&|part| is_shown(part) && !is_ornament(part));
    // Some generators make the whole heading that link.
    tidy(&if has_letters(&text) { text } else { element.text(&is_shown) })
}

fn has_letters(text: &str) -> bool {
    text.contains(char::is_alphanumeric)
}

/// Without a label `Q:`, or the sign after the question mark that says that it unfolds.
pub(super) fn tidy(heading: &str) -> String {
    let is_filler = |sign: char| sign.is_whitespace() || matches!(sign, '¶' | '\u{200b}' | '🔗');
    let heading = heading.trim_matches(is_filler);
    let heading = without_label(heading, "Q").unwrap_or(heading);
    let unsigned = heading.trim_end_matches(|sign| " \n+-−–×›»▼▾▸▶⌄".contains(sign));
    single_spaced(if unsigned.ends_with(QUESTION_MARKS) { unsigned } else { heading })
}

/// The text after a label such as `Q:` or `Q1.`, if there is such a label.
pub(super) fn without_label<'a>(text: &'a str, label: &str) -> Option<&'a str> {
    let numbered = text.trim_start().strip_prefix(label)?;
    let rest = numbered.trim_start_matches(|sign: char| sign.is_ascii_digit());
    // "Q3: sales rose" and "Q. Smith" have no label.
    let rest =
        numbered.strip_prefix(':').or(rest.strip_prefix([':', '.']).filter(|_| asks(text)))?;
    Some(rest.trim_start()).filter(|own| !own.is_empty() && own.len() < rest.len())
}
