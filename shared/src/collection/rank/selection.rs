//! Narrows the entries down for a query, working out dearer signals for fewer of them each time.

use super::{Prepared, Query};
use crate::{
    collection::{Collection, shortlist::Shortlist},
    kernels::dot,
    model::{Ranker, Signals},
    parallel,
};

/// The cells that a search scans: some 6,000 entries of a large collection.
const PROBES: usize = 48;
/// Beyond the results wanted: the entries taken by meaning and by each kind of term, and those
/// whose words are aligned. Longer lists gain nothing on the sets in docs/search.md.
const SPARE_BY_MEANING: usize = 28;
const SPARE_BY_TERMS: usize = 16;
const SPARE_ALIGNED: usize = 14;
/// The pair model reads this many, or as many as are wanted.
const FEWEST_READ: usize = 6;
/// A form letter gets this many results.
const OF_ONE_TEMPLATE: usize = 2;
/// The nearest entries that `hubness` is the mean of, and the cells that they are looked for in.
const HUB_NEIGHBOURS: usize = 5;
const HUB_PROBES: usize = 2;
/// The places, by meaning, that `crowding` is the mean of. A query's duplicates come before them.
const CROWD: std::ops::Range<usize> = 5..20;
/// `size` keeps near the range of the collections that rankers are fitted on.
const SIZES: [usize; 2] = [12, 10_000];
/// The best entries by spelling have a vote, with the query, on whether it is English. One short
/// text is easily misjudged.
const VOTERS: usize = 8;
/// Queries that share one pass over the cells.
pub(super) const QUERIES_AT_ONCE: usize = 16;

/// What is known of one of a query's best entries. A [`Ranker`] is fitted on these.
#[derive(Clone, Copy, Debug)]
pub struct Evidence {
    /// The first of the entry's rows.
    pub row: usize,
    pub signals: Signals,
    /// The pair model's probability, which a merge's never exceeds.
    pub alone: f64,
    /// The most that a search's probability can be.
    pub ceiling: f64,
}

pub(super) struct Candidate {
    pub entry: usize,
    pub signals: Signals,
}

pub(super) struct Selection<'a> {
    pub prepared: Prepared<'a>,
    pub ranker: &'a Ranker,
    /// With every signal but `pair`.
    pub candidates: Vec<Candidate>,
}

impl Candidate {
    /// Give or take the rounding of a sum.
    pub fn holds_every_word(&self) -> bool {
        self.signals.coverage > 0.9999
    }
}

impl Selection<'_> {
    /// Has the pair model read the two questions. It reads the bodies too if
    /// the subjects are the same, since a stock subject stands over any complaint.
    pub fn read(&self, collection: &Collection, mut candidate: Candidate) -> Evidence {
        let mut reading = self.prepared.read_question(candidate.entry, 0.0);
        candidate.signals.pair = reading.log_odds();
        let bodies = [self.prepared.body, collection.row_of(candidate.entry).body()];
        if reading.probability == 1.0 && bodies.iter().all(|body| !body.is_empty()) {
            reading.read(bodies);
        }
        let (row, signals) = (collection.row_of(candidate.entry).place, candidate.signals);
        Evidence {
            row,
            signals,
            alone: reading.probability,
            ceiling: reading.ceiling(signals.size),
        }
    }
}

impl Collection {
    /// For each query, its best `count` entries.
    #[doc(hidden)]
    pub fn evidence(&self, queries: &[Query], count: usize) -> Vec<Vec<Evidence>> {
        let read = |mut selection: Selection| {
            let candidates = std::mem::take(&mut selection.candidates);
            Vec::from_iter(candidates.into_iter().map(|own| selection.read(self, own)))
        };
        let batch = |queries: &&[Query]| {
            let selections = self.select(queries, count).into_iter();
            Vec::from_iter(selections.map(|own| own.map(read).unwrap_or_default()))
        };
        parallel::map(&Vec::from_iter(queries.chunks(QUERIES_AT_ONCE)), batch).concat()
    }

