//! Synonyms, antonyms, kindred nouns and definitions from WordNet's database files (see wndb(5)).
//!
//! Only a word's commonest sense counts, since that is what it most likely means in a question.

use std::{collections::BTreeMap, fs, path::Path};

use anyhow::{Context, Result, ensure};
use rustc_hash::FxHashMap;
use shared::text::is_stop_word;

/// In the order of the digits that sense keys use, from 1.
const PARTS_OF_SPEECH: [&str; 4] = ["noun", "verb", "adj", "adv"];
const NOUN: usize = 0;
/// The lexicographer files of animals, places, people and plants: mostly Latin and proper names.
const CATALOGUES: [&str; 4] = ["05", "15", "18", "20"];
const DEFINITION_WORDS: usize = 14;

#[derive(Default)]
pub struct WordNet {
    pub synonyms: Vec<[String; 2]>,
    pub antonyms: Vec<[String; 2]>,
    /// Groups of nouns that are kinds of the same thing.
    pub kindred: Vec<Vec<String>>,
    pub definitions: Vec<String>,
    /// Every single word that it lists, in any sense.
    pub words: Vec<String>,
}

struct Synset<'a> {
    file: &'a str,
    lemmas: Vec<String>,
    /// Each is a symbol, the target's offset, its part of speech, and the two lemmas' numbers.
    pointers: Vec<[&'a str; 4]>,
    gloss: &'a str,
}

impl WordNet {
    pub fn read(folder: &Path) -> Result<Self> {
        let read = |name: String| {
            let path = folder.join(name);
            fs::read_to_string(&path).with_context(|| format!("--wordnet: {}", path.display()))
        };
        let counts = read("cntlist.rev".into())?;
        let mut uses = FxHashMap::<&str, [usize; 4]>::default();
        for (lemma, part, count) in counts.lines().filter_map(sense_count) {
            uses.entry(lemma).or_default()[part] += count;
        }
        let mut wordnet = Self::default();
        for (part, name) in PARTS_OF_SPEECH.iter().enumerate() {
            let (index, data) = (read(format!("index.{name}"))?, read(format!("data.{name}"))?);
            let synsets: BTreeMap<&str, Synset> = data.lines().filter_map(synset).collect();
            ensure!(!synsets.is_empty(), "--wordnet: data.{name} is not a WordNet database file");
            let lemmas = index.lines().filter_map(first_sense).map(|(lemma, _)| lemma);
            let single = lemmas.filter(|lemma| lemma.bytes().all(|byte| byte.is_ascii_lowercase()));
            wordnet.words.extend(single.map(String::from));
            let is_usual = |lemma: &str| {
                uses.get(lemma).is_none_or(|uses| uses.iter().all(|&other| other <= uses[part]))
            };
            let first_senses =
                index.lines().filter_map(first_sense).filter(|(lemma, _)| is_usual(lemma));
            wordnet.add(
                part,
                &synsets,
                &first_senses.map(|(lemma, offset)| (lemma.replace('_', " "), offset)).collect(),
            );
        }
        Ok(wordnet)
    }

    fn add(
        &mut self,
        part: usize,
        synsets: &BTreeMap<&str, Synset>,
        first_senses: &FxHashMap<String, &str>,
    ) {
        let mut kindred = BTreeMap::<&str, Vec<String>>::new();
        for (offset, synset) in synsets {
            let is_plain = |lemma: &&String| {
                lemma.len() > 2
                    && !is_stop_word(lemma)
                    && lemma.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b' '))
            };
            let is_main = |lemma: &&String| first_senses.get(*lemma) == Some(offset);
            let main: Vec<&String> =
                synset.lemmas.iter().filter(is_plain).filter(is_main).collect();
            if !CATALOGUES.contains(&synset.file) {
                let definition =
                    synset.gloss.split(';').next().unwrap_or_default().split_whitespace();
                let words = synset
                    .lemmas
                    .iter()
                    .take(1)
                    .map(String::as_str)
                    .chain(definition.take(DEFINITION_WORDS));
                self.definitions.push(words.collect::<Vec<_>>().join(" "));
                for (index, &first) in main.iter().enumerate() {
                    self.synonyms.extend(
                        main[..index].iter().map(|&second| [first.clone(), second.clone()]),
                    );
                }
            }
            for &[symbol, target, _, numbers] in &synset.pointers {
                if symbol == "@" && part == NOUN {
                    kindred
                        .entry(target)
                        .or_default()
                        .extend(main.first().map(|&lemma| lemma.clone()));
                } else if symbol == "!"
                    && let Some(pair) = synsets
                        .get(target)
                        .and_then(|target| linked_lemmas(synset, target, numbers))
                    && pair.iter().all(is_plain)
                    && is_main(&pair[0])
                {
                    self.antonyms.push(pair.map(String::clone));
                }
            }
        }
        self.kindred.extend(kindred.into_values().filter(|group| group.len() > 1));
    }
}

