//! A Markdown page, read as the HTML that it becomes.

use pulldown_cmark::{
    CowStr, Event, Options, Parser, Tag, TagEnd, TextMergeStream, html::push_html,
};
use rustc_hash::FxHashMap;
use unicode_normalization::{char::is_combining_mark, is_nfkc};

use super::{
    front_matter::FrontMatter,
    outline::{Outline, SLUG},
    page::{Kind, Markup, Page, PageError, Section},
    question::{tidy, without_label},
    schema,
    tree::Element,
};

pub(super) fn read(text: &str, markup: Markup) -> Result<Page, PageError> {
    // The parser takes neither a bare return for a line's end, nor a pasted no-break space after `#`.
    let text = text.replace("\r\n", "\n").replace('\r', "\n").replace('\u{a0}', " ");
    let (matter, body) = FrontMatter::split(&text)?;
    let root = Element::parse(&to_html(body, markup));
    let Outline { opening, mut sections } = Outline::of(&root);
    if let Some(title) = matter.get("title").or(matter.get("question")) {
        let mut title = Section::new(Kind::Title, tidy(title));
        let description = matter.get("answer").or(matter.get("description")).unwrap_or_default();
        title.add_to_answer(if opening.is_empty() { description } else { &opening });
        match sections.first_mut() {
            Some(first) if first.key() == title.key() => first.add_to_answer(&opening),
            first => {
                if let Some(first) = first.filter(|first| first.kind == Kind::Title) {
                    first.kind = Kind::Heading(1);
                }
                sections.insert(0, title);
            }
        }
    }
    let notice = schema::add_questions(&root, &mut sections);
    let (is_withheld, route) = (matter.is_withheld(), matter.route());
    Ok(Page { sections, is_withheld, route, notice, ..Page::default() })
}

fn to_html(markdown: &str, markup: Markup) -> String {
    // What an author has commented out is not published, so it must not be read as text.
    let liquid = [("{% comment %}", "{% endcomment %}"), ("{%- comment -%}", "{%- endcomment -%}")];
    let comments = liquid.into_iter().chain((markup == Markup::Mdx).then_some(("{/*", "*/}")));
    let markdown = comments.fold(markdown.into(), |text: String, marks| without(&text, marks));
    let parser = Parser::new_ext(&markdown, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH);
    let mut events: Vec<Event> = TextMergeStream::new(parser).collect();
    let (mut uses, mut start) = (FxHashMap::default(), 0);
    for place in 0..events.len() {
        match (&events[place], events.get(place + 1)) {
            (Event::Start(Tag::Heading { .. } | Tag::Paragraph), _) => start = place,
            (Event::End(TagEnd::Heading(_)), _) => {
                name_heading(&mut events[start..place], &mut uses)
            }
            (Event::End(TagEnd::Paragraph), _) if markup == Markup::Mdx => {
                clear_if_script(&mut events[start + 1..place]);
            }
            (Event::Text(line), Some(Event::SoftBreak | Event::End(TagEnd::Paragraph)))
                if start + 1 == place =>
            {
                if let Some(title) = folded_title(line).map(String::from) {
                    events[start] = Event::Html("<dt>".into());
                    events[place] = Event::Text(title.into());
                    events[place + 1] = Event::Html("</dt><p>".into());
                }
            }
            (Event::SoftBreak, Some(next)) if may_start_question(next) => {
                events[place] = Event::HardBreak;
            }
            _ => {}
        }
    }
    let mut html = String::new();
    push_html(&mut html, events.into_iter());
    html
}

/// MDX writes a heading's id as the comment `{/* #id */}`, which is kept as `{#id}`.
fn without(text: &str, (open, close): (&str, &str)) -> String {
    let (mut kept, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once(open)
        && let Some((comment, after)) = after.split_once(close)
    {
        kept.push_str(before);
        let line = before.rsplit('\n').next().unwrap_or_default();
        if line.starts_with('#') && comment.trim().starts_with('#') && !comment.trim().contains(' ')
        {
            kept.extend(["{", comment.trim(), "}"]);
        }
        rest = after;
    }
    kept + rest
}

/// MkDocs writes an accordion as `??? question "Can I pay by card?"`, with its answer below.
fn folded_title(line: &str) -> Option<&str> {
    line.strip_prefix("???")?.split_once('"')?.1.strip_suffix('"')
}

fn clear_if_script(paragraph: &mut [Event]) {
    let is_script = |text: &str| text.starts_with("import ") || text.starts_with("export ");
    if matches!(paragraph.first(), Some(Event::Text(text)) if is_script(text)) {
        paragraph.fill(Event::SoftBreak);
    }
}

/// Questions and answers are often typed on lines of their own, with no empty line between.
fn may_start_question(event: &Event) -> bool {
    match event {
        Event::Text(text) => ["Q", "A"].iter().any(|label| without_label(text, label).is_some()),
        _ => matches!(event, Event::Start(Tag::Strong)),
    }
}

/// Gives a heading its own `{#id}`, or else the anchor that GitHub gives it.
fn name_heading(heading: &mut [Event], uses: &mut FxHashMap<String, usize>) {
    let mut own_id = None;
    if let Some(Event::Text(last)) = heading.last_mut()
        && let Some((text, id)) = split_attributes(last)
    {
        own_id = id.map(|id| CowStr::from(id.to_string()));
        *last = text.to_string().into();
    }
    let (mut text, mut images) = (String::new(), 0);
    for event in &*heading {
        match event {
            Event::Start(Tag::Image { .. }) => images += 1,
            Event::End(TagEnd::Image) => images -= 1,
            Event::Text(own) | Event::Code(own) if images == 0 => text.push_str(own),
            _ => {}
        }
    }
    if let Some(Event::Start(Tag::Heading { id, attrs, .. })) = heading.first_mut() {
        if own_id.is_none() {
            attrs.push((SLUG.into(), Some(unused(slug(&text), uses).into())));
        }
        *id = own_id;
    }
}

/// The text before `{#id .class key=value}`, and the id. The parser's own option for this would
/// take the braces of `${HOME}` too.
fn split_attributes(text: &str) -> Option<(&str, Option<&str>)> {
    let (before, inside) = text.trim_end().strip_suffix('}')?.rsplit_once('{')?;
    let words = || inside.trim_start_matches(':').split_whitespace();
    let is_name = |word: &str| {
        word.strip_prefix(['#', '.']).is_some_and(|name| name.starts_with(char::is_alphanumeric))
    };
    let are_attributes = !before.ends_with('$')
        && words().next().is_some_and(is_name)
        && words().all(|word| is_name(word) || word.contains('='));
    are_attributes.then(|| (before.trim_end(), words().find_map(|word| word.strip_prefix('#'))))
}

/// GitHub keeps letters, marks and decimal digits. The other numbers, such as `²` and `½`, are
/// known by having a plainer form.
fn slug(text: &str) -> String {
    let is_digit = |sign: char| sign.is_numeric() && is_nfkc(sign.encode_utf8(&mut [0; 4]));
    let is_kept = |&sign: &char| {
        sign.is_alphabetic() || is_combining_mark(sign) || is_digit(sign) || " -_".contains(sign)
    };
    text.to_lowercase().chars().filter(is_kept).collect::<String>().replace(' ', "-")
}

fn unused(slug: String, uses: &mut FxHashMap<String, usize>) -> String {
    let mut candidate = slug.clone();
    while uses.contains_key(&candidate) {
        let count = uses.entry(slug.clone()).or_default();
        *count += 1;
        candidate = format!("{slug}-{count}");
    }
    uses.insert(candidate.clone(), 0);
    candidate
}
