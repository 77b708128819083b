//! The pages and folders that `index` is given. The caller lends the file system, so the native
//! command and Node's take the same files in the same order.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use serde::Deserialize;

use super::{
    exclude::Exclusions,
    html,
    links::{self, Links, Names, names, shared_start},
    markdown,
    page::{Markup, Page, PageError, Pages, Source},
    selection,
};

/// A page's tree takes about ten times its size in memory.
const MAX_PAGE_BYTES: usize = 100_000_000;

/// Each error is the system's own message.
pub trait Disk {
    /// Each name in a folder, in any order, and whether it is a folder and not a link to one.
    /// `None` if there is no such folder.
    fn list(&self, path: &str) -> Result<Option<Vec<(String, bool)>>, String>;
    fn read(&self, path: &str) -> Result<Vec<u8>, String>;
    /// The absolute path, with no links in it.
    fn real_path(&self, folder: &str) -> Result<String, String>;
}

/// The arguments of `index`, as they were typed.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Request {
    pub inputs: Vec<String>,
    pub out: String,
    pub base_url: Option<String>,
    pub exclude: Vec<String>,
}

/// Why a file gave no entries.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reason {
    Excluded,
    Unpublished,
    Withheld,
    Built,
    Empty,
}

impl Reason {
    fn wording(self) -> &'static str {
        match self {
            Self::Excluded => "that --exclude names",
            Self::Unpublished => "named as drafts, partials or error pages",
            Self::Withheld => "marked as a draft or noindex",
            Self::Built => "of Markdown whose HTML is there too",
            Self::Empty => "with no title, headings or questions to take",
        }
    }
}

/// A folder, or a single page.
struct Input {
    /// Its place among all the inputs.
    place: usize,
    /// As it was typed, with a last `/` unless it is empty.
    folder: String,
    top: Names,
    /// From the folder.
    files: Vec<(String, Markup)>,
    is_site: bool,
    notices: Vec<String>,
    /// The first such file, and how many there are.
    left_out: BTreeMap<Reason, (String, usize)>,
}

/// For each input its pages, or `None` if it is neither a folder nor a page.
pub fn gather(request: &Request, disk: &impl Disk) -> Result<Vec<Option<Pages>>, PageError> {
    let mut exclusions = Exclusions::new(&request.exclude)?;
    let found =
        request.inputs.iter().enumerate().map(|(place, path)| Input::find(place, path, disk));
    let mut inputs: Vec<Input> = found.filter_map(Result::transpose).collect::<Result<_, _>>()?;
    let mut gathered = vec![None; request.inputs.len()];
    if inputs.is_empty() {
        let flag = request.base_url.as_ref().map(|_| "--base-url");
        return match flag.or(request.exclude.first().map(|_| "--exclude")) {
            Some(flag) => Err(PageError::new(format!(
                "{flag} is for pages, and no input is a page or a folder"
            ))),
            None => Ok(gathered),
        };
    }
    check_apart(&inputs, request)?;
    let (links, link_notice) = choose_links(&inputs, request, disk)?;
    let (mut sources, mut counts) = (Vec::new(), Vec::new());
    for input in &mut inputs {
        let read = input.read(&links, &mut exclusions, disk)?;
        counts.push(read.len());
        sources.extend(read);
    }
    let unused = exclusions.unused().map(|pattern| format!("--exclude {pattern} matches no page"));
    let mut general: Vec<String> =
        unused.chain(selection::select(&mut sources)).chain(link_notice).collect();
    let mut sources = sources.into_iter();
    for (input, count) in inputs.into_iter().zip(counts) {
        let place = input.place;
        let mut pages = input.finish(sources.by_ref().take(count));
        pages.notices.append(&mut general);
        gathered[place] = Some(pages);
    }
    check_not_empty(&gathered, request)?;
    Ok(gathered)
}

pub(super) fn parse(text: &str, markup: Markup) -> Result<Page, PageError> {
    if text.len() > MAX_PAGE_BYTES {
        return Err(PageError::new(format!("a page may have {} MB", MAX_PAGE_BYTES / 1_000_000)));
    }
    let text = text.trim_start_matches('\u{feff}');
    if markup == Markup::Html { Ok(html::read(text)) } else { markdown::read(text, markup) }
}

fn decode(bytes: &[u8], markup: Markup) -> Result<Page, PageError> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    if is_malformed {
        let line = text.split('\u{fffd}').next().map(|before| before.matches('\n').count() + 1);
        return Err(PageError {
            line,
            ..PageError::new("this is not UTF-8; save the page as UTF-8")
        });
    }
    parse(&text, markup)
}

