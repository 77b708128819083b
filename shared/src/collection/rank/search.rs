//! The questions that a new one may have been asked as.

use serde::{Deserialize, Serialize};

use super::{
    Evidence, Query, SAME_MEANING,
    passage::passage,
    selection::{Candidate, QUERIES_AT_ONCE, Selection},
};
use crate::{
    Note, Verdict,
    collection::{Collection, index::Ids},
    model::Signals,
    parallel,
    text::{TooLong, check_length, is_long},
};

pub const MAX_RESULTS: usize = 1_000;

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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Match {
    /// Its place among the collection's questions.
    #[serde(skip)]
    pub row: usize,
    /// That it is the query's duplicate, given the rest of the collection.
    pub probability: f64,
    /// It is `different` only if all results were asked for.
    pub verdict: Verdict,
    pub notes: Vec<Note>,
    /// The part of its body or answer that has words of the query which its question lacks.
    pub passage: Option<String>,
}

struct Judged {
    entry: usize,
    relevance: f32,
    probability: f64,
    verdict: Verdict,
}

impl Collection {
    /// The best matches first. With nothing close, there are none.
    pub fn search(&self, question: &str, options: SearchOptions) -> Result<Vec<Match>, TooLong> {
        check_length(question)?;
        let query = Query { question: question.trim(), ..Query::default() };
        Ok(self.search_together(&[query], options).remove(0))
    }

    /// For each query, what [`Self::search`] gives, in much less time.
    pub fn search_many(&self, queries: &[Query], options: SearchOptions) -> Vec<Vec<Match>> {
        let batches = Vec::from_iter(queries.chunks(QUERIES_AT_ONCE));
        parallel::map(&batches, |batch| self.search_together(batch, options)).concat()
    }

    /// Does the work that would otherwise slow the first search.
    pub fn prepare_search(&self) {
        self.ids();
        self.whitening();
        self.lexicon.dictionary();
        self.cells.prepare(&self.vectors);
    }

    fn ids(&self) -> &Ids {
        self.ids.get_or_init(|| Ids::new(&self.questions))
    }

    /// The row that has the query's id and question.
    pub(super) fn own_row(&self, query: &Query) -> Option<usize> {
        let mut rows = self.ids().rows(query.id?);
        rows.find(|&row| self.questions.row(row).question() == query.question)
    }

    fn search_together(&self, queries: &[Query], options: SearchOptions) -> Vec<Vec<Match>> {
        let options = SearchOptions { top: options.top.min(MAX_RESULTS), ..options };
        let results = |(query, selection): (&Query, Option<Selection>)| {
            let found = selection.map(|own| self.results(query, own, options)).unwrap_or_default();
            self.with_named_rows_first(query, found, options.top)
        };
        queries.iter().zip(self.select(queries, options.top)).map(results).collect()
    }

    fn results(
        &self,
        query: &Query,
        mut selection: Selection,
        options: SearchOptions,
    ) -> Vec<Match> {
        let candidates = std::mem::take(&mut selection.candidates).into_iter();
        let mut judged =
            Vec::from_iter(candidates.filter_map(|own| self.judge(&selection, own, options.all)));
        let order = |own: &Judged| if own.probability == 1.0 { f32::MAX } else { own.relevance };
        judged.sort_by(|a, b| order(b).total_cmp(&order(a)));
        judged.truncate(options.top);

        // Exact copies take only the places that other questions leave.
        let (mut spare, mut matches) = (options.top - judged.len(), Vec::new());
        let (own_row, prepared) = (self.own_row(query), &selection.prepared);
        for Judged { entry, probability, verdict, .. } in judged {
            let row = self.row_of(entry);
            let is_english = prepared.encoding().is_english() && self.entries[entry].is_english;
            let is_cut = is_long(query.question) || is_long(row.question());
            let notes = [(!is_english).then_some(Note::SpellingOnly), is_cut.then_some(Note::Cut)];
            let notes = notes.into_iter().flatten().collect();
            let passage = passage(&self.lexicon, [&prepared.finished, prepared.body], row);
            let found = Match { row: row.place, probability, verdict, notes, passage };

            let rows = self.entries[entry].rows.iter().map(|&row| row as usize);
            let rows = Vec::from_iter(rows.filter(|&row| Some(row) != own_row).take(1 + spare));
            spare -= rows.len() - 1;
            matches.extend(rows.into_iter().map(|row| Match { row, ..found.clone() }));
        }
        matches
    }

    /// `None` if it is `different`, unless `all` are wanted.
    fn judge(&self, selection: &Selection, candidate: Candidate, all: bool) -> Option<Judged> {
        let Selection { prepared, ranker, .. } = selection;
        let holds_every_word = candidate.holds_every_word();
        let verdict = |signals: &Signals, probability: f64| {
            let is_relevant = holds_every_word || ranker.relevance.log_odds(signals) >= 0.0;
            match probability >= self.no_looser_than_pairs(ranker.duplicate_threshold) {
                true => Verdict::Duplicate,
                // "How do I" has no subject yet.
                false if is_relevant && !prepared.terms.words.is_empty() => Verdict::Related,
                false => Verdict::Different,
            }
        };
        let is_wanted = |verdict| all || verdict != Verdict::Different;
        let at_best = Signals { pair: Signals::MAX_PAIR, ..candidate.signals };
        let may_be_the_same = at_best.meaning > SAME_MEANING;
        if !may_be_the_same
            && !is_wanted(verdict(&at_best, ranker.duplicate.highest_probability(&at_best)))
        {
            return None;
        }
        let entry = candidate.entry;
        let Evidence { signals, ceiling, .. } = selection.read(self, candidate);
        let probability = ranker.duplicate.probability_under(ceiling, &signals);
        let (relevance, verdict) =
            (ranker.relevance.log_odds(&signals), verdict(&signals, probability));
        is_wanted(verdict).then_some(Judged { entry, relevance, probability, verdict })
    }

    /// A query that is a row's id finds that row.
    fn with_named_rows_first(
        &self,
        query: &Query,
        mut found: Vec<Match>,
        top: usize,
    ) -> Vec<Match> {
        let mut named = Vec::new();
        for row in self
            .ids()
            .typed(query.question)
            .filter(|&row| Some(row) != self.own_row(query))
            .take(top)
        {
            let ranked = found.extract_if(.., |own| own.row == row).next();
            let by_id = Match {
                row,
                probability: 0.0,
                verdict: Verdict::Related,
                notes: vec![],
                passage: None,
            };
            named.push(ranked.filter(|own| own.verdict != Verdict::Different).unwrap_or(by_id));
        }
        named.into_iter().chain(found).take(top).collect()
    }
}
