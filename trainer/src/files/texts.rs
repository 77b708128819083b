//! Text to learn from, as people have it: plain lines, pairs, classes and linked issues.

use std::{
    fs,
    io::{BufRead, BufReader},
    path::Path,
};

use anyhow::{Context, Result, ensure};
use rustc_hash::{FxHashMap, FxHashSet};
use shared::table::{Questions, Row, Scale};
use xxhash_rust::xxh3::xxh3_64;

use super::{
    clusters::Clusters,
    input,
    pairs::{self, PairFile, ReadOptions},
};

/// A ranker is fitted on this many real duplicates of a file, if it has them. Any more train pairs.
const HELD_OUT_DUPLICATES: usize = 300;
const LINK_COLUMNS: [&str; 3] = ["duplicate_of", "duplicates", "dupe_of"];
const CLASS_COLUMNS: [&str; 4] = ["class", "intent", "label", "category"];

#[derive(Clone)]
pub struct Pair {
    pub questions: [String; 2],
    pub label: f32,
}

impl Pair {
    /// The same for a pair and its reverse.
    pub fn in_order(&self) -> [&str; 2] {
        let [first, second] = self.questions.each_ref().map(String::as_str);
        [first.min(second), first.max(second)]
    }
}

pub struct Source {
    pub name: String,
    pub content: Content,
}

pub enum Content {
    Lines(Vec<String>),
    Pairs(Vec<Pair>),
    Classes(Labelled),
}

/// A collection whose duplicates are known. A row that has none is alone in its class.
#[derive(Clone)]
pub struct Labelled {
    pub name: String,
    pub rows: Vec<LabelledRow>,
    /// The classes are intents, such as "play music", which are wider than duplicates.
    pub broad: bool,
}

#[derive(Clone)]
pub struct LabelledRow {
    pub question: String,
    pub body: String,
    pub class: u32,
}

impl Source {
    pub fn questions(&self) -> Box<dyn Iterator<Item = &str> + '_> {
        match &self.content {
            Content::Lines(lines) => Box::new(lines.iter().map(String::as_str)),
            Content::Pairs(pairs) => {
                Box::new(pairs.iter().flat_map(|pair| &pair.questions).map(String::as_str))
            }
            Content::Classes(labelled) => Box::new(labelled.rows.iter().map(|row| &*row.question)),
        }
    }

    /// Takes some of its duplicates away, as a collection.
    pub fn hold_out(&mut self) -> Option<Labelled> {
        match &mut self.content {
            Content::Lines(_) => None,
            Content::Pairs(pairs) => {
                let stride = (pairs.len() / HELD_OUT_DUPLICATES).max(5) as u64;
                let is_held = |pair: &mut Pair| {
                    pair.label == 1.0
                        && xxh3_64(pair.questions[0].as_bytes()).is_multiple_of(stride)
                };
                let held: Vec<Pair> = pairs.extract_if(.., is_held).collect();
                Some(Labelled::of_pairs(&self.name, &held))
            }
            Content::Classes(labelled) => {
                let mut classes: Vec<u32> =
                    labelled.classes().iter().map(|rows| rows[0].class).collect();
                classes.sort_by_key(|class| xxh3_64(&class.to_le_bytes()));
                let third = classes.len() / 3;
                let held = if labelled.broad { third } else { third.max(HELD_OUT_DUPLICATES) };
                let trained: FxHashSet<u32> = classes.into_iter().skip(held).collect();
                let mut collection = labelled.clone();
                collection.rows.retain(|row| !trained.contains(&row.class));
                // They stay as text, each in a class of its own.
                for (row, own) in labelled.rows.iter_mut().zip((0..=u32::MAX).rev()) {
                    if !trained.contains(&row.class) {
                        row.class = own;
                    }
                }
                Some(collection)
            }
        }
    }
}

impl Labelled {
    /// The pairs' distinct questions, in the classes that chains of duplicates make.
    pub fn of_pairs(name: &str, pairs: &[Pair]) -> Self {
        let (mut questions, mut places) = (Vec::new(), FxHashMap::default());
        let mut links = Vec::new();
        for pair in pairs {
            let link = pair.questions.each_ref().map(|question| {
                *places.entry(question).or_insert_with(|| {
                    questions.push(question.clone());
                    questions.len() - 1
                })
            });
            links.extend((pair.label >= 0.5).then_some(link));
        }
        let clusters = Clusters::new(questions.len(), links);
        let row = |(place, question)| LabelledRow {
            question,
            body: String::new(),
            class: clusters.of(place) as u32,
        };
        Self {
            name: name.into(),
            rows: questions.into_iter().enumerate().map(row).collect(),
            broad: false,
        }
    }

    /// The classes that have two rows or more.
    pub fn classes(&self) -> Vec<Vec<&LabelledRow>> {
        let mut rows: Vec<&LabelledRow> = self.rows.iter().collect();
        rows.sort_by_key(|row| row.class);
        let classes = rows.chunk_by(|a, b| a.class == b.class);
        classes.filter(|rows| rows.len() > 1).map(<[_]>::to_vec).collect()
    }
}

/// Labels in any form that people have them.
pub enum Labels {
    Pairs(Vec<Pair>, Scale),
    Classes(Labelled),
}

