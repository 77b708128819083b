//! The pretrained encoder that gives the full recipe its word pieces, first embeddings and search
//! vectors. The default is all-MiniLM-L6-v2 (Apache-2.0). Its own training data has Quora pairs,
//! so it is never asked about a validation or test question.

mod bert;
mod memory;

use std::{
    env, fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use shared::{
    kernels::Matrix,
    text::Words,
    vocabulary::{TokenId, Unit, Vocabulary},
};
use xxhash_rust::xxh3::xxh3_64;

use crate::{files::download, progress};
use bert::Bert;
use memory::Memory;

const REPOSITORY: &str = "sentence-transformers/all-MiniLM-L6-v2";
/// The commit that the checksums are of.
const REVISION: &str = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41";
/// Each file with its SHA-256.
const FILES: [(&str, &str); 3] = [
    ("config.json", "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41"),
    ("vocab.txt", "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3"),
    ("model.safetensors", "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db"),
];
/// Few enough that their activations stay in a core's cache.
const TEXTS_AT_ONCE: usize = 6;
/// How many answers an interrupted run can lose.
const TEXTS_BETWEEN_SAVES: usize = 6_000;

pub struct Teacher {
    bert: Bert,
    /// Its vocabulary, in row order.
    entries: Vec<String>,
    fingerprint: u64,
}

impl Teacher {
    pub fn load(folder: Option<&Path>) -> Result<Self> {
        let folder = folder.map_or_else(fetch, |folder| Ok(folder.into()))?;
        let read = |name: &str| fs::read(folder.join(name)).with_context(|| name.to_owned());
        let load = || {
            let [config, entries, weights] = FILES.map(|(name, _)| read(name));
            let weights = weights?;
            let bert =
                Bert::new(serde_json::from_slice(&config?).context("config.json")?, &weights)?;
            let entries: Vec<String> =
                String::from_utf8(entries?)?.lines().map(Into::into).collect();
            ensure!(entries.len() <= bert.words.rows(), "vocab.txt has more pieces than the model");
            Ok(Self { bert, entries, fingerprint: xxh3_64(&weights) })
        };
        load().with_context(|| format!("the teacher in {}", folder.display()))
    }

    /// Our vocabulary, and the teacher's embeddings for its rows from 1. It leaves out the special
    /// tokens, and the few pieces of other scripts, which would only half cover them.
    pub fn pieces(&self) -> (Vocabulary, Matrix) {
        let is_special = |entry: &str| entry.len() > 1 && entry.starts_with('[');
        let kept = || {
            self.entries
                .iter()
                .enumerate()
                .filter(|(_, entry)| entry.is_ascii() && !is_special(entry))
        };
        let values = kept().flat_map(|(row, _)| self.bert.words.row(row)).copied().collect();
        let vocabulary = Vocabulary::new(Unit::Pieces, kept().map(|(_, entry)| entry.as_str()));
        (vocabulary, Matrix { columns: self.bert.words.columns, values })
    }

    /// Gives normalised texts their vectors, end to end.
    fn encoder(&self, vocabulary: &Vocabulary) -> Result<impl Fn(&[&str]) -> Vec<f32>> {
        let ids: FxHashMap<&str, usize> =
            self.entries.iter().map(String::as_str).zip(0..).collect();
        let unknown = *ids.get("[UNK]").context("the teacher's vocabulary has no [UNK]")?;
        let id = |entry: &str| ids.get(entry).copied().unwrap_or(unknown);
        let (id_of_row, [first, last]) =
            (Vec::from_iter(vocabulary.entries().map(id)), ["[CLS]", "[SEP]"].map(id));
        let sequence = move |text: &&str| {
            let tokens = vocabulary.tokens(&Words::new((*text).into()));
            let ids = tokens.into_iter().map(|token| match token.id {
                TokenId::Row(row) => id_of_row[row as usize],
                TokenId::Unknown(_) => unknown,
            });
            Vec::from_iter(
                [first].into_iter().chain(ids).take(self.bert.max_tokens() - 1).chain([last]),
            )
        };
        Ok(move |texts: &[&str]| self.bert.encode(&Vec::from_iter(texts.iter().map(&sequence))))
    }

    /// A unit vector for each normalised text. Answers are kept in the cache for later runs.
    pub fn vectors(&self, vocabulary: &Vocabulary, texts: &[Arc<str>]) -> Result<Matrix> {
        let encode = self.encoder(vocabulary)?;
        let folder = download::cache(&format!("teacher-answers/{:016x}", self.fingerprint))?;
        let mut memory = Memory::open(folder, self.bert.words.columns)?;
        let missing: Vec<&str> =
            texts.iter().map(|text| &**text).filter(|text| !memory.has(text)).collect();
        log!(
            "Asking the teacher about {} texts, of which {} are cached",
            texts.len(),
            texts.len() - missing.len()
        );
        let bar = progress::bar("teacher", missing.len() as u64);
        for texts in missing.chunks(TEXTS_BETWEEN_SAVES) {
            let vectors = texts.par_chunks(TEXTS_AT_ONCE).flat_map_iter(|texts| {
                bar.inc(texts.len() as u64);
                encode(texts)
            });
            memory.add(texts, &vectors.collect::<Vec<_>>())?;
        }
        Ok(memory.vectors(texts))
    }
}

fn fetch() -> Result<PathBuf> {
    let folder = download::cache(REPOSITORY)?;
    let hub = env::var("HF_ENDPOINT").unwrap_or_else(|_| "https://huggingface.co".into());
    for (name, sha256) in FILES {
        let fetch = |revision: &str| {
            let url = format!("{hub}/{REPOSITORY}/resolve/{revision}/{name}");
            download::fetch(&url, sha256, &folder.join(name))
        };
        // Some mirrors keep only the main branch.
        fetch(REVISION).or_else(|_| fetch("main")).with_context(|| {
            format!("the teacher is missing (--teacher DIR takes a local copy of {REPOSITORY})")
        })?;
    }
    Ok(folder)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use shared::kernels::dot;

    use super::*;

    /// It downloads the teacher, unless that is cached.
    #[test]
    fn the_teacher_gives_the_vectors_that_onnxruntime_does_in_floats() {
        let reference = include_str!("../../../../tests/fixtures/teacher-vectors.json");
        let reference: BTreeMap<&str, Vec<f32>> = serde_json::from_str(reference).unwrap();
        let teacher = Teacher::load(None).unwrap();
        let found = teacher.encoder(&teacher.pieces().0).unwrap()(&Vec::from_iter(
            reference.keys().copied(),
        ));
        assert_eq!(found.len(), 5 * 384);
        for ((text, expected), found) in reference.iter().zip(found.chunks(384)) {
            assert!(
                (0.99..1.001).contains(&dot(expected, found)),
                "{text}: {}",
                dot(expected, found)
            );
        }
    }
}
