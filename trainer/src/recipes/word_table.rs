//! Chooses the article's vocabulary, and its vectors, from a file of word vectors.

use std::{cmp::Reverse, path::Path};

use anyhow::{Context, Result, ensure};
use rustc_hash::FxHashMap;
use shared::{
    kernels::Matrix,
    text::{Text, is_stop_word},
    vocabulary::{Unit, Vocabulary},
};

use super::initial::{centre, embedding_table};
use crate::{
    files::{input, vectors::VectorReader},
    progress,
    settings::Settings,
};

struct Entry {
    vector: Vec<f32>,
    /// Where the file first had the word, in any letter case. Files list common words first.
    rank: usize,
    /// False for a stand-in of another case, as "Paris" is for "paris" in GoogleNews.
    exact: bool,
}

/// `counts` has how often each word occurs in the training pairs.
pub fn read(
    path: &Path,
    counts: &FxHashMap<String, usize>,
    settings: &Settings,
) -> Result<(Vocabulary, Matrix)> {
    let entries = scan(path, counts, settings.max_words).with_context(|| input::name(path))?;
    let mut entries: Vec<(String, Entry)> = entries.into_iter().collect();
    let count = |word: &String| counts.get(word).copied().unwrap_or(0);
    // A stop word with no vector is dropped from questions, so pruning must never take one.
    entries.sort_by_cached_key(|(word, entry)| {
        (
            Reverse((count(word) > 0 || is_stop_word(word), is_stop_word(word), count(word))),
            entry.rank,
        )
    });
    entries.truncate(settings.max_words);

    let known = entries.iter().filter(|(word, _)| count(word) > 0).count();
    ensure!(known > 0, "{}: it has none of the training pairs' words", input::name(path));
    let covered: usize = entries.iter().map(|(word, _)| count(word)).sum();
    log!(
        "Vector coverage: {known} of {} training words ({:.1}%), {:.2}% of their uses; {} found in another case; {} other words kept",
        counts.len(),
        100.0 * known as f64 / counts.len() as f64,
        100.0 * covered as f64 / counts.values().sum::<usize>() as f64,
        entries.iter().filter(|(word, entry)| !entry.exact && count(word) > 0).count(),
        entries.len() - known,
    );

    let vocabulary = Vocabulary::new(Unit::Words, entries.iter().map(|(word, _)| word.as_str()));
    let columns = entries[0].1.vector.len();
    let mut vectors = Matrix { columns, values: Vec::with_capacity((entries.len() + 1) * columns) };
    entries.into_iter().for_each(|(_, entry)| vectors.values.extend(entry.vector));
    if settings.centre {
        centre(&mut vectors, known);
    }
    Ok((vocabulary, embedding_table(vectors, known, settings.vector_length)))
}

fn scan(
    path: &Path,
    counts: &FxHashMap<String, usize>,
    max_words: usize,
) -> Result<FxHashMap<String, Entry>> {
    let mut reader = VectorReader::new(input::open(path)?)?;
    let (mut entries, mut others) = (FxHashMap::<String, Entry>::default(), 0);
    let progress = progress::counter("word vectors");
    while let Some(word) = reader.next_word()? {
        progress.inc(1);
        let key = word.to_lowercase();
        let exact = key == word;
        if let Some(entry) = entries.get_mut(&key) {
            if exact && !entry.exact {
                (entry.vector, entry.exact) = (reader.vector()?, true);
            }
            continue;
        }
        let wanted = counts.contains_key(&key) || is_stop_word(&key);
        let can_be_typed = || Text::beginning_of(&key).words.iter().eq([key.as_str()]);
        if wanted || (others < max_words && can_be_typed()) {
            others += usize::from(!wanted);
            entries.insert(key, Entry { vector: reader.vector()?, rank: reader.entries, exact });
        }
    }
    drop(progress);
    if reader.bad_words > 0 {
        log!("{}: skipped {} word(s) that are not UTF-8", input::name(path), reader.bad_words);
    }
    Ok(entries)
}