/// A file is of classes if it has no pairs, and has a column of classes or of links.
pub fn read_labels(path: &Path, options: &ReadOptions) -> Result<Labels> {
    match PairFile::open(path, options) {
        Ok(file) => pairs_of(file).map(|(pairs, scale)| Labels::Pairs(pairs, scale)),
        // Standard input cannot be read twice.
        Err(error) if !path.is_file() || options.columns.len() > 1 => Err(error),
        Err(error) => read_classes(path, options)?.map(Labels::Classes).ok_or(error),
    }
}

pub fn read_pairs(path: &Path, options: &ReadOptions) -> Result<(Vec<Pair>, Scale)> {
    pairs_of(PairFile::open(path, options)?)
}

/// Pairs with no other column are duplicates. Any other column might be a label by another name.
fn pairs_of(mut file: PairFile) -> Result<(Vec<Pair>, Scale)> {
    let is_bare = file.reader.header().len() == 2 + usize::from(file.reader.id_column().is_some());
    if is_bare {
        log!("{}: it has no labels, so every pair is taken as a duplicate", file.name);
    } else {
        file = file.with_labels();
    }
    let mut pairs = Vec::new();
    let to_pair = |row: &pairs::Row| Pair {
        questions: row.pair.questions().map(str::to_owned),
        label: if is_bare { 1.0 } else { row.label },
    };
    file.process(
        |rows| Ok(rows.iter().map(to_pair).collect::<Vec<_>>()),
        |chunk| {
            pairs.extend(chunk);
            Ok(())
        },
    )?;
    Ok((pairs, file.reader.scale().unwrap_or(Scale::Binary)))
}

/// Every file of a folder, in the order of their names.
pub fn read_folder(folder: &Path) -> Result<Vec<Source>> {
    let list = || fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>();
    let mut paths = list().with_context(|| format!("--texts: {}", folder.display()))?;
    let file_name = |path: &Path| path.file_name().unwrap_or_default().display().to_string();
    paths.retain(|path| path.is_file() && !file_name(path).starts_with('.'));
    paths.sort();
    ensure!(!paths.is_empty(), "--texts: there are no files in {}", folder.display());
    let read = |path: &Path| {
        let name = file_name(path);
        let content = if name.trim_end_matches(".gz").ends_with(".txt") {
            Content::Lines(read_lines(path).with_context(|| input::name(path))?)
        } else {
            match read_labels(path, &ReadOptions::default())? {
                Labels::Pairs(pairs, _) => Content::Pairs(pairs),
                Labels::Classes(labelled) => Content::Classes(labelled),
            }
        };
        Ok(Source { name, content })
    };
    paths.iter().map(|path| read(path)).collect()
}

fn read_lines(path: &Path) -> Result<Vec<String>> {
    let lines = (1..).zip(BufReader::new(input::open(path)?).lines());
    lines
        .map(|(number, line)| line.with_context(|| format!("line {number}")))
        .filter(|line| !line.as_ref().is_ok_and(|line| line.trim().is_empty()))
        .collect()
}

/// `None` for a file that has neither a column of classes nor one of links.
fn read_classes(path: &Path, options: &ReadOptions) -> Result<Option<Labelled>> {
    let questions = super::questions::read_all(&[path], Vec::new(), &options.choice(), "--")?;
    let column = |names: &[&str]| names.iter().find_map(|name| questions.column(name));
    let (classes, broad) = match (column(&LINK_COLUMNS), column(&CLASS_COLUMNS)) {
        (Some(links), _) => (linked_classes(&questions, links), false),
        (None, Some(class)) => (named_classes(&questions, class), true),
        (None, None) => return Ok(None),
    };
    let labelled = |(row, class): (Row, u32)| LabelledRow {
        question: row.question().into(),
        body: row.body().into(),
        class,
    };
    let rows = questions.rows().zip(classes).map(labelled).collect();
    Ok(Some(Labelled { name: input::name(path), rows, broad }))
}

/// Each row's class is the number of the first row with its name.
fn named_classes(questions: &Questions, column: usize) -> Vec<u32> {
    let mut first_rows = FxHashMap::default();
    let class = |(row, number): (Row, u32)| match row.cell(column).trim() {
        "" => number,
        name => *first_rows.entry(name.to_owned()).or_insert(number),
    };
    questions.rows().zip(0..).map(class).collect()
}

/// Rows that chains of links join are one class, also through an issue that the file lacks.
fn linked_classes(questions: &Questions, column: usize) -> Vec<u32> {
    let mut places: FxHashMap<String, usize> =
        questions.rows().map(|row| row.id().into_owned()).zip(0..).collect();
    let (mut links, mut count) = (Vec::new(), questions.len());
    for (own, row) in questions.rows().enumerate() {
        let targets = row.cell(column).split([',', ';', ' ']).filter(|id| !id.is_empty());
        for target in targets.map(|id| id.trim_start_matches('#')) {
            let other = *places.entry(target.into()).or_insert_with(|| {
                count += 1;
                count - 1
            });
            links.push([own, other]);
        }
    }
    let joined = Clusters::new(count, links);
    (0..questions.len()).map(|row| joined.of(row) as u32).collect()
}
