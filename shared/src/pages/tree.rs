//! HTML's tokens, nested.
//!
//! This closes the elements whose end tags may be left out, as minifiers leave them. It does not
//! mend wrongly nested formatting as a browser would: that changes no heading, and a parser that
//! does it would be a large download, with time that is quadratic in the depth.

use html5gum::{DefaultEmitter, Token, Tokenizer};

/// Bounds the recursion over a tree. Only a page that never closes its elements gets this deep.
const MAX_DEPTH: usize = 200;

pub(super) enum Node {
    Element(Element),
    Text(String),
}

#[derive(Default)]
pub(super) struct Element {
    pub name: String,
    attributes: Vec<(String, String)>,
    pub children: Vec<Node>,
}

impl Element {
    /// The root has no name.
    pub fn parse(html: &str) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let mut emitter = DefaultEmitter::default();
        emitter.naively_switch_states(true);
        let mut open = OpenElements { root: Self::default(), stack: Vec::new() };
        for Ok(token) in Tokenizer::new_with_emitter(html, emitter) {
            match token {
                Token::StartTag(tag) => {
                    let attributes = tag.attributes.iter();
                    let attributes = attributes.map(|(name, value)| (text(name), text(value)));
                    let (name, attributes) = (text(&tag.name), attributes.collect());
                    open.start(Self { name, attributes, children: Vec::new() }, tag.self_closing);
                }
                Token::EndTag(tag) => open.end(&text(&tag.name)),
                Token::String(string) => open.append(Node::Text(text(&string))),
                _ => {}
            }
        }
        open.close_from(0);
        open.root
    }

    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(own, _)| own == name).map(|(_, value)| value.as_str())
    }

    /// Whether an attribute that is a list of words has this one, in any case.
    pub fn has(&self, attribute: &str, word: &str) -> bool {
        let words = self.attribute(attribute).unwrap_or_default();
        words.split([' ', ',', '\t', '\n']).any(|own| own.eq_ignore_ascii_case(word))
    }

    /// Whether a class has one of these parts, as `faq-item__question` has `faq`.
    pub fn has_class_part(&self, parts: &[&str]) -> bool {
        let classes = self.attribute("class").unwrap_or_default();
        let mut own = classes.split(|sign: char| !sign.is_ascii_alphanumeric());
        own.any(|own| parts.iter().any(|part| own.eq_ignore_ascii_case(part)))
    }

    /// What a link's fragment would call it.
    pub fn id(&self) -> Option<&str> {
        let name = || self.attribute("name").filter(|_| self.name == "a");
        self.attribute("id").or_else(name).filter(|id| !id.is_empty())
    }

    pub fn heading_level(&self) -> Option<u8> {
        heading_level(&self.name)
    }

    pub fn is_inline(&self) -> bool {
        is_inline(&self.name)
    }

    pub fn elements(&self) -> impl DoubleEndedIterator<Item = &Self> {
        self.children.iter().filter_map(|child| match child {
            Node::Element(element) => Some(element),
            Node::Text(_) => None,
        })
    }

    /// Itself and all below it in the page's order, but for what `enters` refuses.
    pub fn descendants(&self, enters: impl Fn(&Self) -> bool) -> impl Iterator<Item = &Self> {
        let mut waiting = vec![self];
        std::iter::from_fn(move || {
            let next = waiting.pop()?;
            waiting.extend(next.elements().rev().filter(|child| enters(child)));
            Some(next)
        })
    }

    /// The text in it, but for what `enters` refuses, with spaces around blocks.
    pub fn text(&self, enters: &impl Fn(&Self) -> bool) -> String {
        let mut text = String::new();
        self.write_text(enters, &mut text);
        text
    }

    fn write_text(&self, enters: &impl Fn(&Self) -> bool, text: &mut String) {
        for child in &self.children {
            match child {
                Node::Text(own) => text.push_str(own),
                Node::Element(element) if enters(element) => {
                    let space = if element.is_inline() { "" } else { " " };
                    text.push_str(space);
                    element.write_text(enters, text);
                    text.push_str(space);
                }
                Node::Element(_) => {}
            }
        }
    }
}

