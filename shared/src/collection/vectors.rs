//! Each entry as one short vector of bytes, and the exact search among them.

use std::sync::OnceLock;

use super::spelling::Spelling;
use crate::{
    kernels::{self, Level, Linear, Precision, Quantized},
    parallel, vectorised,
};

/// Spelling's share of a likeness. Meaning has the rest.
const SPELLING_SHARE: f32 = 0.3;
const SKETCH_WIDTH: usize = 128;
/// The code for a value of 1 in a search vector. Few values pass a half. Indexes hold these codes.
const MEANING_SCALE: f32 = 256.0;
/// The dot product of an entry with itself.
const ONE: f32 = MEANING_SCALE * MEANING_SCALE / (1.0 - SPELLING_SHARE);
/// Entries in one matrix. Their weights then stay in a core's cache.
pub(super) const BLOCK: usize = 512;

fn code(value: f32) -> i8 {
    value.round().clamp(-127.0, 127.0) as i8
}

pub(super) fn meaning_codes(search_vector: &[f32]) -> Vec<i8> {
    search_vector.iter().map(|value| code(value * MEANING_SCALE)).collect()
}

/// A model of the article's recipe has no search vector, so spelling is all that there is.
pub(super) fn vector(mut meaning: Vec<i8>, spelling: &Spelling) -> Vec<i8> {
    let scale = (ONE * SPELLING_SHARE).sqrt();
    meaning.extend(spelling.sketch::<SKETCH_WIDTH>().map(|value| code(value * scale)));
    meaning
}

pub(super) struct Vectors {
    /// [entries][width]
    codes: Vec<i8>,
    width: usize,
    /// The sum of the entries' search vectors.
    total: Vec<i64>,
    /// Made when first searched, so that a collection which has a graph never holds them.
    blocks: Vec<OnceLock<Linear>>,
}

impl Vectors {
    pub fn with_capacity(entries: usize, meaning_width: usize) -> Self {
        let width = meaning_width + SKETCH_WIDTH;
        let blocks = (0..entries.div_ceil(BLOCK)).map(|_| OnceLock::new()).collect();
        Self {
            codes: Vec::with_capacity(entries * width),
            width,
            total: vec![0; meaning_width],
            blocks,
        }
    }

    pub fn push(&mut self, vector: &[i8]) {
        self.codes.extend_from_slice(vector);
        self.total.iter_mut().zip(vector).for_each(|(total, &code)| *total += i64::from(code));
    }

    pub fn len(&self) -> usize {
        self.codes.len() / self.width
    }

    pub fn get(&self, entry: usize) -> &[i8] {
        &self.codes[entry * self.width..][..self.width]
    }

    pub fn meaning(&self, entry: usize) -> &[i8] {
        &self.get(entry)[..self.width - SKETCH_WIDTH]
    }

    /// The likeness, from -1 to 1, of a dot product of 1.
    fn unit(&self) -> f32 {
        if self.width == SKETCH_WIDTH { 1.0 / (ONE * SPELLING_SHARE) } else { 1.0 / ONE }
    }

    pub fn likeness(&self, first: usize, second: usize) -> f32 {
        dot(self.get(first), self.get(second)) * self.unit()
    }

    /// The cosine of the search vectors, if the model has them.
    pub fn closeness(&self, vector: &[i8], entry: usize) -> Option<f32> {
        let meaning = self.meaning(entry);
        (!meaning.is_empty()).then(|| dot(vector, meaning) / (MEANING_SCALE * MEANING_SCALE))
    }

    /// As [`Self::closeness`], seen from halfway to the entries' mean.
    pub fn contrast(&self, vector: &[i8], entry: usize) -> Option<f32> {
        let share = 0.5 / self.len() as f32;
        let [first, second] = [vector, self.get(entry)].map(|codes| {
            let centred = |(&code, &total): (&i8, &i64)| f32::from(code) - share * total as f32;
            let mut values: Vec<f32> = codes.iter().zip(&self.total).map(centred).collect();
            kernels::normalise(&mut values);
            values
        });
        (!first.is_empty()).then(|| kernels::dot(&first, &second))
    }

    /// Makes every block's matrix, which would otherwise slow the first scan.
    pub fn prepare(&self) {
        parallel::map(&Vec::from_iter(0..self.blocks.len()), |&block| {
            self.block(block);
        });
    }

    fn block(&self, block: usize) -> &Linear {
        self.blocks[block].get_or_init(|| self.matrix(block))
    }

    fn matrix(&self, block: usize) -> Linear {
        let codes = self.codes.chunks(BLOCK * self.width).nth(block).unwrap_or_default();
        let weight = Quantized {
            precision: Precision::EightBits,
            columns: self.width,
            codes: codes.iter().map(|&code| code as u8).collect(),
            scales: vec![self.unit(); codes.len() / self.width],
        };
        Linear::new(&weight, &[], Level::new())
    }
}

fn dot(first: &[i8], second: &[i8]) -> f32 {
    let product = |(&a, &b): (&i8, &i8)| i32::from(a) * i32::from(b);
    vectorised!(first.iter().zip(second).map(product).sum::<i32>()) as f32
}

/// Offers each query's shortlist every entry of the blocks that begin before `end`.
pub(super) fn scan(vectors: &Vectors, queries: &[&[i8]], end: usize, shortlists: &mut [Shortlist]) {
    let queries: Vec<f32> = queries.concat().into_iter().map(f32::from).collect();
    for block in 0..end.div_ceil(BLOCK) {
        let matrix = vectors.block(block);
        let likenesses = matrix.apply(&queries);
        for (shortlist, likenesses) in
            shortlists.iter_mut().zip(likenesses.chunks(matrix.outputs()))
        {
            for (start, run) in (block * BLOCK..).step_by(16).zip(likenesses.chunks(16)) {
                // With no early exit this is a few vector instructions, and nearly always false.
                if run.iter().fold(false, |any, &likeness| any | (likeness > shortlist.floor)) {
                    (start..)
                        .zip(run)
                        .for_each(|(entry, &likeness)| shortlist.offer(entry, likeness));
                }
            }
        }
    }
}

/// The likest entries so far, with only a few of any one template.
#[derive(Clone)]
pub(super) struct Shortlist<'a> {
    /// The likest first.
    pub entries: Vec<(usize, f32)>,
    pub length: usize,
    /// An entry must be liker than this.
    pub floor: f32,
    /// Only the entries before this one may be on it.
    pub before: usize,
    pub templates: &'a [Option<u32>],
    pub of_one_template: usize,
}

impl Shortlist<'_> {
    pub fn offer(&mut self, entry: usize, likeness: f32) {
        if likeness <= self.floor || entry >= self.before {
            return;
        }
        if let Some(template) = self.templates[entry] {
            let of_template = |at: &usize| self.templates[self.entries[*at].0] == Some(template);
            match (0..self.entries.len()).filter(of_template).nth(self.of_one_template - 1) {
                Some(last) if self.entries[last].1 >= likeness => return,
                Some(last) => drop(self.entries.remove(last)),
                None => {}
            }
        }
        let place = self.entries.partition_point(|&(_, other)| other >= likeness);
        self.entries.insert(place, (entry, likeness));
        self.entries.truncate(self.length);
        if self.entries.len() == self.length {
            self.floor = self.entries[self.length - 1].1;
        }
    }
}
