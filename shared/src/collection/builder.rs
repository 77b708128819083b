//! From rows to a collection, in steps short enough to show progress and to stop between.

use std::{
    cmp::Reverse,
    sync::{Arc, OnceLock},
};

use super::{
    Boilerplate, Collection, Entry, Progress, Rarity, Vectors, templates,
    vectors::{self, BLOCK},
};
use crate::{
    Model, Note, parallel,
    table::{IndexFile, Questions},
    text::{Text, is_long},
};

pub struct Builder {
    collection: Collection,
    saved: Vec<IndexFile>,
    keeps_encodings: bool,
}

impl Builder {
    pub fn new(model: Arc<Model>, mut questions: Questions) -> Self {
        let mut saved = std::mem::take(&mut questions.indexes);
        for index in saved.extract_if(.., |index| !index.are_from(model.checksum())) {
            let cause = "was made with another model, so its questions are encoded again";
            questions.notices.push(format!("{}: the index {cause}", index.name));
        }
        let boilerplate = Boilerplate::learn(&questions);
        let (entries, rows) = distinct_entries(&questions, &boilerplate, &model);

        let rarity = Rarity::count(&entries);
        let meaning_width = model.encode_text(Text::beginning_of("")).search_vector().len();
        let mut collection = Collection {
            templates: templates::find(&entries, &rarity),
            vectors: Vectors::with_capacity(entries.len(), meaning_width),
            encodings: vec![OnceLock::new(); entries.len()],
            encodings_bytes: 0.into(),
            completions: OnceLock::new(),
            model,
            questions,
            boilerplate,
            rarity,
            entries,
            rows,
        };
        let notices = notices(&collection);
        collection.questions.notices.extend(notices);
        saved.retain(|index| index.width() == meaning_width);
        Self { collection, saved, keeps_encodings: true }
    }

    /// Saves memory where few of the entries will ever meet the pair model. Those that do are then
    /// encoded a second time.
    pub fn without_encodings(self) -> Self {
        Self { keeps_encodings: false, ..self }
    }

    /// Encodes some more of the questions.
    pub fn step(&mut self) -> Progress {
        let collection = &self.collection;
        let (done, total) = (collection.vectors.len(), collection.entries.len());
        let next: Vec<usize> = (done..total.min(done + BLOCK)).collect();
        let vector = |&place: &usize| {
            let entry = &collection.entries[place];
            let saved = self.saved.iter().find_map(|index| index.find(&entry.text));
            let encode = || match self.keeps_encodings {
                true => vectors::meaning_codes(collection.encoding(place).search_vector()),
                false => vectors::meaning_codes(collection.encode(entry).search_vector()),
            };
            vectors::vector(saved.unwrap_or_else(encode), &collection.rarity.spelling(entry))
        };
        for vector in parallel::map(&next, vector) {
            self.collection.vectors.push(&vector);
        }
        Progress { done: done + next.len(), total }
    }

    /// Takes any steps that are left.
    pub fn finish(mut self) -> Collection {
        while self.step().done < self.collection.entries.len() {}
        self.collection
    }
}

/// The most repeated come first, and then those of fewest pieces: short, and rightly spelled. That
/// makes for plain representatives, and for the same groups in whatever order the rows come.
fn distinct_entries(
    questions: &Questions,
    boilerplate: &Boilerplate,
    model: &Model,
) -> (Vec<Entry>, Vec<Vec<u32>>) {
    let places: Vec<u32> = (0..questions.len() as u32).collect();
    let entry = |&place: &u32| {
        let row = questions.row(place as usize);
        let entry = boilerplate.entry(row.question(), row.body())?;
        Some((model.vocabulary().tokens(&entry.text_with("").words).len(), entry, place))
    };
    let mut found: Vec<(usize, Entry, u32)> =
        parallel::map(&places, entry).into_iter().flatten().collect();
    found.sort_unstable_by(|a, b| {
        (a.0, &a.1.text, &a.1.tag, a.2).cmp(&(b.0, &b.1.text, &b.1.tag, b.2))
    });
    let mut entries: Vec<(Entry, Vec<u32>)> = Vec::new();
    for (_, entry, place) in found {
        match entries.last_mut() {
            Some((last, rows)) if (&last.text, &last.tag) == (&entry.text, &entry.tag) => {
                rows.push(place)
            }
            _ => entries.push((entry, vec![place])),
        }
    }
    entries.sort_by_key(|(_, rows)| Reverse(rows.len()));
    entries.into_iter().unzip()
}

/// What the user should know of rows that could not be compared as the others are.
fn notices(collection: &Collection) -> Vec<String> {
    let Collection { questions, model, entries, rows, .. } = collection;
    let unmatched = questions.len() - rows.iter().map(Vec::len).sum::<usize>();
    let blank =
        "There is nothing to compare, as in an empty cell or \"Help\", so they match no other.";
    let is_unreadable =
        |entry: &Entry| !entry.text.is_ascii() && model.is_unreadable(&entry.text_with(""));
    let unreadable = entries.iter().zip(rows).filter(|(entry, _)| is_unreadable(entry));
    let notices = [
        (unmatched > 0).then(|| format!("{unmatched} row(s): {blank}")),
        Note::SpellingOnly.counted(unreadable.map(|(_, rows)| rows.len()).sum(), "row"),
        Note::Cut.counted(questions.rows().filter(|row| is_long(row.question())).count(), "row"),
    ];
    notices.into_iter().flatten().collect()
}