fn failed(path: &str) -> impl FnOnce(String) -> PageError {
    move |cause| PageError::new(cause).in_file(path)
}

/// The folder, with its last separator, and the name.
fn split_path(path: &str) -> (&str, &str) {
    path.split_at(path.rfind(['/', '\\']).map_or(0, |separator| separator + 1))
}

fn real_names(folder: &str, disk: &impl Disk) -> Result<Names, String> {
    Ok(names(&disk.real_path(if folder.is_empty() { "." } else { folder })?))
}

impl Input {
    fn find(place: usize, path: &str, disk: &impl Disk) -> Result<Option<Self>, PageError> {
        let is_site = disk.list(path).map_err(failed(path))?.is_some();
        let (folder, files) = if is_site {
            let folder = format!("{}/", path.trim_end_matches(['/', '\\']));
            let files = walk(&folder, disk)?;
            (folder, files)
        } else if let Some(markup) = Markup::of_file(path) {
            let (folder, name) = split_path(path);
            (folder.into(), vec![(name.into(), markup)])
        } else {
            return Ok(None);
        };
        let top = real_names(&folder, disk).map_err(failed(path))?;
        let (notices, left_out) = Default::default();
        Ok(Some(Self { place, folder, top, files, is_site, notices, left_out }))
    }

    fn leave_out(&mut self, reason: Reason, file: &str) {
        self.left_out.entry(reason).or_insert_with(|| (file.into(), 0)).1 += 1;
    }

    fn read(
        &mut self,
        links: &Links,
        exclusions: &mut Exclusions,
        disk: &impl Disk,
    ) -> Result<Vec<Source>, PageError> {
        let files = std::mem::take(&mut self.files);
        let built = files.iter().filter(|(_, markup)| *markup == Markup::Html);
        let built: FxHashSet<&str> = built.map(|(file, _)| page_name(file)).collect();
        let mut sources = Vec::new();
        for (file, markup) in &files {
            let reason = if exclusions.match_file(&self.folder, file) {
                Some(Reason::Excluded)
            } else if self.is_site && is_unpublished(file, *markup) {
                Some(Reason::Unpublished)
            } else {
                (*markup != Markup::Html && built.contains(page_name(file)))
                    .then_some(Reason::Built)
            };
            if let Some(reason) = reason {
                self.leave_out(reason, file);
                continue;
            }
            let path = format!("{}{file}", self.folder);
            match decode(&disk.read(&path).map_err(failed(&path))?, *markup) {
                Ok(page) if self.is_site && page.is_withheld => {
                    self.leave_out(Reason::Withheld, file)
                }
                Ok(page) => {
                    let names = [self.top.clone(), names(file)].concat();
                    let address = Some(links.address(&names, &self.top, *markup, &page));
                    sources.push(Source {
                        page,
                        address,
                        name: file.clone(),
                        is_in_site: self.is_site,
                    });
                }
                Err(error) if self.is_site => {
                    self.notices.push(format!("left out {}", error.in_file(file)))
                }
                Err(error) => return Err(error.in_file(&path)),
            }
        }
        Ok(sources)
    }

    fn finish(mut self, sources: impl Iterator<Item = Source>) -> Pages {
        let (mut entries, mut pages) = (Vec::new(), 0);
        for source in sources {
            let notice = source.page.notice.as_ref();
            self.notices.extend(notice.map(|notice| format!("{}: {notice}", source.name)));
            if source.page.sections.is_empty() {
                self.leave_out(Reason::Empty, &source.name);
            } else {
                pages += 1;
                entries.extend(links::entries(source));
            }
        }
        let taken = match (pages, self.left_out.len() + self.notices.len()) {
            (0, 0) => "there is no HTML or Markdown in it".into(),
            _ => format!("took {} entries from {pages} page(s)", entries.len()),
        };
        let left_out = self.left_out.iter().map(|(reason, (file, count))| {
            let more = if *count > 1 { " and others" } else { "" };
            format!("left out {count} page(s) {}: {file}{more}", reason.wording())
        });
        let notices = self.is_site.then_some(taken).into_iter().chain(left_out).chain(self.notices);
        Pages { entries, is_site: self.is_site, notices: notices.collect() }
    }
}

