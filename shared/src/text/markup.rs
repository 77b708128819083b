//! Removes HTML and Markdown that only format a question. A lone tag stays, since it is what is
//! asked about.

use std::borrow::Cow;

const FORMATTING_TAGS: [&str; 10] =
    ["b", "i", "u", "p", "em", "strong", "code", "span", "div", "a"];

/// Takes lower-case text.
pub(super) fn strip(text: &str) -> Cow<'_, str> {
    let mut text = Cow::Borrowed(text);
    if text.contains("</") {
        for tag in FORMATTING_TAGS {
            while let Some(stripped) = without_element(&text, tag) {
                text = stripped.into();
            }
        }
    }
    if let Some((before, rest)) = text.split_once("**")
        && (before.is_empty() || before.ends_with(' '))
        && rest.starts_with(char::is_alphabetic)
        && let Some((bold, after)) = rest.split_once("**")
        && !bold.ends_with(' ')
    {
        text = format!("{before}{bold} {after}").into();
    }
    text
}

fn without_element(text: &str, tag: &str) -> Option<String> {
    let (before_close, after) = text.split_once(&format!("</{tag}>"))?;
    let (start, opening) = before_close
        .rmatch_indices(&format!("<{tag}"))
        .find(|(at, opening)| before_close[at + opening.len()..].starts_with(['>', ' ']))?;
    let (_attributes, inner) = before_close[start + opening.len()..].split_once('>')?;
    let has_words = inner.chars().any(char::is_alphanumeric);
    has_words.then(|| format!("{} {inner} {after}", &text[..start]))
}
