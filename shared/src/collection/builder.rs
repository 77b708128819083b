//! From rows to a collection, in steps short enough to show progress and to stop between.

use std::{
    collections::VecDeque,
    ops::Range,
    sync::{Arc, OnceLock},
};

use super::{
    Collection, Encodings, Progress,
    index::{Entries, Lexicon, Vectors, meaning_text, saved_key},
    order::{Filled, Order},
    rank::is_read_whole,
    shortlist::KMeans,
};
use crate::{
    Model, Note, parallel,
    table::{IndexFile, Questions, TableError},
    text::is_long,
};

/// Entries that one thread encodes, or finds the terms of, in a step.
const ENTRIES_AT_ONCE: usize = 128;
/// Of those, the entries that go through the network together.
const ENCODED_TOGETHER: usize = 32;
/// Encoding takes about this many times as long as finding terms, or cells, does.
const ENCODING_COST: usize = 4;

/// Some entries in a row, and for each its codes if an index has them.
struct Batch {
    entries: Range<usize>,
    saved: Vec<Option<Vec<i8>>>,
}

pub struct Builder {
    model: Arc<Model>,
    questions: Questions,
    entries: Entries,
    /// Those of the files that were indexes, and were made with this model.
    indexes: Vec<IndexFile>,
    encodings: Encodings,
    keeps_encodings: bool,
    /// The orders that are being filled elsewhere, the oldest first.
    ordered: VecDeque<(Batch, Order)>,
    vectors: Vectors,
    lexicon: Lexicon,
    k_means: Option<KMeans>,
}

impl Builder {
    pub fn new(model: Arc<Model>, mut questions: Questions) -> Self {
        let mut indexes = std::mem::take(&mut questions.indexes);
        for index in indexes.extract_if(.., |index| !index.are_from(model.checksum())) {
            let cause = "was made with another model, so its questions are encoded again";
            questions.notices.push(format!("{}: the index {cause}", index.name));
        }
        let width =
            Order { texts: vec![String::new()], with_questions: false }.fill(&model).codes[0].len();
        indexes.retain(|index| index.width() == width);
        let entries = Entries::new(&model, &questions);
        let notices = notices(&questions, &entries);
        questions.notices.extend(notices);
        Self {
            encodings: Encodings::new(entries.len()),
            keeps_encodings: true,
            ordered: VecDeque::new(),
            vectors: Vectors::with_capacity(entries.len(), width),
            lexicon: Lexicon::default(),
            k_means: None,
            model,
            questions,
            entries,
            indexes,
        }
    }

    /// Saves memory where few of the entries will ever meet the pair model. Those that do are then
    /// encoded a second time.
    pub fn without_encodings(self) -> Self {
        Self { keeps_encodings: false, ..self }
    }

    pub fn questions(&self) -> &Questions {
        &self.questions
    }

    fn text(&self, entry: usize) -> String {
        let row = self.entries.row(&self.questions, entry);
        meaning_text(row.question(), row.body())
    }

    fn saved(&self, text: &str) -> Option<Vec<i8>> {
        self.indexes.iter().find_map(|index| index.find(saved_key(text)))
    }

    fn order(&self, first: usize) -> (Batch, Order) {
        let entries = first..self.entries.len().min(first + ENCODED_TOGETHER);
        let (mut saved, mut texts) = (Vec::new(), Vec::new());
        for text in entries.clone().map(|entry| self.text(entry)) {
            let codes = self.saved(&text);
            texts.extend(codes.is_none().then_some(text));
            saved.push(codes);
        }
        let with_questions = self.keeps_encodings && self.encodings.has_room();
        (Batch { entries, saved }, Order { texts, with_questions })
    }

    fn accept(&mut self, Batch { entries, saved }: Batch, Filled { codes, questions }: Filled) {
        let (mut codes, mut questions) = (codes.into_iter(), questions.into_iter());
        for (entry, saved) in entries.zip(saved) {
            let is_whole = is_read_whole(self.entries.row(&self.questions, entry).question());
            if saved.is_none()
                && let Some(question) = questions.next().filter(|_| is_whole)
            {
                self.encodings.offer(entry, question);
            }
            self.vectors.push(&saved.or_else(|| codes.next()).unwrap_or_default());
        }
    }

    /// About how much text is left to encode, to tell whether other workers are worth starting.
    #[doc(hidden)]
    pub fn bytes_to_encode(&self) -> usize {
        let left = self.vectors.len()..self.entries.len();
        if self.indexes.is_empty() { left.map(|entry| self.text(entry).len()).sum() } else { 0 }
    }

