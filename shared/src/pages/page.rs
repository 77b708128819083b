//! What reading a page gives.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub question: String,
    /// Empty if no link would land on the question.
    pub url: String,
    pub answer: String,
}

/// The entries of one page, or of a folder of pages.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Pages {
    pub entries: Vec<Entry>,
    /// A folder is a site that is being published, so an index may keep its answers.
    pub is_site: bool,
    pub notices: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
#[error("{}{}{cause}",
    .file.as_ref().map(|file| format!("{file}: ")).unwrap_or_default(),
    .line.map(|line| format!("line {line}: ")).unwrap_or_default())]
pub struct PageError {
    pub file: Option<String>,
    pub line: Option<usize>,
    pub cause: String,
}

impl PageError {
    pub(super) fn new(cause: impl Into<String>) -> Self {
        Self { file: None, line: None, cause: cause.into() }
    }

    pub(super) fn in_file(self, file: &str) -> Self {
        Self { file: Some(file.into()), ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Markup {
    Html,
    Markdown,
    /// Markdown with JavaScript in it.
    Mdx,
}

impl Markup {
    /// `None` if the text is not a page. `extension` is in lower case, and may be empty.
    pub fn of(text: &str, extension: &str) -> Option<Self> {
        let text = text.trim_start_matches('\u{feff}').trim_start();
        let opens_with =
            |tag: &&str| text.get(..tag.len()).is_some_and(|own| own.eq_ignore_ascii_case(tag));
        let is_question = |line: &str| line.starts_with('#') && line.contains("# ") && asks(line);
        match extension {
            _ if ["<!doctype html", "<html"].iter().any(opens_with) => Some(Self::Html),
            "" if ["<h1", "<h2", "<h3"].iter().any(opens_with) => Some(Self::Html),
            "" if text.starts_with('#') && text.lines().any(is_question) => Some(Self::Markdown),
            _ => Self::of_extension(extension),
        }
    }

    fn of_extension(extension: &str) -> Option<Self> {
        match extension {
            "html" | "htm" => Some(Self::Html),
            "md" | "markdown" => Some(Self::Markdown),
            "mdx" => Some(Self::Mdx),
            _ => None,
        }
    }

    pub(super) fn of_file(name: &str) -> Option<Self> {
        Self::of_extension(&name.rsplit_once('.')?.1.to_ascii_lowercase())
    }
}

#[derive(Default)]
pub(super) struct Page {
    pub sections: Vec<Section>,
    /// HTML's `title`, whether or not it is a section.
    pub window_title: String,
    /// A draft, or a page that asks not to be indexed.
    pub is_withheld: bool,
    /// Where its front matter says that it is published: from the site's top if this starts with
    /// `/`, and otherwise from its own folder.
    pub route: Option<String>,
    pub notice: Option<String>,
}

impl Page {
    pub const EMPTY: &str = "the page has no title, headings or questions to take";
}

/// A page, and where it came from.
pub(super) struct Source {
    pub page: Page,
    pub name: String,
    /// `None` if it is not known to be published anywhere.
    pub address: Option<String>,
    pub is_in_site: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// An opening `h1`, or the title in the front matter.
    Title,
    /// HTML's `title`, which often has the site's name in it too.
    WindowTitle,
    Heading(u8),
    /// An accordion's button, a `summary`, a `dt`, a line in bold, or one of schema.org's questions.
    Item,
}

impl Kind {
    pub fn is_title(self) -> bool {
        matches!(self, Self::Title | Self::WindowTitle)
    }

    /// A section belongs to the last one before it that is less deep.
    pub fn depth(self) -> u8 {
        match self {
            Self::Title | Self::WindowTitle => 0,
            Self::Heading(level) => level,
            Self::Item => u8::MAX,
        }
    }
}

pub(super) struct Section {
    pub kind: Kind,
    pub heading: String,
    pub anchor: Option<String>,
    pub answer: String,
    /// The whole heading links to another page, as in a list of articles.
    pub is_link: bool,
}

impl Section {
    pub fn new(kind: Kind, heading: String) -> Self {
        Self { kind, heading, anchor: None, answer: String::new(), is_link: false }
    }

    pub fn add_to_answer(&mut self, text: &str) {
        for word in text.split_whitespace() {
            if !self.answer.is_empty() {
                self.answer.push(' ');
            }
            self.answer.push_str(word);
        }
    }

    /// The same for headings that differ only in case, or in an icon before them.
    pub fn key(&self) -> String {
        let words = self.heading.trim_start_matches(|sign: char| !sign.is_alphanumeric());
        words.to_lowercase().replace('’', "'")
    }
}

pub(super) const QUESTION_MARKS: [char; 3] = ['?', '？', '؟'];

/// Whether the last word is followed by a question mark.
pub(super) fn asks(text: &str) -> bool {
    text.rsplit_once(char::is_alphanumeric).is_some_and(|(_, end)| end.contains(QUESTION_MARKS))
}

pub(super) fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