fn heading_level(name: &str) -> Option<u8> {
    match name.as_bytes() {
        [b'h', level @ b'1'..=b'6'] => Some(level - b'0'),
        _ => None,
    }
}

#[rustfmt::skip]
fn is_inline(name: &str) -> bool {
    matches!(name,
        "a" | "abbr" | "b" | "bdi" | "bdo" | "big" | "cite" | "code" | "data" | "del" | "dfn" | "em"
        | "font" | "i" | "img" | "ins" | "kbd" | "mark" | "q" | "s" | "samp" | "small" | "span"
        | "strong" | "sub" | "sup" | "time" | "tt" | "u" | "var" | "wbr")
}

#[rustfmt::skip]
fn is_void(name: &str) -> bool {
    matches!(name,
        "area" | "base" | "br" | "col" | "embed" | "hr" | "img" | "input" | "link" | "meta"
        | "param" | "source" | "track" | "wbr")
}

#[rustfmt::skip]
fn ends_paragraph(name: &str) -> bool {
    heading_level(name).is_some() || matches!(name,
        "address" | "article" | "aside" | "blockquote" | "dd" | "details" | "dialog" | "div" | "dl"
        | "dt" | "fieldset" | "figure" | "footer" | "form" | "header" | "hr" | "li" | "main"
        | "menu" | "nav" | "ol" | "p" | "pre" | "section" | "summary" | "table" | "ul")
}

struct OpenElements {
    root: Element,
    stack: Vec<Element>,
}

impl OpenElements {
    fn append(&mut self, node: Node) {
        self.stack.last_mut().unwrap_or(&mut self.root).children.push(node);
    }

    fn close_from(&mut self, depth: usize) {
        while self.stack.len() > depth
            && let Some(element) = self.stack.pop()
        {
            self.append(Node::Element(element));
        }
    }

    /// Closes the innermost element that `is_wanted`, unless one that `is_bound` is open inside it.
    fn close(&mut self, is_wanted: impl Fn(&str) -> bool, is_bound: impl Fn(&str) -> bool) {
        let stops = |open: &Element| is_wanted(&open.name) || is_bound(&open.name);
        let depth = self.stack.iter().rposition(stops);
        if let Some(depth) = depth.filter(|&depth| is_wanted(&self.stack[depth].name)) {
            self.close_from(depth);
        }
    }

    fn start(&mut self, element: Element, is_self_closing: bool) {
        let (name, is_block) = (element.name.as_str(), |name: &str| !is_inline(name));
        if ends_paragraph(name) {
            self.close(|open| open == "p", is_block);
        }
        match name {
            "li" => self.close(|open| open == "li", |open| matches!(open, "ul" | "ol" | "menu")),
            "dt" | "dd" => self.close(|open| matches!(open, "dt" | "dd"), |open| open == "dl"),
            "td" | "th" => self.close(|open| matches!(open, "td" | "th"), |open| open == "table"),
            "tr" => self.close(|open| open == "tr", |open| open == "table"),
            "a" => self.close(|open| open == "a", is_block),
            _ if heading_level(name).is_some() => {
                self.close(|open| heading_level(open).is_some(), is_block);
            }
            _ => {}
        }
        // Blocks give way first, so that a heading is not parted from the words in it.
        if self.stack.len() >= if is_block(name) { MAX_DEPTH * 3 / 4 } else { MAX_DEPTH } {
            self.close_from(MAX_DEPTH / 2);
        }
        if is_self_closing || is_void(name) {
            self.append(Node::Element(element));
        } else {
            self.stack.push(element);
        }
    }

    fn end(&mut self, name: &str) {
        let is_heading = heading_level(name).is_some();
        self.close(|open| open == name || (is_heading && heading_level(open).is_some()), |_| false);
    }
}
