//! Rows that read the same share one entry.

use std::cmp::Reverse;

use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use crate::{
    Model, parallel,
    table::{Questions, Row},
    text::Text,
};

pub(in crate::collection) struct Entry {
    /// Never empty.
    pub rows: Box<[u32]>,
    /// It asks what the entry before it asks, and differs only in its answer.
    pub is_copy: bool,
    pub is_english: bool,
}

/// The most repeated come first, and then those of fewest pieces: short, and rightly spelled. That
/// makes for plain representatives, and for the same groups in whatever order the rows come.
pub(in crate::collection) struct Entries {
    list: Vec<Entry>,
    /// An empty row has none.
    of_row: Vec<Option<u32>>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Key {
    pieces: usize,
    /// Hashes of the question with its body, and of the answer.
    asked: u128,
    answer: u64,
    row: u32,
    is_english: bool,
}

impl Key {
    fn new(model: &Model, row: Row) -> Option<Self> {
        if row.question().is_empty() && row.body().is_empty() {
            return None;
        }
        let text = Text::beginning_of(row.question());
        let mut asked = Xxh3::new();
        let question = if text.cut || !text.has_content() { row.question() } else { text.as_str() };
        for part in [question].into_iter().chain(row.body().split_whitespace()) {
            asked.update(part.as_bytes());
            asked.update(b"\n");
        }
        Some(Self {
            pieces: model.vocabulary().tokens(&text.words).len(),
            asked: asked.digest128(),
            answer: xxh3_64(row.answer().as_bytes()),
            row: row.place as u32,
            is_english: model.is_english(&text),
        })
    }
}

impl Entries {
    pub fn new(model: &Model, questions: &Questions) -> Self {
        let places = Vec::from_iter(0..questions.len());
        let keys = parallel::map(&places, |&place| Key::new(model, questions.row(place)));
        let mut keys = Vec::from_iter(keys.into_iter().flatten());
        keys.sort_unstable();
        let mut copies = Vec::from_iter(keys.chunk_by(|a, b| a.asked == b.asked));
        copies.sort_by_key(|copies| Reverse(copies.len()));

        let (mut list, mut of_row) = (Vec::new(), vec![None; questions.len()]);
        for copies in copies {
            let mut answers = Vec::from_iter(copies.chunk_by(|a, b| a.answer == b.answer));
            answers.sort_by_key(|keys| keys[0].row);
            for (place, keys) in answers.into_iter().enumerate() {
                keys.iter().for_each(|key| of_row[key.row as usize] = Some(list.len() as u32));
                let rows = keys.iter().map(|key| key.row).collect();
                list.push(Entry { rows, is_copy: place > 0, is_english: keys[0].is_english });
            }
        }
        Self { list, of_row }
    }

    /// The first of an entry's rows.
    pub fn row<'a>(&self, questions: &'a Questions, entry: usize) -> Row<'a> {
        questions.row(self.list[entry].rows[0] as usize)
    }

    pub fn of_row(&self, row: usize) -> Option<usize> {
        self.of_row[row].map(|entry| entry as usize)
    }
}

impl std::ops::Deref for Entries {
    type Target = [Entry];

    fn deref(&self) -> &[Entry] {
        &self.list
    }
}
