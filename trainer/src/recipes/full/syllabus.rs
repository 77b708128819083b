//! The texts that the teacher is asked about.
//!
//! They are chosen by hash and not by seed, so that runs share the teacher's cached answers.

use std::sync::Arc;

use rand::{Rng, seq::IndexedRandom};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use shared::{kernels::Matrix, text::is_stop_word, vocabulary::Vocabulary};
use xxhash_rust::xxh3::xxh3_64;

use super::{Corpus, WordNet, corpus::normalised, remix::Remixer};
use crate::{data::Data, files::texts::Content, random::seeded};

/// The teacher's time grows faster than a text's length, and few questions are longer.
const MOST_WORDS: usize = 100;
/// How much of a body is taken to stand with its title, and the length of a part of one.
const PASSAGE_WORDS: usize = 24;

/// By default, a source of 25,000 texts is remixed into about as many more.
const REMIX_DIVISOR: f64 = 750.0;
/// The model-written questions count as a source for every this many, which have about one style.
const WRITTEN_SOURCE: usize = 6_000;

/// `questions` is how many of the main pairs' to take. The other kinds are in proportion to it, so
/// that a small number makes a short run, and the default takes the whole of each.
pub fn texts(
    data: &Data,
    corpus: &Corpus,
    (vocabulary, table): (&Vocabulary, &Matrix),
    wordnet: &WordNet,
    questions: usize,
) -> Vec<Arc<str>> {
    let words: Vec<&str> =
        vocabulary.entries().filter(|entry| entry.starts_with(char::is_alphabetic)).collect();
    let all = |texts: Vec<&str>| texts.into_par_iter().map(normalised).collect();
    let written = data.topics.wordings();
    let others = data.sources.iter().flat_map(|source| source.questions()).chain(written);
    let others = sample(all(others.collect()), 5 * questions);

    let mut texts = sample(corpus.paired().to_vec(), questions);
    texts.extend(with_new_words(corpus.paired(), &texts, questions / 3));
    texts.extend(others);
    let rare: Vec<&str> = wordnet.words.iter().map(String::as_str).collect();
    let varied = texts.par_iter().filter_map(|text| varied(text, [&words, &rare]));
    texts.extend(varied.map(Arc::from).collect::<Vec<_>>());
    texts.extend(remixes(data, vocabulary, table, questions));
    texts.extend(sample(passages(data), questions / 4));
    texts.extend(sample(words.into_iter().map(Arc::from).collect(), questions / 4));
    let definitions = wordnet.definitions.iter().map(String::as_str).collect();
    texts.extend(sample(all(definitions), questions * 3 / 4));

    // The teacher may have seen these with their labels, and must not pass that on.
    let measured = data.valid.iter().chain(&data.test).flat_map(|pair| &pair.questions);
    let unseen: FxHashSet<Arc<str>> = measured.map(|text| normalised(text)).collect();
    texts.retain(|text| {
        !text.is_empty() && text.split(' ').count() <= MOST_WORDS && !unseen.contains(text)
    });
    texts.par_sort_unstable();
    texts.dedup();
    texts
}

/// Each source gives them by the square root of its size, so that no one subject crowds out the rest.
fn remixes(
    data: &Data,
    vocabulary: &Vocabulary,
    table: &Matrix,
    questions: usize,
) -> Vec<Arc<str>> {
    if questions == 0 {
        return Vec::new();
    }
    let written = Vec::from_iter(data.topics.wordings());
    let sources = data.sources.iter().map(|source| Vec::from_iter(source.questions()));
    let remixer = Remixer::new(vocabulary, table);
    let remix = |texts: Vec<&str>| {
        let texts = sample(texts.into_par_iter().map(normalised).collect(), usize::MAX);
        let each = questions as f64 / REMIX_DIVISOR;
        remixer.remix(&texts, each * (texts.len() as f64).sqrt())
    };
    sources.chain(written.chunks(WRITTEN_SOURCE).map(Vec::from)).flat_map(remix).collect()
}

pub fn sample(mut texts: Vec<Arc<str>>, count: usize) -> Vec<Arc<str>> {
    texts.sort_by_cached_key(|text| xxh3_64(text.as_bytes()));
    texts.dedup();
    texts.truncate(count);
    texts
}

pub fn keywords(text: &str) -> String {
    Vec::from_iter(text.split(' ').filter(|word| !is_stop_word(word))).join(" ")
}

/// Some texts again as keywords, half typed, or with other words put in, so that rare pieces are
/// met in sentences too.
fn varied(text: &str, word_lists: [&[&str]; 2]) -> Option<String> {
    let random = &mut seeded(xxh3_64(text.as_bytes()), &[]);
    let mut words: Vec<&str> = text.split(' ').collect();
    match random.random_range(0..16) {
        0 => return Some(keywords(text)),
        1 => words.truncate(words.len() * 2 / 3),
        2..6 => {
            for word in words.iter_mut().filter(|word| !is_stop_word(word)) {
                let list = word_lists[usize::from(random.random_bool(0.2))];
                *word = list.choose(random).filter(|_| random.random_bool(0.35)).unwrap_or(word);
            }
        }
        _ => return None,
    }
    Some(words.join(" "))
}

/// Issues' titles with the beginnings of their bodies, and the bodies' first sentences.
fn passages(data: &Data) -> Vec<Arc<str>> {
    let rows = data.sources.iter().flat_map(|source| match &source.content {
        Content::Classes(labelled) => &labelled.rows[..],
        _ => &[],
    });
    let opening =
        |text: &str| Vec::from_iter(text.split_whitespace().take(PASSAGE_WORDS)).join(" ");
    let mut passages = Vec::new();
    for row in rows.filter(|row| !row.body.is_empty()) {
        passages.push(normalised(&format!("{} {}", row.question, opening(&row.body))));
        passages.extend(row.body.split(". ").take(8).map(|text| normalised(&opening(text))));
    }
    passages
}

/// Up to `count` of `candidates` that each bring a word which the chosen texts hardly have.
fn with_new_words(candidates: &[Arc<str>], chosen: &[Arc<str>], count: usize) -> Vec<Arc<str>> {
    const ENOUGH_USES: usize = 3;
    let mut uses = FxHashMap::<&str, usize>::default();
    chosen
        .iter()
        .flat_map(|text| text.split(' '))
        .for_each(|word| *uses.entry(word).or_default() += 1);
    let mut candidates: Vec<&Arc<str>> = candidates.iter().collect();
    // From the far end of the order that the others were taken in.
    candidates.sort_by_cached_key(|text| !xxh3_64(text.as_bytes()));

    let mut taken = Vec::new();
    for text in candidates {
        let is_new = |word: &str| {
            word.bytes().all(|byte| byte.is_ascii_lowercase())
                && uses.get(word).is_none_or(|&uses| uses < ENOUGH_USES)
        };
        if taken.len() < count && text.split(' ').any(is_new) {
            text.split(' ').for_each(|word| *uses.entry(word).or_default() += 1);
            taken.push(text.clone());
        }
    }
    taken
}
