//! Each entry's meaning, as one short vector of bytes.

use xxhash_rust::xxh3::xxh3_64;

use crate::{
    Model,
    kernels::{add_scaled, normalise},
    text::Text,
    vectorised,
};

/// The code for a value of 1. Few values pass a half. Indexes hold these codes.
const SCALE: f32 = 256.0;
/// A body says what it is about at its start. The rest is found by its words.
const BODY_BYTES: usize = 300;
/// A body's part in the vector, beside 1 for a question of `TELLING_WORDS` or more. A shorter
/// question has less in proportion, so that "Help" leaves it to the body.
const BODY_WEIGHT: f32 = 0.5;
const TELLING_WORDS: usize = 5;
/// Between a question and its body: the record separator, which no text has a use for.
const SEPARATOR: char = '\u{1e}';
/// The width of the vector that stands in where a model has none.
const SKETCH_WIDTH: usize = 128;
/// The mean is taken as if there were this many more entries, all at zero. A handful of entries
/// may well share their subject, and would lose it to their own mean.
const UNSEEN_ENTRIES: usize = 20;
/// A mean is cut to this length, which is about that of a help desk's questions. Where most rows are
/// nearly alike, a longer one would leave them only their noise, and make all other rows alike.
const LONGEST_MEAN: f32 = 0.55;

/// All that a row's vector depends on, for [`vectors_of`].
pub(in crate::collection) fn meaning_text(question: &str, body: &str) -> String {
    match &body[..body.floor_char_boundary(BODY_BYTES)] {
        "" => question.into(),
        opening => format!("{question}{SEPARATOR}{opening}"),
    }
}

/// What an index file finds the text's vector by.
pub(in crate::collection) fn saved_key(text: &str) -> u64 {
    let parts = text.splitn(2, SEPARATOR).map(|part| Text::beginning_of(part).as_str().to_owned());
    xxh3_64(Vec::from_iter(parts).join("\n").as_bytes())
}

pub(in crate::collection) fn question_of(text: &str) -> Text {
    Text::beginning_of(text.split_once(SEPARATOR).map_or(text, |(question, _)| question))
}

/// Each text's codes. The caller encodes the questions, since it may have more use for them.
pub(in crate::collection) fn vectors_of(
    model: &Model,
    texts: &[&str],
    search_vectors: impl FnOnce(&[Text]) -> Vec<Vec<f32>>,
) -> Vec<Vec<i8>> {
    let parts = texts.iter().map(|text| text.split_once(SEPARATOR).unwrap_or((text, "")));
    let (questions, mut bodies): (Vec<_>, Vec<_>) = parts
        .map(|(question, body)| (Text::beginning_of(question), Text::beginning_of(body)))
        .unzip();
    let has_body = Vec::from_iter(bodies.iter().map(Text::has_content));
    bodies.retain(Text::has_content);
    let or_sketch =
        |(vector, text): (Vec<f32>, _)| if vector.is_empty() { sketch(text) } else { vector };
    let mut of_bodies = model.search_vectors(&bodies).into_iter().zip(&bodies).map(or_sketch);
    let of_questions = search_vectors(&questions).into_iter().zip(&questions).map(or_sketch);
    let codes = |(place, mut vector): (usize, Vec<f32>)| {
        if let Some(body) = has_body[place].then(|| of_bodies.next()).flatten() {
            let weight =
                questions[place].words.len().min(TELLING_WORDS) as f32 / TELLING_WORDS as f32;
            vector.iter_mut().for_each(|value| *value *= weight);
            add_scaled(&mut vector, BODY_WEIGHT, &body);
            normalise(&mut vector);
        }
        vector.iter().map(|value| (value * SCALE).round().clamp(-127.0, 127.0) as i8).collect()
    };
    of_questions.enumerate().map(codes).collect()
}

/// For the article's network: each run of three bytes is added to one place, with one sign, both
/// from its hash. Texts that are spelled alike then have a high cosine.
fn sketch(text: &Text) -> Vec<f32> {
    let mut sketch = vec![0.0; SKETCH_WIDTH];
    for hash in format!(" {} ", text.as_str()).as_bytes().windows(3).map(xxh3_64) {
        sketch[(hash % SKETCH_WIDTH as u64) as usize] += if hash >> 63 == 0 { 1.0 } else { -1.0 };
    }
    normalise(&mut sketch);
    sketch
}

pub(in crate::collection) struct Vectors {
    /// [entries][width]
    codes: Vec<i8>,
    /// The sum of the entries' codes.
    total: Vec<i64>,
    mean: Vec<f32>,
}

impl Vectors {
    pub fn with_capacity(entries: usize, width: usize) -> Self {
        Self {
            codes: Vec::with_capacity(entries * width),
            total: vec![0; width],
            mean: vec![0.0; width],
        }
    }

    pub fn push(&mut self, codes: &[i8]) {
        self.codes.extend_from_slice(codes);
        let share = 1.0 / (self.len() + UNSEEN_ENTRIES) as f32;
        for ((total, mean), &code) in self.total.iter_mut().zip(&mut self.mean).zip(codes) {
            *total += i64::from(code);
            *mean = *total as f32 * share;
        }
        let length = normalise(&mut self.mean).min(LONGEST_MEAN * SCALE);
        self.mean.iter_mut().for_each(|mean| *mean *= length);
    }

    pub fn width(&self) -> usize {
        self.total.len()
    }

    pub fn len(&self) -> usize {
        self.codes.len() / self.width()
    }

    pub fn all(&self) -> &[i8] {
        &self.codes
    }

    pub fn get(&self, entry: usize) -> &[i8] {
        &self.codes[entry * self.width()..][..self.width()]
    }

    pub fn cosine(&self, codes: &[i8], entry: usize) -> f32 {
        let product = |(&a, &b): (&i8, &i8)| i32::from(a) * i32::from(b);
        let dot: i32 = vectorised!(codes.iter().zip(self.get(entry)).map(product).sum());
        (dot as f32 / (SCALE * SCALE)).clamp(-1.0, 1.0)
    }

    /// Less the collection's mean, and at length 1.
    pub fn centre(&self, codes: &[i8]) -> Vec<f32> {
        let mut values = vec![0.0; codes.len()];
        vectorised!({
            for ((value, &code), mean) in values.iter_mut().zip(codes).zip(&self.mean) {
                *value = f32::from(code) - mean;
            }
            normalise(&mut values);
        });
        values
    }

    pub fn centred(&self, entry: usize) -> Vec<f32> {
        self.centre(self.get(entry))
    }
}