    pub(super) fn select<'a>(
        &'a self,
        queries: &[Query<'a>],
        top: usize,
    ) -> Vec<Option<Selection<'a>>> {
        let all = Vec::from_iter(queries.iter().map(|&query| Prepared::typed(self, query)));
        let (mut vectors, mut shortlists) = (Vec::new(), Vec::new());
        for (query, prepared) in queries.iter().zip(&all) {
            if let Some(prepared) = prepared {
                vectors.push(prepared.centred.clone());
                shortlists.push(self.shortlist(query, top + SPARE_BY_MEANING));
            }
        }
        self.cells.scan(&self.vectors, &vectors, PROBES, &mut shortlists);
        let mut shortlists = shortlists.into_iter();
        let narrow = |(query, prepared): (&Query, Option<_>)| {
            Some(self.narrow(query, prepared?, &shortlists.next()?, top))
        };
        queries.iter().zip(all).map(narrow).collect()
    }

    fn shortlist(&self, query: &Query, length: usize) -> Shortlist<'_> {
        let own = self.own_row(query).and_then(|row| self.entries.of_row(row));
        let own = own.filter(|&entry| self.entries[entry].rows.len() == 1);
        Shortlist::new(length).varied(&self.lexicon.templates).except(own)
    }

    fn narrow<'a>(
        &'a self,
        query: &Query,
        prepared: Prepared<'a>,
        by_meaning: &Shortlist,
        top: usize,
    ) -> Selection<'a> {
        let [by_spelling, by_words] =
            [&prepared.terms.spelling, &prepared.terms.words].map(|terms| {
                let mut shortlist = self.shortlist(query, top + SPARE_BY_TERMS);
                terms.offer(|entry, score| shortlist.offer(entry, score));
                shortlist
            });
        let ranker = self.ranker_for(&prepared, &by_spelling);
        let lists = [by_meaning, &by_spelling, &by_words];
        let mut entries =
            Vec::from_iter(lists.iter().flat_map(|list| &list.entries).map(|own| own.0));
        entries.sort_unstable();
        entries.dedup();

        let crowd = by_meaning.entries.iter().take(CROWD.end).skip(CROWD.start);
        let crowd: f32 = crowd.map(|own| self.vectors.cosine(&prepared.codes, own.0)).sum();
        let (crowding, size) = (
            crowd / CROWD.len() as f32,
            libm::logf(self.entries.len().clamp(SIZES[0], SIZES[1]) as f32),
        );
        let measure = |entry| Candidate {
            entry,
            signals: Signals { crowding, size, ..prepared.signals(entry) },
        };
        let mut candidates = Vec::from_iter(entries.into_iter().map(measure));
        let holders = candidates.iter().filter(|own| own.holds_every_word()).count();
        for holder in candidates.iter_mut().filter(|own| own.holds_every_word()) {
            holder.signals.keyword = 1.0 / (prepared.terms.count.max(1) * holders) as f32;
        }

        self.keep_best(&mut candidates, ranker, top + SPARE_ALIGNED);
        candidates.iter_mut().for_each(|own| prepared.align(own.entry, &mut own.signals));
        self.add_whitened(&prepared, &mut candidates);
        self.add_hubness(&mut candidates);
        self.keep_best(&mut candidates, ranker, top.max(FEWEST_READ));
        Selection { prepared, ranker, candidates }
    }

    fn ranker_for(&self, prepared: &Prepared, by_spelling: &Shortlist) -> &Ranker {
        let voters = by_spelling.entries.iter().take(VOTERS);
        let votes = voters
            .map(|own| self.entries[own.0].is_english)
            .chain([prepared.encoding().is_english()]);
        let lead: isize = votes.map(|is_english| if is_english { 1 } else { -1 }).sum();
        if lead >= 0 { self.ranker() } else { &Ranker::BY_SPELLING }
    }

    fn keep_best(&self, candidates: &mut Vec<Candidate>, ranker: &Ranker, count: usize) {
        let relevance = |own: &Candidate| ranker.relevance.log_odds(&own.signals);
        candidates.sort_by(|a, b| relevance(b).total_cmp(&relevance(a)));
        let mut seen = Vec::new();
        candidates.retain(|own| {
            self.lexicon.templates[own.entry].is_none_or(|template| {
                seen.push(template);
                seen.iter().filter(|&&other| other == template).count() <= OF_ONE_TEMPLATE
            })
        });
        candidates.truncate(count);
    }

    fn add_whitened(&self, prepared: &Prepared, candidates: &mut [Candidate]) {
        let whitening = self.whitening();
        let query = whitening.apply(prepared.centred.clone());
        for own in candidates {
            own.signals.whitened = dot(&query, &whitening.apply(self.vectors.centred(own.entry)));
        }
    }

    fn add_hubness(&self, candidates: &mut [Candidate]) {
        let entries = candidates.iter().map(|own| own.entry);
        let new = Vec::from_iter(entries.filter(|&entry| self.hubness[entry].get().is_none()));
        let vectors = Vec::from_iter(new.iter().map(|&entry| self.vectors.centred(entry)));
        let empty = |&entry: &usize| Shortlist::new(HUB_NEIGHBOURS).except(Some(entry));
        let mut nearest = Vec::from_iter(new.iter().map(empty));
        self.cells.scan(&self.vectors, &vectors, HUB_PROBES, &mut nearest);
        for (entry, nearest) in new.into_iter().zip(nearest) {
            let sum: f32 = nearest.entries.iter().map(|own| own.1).sum();
            self.hubness[entry].get_or_init(|| sum / HUB_NEIGHBOURS as f32);
        }
        for own in candidates {
            own.signals.hubness = self.hubness[own.entry].get().copied().unwrap_or_default();
        }
    }
}
