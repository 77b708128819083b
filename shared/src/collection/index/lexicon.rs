//! The lexical index: the spelling of each entry's question, and the words of all of its text.
//!
//! Greetings, forms and signatures stay in it. Since many entries have them, they weigh little.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::Xxh3;

use super::{
    postings::{Postings, Weighted},
    terms::{Kind, each_term},
};
use crate::text::is_stop_word;

/// A stop word's part in a query's spelling, from 0 to 1. In a small collection IDF cannot tell them.
const STOP_WORD_WEIGHT: f32 = 0.4;
/// Fewer letters than this begin too many words to guess which is meant.
const FEWEST_TO_COMPLETE: usize = 3;
/// Fewer entries of one form cannot fill a shortlist.
const FEWEST_OF_A_TEMPLATE: usize = 30;

#[derive(Default)]
pub(in crate::collection) struct Lexicon {
    /// A question's words and their runs of three characters, which find typos and inflections.
    spelling: Postings,
    words: Postings,
    /// For each entry that is a form letter, such as an alert, a number that all its kind share.
    pub templates: Vec<Option<u32>>,
    /// The words in order, each with its uses.
    dictionary: OnceLock<Vec<(Box<str>, usize)>>,
}

/// One entry's terms, with a space after each. They can be found on any thread.
pub(in crate::collection) struct EntryTerms {
    spelling: String,
    words: String,
}

pub(in crate::collection) struct QueryTerms<'a> {
    pub spelling: Weighted<'a>,
    pub words: Weighted<'a>,
    /// How many words were typed, stop words aside.
    pub count: usize,
}

fn push(terms: &mut String, term: &str) {
    terms.push_str(term);
    terms.push(' ');
}

/// Those of its stop words come second.
fn spelling_terms(question: &str) -> [String; 2] {
    let (mut terms, mut marked) = <([String; 2], String)>::default();
    each_term(question, |term, kind| {
        let terms = &mut terms[usize::from(is_stop_word(term))];
        if kind == Kind::Stem {
            return;
        }
        // With its ends marked, so that a word of three letters is not taken for part of another.
        marked.clear();
        marked.extend(["<", term, ">"]);
        push(terms, &marked);
        if matches!(kind, Kind::Word | Kind::Part) && term.chars().nth(1).is_some() {
            let bounds = || marked.char_indices().map(|(at, _)| at).chain([marked.len()]);
            bounds()
                .zip(bounds().skip(3))
                .for_each(|(start, end)| push(terms, &marked[start..end]));
        }
    });
    terms
}

/// Calls `take` with every term but the stop words. The question's come twice if there is more
/// text, since a title says more than a body does.
fn each_word(question: &str, rest: &[&str], mut take: impl FnMut(&str, Kind)) {
    let again = rest.iter().any(|text| !text.is_empty()).then_some(&question);
    for text in [&question].into_iter().chain(again).chain(rest) {
        each_term(text, |term, kind| {
            if !is_stop_word(term) {
                take(term, kind);
            }
        });
    }
}

impl Lexicon {
    pub fn entry_terms(question: &str, body: &str, answer: &str) -> EntryTerms {
        let mut words = String::new();
        each_word(question, &[body, answer], |term, _| push(&mut words, term));
        EntryTerms { spelling: spelling_terms(question).concat(), words }
    }

    pub fn add(&mut self, terms: &EntryTerms) {
        self.spelling.add(&terms.spelling);
        self.words.add(&terms.words);
        let mut form = Xxh3::new();
        let fixed = terms.words.split(' ').filter(|word| !word.contains(char::is_numeric));
        fixed.for_each(|word| form.update(word.as_bytes()));
        self.templates.push(Some(form.digest() as u32));
    }

    pub fn len(&self) -> usize {
        self.templates.len()
    }

    pub fn finish(&mut self) {
        self.spelling.finish();
        self.words.finish();
        let mut copies = FxHashMap::<u32, usize>::default();
        self.templates.iter().flatten().for_each(|&form| *copies.entry(form).or_default() += 1);
        for template in &mut self.templates {
            template.take_if(|form| copies[form] < FEWEST_OF_A_TEMPLATE);
        }
    }

    pub fn query_terms(&self, question: &str, body: &str) -> QueryTerms<'_> {
        let [telling, stop] = spelling_terms(question);
        let spelling = telling.split_terminator(' ').map(|term| (term, 1.0));
        let spelling =
            spelling.chain(stop.split_terminator(' ').map(|own| (own, STOP_WORD_WEIGHT)));

        // A word that no entry has counts against every entry, but only once: its other forms
        // do not, and nor does the word itself if its stem is known.
        let (mut words, mut count, mut is_last_unknown) = (Vec::<String>::new(), 0, false);
        each_word(question, &[body], |term, kind| {
            let is_known = self.words.uses(term) > 0;
            if is_known && kind == Kind::Stem && is_last_unknown {
                words.pop();
            }
            is_last_unknown = !is_known && matches!(kind, Kind::Word | Kind::Ideographs);
            words.extend((is_known || is_last_unknown).then(|| term.into()));
            count += usize::from(matches!(kind, Kind::Word | Kind::Ideographs));
        });
        QueryTerms {
            spelling: self.spelling.weigh(spelling.collect()),
            words: self.words.weigh(words.iter().map(|word| (word.as_str(), 1.0)).collect()),
            count,
        }
    }

    pub fn idf(&self, word: &str) -> f32 {
        self.words.idf(self.words.uses(word))
    }

    /// In its question, its body or its answer.
    pub fn holds(&self, entry: usize, word: &str) -> bool {
        self.words.holds(entry, word)
    }

    pub fn dictionary(&self) -> &[(Box<str>, usize)] {
        self.dictionary.get_or_init(|| {
            let words =
                self.words.terms().filter(|(word, _)| word.chars().all(char::is_alphabetic));
            let mut words = Vec::from_iter(words.map(|(word, uses)| (word.into(), uses)));
            words.sort_unstable();
            words
        })
    }

    /// The rest of the commonest word that begins so, unless `start` is a word already.
    pub fn completion(&self, start: &str) -> Option<&str> {
        let is_word = self.words.uses(start) > 0 || is_stop_word(start);
        if is_word || start.chars().count() < FEWEST_TO_COMPLETE {
            return None;
        }
        let words = self.dictionary();
        let later = words[words.partition_point(|(word, _)| &**word < start)..].iter();
        let endings = later.map_while(|(word, uses)| Some((word.strip_prefix(start)?, uses)));
        endings.max_by_key(|(_, uses)| **uses).map(|(ending, _)| ending)
    }
}
