//! A page's headings and other questions, each with its anchor and the text under it.

use rustc_hash::FxHashMap;

use super::{
    page::{Kind, QUESTION_MARKS, Section, asks},
    question::{
        self, FirstLine, LONGEST_QUESTION, is_own_link, is_toggle, leads_away, tidy, without_label,
    },
    tree::{Element, Node},
    visibility::{is_folded, is_furniture, is_hidden, is_shown},
};

/// On a heading from Markdown, the anchor that it will have once it is published.
pub(super) const SLUG: &str = "data-markdown-slug";

pub(super) struct Outline {
    /// The text before the first section.
    pub opening: String,
    pub sections: Vec<Section>,
}

impl Outline {
    /// Of the page's `main` if it has one.
    pub fn of(root: &Element) -> Self {
        let mut targets = FxHashMap::default();
        for element in root.descendants(|_| true) {
            if let Some(id) = element.id() {
                targets.entry(id).or_insert(element);
            }
        }
        let contents = Some(mains(root)).filter(|mains| !mains.is_empty()).unwrap_or(vec![root]);
        let read = |takes_bold_statements| {
            let mut reader =
                Reader { targets: targets.clone(), takes_bold_statements, ..Reader::default() };
            reader.push(Section::new(Kind::Title, String::new()));
            for content in &contents {
                reader.read_children(content, Within::default());
                reader.end_line();
            }
            reader
        };
        let first = read(false);
        let mut sections = if first.is_laid_out_in_bold() { read(true) } else { first }.sections;
        for Section { answer, .. } in &mut sections {
            if let Some(text) = without_label(answer, "A") {
                *answer = text.into();
            }
        }
        Self { opening: sections.remove(0).answer, sections }
    }
}

fn mains(element: &Element) -> Vec<&Element> {
    if element.name == "main" || element.has("role", "main") {
        return vec![element];
    }
    element.elements().filter(|child| is_shown(child)).flat_map(mains).collect()
}

/// What the elements around a node say of it.
#[derive(Clone, Copy, Default)]
struct Within {
    depth: usize,
    /// It or its answer is out of sight until a click, so that a link would not show it.
    fold: bool,
    bold: bool,
    code: bool,
    cell: bool,
    /// A link to another page.
    link: bool,
    /// A link to a place on this page, as in a table of contents.
    own_link: bool,
    /// An item of schema.org's type `Question`.
    schema_question: bool,
}

/// The text since the last block or line break.
#[derive(Default)]
struct Line {
    text: String,
    /// How much of its start is in bold.
    bold: usize,
    /// Of its first word.
    within: Within,
    anchor: Option<String>,
}

/// A question whose answer ends with an element around it, and not at the next heading.
struct Enclosed {
    depth: usize,
    /// The section whose text goes on afterwards.
    outer: usize,
    is_summary: bool,
}

#[derive(Default)]
struct Reader<'a> {
    /// Of the elements that share an id, a link lands on the first.
    targets: FxHashMap<&'a str, &'a Element>,
    /// The first holds the opening text.
    sections: Vec<Section>,
    current: usize,
    enclosed: Vec<Enclosed>,
    /// The current question is an accordion's, so a hidden block after it is its answer.
    unfolds: bool,
    line: Line,
    next_line: FirstLine,
    /// The id of an element that has shown no text yet, as a `section` before its heading.
    waiting_anchor: Option<&'a str>,
    asking_lines: usize,
    bold_statements: usize,
    takes_bold_statements: bool,
}

impl<'a> Reader<'a> {
    fn read_children(&mut self, element: &'a Element, within: Within) {
        let is_closed = element.name == "details" && element.attribute("open").is_none();
        let within = Within { fold: within.fold || is_closed, ..within };
        for child in &element.children {
            match child {
                Node::Text(text) => self.write(text, within),
                Node::Element(child) => self.read(child, within),
            }
        }
    }

    fn read(&mut self, element: &'a Element, mut within: Within) {
        if is_furniture(element) {
            return;
        }
        let first_line = question::first_line(element);
        let is_block = !element.is_inline() || first_line.is_some();
        if is_block {
            self.end_line();
        }
        if is_hidden(element) {
            if !self.is_panel(element) {
                return;
            }
            within.fold = true;
        }
        if let Some((kind, heading)) = question::of(element, within.schema_question) {
            return self.start_section(element, kind, heading, within);
        }
        if matches!(&*element.name, "button" | "label") {
            return;
        }
        self.waiting_anchor = self.anchor(element).filter(|_| !within.fold).or(self.waiting_anchor);
        within.depth += 1;
        within.bold |= matches!(&*element.name, "b" | "strong");
        within.code |= element.name == "pre";
        within.cell |= matches!(&*element.name, "td" | "th");
        within.link |= leads_away(element);
        within.own_link |= is_own_link(element);
        if let Some(kind) = element.attribute("itemtype") {
            within.schema_question = kind.ends_with("schema.org/Question");
        }
        self.next_line = first_line.unwrap_or(self.next_line);
        self.read_children(element, within);
        if is_block {
            self.end_line();
            self.next_line = first_line.map_or(self.next_line, |_| FirstLine::Text);
            self.leave(within.depth);
        }
    }

