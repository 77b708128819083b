use std::collections::{BTreeMap, BTreeSet};

use shared::pages::{Disk, Entry, Markup, Pages, Request, gather};

/// Each entry as `question | url | answer`.
pub fn lines(entries: &[Entry]) -> Vec<String> {
    let line = |Entry { question, url, answer }: &Entry| format!("{question} | {url} | {answer}");
    entries.iter().map(|entry| line(entry).trim_end().replace("|  |", "| |")).collect()
}

pub fn read(name: &str, text: &str) -> Vec<String> {
    let markup = Markup::of(text, name.rsplit('.').next().unwrap()).unwrap();
    match Pages::of_one(name, text, markup) {
        Ok(pages) => lines(&pages.entries),
        Err(error) => vec![error.to_string()],
    }
}

/// Reports every page whose entries are not the expected ones.
#[track_caller]
pub fn check(name: &str, cases: &[(&str, &[&str])]) {
    let failure = |(page, expected): &(&str, &[&str])| {
        let found = read(name, page);
        (found != *expected).then(|| format!("{page}\n  gave {found:?}\n  not  {expected:?}"))
    };
    let failures: Vec<String> = cases.iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

/// Files in memory, by their absolute paths. The working folder is `/home/me`.
pub struct Files(BTreeMap<String, Vec<u8>>);

fn absolute(path: &str) -> String {
    let path = if path.starts_with('/') { path.into() } else { format!("/home/me/{path}") };
    path.split('/').filter(|name| !matches!(*name, "" | ".")).flat_map(|name| ["/", name]).collect()
}

impl Files {
    pub fn new(files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Self {
        let file = |(path, bytes): (&str, &[u8])| (absolute(path), bytes.to_vec());
        Self(files.iter().map(|(path, bytes)| file((path.as_ref(), bytes.as_ref()))).collect())
    }

    /// The arguments are those of `index`. The pages of all the inputs are joined.
    pub fn index(&self, arguments: &str) -> Result<Pages, String> {
        let (mut request, mut words) = (Request::default(), arguments.split(' ').map(String::from));
        while let Some(word) = words.next() {
            match &*word {
                "--out" => request.out = words.next().unwrap(),
                "--base-url" => request.base_url = words.next(),
                "--exclude" => request.exclude.extend(words.next()),
                _ => request.inputs.push(word),
            }
        }
        let mut all = Pages::default();
        for pages in
            gather(&request, self).map_err(|error| error.to_string())?.into_iter().flatten()
        {
            all.entries.extend(pages.entries);
            all.notices.extend(pages.notices);
            all.is_site |= pages.is_site;
        }
        Ok(all)
    }

    pub fn urls(&self, arguments: &str) -> Vec<String> {
        self.index(arguments).unwrap().entries.into_iter().map(|entry| entry.url).collect()
    }
}

impl Disk for Files {
    fn list(&self, path: &str) -> Result<Option<Vec<(String, bool)>>, String> {
        let folder = absolute(path) + "/";
        let inside = self.0.keys().filter_map(|file| file.strip_prefix(&folder));
        let name = |rest: &str| (rest.split('/').next().unwrap().to_string(), rest.contains('/'));
        let names: BTreeSet<_> = inside.map(name).collect();
        // Backwards, since a file system promises no order.
        Ok((!names.is_empty()).then(|| names.into_iter().rev().collect()))
    }

    fn read(&self, path: &str) -> Result<Vec<u8>, String> {
        self.0.get(&absolute(path)).cloned().ok_or("no such file".into())
    }

    fn real_path(&self, folder: &str) -> Result<String, String> {
        Ok(absolute(folder))
    }
}
