//! An HTML page: its outline, and what its head and its structured data add to that.

use super::{
    outline::Outline,
    page::{Kind, Page, Section},
    question::{self, tidy},
    schema,
    tree::Element,
    visibility::is_shown,
};

pub(super) fn read(html: &str) -> Page {
    let root = Element::parse(html);
    let Outline { opening, mut sections } = Outline::of(&root);
    let elements = || root.descendants(|part| !matches!(&*part.name, "svg" | "template"));
    let is_meta = |element: &Element, attribute, value| {
        element.name == "meta" && element.has(attribute, value)
    };
    if elements().any(|own| is_meta(own, "http-equiv", "refresh") && redirects(own)) {
        return Page::default();
    }
    let window_title = elements().find(|element| element.name == "title");
    let window_title = window_title.map(|title| tidy(&title.text(&|_| true))).unwrap_or_default();
    if !opening.is_empty() && sections.first().is_none_or(|first| first.kind != Kind::Title) {
        // Above the page's `main`, if anywhere. It may be the site's name, so it comes second.
        let h1 = || root.descendants(is_shown).find(|element| element.name == "h1");
        let above = || Some(question::of(h1()?, false)?.1);
        let is_new = |title: &String| sections.iter().all(|section| section.heading != *title);
        if let Some(title) = Some(window_title.clone())
            .filter(|title| !title.is_empty())
            .or_else(above)
            .filter(is_new)
        {
            sections
                .insert(0, Section { answer: opening, ..Section::new(Kind::WindowTitle, title) });
        }
    }
    let notice = schema::add_questions(&root, &mut sections);
    let is_withheld = elements().any(|element| {
        ["robots", "googlebot"].iter().any(|name| is_meta(element, "name", name))
            && ["noindex", "none"].iter().any(|rule| element.has("content", rule))
    });
    Page { sections, window_title, is_withheld, route: None, notice }
}

/// At once, and so not as a page that reloads itself.
fn redirects(refresh: &Element) -> bool {
    let content = refresh.attribute("content").unwrap_or_default();
    content.split_once([';', ',']).is_some_and(|(seconds, _)| seconds.trim() == "0")
}
