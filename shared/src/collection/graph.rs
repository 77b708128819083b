//! USearch's HNSW graph, for the collections in which comparing all pairs is too slow.

use usearch::{Index, IndexOptions, MetricKind, ScalarKind};

use super::vectors::{Shortlist, Vectors};

/// Links from each entry, and the breadth of the search for them. docs/search.md has their recall.
const LINKS: usize = 16;
const BREADTH: usize = 56;
/// USearch fails only for want of memory, where Rust's own collections abort too.
const HAS_MEMORY: &str = "there is memory for the nearest-neighbour graph";

pub(super) struct Graph(Index);

impl Graph {
    /// Below this, comparing all pairs costs a few seconds at most, and misses nothing.
    pub const FEWEST_ENTRIES: usize = 60_000;

    pub fn new(vectors: &Vectors) -> Self {
        let options = IndexOptions {
            dimensions: vectors.get(0).len(),
            metric: MetricKind::IP,
            quantization: ScalarKind::I8,
            connectivity: LINKS,
            expansion_add: BREADTH,
            ..IndexOptions::default()
        };
        let index = Index::new(&options).expect(HAS_MEMORY);
        // One thread, since the order of adding decides the graph, and runs should agree.
        index.reserve_capacity_and_threads(vectors.len(), 1).expect(HAS_MEMORY);
        Self(index)
    }

    /// Adds the entry whose shortlist this is. Adding searches the graph, so the links that it gets
    /// fill the shortlist at no further cost.
    pub fn add(&mut self, vectors: &Vectors, shortlist: &mut Shortlist) {
        let own = shortlist.before;
        self.0.add(own as u64, vectors.get(own)).expect(HAS_MEMORY);
        let links = |entry: usize| self.0.neighbors(entry as u64, 0).map(|key| key as usize);
        let own_links: Vec<usize> = links(own).collect();
        own_links.iter().for_each(|&entry| shortlist.offer(entry, vectors.likeness(own, entry)));
        // HNSW leaves out a link to what it can reach through the nearest.
        let nearest = shortlist.entries.first().map(|&(entry, _)| entry);
        for entry in nearest.into_iter().flat_map(links).filter(|entry| !own_links.contains(entry))
        {
            shortlist.offer(entry, vectors.likeness(own, entry));
        }
    }
}
