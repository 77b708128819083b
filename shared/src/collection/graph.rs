//! USearch's HNSW graph, for the collections in which comparing all pairs is too slow.

use usearch::{Index, IndexOptions, MetricKind, ScalarKind};

use super::{Vectors, neighbours::{Graph, SEARCHES_AT_ONCE}};

const FEWEST_ENTRIES: usize = 40_000;
/// Links from each entry, and the breadth of a search when adding and when asking. See
/// docs/search.md for the recall that they give.
const LINKS: usize = 16;
const ADDING_BREADTH: usize = 32;
const ASKING_BREADTH: usize = 48;
/// USearch fails only for want of memory, where Rust's own collections abort too.
const HAS_MEMORY: &str = "there is memory for the nearest-neighbour graph";

/// `None` where comparing all pairs is the faster.
pub(super) fn for_large(vectors: &Vectors) -> Option<Box<dyn Graph>> {
    if vectors.len() < FEWEST_ENTRIES {
        return None;
    }
    let options = IndexOptions {
        dimensions: vectors.get(0).len(),
        metric: MetricKind::IP,
        quantization: ScalarKind::I8,
        connectivity: LINKS,
        expansion_add: ADDING_BREADTH,
        expansion_search: ASKING_BREADTH,
        multi: false,
    };
    Some(Box::new(Index::new(&options).expect(HAS_MEMORY)))
}

impl Graph for Index {
    /// The order of adding decides the graph, so it is done by one thread.
    fn extend(&self, vectors: &Vectors, end: usize) {
        // USearch takes its threads' slots in turn, and each has its own random numbers. Searches
        // leave them in any order, and reserving again puts them back, so that runs agree.
        self.reserve_capacity_and_threads(vectors.len(), SEARCHES_AT_ONCE).expect(HAS_MEMORY);
        (self.size()..end).for_each(|entry| self.add(entry as u64, vectors.get(entry)).expect(HAS_MEMORY));
    }

    fn nearest(&self, vector: &[i8], count: usize) -> Vec<u64> {
        self.search(vector, count).expect(HAS_MEMORY).keys
    }
}
