//! An inverted index, scored by BM25 and by TF-IDF.

use rustc_hash::FxHashMap;

/// BM25's usual saturation of repeats, and its usual discount for length (from 0 to 1).
const K1: f32 = 1.2;
const B: f32 = 0.75;
/// A shortlist reads the rarest terms' postings up to about this many. The commoner terms, which
/// are most of the postings and little of the score, count only for the entries on it.
const POSTINGS_READ: usize = 50_000;

/// An entry in the high 24 bits, which is room for 16 million, and the term's count in the low 8.
#[derive(Clone, Copy)]
struct Posting(u32);

impl Posting {
    fn entry(self) -> usize {
        (self.0 >> 8) as usize
    }

    fn count(self) -> f32 {
        (self.0 & 255) as f32
    }
}

#[derive(Default)]
pub(super) struct Postings {
    places: FxHashMap<Box<str>, u32>,
    /// For each term, in the order of the entries.
    lists: Vec<Vec<Posting>>,
    /// For each entry, its number of terms.
    lengths: Vec<f32>,
    mean_length: f32,
    /// For each entry, the length of its TF-IDF vector.
    norms: Vec<f32>,
}

struct Term<'a> {
    postings: &'a [Posting],
    idf: f32,
    /// Its place in the query's TF-IDF vector.
    weight: f32,
}

/// A query's terms in one index, the rarest first.
pub(in crate::collection) struct Weighted<'a> {
    index: &'a Postings,
    terms: Vec<Term<'a>>,
    /// The sum of the weights, and their length as a vector.
    total: f32,
    norm: f32,
    /// The BM25 score of an entry that is the query itself.
    own_score: f32,
}

/// How far a query's terms and an entry's agree, each way from 0 to 1.
#[derive(Clone, Copy, Default)]
pub(in crate::collection) struct Agreement {
    pub bm25: f32,
    pub cosine: f32,
    /// The share of the query that is in the entry, however much else is there.
    pub coverage: f32,
}

fn damped(count: f32) -> f32 {
    if count > 1.0 { 1.0 + libm::logf(count) } else { count }
}

impl Postings {
    /// Adds the next entry, from its terms with a space after each.
    pub fn add(&mut self, terms: &str) {
        let (entry, mut length) = (self.lengths.len(), 0.0);
        for term in terms.split_terminator(' ') {
            let place = self.places.get(term).copied().unwrap_or_else(|| {
                self.places.insert(term.into(), self.lists.len() as u32);
                self.lists.push(Vec::with_capacity(1));
                self.lists.len() as u32 - 1
            });
            let list = &mut self.lists[place as usize];
            match list.last_mut().filter(|last| last.entry() == entry) {
                Some(last) => last.0 += u32::from(last.count() < 255.0),
                None => list.push(Posting((entry as u32) << 8 | 1)),
            }
            length += 1.0;
        }
        self.lengths.push(length);
    }

    /// After the last entry, since every weight depends on them all.
    pub fn finish(&mut self) {
        let total: f64 = self.lengths.iter().copied().map(f64::from).sum();
        self.mean_length = (total / self.lengths.len() as f64).max(1.0) as f32;
        self.lists.iter_mut().for_each(Vec::shrink_to_fit);
        let mut squares = vec![0.0f32; self.lengths.len()];
        for list in &self.lists {
            let idf = self.idf(list.len());
            for posting in list {
                let weight = idf * damped(posting.count());
                squares[posting.entry()] += weight * weight;
            }
        }
        self.norms = squares.into_iter().map(f32::sqrt).collect();
    }

    fn postings(&self, term: &str) -> &[Posting] {
        self.places.get(term).map_or(&[], |&place| &self.lists[place as usize])
    }

    /// The number of entries that have it.
    pub fn uses(&self, term: &str) -> usize {
        self.postings(term).len()
    }

    pub fn holds(&self, entry: usize, term: &str) -> bool {
        self.postings(term).binary_search_by_key(&entry, |own| own.entry()).is_ok()
    }

    /// Every term with its uses, in no order.
    pub fn terms(&self) -> impl Iterator<Item = (&str, usize)> {
        self.places.iter().map(|(term, &place)| (&**term, self.lists[place as usize].len()))
    }

