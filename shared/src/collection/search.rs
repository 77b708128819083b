//! The questions that a new one may have been asked as.

use serde::Deserialize;

use super::{
    Collection, Completions, Entry,
    placeholder::key_words,
    spelling::{Likeness, Spelling},
    vectors::{self, Shortlist, scan},
};
use crate::{
    Note, Verdict,
    model::{Question, Score},
    parallel,
    text::{TooLong, check_length},
};

pub const MAX_RESULTS: usize = 1_000;
/// Entries taken by their vectors beyond the results wanted, since a sketch of spelling is rough.
const SPARE_CANDIDATES: usize = 24;
/// The pair model reads this many, or as many as are wanted.
const FEWEST_SCORED: usize = 5;
/// Of one template: the candidates, and the results.
const TEMPLATE_CANDIDATES: usize = 8;
const TEMPLATE_RESULTS: usize = 2;
/// Queries that share one pass over the vectors.
const QUERIES_AT_ONCE: usize = 16;

/// A match's relevance is its closeness of meaning and its spelling, in these shares, plus a part of
/// its probability. They were chosen on development sets: see docs/search.md.
const SPELLING_SHARE: f32 = 0.3;
const PROBABILITY_WEIGHT: f32 = 0.15;
/// The least relevance of a suggestion.
const RELEVANT: f32 = 0.55;
/// Keywords and half-typed questions are also matched by entries that have this much of them.
const COVERED: f32 = 0.7;

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(default)]
pub struct SearchOptions {
    /// The most results to give, up to [`MAX_RESULTS`].
    pub top: usize,
    /// Keep the results that are too weak to suggest, as `different`.
    pub all: bool,
}

