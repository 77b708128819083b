//! For each entry, the likest of those before it. They are found once, whatever the threshold.

use std::ops::Range;

#[cfg(feature = "native")]
use super::graph::Graph;
use super::{
    Collection,
    vectors::{BLOCK, Shortlist, scan},
};
use crate::parallel;

const NEIGHBOURS: usize = 8;
/// Under this likeness, hardly any pair is a duplicate or on one topic.
const FLOOR: f32 = 0.4;
/// Entries that one thread takes at a time.
const ENTRIES_AT_ONCE: usize = 32;

#[derive(Clone, Copy, Debug)]
pub struct Neighbour {
    pub entry: u32,
    pub likeness: f32,
}

/// Exact, or for a large collection outside the browser approximate.
#[derive(Default)]
pub struct Neighbours {
    done: usize,
    is_always_exact: bool,
    #[cfg(feature = "native")]
    graph: Option<Graph>,
}

impl Neighbours {
    /// To measure the graph against.
    pub fn exact() -> Self {
        Self { is_always_exact: true, ..Self::default() }
    }

    /// The lists of the next block of entries, each with the likest first. After the last, none.
    pub fn next_block(&mut self, collection: &Collection) -> Vec<Vec<Neighbour>> {
        let entries = self.done..collection.entries.len().min(self.done + BLOCK);
        self.done = entries.end;
        let empty = |before| Shortlist {
            floor: FLOOR,
            before,
            ..collection.shortlist(NEIGHBOURS, NEIGHBOURS / 2)
        };
        let mut shortlists: Vec<Shortlist> = entries.clone().map(empty).collect();
        if self.is_always_exact || !self.ask_graph(collection, &mut shortlists) {
            shortlists = compare_all(collection, entries, &shortlists);
        }
        let list = |found: &Shortlist| {
            found
                .entries
                .iter()
                .map(|&(entry, likeness)| Neighbour { entry: entry as u32, likeness })
                .collect()
        };
        shortlists.iter().map(list).collect()
    }

    /// Returns false if this collection has no graph.
    #[cfg(feature = "native")]
    fn ask_graph(&mut self, collection: &Collection, shortlists: &mut [Shortlist]) -> bool {
        let vectors = &collection.vectors;
        if vectors.len() < Graph::FEWEST_ENTRIES {
            return false;
        }
        for shortlist in shortlists {
            self.graph.get_or_insert_with(|| Graph::new(vectors)).add(vectors, shortlist);
        }
        self.graph.take_if(|_| self.done == vectors.len());
        true
    }

    #[cfg(not(feature = "native"))]
    fn ask_graph(&mut self, _: &Collection, _: &mut [Shortlist]) -> bool {
        false
    }
}

fn compare_all<'a>(
    collection: &Collection,
    entries: Range<usize>,
    empty: &[Shortlist<'a>],
) -> Vec<Shortlist<'a>> {
    let vectors = &collection.vectors;
    let fill = |empty: &&[Shortlist<'a>]| {
        let mut shortlists = empty.to_vec();
        let queries: Vec<&[i8]> = empty.iter().map(|own| vectors.get(own.before)).collect();
        scan(vectors, &queries, entries.end, &mut shortlists);
        shortlists
    };
    parallel::map(&empty.chunks(ENTRIES_AT_ONCE).collect::<Vec<_>>(), fill).concat()
}
