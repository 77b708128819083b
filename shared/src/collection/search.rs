//! The questions that a new one may have been asked as.

use serde::Deserialize;

use super::{
    Collection,
    query::Query,
    vectors::{Shortlist, Vectors, scan},
};
use crate::{
    Note, Verdict,
    model::Score,
    parallel,
    text::{TooLong, check_length, is_long},
};

pub const MAX_RESULTS: usize = 1_000;
/// Entries taken by their vectors beyond the results wanted, since a sketch of spelling is rough.
const SPARE_CANDIDATES: usize = 24;
/// The pair model reads this many, or as many as are wanted.
const FEWEST_SCORED: usize = 6;
/// Of one template: the candidates, and the results.
const TEMPLATE_CANDIDATES: usize = 8;
const TEMPLATE_RESULTS: usize = 2;
/// Queries that share one pass over the vectors.
const QUERIES_AT_ONCE: usize = 16;

/// A match's relevance is its closeness of meaning, plus this part of its coverage of the query. Its
/// place also takes in the pair model's log odds. The weights were chosen on the sets in docs/search.md.
const COVERAGE_WEIGHT: f32 = 0.25;
const LOG_ODDS_WEIGHT: f32 = 0.02;
/// The least relevance of a suggestion. The best of more entries is closer by chance, so it rises
/// each time that the collection doubles, up to a point.
const RELEVANT: f32 = 0.54;
const RELEVANT_STEP: f32 = 0.01;
const MOST_STEPS: f32 = 14.0;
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

#[derive(Clone, Debug, PartialEq)]
pub struct Match {
    /// Its place among the collection's questions.
    pub row: usize,
    /// That it is a duplicate of the query.
    pub probability: f64,
    pub verdict: Verdict,
    pub notes: Vec<Note>,
}

struct Candidate {
    entry: usize,
    is_relevant: bool,
    /// As its relevance, but with less weight on what all of the collection is about. That orders the
    /// candidates better, but cannot tell whether the query is about that too.
    merit: f32,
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
        self.vectors.prepare();
    }

    fn search_together(&self, texts: &[(&str, &str)], options: SearchOptions) -> Vec<Vec<Match>> {
        let options = SearchOptions { top: options.top.min(MAX_RESULTS), ..options };
        let queries: Vec<_> =
            texts.iter().map(|(question, body)| Query::new(self, question, body)).collect();
        let vectors: Vec<&[i8]> = queries.iter().flatten().map(|query| &query.vector[..]).collect();
        let empty = self.shortlist(options.top + SPARE_CANDIDATES, TEMPLATE_CANDIDATES);
        let mut shortlists = vec![empty; vectors.len()];
        scan(&self.vectors, &vectors, self.entries.len(), &mut shortlists);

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

    /// The best of a shortlist, by their exact spelling.
    fn candidates(&self, query: &Query, shortlist: &Shortlist, count: usize) -> Vec<Candidate> {
        let mut best = self.shortlist(count, TEMPLATE_RESULTS);
        let least =
            RELEVANT + RELEVANT_STEP * libm::log2f(self.entries.len() as f32).min(MOST_STEPS);
        let measure = |&(entry, _): &(usize, f32)| {
            let spelling = query.spelling.likeness(&self.rarity.spelling(&self.entries[entry]));
            let [relevance, merit] = [Vectors::closeness, Vectors::contrast].map(|measure| {
                let meaning = measure(&self.vectors, &query.vector, entry);
                meaning.filter(|_| !query.encoding.is_unreadable()).unwrap_or(spelling.cosine)
                    + COVERAGE_WEIGHT * spelling.coverage
            });
            best.offer(entry, merit);
            Candidate {
                entry,
                is_relevant: relevance >= least || spelling.coverage >= COVERED,
                merit,
            }
        };
        let mut candidates: Vec<Candidate> = shortlist.entries.iter().map(measure).collect();
        candidates
            .retain(|candidate| best.entries.iter().any(|(entry, _)| *entry == candidate.entry));
        candidates
    }

    fn rank(&self, query: &Query, shortlist: &Shortlist, options: SearchOptions) -> Vec<Match> {
        let mut candidates = self.candidates(query, shortlist, options.top.max(FEWEST_SCORED));
        candidates.retain(|candidate| options.all || candidate.is_relevant);
        let mut judged: Vec<_> =
            candidates.iter().map(|own| (own, self.judge(query, own))).collect();
        judged.retain(|(_, found)| options.all || found.verdict != Verdict::Different);
        let merit = |(own, found): &(&Candidate, Match)| {
            // Odds past a thousand to one say no more.
            let odds = (found.probability + 1e-3) / (1.001 - found.probability);
            own.merit + LOG_ODDS_WEIGHT * libm::logf(odds as f32)
        };
        judged.sort_by(|a, b| merit(b).total_cmp(&merit(a)));
        judged.truncate(options.top);

        // Exact copies take only the places that other questions leave.
        let (mut spare, mut matches) = (options.top - judged.len(), Vec::new());
        for (candidate, found) in judged {
            let copies = self.rows[candidate.entry].iter().take(1 + spare);
            spare -= copies.len() - 1;
            matches.extend(copies.map(|&row| Match { row: row as usize, ..found.clone() }));
        }
        matches
    }

    fn judge(&self, query: &Query, candidate: &Candidate) -> Match {
        let Score { probability, verdict, mut notes, .. } =
            self.score((&query.entry, &query.encoding), candidate.entry);
        let verdict = match verdict {
            _ if !candidate.is_relevant => Verdict::Different,
            Verdict::Duplicate => Verdict::Duplicate,
            _ if query.has_subject() => Verdict::Related,
            _ => Verdict::Different,
        };
        let row = self.rows[candidate.entry][0] as usize;
        notes.extend(
            (query.is_cut || is_long(self.questions.row(row).question())).then_some(Note::Cut),
        );
        Match { row, probability, verdict, notes }
    }
}
