//! The settings above a Markdown page: YAML between lines of `---`, or TOML between lines of `+++`.

use toml::de::{DeTable, DeValue};
use yaml_rust2::{
    parser::{Event, Parser},
    scanner::{ScanError, TScalarStyle},
};

use super::page::PageError;

/// The settings by which Jekyll, Hugo, Docusaurus, Astro, Zola and MkDocs keep a page from readers
/// or from search.
const WITHHOLDING: [(&str, bool); 9] = [
    ("draft", true),
    ("published", false),
    ("unlisted", true),
    ("private", true),
    ("noindex", true),
    ("search", false),
    ("search.exclude", true),
    ("pagefind", false),
    ("in_search_index", false),
];

/// A page may also open with a horizontal rule, and have a second one further down.
fn are_settings(text: &str) -> bool {
    let is_key = |key: &str| !key.trim().contains([' ', '*', '<']);
    let is_setting = |line: &str| line.split_once([':', '=']).is_some_and(|(key, _)| is_key(key));
    let opens_with_heading = text.starts_with("\n#") || text.starts_with("##");
    let first = text.lines().find(|line| !line.trim().is_empty() && !line.starts_with(['#', '[']));
    !opens_with_heading && first.is_none_or(is_setting)
}

/// Each plain value, under its keys joined by dots. Those in a list share the list's key.
#[derive(Default)]
pub(super) struct FrontMatter(Vec<(String, String)>);

impl FrontMatter {
    /// Also gives the rest of the page. Front matter that cannot be read is an error, since it may
    /// say that the page is a draft.
    pub fn split(page: &str) -> Result<(Self, &str), PageError> {
        let mut lines = page.trim_start_matches('\n').split_inclusive('\n');
        let fence = lines.next().unwrap_or_default();
        let start = page.len() - page.trim_start_matches('\n').len() + fence.len();
        let mut end = start;
        let is_last = |line: &&str| {
            let is_last = line.trim_end() == fence.trim_end() || line.trim_end() == "...";
            end += if is_last { 0 } else { line.len() };
            is_last
        };
        let read = match fence.trim_end() {
            "---" => Self::of_yaml,
            "+++" => Self::of_toml,
            _ => return Ok((Self::default(), page)),
        };
        let Some(last) = lines.find(is_last) else { return Ok((Self::default(), page)) };
        let settings = &page[start..end];
        if !are_settings(settings) {
            return Ok((Self::default(), page));
        }
        let matter = read(settings).map_err(|(line, cause)| PageError {
            line: Some(page[..start].lines().count() + line),
            ..PageError::new(format!("the front matter cannot be read: {cause}"))
        })?;
        Ok((matter, &page[end + last.len()..]))
    }

    /// From the parser's events, so that aliases are never expanded.
    fn of_yaml(yaml: &str) -> Result<Self, (usize, String)> {
        /// An open list, or an open mapping and the key whose value comes next.
        enum Open {
            List,
            Mapping(Option<String>),
        }
        let (mut parser, mut open, mut matter) =
            (Parser::new_from_str(yaml), vec![], Self::default());
        let failed = |error: ScanError| (error.marker().line(), error.info().to_string());
        loop {
            let value = match parser.next_token().map_err(failed)?.0 {
                Event::StreamEnd => return Ok(matter),
                Event::SequenceStart(..) => {
                    open.push(Open::List);
                    continue;
                }
                Event::MappingStart(..) => {
                    open.push(Open::Mapping(None));
                    continue;
                }
                Event::SequenceEnd | Event::MappingEnd => open.pop().and(None),
                Event::Scalar(text, TScalarStyle::Plain, ..) if text == "~" || text == "null" => {
                    None
                }
                Event::Scalar(text, ..) => Some(text),
                Event::Alias(_) => None,
                _ => continue,
            };
            if let Some(Open::Mapping(key @ None)) = open.last_mut() {
                *key = Some(value.unwrap_or_default());
                continue;
            }
            // No setting that matters here lies deeper.
            let keys = open.iter().take(4).filter_map(|open| match open {
                Open::Mapping(key) => key.as_deref(),
                Open::List => None,
            });
            matter.0.extend(value.map(|value| (keys.collect::<Vec<_>>().join("."), value)));
            if let Some(Open::Mapping(key)) = open.last_mut() {
                *key = None;
            }
        }
    }

    fn of_toml(toml: &str) -> Result<Self, (usize, String)> {
        let table = DeTable::parse(toml).map_err(|error| {
            let before = toml.get(..error.span().map_or(0, |span| span.start)).unwrap_or_default();
            (before.matches('\n').count() + 1, error.message().to_string())
        })?;
        let mut matter = Self::default();
        matter.add_toml("", table.get_ref());
        Ok(matter)
    }

    fn add_toml(&mut self, prefix: &str, table: &DeTable) {
        for (key, value) in table {
            let key = format!("{prefix}{}", key.get_ref());
            match value.get_ref() {
                DeValue::String(text) => self.0.push((key, text.to_string())),
                DeValue::Boolean(flag) => self.0.push((key, flag.to_string())),
                DeValue::Table(table) => self.add_toml(&format!("{key}."), table),
                _ => {}
            }
        }
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        let found = self.0.iter().find(|(own, _)| own.eq_ignore_ascii_case(key));
        found.map(|(_, value)| value.trim()).filter(|value| !value.is_empty())
    }

    pub fn is_withheld(&self) -> bool {
        let flag = |key| match &*self.get(key)?.to_ascii_lowercase() {
            "true" | "yes" | "on" => Some(true),
            "false" | "no" | "off" => Some(false),
            _ => None,
        };
        // As `robots: noindex`, or as a `meta` element for the page's head.
        let forbids_robots = |(key, value): &(String, String)| {
            (key.ends_with("robots") || key.ends_with(".content")) && value.contains("noindex")
        };
        WITHHOLDING.iter().any(|&(key, withholds)| flag(key) == Some(withholds))
            || self.get("status").is_some_and(|status| status.eq_ignore_ascii_case("draft"))
            || self.0.iter().any(forbids_robots)
    }

    /// See [`Page::route`](super::page::Page::route).
    pub fn route(&self) -> Option<String> {
        let from_top = |route: &str| format!("/{}", route.trim_start_matches('/'));
        // Jekyll's `/:title/` is a pattern, and `url` may be another site's.
        let is_path = |route: &&str| !route.contains([':', '{']);
        let url = self.get("url").filter(|url| url.starts_with('/'));
        let slug = |slug: &str| if slug.contains('/') { from_top(slug) } else { slug.into() };
        let whole = self.get("permalink").filter(|link| *link != "false").or(url).filter(is_path);
        whole.map(from_top).or_else(|| self.get("slug").filter(is_path).map(slug))
    }
}