/// The pages under a folder, sorted by their paths.
fn walk(top: &str, disk: &impl Disk) -> Result<Vec<(String, Markup)>, PageError> {
    let (mut folders, mut files) = (vec![String::new()], Vec::new());
    while let Some(folder) = folders.pop() {
        let path = format!("{top}{folder}");
        let listed = disk.list(&path).map_err(failed(&path))?.unwrap_or_default();
        // A site that was indexed before has a copy of our package, whose README is no page of it.
        let has = |wanted: &str| listed.iter().any(|(name, _)| name == wanted);
        if !folder.is_empty() && has("asked-before.js") && has("package.json") {
            continue;
        }
        for (name, is_folder) in listed {
            if name.starts_with('.') || name == "node_modules" {
                continue;
            }
            if is_folder {
                folders.push(format!("{folder}{name}/"));
            } else if let Some(markup) = Markup::of_file(&name) {
                files.push((format!("{folder}{name}"), markup));
            }
        }
    }
    files.sort_unstable_by(|first, second| first.0.cmp(&second.0));
    Ok(files)
}

/// The same for `faq.md`, `faq.html`, `faq.html.md` and `faq/index.html`.
fn page_name(file: &str) -> &str {
    let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem).trim_end_matches(".html");
    stem.strip_suffix("/index").unwrap_or(stem)
}

/// Generators keep drafts, partials and their own files under names that start with `_`.
fn is_unpublished(file: &str, markup: Markup) -> bool {
    let is_private = |name: &str| {
        (name.starts_with('_') && !name.starts_with("_index."))
            || (markup != Markup::Html && name.eq_ignore_ascii_case("drafts"))
    };
    // Deeper in a site, `errors/404` may be a page about that error.
    file.split('/').any(is_private) || matches!(page_name(file), "404" | "500")
}

/// A shell turns `--exclude dist/private/*` into further inputs, which must not then be published.
fn check_apart(inputs: &[Input], request: &Request) -> Result<(), PageError> {
    for site in inputs.iter().filter(|input| input.is_site) {
        let is_inside =
            |other: &&Input| other.place != site.place && other.top.starts_with(&site.top);
        if let Some(inside) = inputs.iter().find(is_inside) {
            let cause = format!(
                "it is in {}, which is an input too. If it came from a pattern for --exclude, put that in quotes",
                site.folder
            );
            return Err(PageError::new(cause).in_file(&request.inputs[inside.place]));
        }
    }
    Ok(())
}

/// Also gives a notice, where the links rest on how the folders will be published.
fn choose_links(
    inputs: &[Input],
    request: &Request,
    disk: &impl Disk,
) -> Result<(Links, Option<String>), PageError> {
    let mut top = inputs[0].top.clone();
    inputs.iter().for_each(|input| top.truncate(shared_start(&top, &input.top)));
    if let Some(base) = &request.base_url {
        return Ok((Links::under(base, top)?, None));
    }
    let unwritable = |cause| PageError::new(format!("cannot write {}: {cause}", request.out));
    let index = match &*request.out {
        "-" => top.clone(),
        out => real_names(split_path(out).0, disk).map_err(unwritable)?,
    };
    if index.starts_with(&top) {
        return Ok((Links::from(index), None));
    }
    // Markdown beside the index's folder is the source of that folder. And a way through the file
    // system's root would publish the names of local folders, and lead nowhere on a host.
    let is_source = inputs.iter().flat_map(|input| &input.files).all(|file| file.1 != Markup::Html);
    let shared = shared_start(&index, &top);
    let is_above = shared == index.len();
    let (origin, assumed) = if shared <= 1 || (is_source && !is_above) {
        (top, "it will be published at the top of these pages")
    } else {
        (index, "both will be published just as they lie")
    };
    let notice = format!(
        "the index lies outside the pages' folder, and its links assume that {assumed}. If not, give --base-url"
    );
    Ok((Links::from(origin), Some(notice).filter(|_| inputs[0].is_site || !is_above)))
}

/// Only the notices can say why pages gave nothing, so they go into the error.
fn check_not_empty(gathered: &[Option<Pages>], request: &Request) -> Result<(), PageError> {
    if gathered.iter().any(|pages| pages.as_ref().is_none_or(|pages| !pages.entries.is_empty())) {
        return Ok(());
    }
    let notices = gathered.iter().flatten().zip(&request.inputs).flat_map(|(pages, name)| {
        pages.notices.iter().map(move |notice| format!("{name}: {notice}"))
    });
    let notices: Vec<String> = notices.collect();
    Err(PageError::new(format!("there are no questions to index ({})", notices.join("; "))))
}