    /// As in BM25, but as if there were some more entries without the term. In a collection of
    /// three, a word that all have would otherwise count for nothing.
    pub fn idf(&self, uses: usize) -> f32 {
        const UNSEEN_ENTRIES: usize = 10;
        libm::logf((self.lengths.len() + UNSEEN_ENTRIES) as f32 / (uses as f32 + 0.5))
    }

    fn saturated(&self, count: f32, length: f32) -> f32 {
        count * (K1 + 1.0) / (count + K1 * (1.0 - B + B * length / self.mean_length))
    }

    /// Takes each use of a term in the query, with how much it counts.
    pub fn weigh(&self, mut uses: Vec<(&str, f32)>) -> Weighted<'_> {
        uses.sort_by(|a, b| a.0.cmp(b.0));
        let (mut terms, mut own_score) = (Vec::new(), 0.0);
        for same in uses.chunk_by(|a, b| a.0 == b.0) {
            let postings = self.postings(same[0].0);
            let (idf, count) = (self.idf(postings.len()), same.iter().map(|own| own.1).sum());
            let weight = idf * damped(count);
            own_score += weight * self.saturated(same.len() as f32, uses.len() as f32);
            terms.push(Term { postings, idf, weight });
        }
        terms.sort_by_key(|term| term.postings.len());
        let total = terms.iter().map(|term| term.weight).sum();
        let norm = terms.iter().map(|term| term.weight * term.weight).sum::<f32>().sqrt();
        Weighted { index: self, terms, total, norm, own_score }
    }
}

impl Weighted<'_> {
    pub fn is_empty(&self) -> bool {
        self.terms.is_empty()
    }

    fn score(&self, term: &Term, posting: Posting) -> f32 {
        term.weight * self.index.saturated(posting.count(), self.index.lengths[posting.entry()])
    }

    /// Offers the entries that have any of the rarer terms, with their BM25 scores for those.
    pub fn offer(&self, mut offer: impl FnMut(usize, f32)) {
        let (mut scores, mut scored, mut read) = (vec![0.0; self.index.lengths.len()], vec![], 0);
        for term in &self.terms {
            if read > 0 && read + term.postings.len() > POSTINGS_READ {
                break;
            }
            read += term.postings.len();
            for &posting in term.postings {
                if scores[posting.entry()] == 0.0 {
                    scored.push(posting.entry());
                }
                scores[posting.entry()] += self.score(term, posting);
            }
        }
        scored.into_iter().for_each(|entry| offer(entry, scores[entry]));
    }

    pub fn agreement(&self, entry: usize) -> Agreement {
        let (mut bm25, mut product, mut covered) = (0.0, 0.0, 0.0);
        for term in &self.terms {
            if let Ok(at) = term.postings.binary_search_by_key(&entry, |own| own.entry()) {
                bm25 += self.score(term, term.postings[at]);
                product += term.weight * term.idf * damped(term.postings[at].count());
                covered += term.weight;
            }
        }
        if covered == 0.0 {
            return Agreement::default();
        }
        Agreement {
            bm25: f32::min(bm25 / self.own_score, 1.0),
            cosine: product / (self.norm * self.index.norms[entry]),
            coverage: covered / self.total,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scores_follow_their_formulas() {
        let mut index = Postings::default();
        ["a b b ", "b c ", "d "].into_iter().for_each(|terms| index.add(terms));
        index.finish();
        let query = index.weigh(vec![("b", 1.0), ("c", 1.0)]);
        let (once, twice, repeated) = ((13.0f32 / 1.5).ln(), (13.0f32 / 2.5).ln(), 1.0 + 2f32.ln());
        let Agreement { bm25, cosine, coverage } = query.agreement(0);
        let norms = once.hypot(twice) * once.hypot(repeated * twice);
        for (found, expected) in [
            (coverage, twice / (once + twice)),
            (cosine, repeated * twice * twice / norms),
            (bm25, twice * 4.4 / (2.0 + 1.2 * (0.25 + 0.75 * 1.5)) / (once + twice)),
            (query.agreement(1).bm25, 1.0),
            (query.agreement(2).cosine, 0.0),
        ] {
            assert!((found - expected).abs() < 1e-5, "{found} {expected}");
        }
    }
}
