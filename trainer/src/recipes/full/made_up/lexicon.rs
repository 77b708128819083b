//! What the training questions tell about their own words, with no tagger.

use std::collections::BTreeMap;

use rand::seq::IndexedRandom;
use rustc_hash::{FxHashMap, FxHashSet};
use shared::text::{in_digits, is_stop_word};

use super::{Corpus, words};
use crate::{data::Data, random::Random};

/// Questions remembered for each word.
const QUESTIONS_KEPT: usize = 200;
/// A word seen in a role fewer times than this may be a slip.
const FEWEST_USES: usize = 3;
const QUALIFYING_LINKS: [&str; 9] =
    ["in", "for", "without", "with", "at", "on", "during", "under", "as"];

#[derive(Default)]
pub struct Lexicon {
    questions_with: FxHashMap<String, Vec<usize>>,
    /// Words that nearly always have a capital in mid-sentence.
    pub names: Vec<String>,
    name_set: FxHashSet<String>,
    /// The names seen after each word. Those after "in" are mostly places.
    pub names_after: FxHashMap<String, Vec<String>>,
    /// Numbers as words and in digits.
    pub numbers: Vec<[String; 2]>,
    /// In order, as `modifiers` are.
    pub nouns: Vec<String>,
    /// Words seen between an article and a noun.
    pub modifiers: Vec<String>,
    /// Endings such as "for beginners".
    pub qualifiers: Vec<String>,
    /// Regular verbs: the base form, and the form that is both past and participle.
    pub verbs: Vec<[String; 2]>,
}

pub fn is_content(word: &str) -> bool {
    word.len() > 2 && word.bytes().all(|byte| byte.is_ascii_lowercase()) && !is_stop_word(word)
}

#[derive(Default)]
struct Tally<'a>(BTreeMap<&'a str, usize>);

impl<'a> Tally<'a> {
    fn add(&mut self, word: &'a str) {
        *self.0.entry(word).or_default() += 1;
    }

    fn has(&self, word: &str) -> bool {
        self.0.get(word).is_some_and(|&count| count >= FEWEST_USES)
    }

    fn common(&self) -> Vec<String> {
        self.0.keys().filter(|word| self.has(word)).map(|&word| word.into()).collect()
    }
}

impl Lexicon {
    pub fn new(data: &Data, corpus: &Corpus) -> Self {
        let names = names(data);
        let mut lexicon =
            Self { name_set: names.iter().cloned().collect(), names, ..Self::default() };
        let [mut nouns, mut modifiers, mut infinitives, mut participles]: [Tally; 4] =
            Default::default();
        for (index, question) in corpus.questions.iter().enumerate() {
            let words = words(question);
            for at in 0..words.len() {
                lexicon.note_use(index, &words, at);
                match words[at..] {
                    ["the" | "a" | "my", noun, next, ..]
                        if is_content(noun) && is_stop_word(next) =>
                    {
                        nouns.add(noun)
                    }
                    ["a" | "an" | "my", first, next, ..]
                        if is_content(first) && is_content(next) =>
                    {
                        modifiers.add(first)
                    }
                    ["to" | "i", verb, ..] if is_content(verb) => infinitives.add(verb),
                    [verb, "by", ..] if verb.ends_with("ed") => participles.add(verb),
                    [link, .., last]
                        if at > 2
                            && words.len() - at <= 3
                            && QUALIFYING_LINKS.contains(&link)
                            && is_content(last) =>
                    {
                        lexicon.qualifiers.push(words[at..].join(" "));
                    }
                    _ => {}
                }
            }
        }
        let with_base = |past: String| {
            let base = [1, 2]
                .map(|ending| &past[..past.len() - ending])
                .into_iter()
                .find(|base| infinitives.has(base))?;
            Some([base.to_owned(), past])
        };
        let verbs = participles.common().into_iter().filter_map(with_base).collect();
        let with_digits = |word: &String| Some([word.clone(), in_digits(word)?.into()]);
        let mut numbers: Vec<_> = lexicon.questions_with.keys().filter_map(with_digits).collect();
        numbers.sort();
        Self { numbers, nouns: nouns.common(), modifiers: modifiers.common(), verbs, ..lexicon }
    }

    fn note_use(&mut self, question: usize, words: &[&str], at: usize) {
        let questions = self.questions_with.entry(words[at].into()).or_default();
        if questions.len() < QUESTIONS_KEPT {
            questions.push(question);
        }
        if at > 0 && self.is_name(words[at]) {
            self.names_after.entry(words[at - 1].into()).or_default().push(words[at].into());
        }
    }

    pub fn is_name(&self, word: &str) -> bool {
        self.name_set.contains(word)
    }

    /// A question with the phrase's rarest word in it, though perhaps not the whole phrase.
    pub fn question_with(&self, phrase: &str, random: &mut Random) -> Option<usize> {
        let lists: Option<Vec<_>> =
            phrase.split(' ').map(|word| self.questions_with.get(word)).collect();
        lists?.into_iter().min_by_key(|questions| questions.len())?.choose(random).copied()
    }
}

fn names(data: &Data) -> Vec<String> {
    let mut uses = FxHashMap::<String, [usize; 2]>::default();
    for question in data.questions() {
        for word in
            question.split_whitespace().skip(1).map(|word| word.trim_end_matches(['?', ',', '.']))
        {
            uses.entry(word.to_ascii_lowercase()).or_default()
                [usize::from(word.starts_with(char::is_uppercase))] += 1;
        }
    }
    let is_name = |word: &str, [lower, upper]: [usize; 2]| {
        is_content(word) && upper >= FEWEST_USES && upper > 5 * lower
    };
    let mut names: Vec<String> = uses
        .into_iter()
        .filter(|(word, uses)| is_name(word, *uses))
        .map(|(word, _)| word)
        .collect();
    names.sort();
    names
}