    /// Whether a hidden element is one that a click will show.
    fn is_panel(&self, element: &Element) -> bool {
        let is_awaited = self.current > 0 && self.sections[self.current].answer.is_empty();
        let is_answer = self.unfolds || element.has_class_part(&["answer"]);
        is_folded(element) || (is_awaited && is_answer && !element.is_inline())
    }

    fn anchor(&self, element: &'a Element) -> Option<&'a str> {
        element.id().filter(|id| std::ptr::eq(self.targets[id], element))
    }

    fn start_section(&mut self, element: &'a Element, kind: Kind, heading: String, within: Within) {
        self.end_line();
        let is_title = kind == Kind::Heading(1) && self.sections.len() == 1 && !within.fold;
        // GitHub's anchors are hidden from screen readers, and links still land on them.
        let has_box = |part: &Element| part.name == "a" || is_shown(part);
        let own = element.descendants(has_box).find_map(|part| self.anchor(part));
        let waiting = self.waiting_anchor.take().filter(|_| !is_title);
        let is_collapsed = |part: &Element| is_toggle(part) && part.has("aria-expanded", "false");
        let is_folded = within.fold || element.descendants(is_shown).any(is_collapsed);
        let anchor = own.or(waiting).or(element.attribute(SLUG)).filter(|_| !is_folded);
        let outside_links = element.text(&|part| is_shown(part) && !leads_away(part));
        let section = Section {
            anchor: anchor.map(String::from),
            is_link: within.link || !outside_links.contains(char::is_alphanumeric),
            ..Section::new(if is_title { Kind::Title } else { kind }, heading)
        };
        self.unfolds = element.descendants(is_shown).any(is_toggle);
        let sibling = self.enclosed.pop_if(|open| !open.is_summary && open.depth >= within.depth);
        if kind == Kind::Item || self.unfolds {
            let outer = sibling.map_or(self.current, |sibling| sibling.outer);
            let is_summary = element.name == "summary";
            self.enclosed.push(Enclosed { depth: within.depth, outer, is_summary });
        }
        self.push(section);
    }

    fn push(&mut self, section: Section) {
        (self.current, self.next_line) = (self.sections.len(), FirstLine::Text);
        self.sections.push(section);
    }

    /// A `summary`'s answer ends with its `details`, and a button's with the smallest element that
    /// holds both.
    fn leave(&mut self, depth: usize) {
        while let Some(open) = self.enclosed.last_mut().filter(|open| open.depth >= depth) {
            if !open.is_summary && self.sections[self.current].answer.is_empty() {
                open.depth = depth - 1;
                return;
            }
            (self.current, self.unfolds) = (open.outer, false);
            self.enclosed.pop();
        }
    }

    fn write(&mut self, text: &str, within: Within) {
        let line = &mut self.line;
        let is_blank = text.trim().is_empty();
        if line.text.is_empty() {
            if is_blank {
                return;
            }
            line.anchor = self.waiting_anchor.filter(|_| !within.fold).map(String::from);
            line.within = within;
        }
        let is_mark = text.trim_start().starts_with(QUESTION_MARKS) && line.bold > 0;
        if line.bold == line.text.len() {
            if (within.bold && !within.own_link) || (is_blank && line.bold > 0) {
                line.bold += text.len();
            } else if is_mark {
                line.bold +=
                    text.len() - text.trim_start().trim_start_matches(QUESTION_MARKS).len();
            }
        }
        line.text.push_str(text);
        self.waiting_anchor = self.waiting_anchor.filter(|_| is_blank);
    }

    /// A line may be a question too: one in bold, one after `Q:`, or an accordion's first.
    fn end_line(&mut self) {
        let Line { text, bold, within, anchor } = std::mem::take(&mut self.line);
        if text.is_empty() {
            return;
        }
        let is_in_accordion = !(within.link || within.own_link)
            && text.contains(char::is_alphabetic)
            && match std::mem::take(&mut self.next_line) {
                FirstLine::Text => false,
                FirstLine::QuestionIfItAsks => asks(&text),
                FirstLine::Question => true,
            };
        let (in_bold, rest) = text.split_at(bold);
        let is_short = |heading: &str| !within.code && heading.len() <= LONGEST_QUESTION;
        let is_statement = rest.is_empty()
            && is_short(&text)
            && !within.cell
            && text.trim().contains(' ')
            && !text.trim_end().ends_with(':');
        let (heading, answer) = if asks(in_bold) && is_short(in_bold) {
            self.asking_lines += 1;
            (in_bold, rest)
        } else if (is_in_accordion || without_label(&text, "Q").is_some()) && is_short(&text) {
            self.asking_lines += 1;
            (&*text, "")
        } else if is_statement && self.takes_bold_statements {
            (&*text, "")
        } else {
            self.bold_statements += usize::from(is_statement);
            return self.sections[self.current].add_to_answer(&text);
        };
        let mut section = Section { anchor, ..Section::new(Kind::Item, tidy(heading)) };
        section.add_to_answer(answer);
        self.unfolds = is_in_accordion;
        self.push(section);
    }

    /// If so, its lines in bold are headings even where they do not ask. Elsewhere they are emphasis.
    fn is_laid_out_in_bold(&self) -> bool {
        let headings = self.sections.len() - 1 - self.asking_lines;
        self.bold_statements > 0
            && self.bold_statements + self.asking_lines > 1
            && (headings <= 1 || self.asking_lines > self.bold_statements)
    }
}
