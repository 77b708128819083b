//! `partial_ratio`: the best ratio of the shorter string to any window of the longer.
//!
//! A window is as long as the shorter string, or cut short by an end of the longer. Most of the first
//! kind are never scored, because the ones that were put a ceiling on their neighbours.

use rapidfuzz::{HashableChar, distance::lcs_seq::BatchComparator};

use super::{fuzzy::ratio, prefixes};

/// `QRatio` and `partial_ratio`, which share their set-up.
pub(super) fn whole_and_partial(a: &str, b: &str) -> [f64; 2] {
    if a.is_empty() || b.is_empty() {
        [0.0, if a == b { 100.0 } else { 0.0 }]
    } else if a.is_ascii() && b.is_ascii() {
        score(a.as_bytes(), b.as_bytes())
    } else {
        score(&a.chars().collect::<Vec<_>>(), &b.chars().collect::<Vec<_>>())
    }
}

fn score<T: HashableChar + Copy + Eq + Into<u32>>(a: &[T], b: &[T]) -> [f64; 2] {
    let (short, long) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    let search = Search::new(short, long);
    let whole = search.matched(long);
    let mut best = search.best_window(whole, 0.0);
    if short.len() == long.len() {
        best = Search::new(long, short).best_window(whole, best);
    }
    [ratio(whole, a.len() + b.len()), best]
}

struct Search<'a, T> {
    needle: &'a [T],
    comparator: BatchComparator<T>,
    haystack: &'a [T],
}

/// Where a full window starts, and how many characters it matches.
type Scored = (usize, usize);

impl<'a, T: HashableChar + Copy + Eq + Into<u32>> Search<'a, T> {
    fn new(needle: &'a [T], haystack: &'a [T]) -> Self {
        Self { comparator: BatchComparator::new(needle.iter().copied()), needle, haystack }
    }

    fn matched(&self, window: &[T]) -> usize {
        self.comparator.similarity(window.iter().copied())
    }

    fn full_window(&self, start: usize) -> Scored {
        (start, self.matched(&self.haystack[start..start + self.needle.len()]))
    }

    /// No window matches more than `whole`, which the whole haystack does.
    fn best_window(&self, whole: usize, mut best: f64) -> f64 {
        let (needle, haystack, width) =
            (self.needle.iter().copied(), self.haystack.iter().copied(), self.needle.len());
        // Of the windows at each end: the best so far as (matches, both lengths), and the full one's matches.
        let mut ends = [((0, 1), 0); 2];
        let mut note = |end: usize, length: usize, matches: usize| {
            let (best, full) = &mut ends[end];
            *full = matches;
            if matches * best.1 > best.0 * (width + length) {
                *best = (matches, width + length);
            }
        };
        prefixes::each(needle.clone(), haystack.clone().take(width), |length, matches| {
            note(0, length, matches)
        });
        prefixes::each(needle.rev(), haystack.rev().take(width), |length, matches| {
            note(1, length, matches)
        });
        ends.iter().for_each(|&((matches, length), _)| best = best.max(ratio(matches, length)));

        let (first, last) = ((0, ends[0].1), (self.haystack.len() - width, ends[1].1));
        // A full window that matches no more than this cannot beat the ends.
        let enough = ((best / 100.0 * width as f64 - 1e-6) as usize).max(first.1).max(last.1);
        best.max(ratio(self.most_between(first, last, whole, enough), 2 * width))
    }

    /// Sliding a window by one character changes its matches by one at most.
    fn most_between(&self, left: Scored, right: Scored, whole: usize, most: usize) -> usize {
        let gap = right.0 - left.0;
        if gap < 2 || whole.min((left.1 + right.1 + gap) / 2) <= most {
            return most;
        }
        let middle = self.full_window(left.0 + gap / 2);
        let most = self.most_between(left, middle, whole, most.max(middle.1));
        self.most_between(middle, right, whole, most)
    }
}