    /// For a caller that has workers of its own. It must [`Self::supply`] every order, in turn,
    /// before it takes a step.
    #[doc(hidden)]
    pub fn next_order(&mut self) -> Option<&Order> {
        let first = self.ordered.back().map_or(self.vectors.len(), |(last, _)| last.entries.end);
        let order = (first < self.entries.len()).then(|| self.order(first))?;
        self.ordered.push_back(order);
        self.ordered.back().map(|(_, order)| order)
    }

    /// Takes what [`Order::fill_and_pack`] gave for the oldest order.
    #[doc(hidden)]
    pub fn supply(&mut self, packed: &[f32]) -> Progress {
        if let Some((batch, order)) = self.ordered.pop_front() {
            self.accept(batch, order.unpack(&self.model, packed));
        }
        self.progress()
    }

    fn next_entries(&self, done: usize) -> Vec<usize> {
        (done..self.entries.len()).take(ENTRIES_AT_ONCE * parallel::threads()).collect()
    }

    /// Encodes some more of the questions, which is all that [`Self::to_index`] needs.
    pub fn encode_step(&mut self) -> Progress {
        let entries = self.next_entries(self.vectors.len());
        let fill = |&first: &usize| {
            let (batch, order) = self.order(first);
            (batch, order.fill(&self.model))
        };
        let firsts = Vec::from_iter(entries.into_iter().step_by(ENCODED_TOGETHER));
        for (batch, filled) in parallel::map(&firsts, fill) {
            self.accept(batch, filled);
        }
        Progress { done: self.vectors.len(), total: self.entries.len() }
    }

    fn add_terms(&mut self) {
        let terms = |&entry: &usize| {
            let row = self.entries.row(&self.questions, entry);
            Lexicon::entry_terms(row.question(), row.body(), row.answer())
        };
        for terms in parallel::map(&self.next_entries(self.lexicon.len()), terms) {
            self.lexicon.add(&terms);
        }
    }

    /// Finds some more vectors; after those, terms; and after those, cells.
    pub fn step(&mut self) -> Progress {
        let count = self.entries.len();
        if self.vectors.len() < count {
            self.encode_step();
        } else if self.lexicon.len() < count {
            self.add_terms();
        } else {
            self.k_means.get_or_insert_with(|| KMeans::new(&self.vectors)).step(&self.vectors);
        }
        self.progress()
    }

    fn progress(&self) -> Progress {
        let in_cells = self.k_means.as_ref().map_or(0, KMeans::done);
        let done = ENCODING_COST * self.vectors.len() + self.lexicon.len() + in_cells;
        Progress { done, total: (ENCODING_COST + 2) * self.entries.len() }
    }

    /// Takes any steps that are left.
    pub fn finish(mut self) -> Collection {
        while !self.step().is_done() {}
        self.lexicon.finish();
        Collection {
            cells: self.k_means.unwrap_or_else(|| KMeans::new(&self.vectors)).finish(),
            field_names: OnceLock::new(),
            ids: OnceLock::new(),
            whitening: OnceLock::new(),
            hubness: vec![OnceLock::new(); self.entries.len()],
            model: self.model,
            questions: self.questions,
            entries: self.entries,
            vectors: self.vectors,
            lexicon: self.lexicon,
            encodings: self.encodings,
        }
    }

    /// As [`Collection::to_index`], without the work that only a search needs.
    pub fn to_index(mut self) -> Result<Vec<u8>, TableError> {
        while !self.encode_step().is_done() {}
        index_file(&self.model, &self.questions, &self.entries, &self.vectors)
    }
}

impl Collection {
    /// An index gets published, so build this collection from [`Questions::published`].
    pub fn to_index(&self) -> Result<Vec<u8>, TableError> {
        index_file(&self.model, &self.questions, &self.entries, &self.vectors)
    }
}

fn index_file(
    model: &Model,
    questions: &Questions,
    entries: &Entries,
    vectors: &Vectors,
) -> Result<Vec<u8>, TableError> {
    let keys = parallel::map(&Vec::from_iter(0..entries.len()), |&entry| {
        let row = entries.row(questions, entry);
        saved_key(&meaning_text(row.question(), row.body()))
    });
    IndexFile::write(&questions.to_sheet(), model.checksum(), &keys, vectors.all())
}

/// What the user should know of rows that could not be compared as the others are.
fn notices(questions: &Questions, entries: &Entries) -> Vec<String> {
    let empty = questions.len() - entries.iter().map(|entry| entry.rows.len()).sum::<usize>();
    let foreign = entries.iter().filter(|entry| !entry.is_english).map(|entry| entry.rows.len());
    let notices = [
        Note::NothingToCompare.counted(empty, "row"),
        Note::SpellingOnly.counted(foreign.sum(), "row"),
        Note::Cut.counted(questions.rows().filter(|row| is_long(row.question())).count(), "row"),
    ];
    notices.into_iter().flatten().collect()
}