/// From a line such as `buy%2:40:00:: 1 102`.
fn sense_count(line: &str) -> Option<(&str, usize, usize)> {
    let (lemma, rest) = line.split_once('%')?;
    // Part 5 is a kind of adjective.
    let part = *[0, 1, 2, 3, 2].get(rest.get(..1)?.parse::<usize>().ok()?.checked_sub(1)?)?;
    Some((lemma, part, rest.rsplit(' ').next()?.parse().ok()?))
}

/// An index line ends with its senses' offsets, commonest first.
fn first_sense(line: &str) -> Option<(&str, &str)> {
    let fields: Vec<&str> = line.split(' ').filter(|field| !field.is_empty()).collect();
    let senses: usize = fields.get(2).filter(|_| !line.starts_with(' '))?.parse().ok()?;
    Some((fields[0], fields.get(fields.len().checked_sub(senses)?)?))
}

fn synset(line: &str) -> Option<(&str, Synset<'_>)> {
    let (head, gloss) = line.split_once(" | ")?;
    let fields: Vec<&str> = head.split(' ').collect();
    let (lemmas, rest) = fields
        .get(4..)?
        .split_at_checked(2 * usize::from(u8::from_str_radix(fields[3], 16).ok()?))?;
    // An adjective may be marked with where it can stand: `galore(ip)`.
    let lemma =
        |word: &&str| word.split('(').next().unwrap_or(word).replace('_', " ").to_lowercase();
    let pointers = rest.get(1..)?.as_chunks().0.get(..rest[0].parse().ok()?)?.to_vec();
    Some((
        fields[0],
        Synset {
            file: fields[1],
            lemmas: lemmas.iter().step_by(2).map(lemma).collect(),
            pointers,
            gloss,
        },
    ))
}

/// `numbers` is two hexadecimal bytes: a lemma of each synset, counted from 1.
fn linked_lemmas<'a>(
    source: &'a Synset,
    target: &'a Synset,
    numbers: &str,
) -> Option<[&'a String; 2]> {
    let [from, to] = u16::from_str_radix(numbers, 16)
        .ok()?
        .to_be_bytes()
        .map(|number| usize::from(number).wrapping_sub(1));
    Some([source.lemmas.get(from)?, target.lemmas.get(to)?])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn relations_hold_between_commonest_senses_only() {
        let folder = tempfile::tempdir().unwrap();
        let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
        write("cntlist.rev", "rapid%2:38:00:: 1 9\n");
        for part in PARTS_OF_SPEECH {
            write(&format!("index.{part}"), "  1 A licence line\n");
            write(&format!("data.{part}"), "09 00 a 01 other 0 000 | not this\n");
        }
        write(
            "index.adj",
            "quick a 1 0 1 0 01\nspeedy a 1 0 1 0 01\nrapid a 1 0 1 0 01\nfleet a 2 0 2 0 07 01\n",
        );
        write(
            "data.adj",
            "01 00 a 04 quick 0 Speedy(a) 0 rapid 0 fleet 0 001 ! 02 a 0102 | moving fast; \"so quick\"\n02 00 a 02 tardy 0 slow 0 000 | late\n",
        );
        let wordnet = WordNet::read(folder.path()).unwrap();
        assert_eq!(wordnet.synonyms, [["speedy", "quick"]]);
        assert_eq!(wordnet.antonyms, [["quick", "slow"]]);
        assert!(wordnet.definitions.contains(&"quick moving fast".to_owned()));
    }
}
