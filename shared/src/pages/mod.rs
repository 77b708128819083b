//! Questions and their answers, from HTML and Markdown pages and from whole folders of them.
//!
//! Markdown becomes HTML, and HTML a `tree`. The `outline` of a tree is its headings and other
//! questions, each with the text under it. `selection` keeps the sections that are worth
//! suggesting, and `links` gives them their addresses. `site` does all that for a folder.
//!
//! The parsers are large, so in a browser only [`Markup`] and the plain data belong in the engine.

mod exclude;
mod front_matter;
mod html;
mod links;
mod markdown;
mod outline;
mod page;
mod question;
mod schema;
mod selection;
mod site;
mod tree;
mod visibility;

pub use page::{Entry, Markup, PageError, Pages};
pub use site::{Disk, Request, gather};

use page::{Page, Source};

impl Pages {
    /// One page, from the path or URL `name`. It is an error if the page has nothing to take.
    pub fn of_one(name: &str, text: &str, markup: Markup) -> Result<Self, PageError> {
        let page = site::parse(text, markup)?;
        let address = links::as_named(name, markup, &page);
        let mut sources = [Source { page, address, name: name.into(), is_in_site: false }];
        let mut notices = selection::select(&mut sources);
        let [source] = sources;
        notices.extend(source.page.notice.clone());
        let entries: Vec<Entry> = links::entries(source).collect();
        if entries.is_empty() {
            return Err(PageError::new(Page::EMPTY));
        }
        Ok(Self { entries, is_site: false, notices })
    }
}
