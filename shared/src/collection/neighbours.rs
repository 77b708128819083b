//! For each entry, the likest of those before it. They are found once, whatever the threshold.

use super::{
    Collection,
    vectors::{BLOCK, Shortlist, Vectors, scan},
};
use crate::parallel;

const NEIGHBOURS: usize = 8;
/// Under this likeness, hardly any pair is a duplicate or on one topic.
const FLOOR: f32 = 0.4;
/// The parts into which a block is cut, for as many threads.
pub(super) const SEARCHES_AT_ONCE: usize = 16;

/// An approximate search, which only native builds have.
pub(super) trait Graph: Send + Sync {
    /// Adds the entries that it lacks, up to `end`.
 fn extend(&self, vectors: &Vectors, end: usize);
    fn nearest(&self, vector: &[i8], count: usize) -> Vec<u64>;
}

#[derive(Default)]
pub struct Neighbours {
    lists: Vec<Vec<u32>>,
    /// Holds the entries that have their lists.
    graph: Option<Box<dyn Graph>>,
}

impl Neighbours {
    /// Approximate for a large collection outside the browser. [`Self::default`] is always exact.
    pub fn new(collection: &Collection) -> Self {
        #[cfg(feature = "native")]
        let graph = super::graph::for_large(&collection.vectors);
        #[cfg(not(feature = "native"))]
        let graph = None;
        Self { lists: Vec::with_capacity(collection.entries.len()), graph }
    }

    /// Those found so far, each with the likest first.
    pub fn lists(&self) -> &[Vec<u32>] {
        &self.lists
    }

    /// Finds the lists of the next block of entries. Returns false if there is none.
    pub fn step(&mut self, collection: &Collection) -> bool {
        let (vectors, start) = (&collection.vectors, self.lists.len());
        let entries: Vec<usize> = (start..vectors.len().min(start + BLOCK)).collect();
        if entries.is_empty() {
            return false;
        }
        self.catch_up(collection);
        let (block, own_matrix) = (start / BLOCK, vectors.matrix(start / BLOCK));
        let find = |entries: &&[usize]| {
            let empty = |&before: &usize| Shortlist {
                floor: FLOOR,
                before,
                ..collection.shortlist(NEIGHBOURS, NEIGHBOURS / 2)
            };
            let mut shortlists: Vec<Shortlist> = entries.iter().map(empty).collect();
            let queries: Vec<&[i8]> = entries.iter().map(|&entry| vectors.get(entry)).collect();
            let scanned = if self.ask_graph(collection, &mut shortlists) { 0..0 } else { 0..block };
            let earlier = scanned.map(|block| (block, vectors.block(block)));
            scan(&queries, earlier.chain([(block, &own_matrix)]), &mut shortlists);
            let list =
                |found: Shortlist| found.entries.iter().map(|&(entry, _)| entry as u32).collect();
            shortlists.into_iter().map(list).collect::<Vec<Vec<u32>>>()
        };
        let batches: Vec<&[usize]> = entries.chunks(BLOCK / SEARCHES_AT_ONCE).collect();
        let lists = parallel::map(&batches, find);
        self.lists.extend(lists.into_iter().flatten());
        self.graph.take_if(|_| self.lists.len() == vectors.len());
        true
    }

    /// Adds the last block's entries to the graph, if there is one. A step does that first, and
    /// this lets other work go on beside it.
    pub(super) fn catch_up(&self, collection: &Collection) {
        self.graph.iter().for_each(|graph| graph.extend(&collection.vectors, self.lists.len()));
    }

    /// Returns false if there is no graph.
    fn ask_graph(&self, collection: &Collection, shortlists: &mut [Shortlist]) -> bool {
        let Some(graph) = &self.graph else { return false };
        for shortlist in shortlists {
            let (vectors, own) = (&collection.vectors, shortlist.before);
            for entry in graph.nearest(vectors.get(own), 2 * NEIGHBOURS) {
                shortlist.offer(entry as usize, vectors.likeness(own, entry as usize));
            }
        }
        true
    }
}