impl Default for SearchOptions {
    fn default() -> Self {
        Self { top: 5, all: false }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Match {
    /// Its place among the collection's questions.
    pub row: usize,
    /// That it is a duplicate of the query.
    pub probability: f64,
    pub verdict: Verdict,
}

struct Query {
    entry: Entry,
    encoding: Question,
    spelling: Spelling,
    vector: Vec<i8>,
}

struct Candidate {
    entry: usize,
    spelling: Likeness,
    relevance: f32,
}

impl Collection {
    /// The best matches first. With nothing close, there are none.
    pub fn search(&self, question: &str, options: SearchOptions) -> Result<Vec<Match>, TooLong> {
        check_length(question)?;
        Ok(self.search_together(&[(question.trim(), "")], options).remove(0))
    }

    /// For each question and its body, what [`Self::search`] gives, in much less time.
    pub fn search_many(&self, queries: &[(&str, &str)], options: SearchOptions) -> Vec<Vec<Match>> {
        let batches: Vec<_> = queries.chunks(QUERIES_AT_ONCE).collect();
        parallel::map(&batches, |batch| self.search_together(batch, options)).concat()
    }

    /// Does the work that would otherwise slow the first search.
    pub fn prepare_search(&self) {
        self.completions();
        parallel::map(&self.vectors.blocks().collect::<Vec<_>>(), |&block| {
            self.vectors.block(block);
        });
    }

    fn search_together(&self, texts: &[(&str, &str)], options: SearchOptions) -> Vec<Vec<Match>> {
        let options = SearchOptions { top: options.top.min(MAX_RESULTS), ..options };
        let queries: Vec<_> =
            texts.iter().map(|(question, body)| self.query(question, body)).collect();
        let vectors: Vec<&[i8]> = queries.iter().flatten().map(|query| &query.vector[..]).collect();
        let empty = self.shortlist(options.top + SPARE_CANDIDATES, TEMPLATE_CANDIDATES);
        let mut shortlists = vec![empty; vectors.len()];
        let blocks = self.vectors.blocks().map(|block| (block, self.vectors.block(block)));
        scan(&vectors, blocks, &mut shortlists);

        let mut shortlists = shortlists.iter();
        let answer =
            |query: &Option<Query>| Some(self.rank(query.as_ref()?, shortlists.next()?, options));
        queries.iter().map(answer).map(Option::unwrap_or_default).collect()
    }

    pub(super) fn shortlist(&self, length: usize, of_one_template: usize) -> Shortlist<'_> {
        let (templates, before) = (&self.templates[..], usize::MAX);
        Shortlist {
            entries: Vec::new(),
            length,
            floor: f32::MIN,
            before,
            templates,
            of_one_template,
        }
    }

    fn completions(&self) -> &Completions {
        self.completions.get_or_init(|| Completions::new(&self.entries))
    }

    fn query(&self, question: &str, body: &str) -> Option<Query> {
        let typed = self.boilerplate.entry(question, body)?;
        let last = typed.text.rsplit(' ').next().filter(|_| question.ends_with(char::is_alphabetic));
        let ending = last.and_then(|last| self.completions().finish(last)?.strip_prefix(last));
        let finished = Entry { text: [&typed.text, ending.unwrap_or_default()].concat().into(), ..typed.clone() };
        let spelling = self.rarity.spelling(&finished);
        // For meaning, a word that the model knows is taken as meant: "car" must not become "card".
        let is_whole = last.is_none_or(|last| self.model.vocabulary().contains(last));
        let entry = if is_whole { typed } else { finished };
        let encoding = self.encode(&entry);
        let vector = vectors::vector(vectors::meaning_codes(encoding.search_vector()), &spelling);
        if std::env::var_os("DUMP").is_some() {
            eprintln!(
                "VEC\t{}\t{:?}",
                question.replace(['\n', '\t'], " "),
                encoding.search_vector()
            );
        }
        Some(Query { entry, encoding, spelling, vector })
    }

    /// The best of a shortlist, by their exact spelling.
    fn candidates(&self, query: &Query, shortlist: &Shortlist, count: usize) -> Vec<Candidate> {
        let mut best = self.shortlist(count, TEMPLATE_RESULTS);
        let measure = |&(entry, _): &(usize, f32)| {
            let spelling = query.spelling.likeness(&self.rarity.spelling(&self.entries[entry]));
            let closeness = self.vectors.closeness(&query.vector, entry);
            let closeness =
                closeness.filter(|_| !query.encoding.is_unreadable()).unwrap_or(spelling.cosine);
            let relevance = (1.0 - SPELLING_SHARE) * closeness + SPELLING_SHARE * spelling.cosine;
            best.offer(entry, relevance);
            Candidate { entry, spelling, relevance }
        };
        let mut candidates: Vec<Candidate> = shortlist.entries.iter().map(measure).collect();
        candidates
            .retain(|candidate| best.entries.iter().any(|(entry, _)| *entry == candidate.entry));
        candidates
    }

    fn rank(&self, query: &Query, shortlist: &Shortlist, options: SearchOptions) -> Vec<Match> {
        let has_subject = key_words(&query.entry.text).next().is_some();
        let is_covered =
            |candidate: &Candidate| has_subject && candidate.spelling.coverage >= COVERED;
        let mut candidates = self.candidates(query, shortlist, options.top.max(FEWEST_SCORED));
        // The pair model is spared those that no probability could save.
        candidates.retain(|candidate| {
            options.all
                || is_covered(candidate)
                || candidate.relevance + PROBABILITY_WEIGHT >= RELEVANT
        });
        let judge = |candidate: Candidate| {
            let Score { probability, verdict, notes, similarity, .. } =
                self.score((&query.entry, &query.encoding), candidate.entry);
            let relevance = candidate.relevance + PROBABILITY_WEIGHT * probability as f32;
            let is_relevant = relevance >= RELEVANT && !notes.contains(&Note::NothingToCompare);
            let verdict = match verdict {
                Verdict::Duplicate if is_relevant => Verdict::Duplicate,
                _ if (is_relevant && has_subject) || is_covered(&candidate) => Verdict::Related,
                _ => Verdict::Different,
            };
            if std::env::var_os("DUMP").is_some() {
                eprintln!(
                    "DUMP\t{}\t{}\t{}\t{}\t{}\t{}\t{similarity}",
                    query.entry.text,
                    self.rows[candidate.entry][0],
                    self.vectors.closeness(&query.vector, candidate.entry).unwrap(),
                    candidate.spelling.cosine,
                    candidate.spelling.coverage,
                    probability
                );
            }
            (candidate.entry, relevance, probability, verdict)
        };
        let mut judged: Vec<_> = candidates.into_iter().map(judge).collect();
        judged.retain(|&(.., verdict)| options.all || verdict != Verdict::Different);
        judged.sort_by(|a, b| {
            (a.3 == Verdict::Different).cmp(&(b.3 == Verdict::Different)).then(b.1.total_cmp(&a.1))
        });
        judged.truncate(options.top);

        // Exact copies take only the places that other questions leave.
        let (mut spare, mut matches) = (options.top - judged.len(), Vec::new());
        for (entry, _, probability, verdict) in judged {
            let rows = &self.rows[entry][..self.rows[entry].len().min(1 + spare)];
            spare -= rows.len() - 1;
            matches.extend(rows.iter().map(|&row| Match {
                row: row as usize,
                probability,
                verdict,
            }));
        }
        matches
    }
}
