//! The address at which a page is published, as a link in an index.

use percent_encoding::{AsciiSet, CONTROLS, NON_ALPHANUMERIC, utf8_percent_encode};

use super::page::{Entry, Markup, Page, PageError, Section, Source};

/// With `:` encoded, no file's name can be read as a scheme.
const IN_NAME: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
const IN_FRAGMENT: &AsciiSet =
    &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>').add(b'`').add(b'#').add(b'%');

/// A path as its names, from the file system's root or drive.
pub(super) type Names = Vec<String>;

pub(super) fn names(path: &str) -> Names {
    let path = path.strip_prefix(r"\\?\").unwrap_or(path);
    let mut names = path.split(['/', '\\']).map(String::from);
    names.next().into_iter().chain(names.filter(|name| !name.is_empty())).collect()
}

pub(super) fn shared_start(first: &[String], second: &[String]) -> usize {
    first.iter().zip(second).take_while(|(first, second)| first == second).count()
}

/// The folder that links count from, and what they start with.
pub(super) struct Links {
    origin: Names,
    base: String,
}

impl Links {
    /// `top` is the folder that is published at `base`.
    pub fn under(base: &str, top: Names) -> Result<Self, PageError> {
        let first = base.split('/').next().unwrap_or_default().to_ascii_lowercase();
        let is_path = matches!(&*first, "." | "..") || !first.contains(['.', ':']);
        let is_url = matches!(&*first, "http:" | "https:") && base.contains("://");
        if !(is_path || is_url) || base.contains(['?', '#']) {
            return Err(PageError::new(format!(
                "--base-url {base} is not a folder's address, such as https://example.com/docs/ or /docs/"
            )));
        }
        let slash = if base.is_empty() || base.ends_with('/') { "" } else { "/" };
        Ok(Self { origin: top, base: format!("{base}{slash}") })
    }

    pub fn from(origin: Names) -> Self {
        Self { origin, base: String::new() }
    }

    /// `site` is the folder that the page's own route counts from.
    pub fn address(&self, file: &[String], site: &[String], markup: Markup, page: &Page) -> String {
        // A code host shows Markdown at the file's own address.
        let is_source = markup != Markup::Html && self.base.contains("/blob/");
        let path = if is_source { file.into() } else { published(file, site, markup, page) };
        let shared = shared_start(&self.origin, &path[..path.len() - 1]);
        join(format!("{}{}", self.base, "../".repeat(self.origin.len() - shared)), &path[shared..])
    }
}

/// The last name is empty for a folder's own page. Markdown loses its extension, since hosts
/// answer `faq` with either `faq.html` or `faq/`, and generators write one or the other.
fn published(file: &[String], site: &[String], markup: Markup, page: &Page) -> Names {
    let (name, folder) = file.split_last().map_or(("", file), |(name, folder)| (name, folder));
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let is_index = ["index", "_index", "readme"].contains(&&*stem.to_ascii_lowercase());
    let (folder, last) = match (markup, page.route.as_deref()) {
        (Markup::Html, _) => (folder, if name == "index.html" { "" } else { name }),
        (_, Some(route)) => match route.strip_prefix('/') {
            Some(route) => (site, route),
            // The slug of a folder's own page stands for the folder's name.
            None if is_index && folder.len() > site.len() => (&folder[..folder.len() - 1], route),
            None => (folder, route),
        },
        _ => (folder, if is_index { "" } else { stem }),
    };
    folder.iter().cloned().chain(last.split('/').map(String::from)).collect()
}

fn join(start: String, names: &[String]) -> String {
    let names: Vec<String> =
        names.iter().map(|name| utf8_percent_encode(name, IN_NAME).to_string()).collect();
    Some(start + &names.join("/")).filter(|address| !address.is_empty()).unwrap_or("./".into())
}

/// For a page of which only its path or URL is known.
pub(super) fn as_named(name: &str, markup: Markup, page: &Page) -> Option<String> {
    if name.contains("://") {
        // Markdown that a host serves as it is has no page to land on.
        return name.split('#').next().filter(|_| markup == Markup::Html).map(String::from);
    }
    let mut file = names(name.trim_end_matches(".gz"));
    Markup::of_file(file.last()?)?;
    // Results get shared, so never the folders above the working one.
    if file[0].is_empty() || file[0].ends_with(':') {
        file.drain(..file.len() - 1);
    }
    Some(join(String::new(), &published(&file, &[], markup, page)))
}

pub(super) fn entries(Source { page, address, .. }: Source) -> impl Iterator<Item = Entry> {
    page.sections.into_iter().map(move |Section { kind, heading, anchor, answer, .. }| {
        let url = match (&address, anchor.filter(|anchor| !anchor.is_empty())) {
            (Some(address), Some(anchor)) => format!("{address}#{}", fragment(&anchor)),
            (Some(address), None) if kind.is_title() => address.clone(),
            _ => String::new(),
        };
        Entry { question: heading, url, answer }
    })
}

/// Other scripts stay readable, since a browser encodes them itself.
fn fragment(anchor: &str) -> String {
    let encoded = |sign: char| match sign.is_ascii() {
        true => utf8_percent_encode(sign.encode_utf8(&mut [0; 4]), IN_FRAGMENT).to_string(),
        false => sign.into(),
    };
    anchor.chars().map(encoded).collect()
}
