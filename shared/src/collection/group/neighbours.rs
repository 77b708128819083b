//! For each entry, the nearest of those before it. They are found once, whatever the threshold.

use crate::{
    collection::{Collection, shortlist::Shortlist},
    parallel,
};

/// A group is reached through any of its members, so a few are enough.
const NEIGHBOURS: usize = 8;
/// The cells that are scanned for each entry. docs/search.md has their recall.
const PROBES: usize = 20;
/// Entries that one thread takes at a time, and in a step.
const ENTRIES_AT_ONCE: usize = 64;
const ENTRIES_IN_A_STEP: usize = 512;

/// An entry, and the cosine of the two centred vectors.
pub(super) type Neighbour = (u32, f32);

#[derive(Default)]
pub(super) struct Neighbours {
    /// For each entry, the nearest first.
    lists: Vec<Box<[Neighbour]>>,
    /// The entries still to do, cell by cell.
    waiting: Vec<u32>,
}

impl Neighbours {
    pub fn done(&self) -> usize {
        self.lists.len() - self.waiting.len()
    }

    pub fn of(&self, entry: usize) -> &[Neighbour] {
        &self.lists[entry]
    }

    pub fn step(&mut self, collection: &Collection) {
        if self.lists.is_empty() {
            self.lists = vec![Box::default(); collection.entries.len()];
            self.waiting = collection.cells.entries().collect();
        }
        let left = self.waiting.len().saturating_sub(ENTRIES_IN_A_STEP * parallel::threads());
        let mut next = self.waiting.split_off(left);
        next.retain(|&entry| !collection.entries[entry as usize].is_copy);
        for (entry, list) in next.iter().zip(nearest(collection, &next, PROBES)) {
            self.lists[*entry as usize] = list;
        }
    }
}

fn nearest(collection: &Collection, entries: &[u32], probes: usize) -> Vec<Box<[Neighbour]>> {
    let Collection { vectors, cells, .. } = collection;
    let find = |entries: &&[u32]| {
        let queries = Vec::from_iter(entries.iter().map(|&entry| vectors.centred(entry as usize)));
        let empty = |&entry: &u32| Shortlist::new(NEIGHBOURS).before(entry as usize);
        let mut shortlists = Vec::from_iter(entries.iter().map(empty));
        cells.scan(vectors, &queries, probes, &mut shortlists);
        let list =
            |found: &Shortlist| found.entries.iter().map(|own| (own.0 as u32, own.1)).collect();
        Vec::from_iter(shortlists.iter().map(list))
    };
    parallel::map(&Vec::from_iter(entries.chunks(ENTRIES_AT_ONCE)), find).concat()
}

impl Collection {
    /// To measure the cells by: for about `count` entries, how close the nearest earlier entry is,
    /// and whether grouping would find it.
    #[doc(hidden)]
    pub fn neighbours_found(&self, count: usize) -> Vec<(f32, bool)> {
        let stride = self.entries.len().div_ceil(count.max(1)).max(1);
        let sample = Vec::from_iter((0..self.entries.len() as u32).step_by(stride));
        let [found, exact] = [PROBES, usize::MAX].map(|probes| nearest(self, &sample, probes));
        let outcome = |(found, exact): (Box<[Neighbour]>, Box<[Neighbour]>)| {
            exact.first().map(|nearest| (nearest.1, found.contains(nearest)))
        };
        found.into_iter().zip(exact).filter_map(outcome).collect()
    }
}
