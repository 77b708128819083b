//! The headings of a Markdown or HTML page, each with its anchor and the text under it.

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};
use pulldown_cmark::{Options, Parser, html::push_html};
use rustc_hash::FxHashMap;

use crate::table::TableError;

/// FAQs put their questions in the last two as well.
const HEADINGS: [&str; 8] = ["h1", "h2", "h3", "h4", "h5", "h6", "summary", "dt"];
const NOT_CONTENT: [&str; 7] = ["script", "style", "template", "title", "nav", "footer", "svg"];
const INLINE: [&str; 10] = ["a", "b", "code", "em", "i", "kbd", "span", "strong", "sub", "sup"];

#[derive(Default)]
struct Section {
    heading: String,
    anchor: Option<String>,
    text: String,
}

#[derive(Clone, Copy)]
pub(super) enum Markup {
    Html,
    Markdown,
}

/// `None` if the text is not a page.
pub(super) fn markup(text: &str, extension: &str) -> Option<Markup> {
    let text = text.trim_start_matches('\u{feff}').trim_start();
    let opens_with =
        |tag: &&str| text.get(..tag.len()).is_some_and(|own| own.eq_ignore_ascii_case(tag));
    let asks =
        |line: &str| line.starts_with('#') && line.contains("# ") && line.trim().ends_with('?');
    match extension {
        _ if ["<!doctype", "<html"].iter().any(opens_with) => Some(Markup::Html),
        "html" | "htm" => Some(Markup::Html),
        "md" | "markdown" | "mdx" => Some(Markup::Markdown),
        "" if ["<h1", "<h2", "<h3"].iter().any(opens_with) => Some(Markup::Html),
        "" if text.starts_with('#') && text.lines().any(asks) => Some(Markup::Markdown),
        _ => None,
    }
}

/// Each heading, its address in the page of that name, and the text under it.
pub(super) fn headings(
    page: &str,
    markup: Markup,
    name: &str,
) -> Result<Vec<[String; 3]>, TableError> {
    let sections = match markup {
        Markup::Html => sections(page),
        Markup::Markdown => markdown_sections(page),
    };
    if sections.is_empty() {
        return Err(TableError::Layout("the page has no headings to take as questions".into()));
    }
    let row = |Section { heading, anchor, text }| {
        let url = anchor.map_or_else(|| name.into(), |anchor| format!("{name}#{anchor}"));
        [heading, url, single_spaced(&text)]
    };
    Ok(sections.into_iter().map(row).collect())
}

/// A heading with no `{#id}` gets the anchor that GitHub gives it.
fn markdown_sections(text: &str) -> Vec<Section> {
    let options = Options::ENABLE_HEADING_ATTRIBUTES | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    let mut html = String::new();
    // The parser takes neither a bare return for a line's end, nor a pasted no-break space after `#`.
    let text = text.replace("\r\n", "\n").replace('\r', "\n").replace('\u{a0}', " ");
    push_html(&mut html, Parser::new_ext(&text, options));
    let (mut sections, mut uses) = (sections(&html), FxHashMap::<String, usize>::default());
    for section in sections.iter_mut().filter(|section| section.anchor.is_none()) {
        let is_kept = |letter: char| letter.is_alphanumeric() || matches!(letter, ' ' | '-' | '_');
        let slug = section.heading.to_lowercase().replace(|letter| !is_kept(letter), "");
        let slug = slug.replace(' ', "-");
        let earlier = uses.entry(slug.clone()).or_default();
        section.anchor = Some(if *earlier == 0 { slug } else { format!("{slug}-{earlier}") });
        *earlier += 1;
    }
    sections
}

fn sections(html: &str) -> Vec<Section> {
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    let mut reader = Reader::default();
    for Ok(token) in Tokenizer::new_with_emitter(html, emitter) {
        match token {
            Token::StartTag(tag) => reader.open(&tag),
            Token::EndTag(tag) => reader.close(&String::from_utf8_lossy(&tag.name)),
            Token::String(text) => reader.write(&String::from_utf8_lossy(&text)),
            _ => {}
        }
    }
    let mut sections = reader.sections;
    for Section { heading, .. } in &mut sections {
        // Site generators put a sign for the permanent link beside each heading.
        let is_sign =
            |next: char| next.is_whitespace() || matches!(next, '¶' | '§' | '\u{200b}' | '🔗');
        *heading = single_spaced(heading.trim_matches(is_sign));
    }
    sections.retain(|section| !section.heading.is_empty());
    sections
}

fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[derive(Default)]
struct Reader {
    sections: Vec<Section>,
    in_heading: bool,
    /// Inside a heading's link to itself.
    in_own_link: bool,
    /// How many elements that are not content are open.
    hidden: usize,
    /// The id of an element that has shown no text yet, as a `section` before its heading.
    waiting_anchor: Option<String>,
}

impl Reader {
    fn open(&mut self, tag: &StartTag<()>) {
        let name = &*String::from_utf8_lossy(&tag.name);
        let attribute = |name: &str| {
            let value = tag.attributes.get(name.as_bytes()).filter(|value| !value.is_empty())?;
            Some(String::from_utf8_lossy(value).into_owned())
        };
        self.hidden += usize::from(NOT_CONTENT.contains(&name) && !tag.self_closing);
        if self.hidden > 0 {
            return;
        }
        self.separate(name);
        let id = attribute("id").or_else(|| attribute("name").filter(|_| name == "a"));
        let link = attribute("href").and_then(|href| href.strip_prefix('#').map(String::from));
        self.in_heading &= name != "dd";
        match self.sections.last_mut() {
            Some(section) if self.in_heading => {
                self.in_own_link |= link.is_some();
                section.anchor = id.or_else(|| section.anchor.take()).or(link);
            }
            _ if HEADINGS.contains(&name) => {
                let anchor = id.or(self.waiting_anchor.take());
                self.sections.push(Section { anchor, ..Section::default() });
                self.in_heading = true;
            }
            _ => self.waiting_anchor = id.or(self.waiting_anchor.take()),
        }
    }

    fn close(&mut self, name: &str) {
        self.hidden = self.hidden.saturating_sub(usize::from(NOT_CONTENT.contains(&name)));
        self.in_heading &= !HEADINGS.contains(&name);
        self.in_own_link &= name != "a";
        self.separate(name);
    }

    fn separate(&mut self, tag: &str) {
        if !INLINE.contains(&tag) {
            self.write(" ");
        }
    }

    fn write(&mut self, text: &str) {
        if self.hidden > 0 || (self.in_own_link && text.trim() == "#") {
            return;
        }
        if !text.trim().is_empty() {
            self.waiting_anchor = None;
        }
        if let Some(section) = self.sections.last_mut() {
            if self.in_heading { &mut section.heading } else { &mut section.text }.push_str(text);
        }
    }
}
