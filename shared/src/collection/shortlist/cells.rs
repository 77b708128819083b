//! An inverted file of vectors. Entries lie in cells around centroids, and a query scans only the
//! cells whose centroids are nearest. Scores are the cosines of the centred vectors.

use std::sync::OnceLock;

use super::Shortlist;
use crate::{
    collection::index::Vectors,
    kernels::{Inputs, Level, Linear, Matrix},
    parallel,
};

struct Cell {
    entries: Vec<u32>,
    /// Made when it is first scanned.
    matrix: OnceLock<Linear>,
}

pub(in crate::collection) struct Cells {
    centroids: Linear,
    cells: Vec<Cell>,
}

/// To multiply by the rows of `values`.
pub(super) fn matrix(values: Vec<f32>, width: usize) -> Linear {
    Linear::from_floats(&Matrix { columns: width, values }, &[], Inputs::Coarse, Level::new())
}

impl Cell {
    fn matrix(&self, vectors: &Vectors) -> &Linear {
        self.matrix.get_or_init(|| {
            let rows =
                Vec::from_iter(self.entries.iter().map(|&own| vectors.centred(own as usize)));
            matrix(rows.concat(), vectors.width())
        })
    }
}

impl Cells {
    pub(super) fn new(centroids: Linear, members: Vec<Vec<u32>>) -> Self {
        let cell = |entries| Cell { entries, matrix: OnceLock::new() };
        Self { centroids, cells: members.into_iter().map(cell).collect() }
    }

    /// Does the work that would otherwise slow the first scans.
    pub fn prepare(&self, vectors: &Vectors) {
        parallel::map(&self.cells, |cell| {
            if !cell.entries.is_empty() {
                cell.matrix(vectors);
            }
        });
    }

    /// Cell by cell. Queries that come in this order share most of the cells that they scan.
    pub fn entries(&self) -> impl Iterator<Item = u32> {
        self.cells.iter().flat_map(|cell| cell.entries.iter().copied())
    }

    /// Offers each query's shortlist the entries of its nearest `probes` cells.
    pub fn scan(
        &self,
        vectors: &Vectors,
        queries: &[Vec<f32>],
        probes: usize,
        shortlists: &mut [Shortlist],
    ) {
        let mut visits = Vec::new();
        let closeness = self.centroids.apply(&queries.concat());
        for (query, closeness) in closeness.chunks(self.cells.len()).enumerate() {
            let mut nearest = Shortlist::new(probes);
            closeness.iter().enumerate().for_each(|(cell, &score)| nearest.offer(cell, score));
            visits.extend(nearest.entries.iter().map(|&(cell, _)| (cell, query)));
        }
        visits.retain(|&(cell, _)| !self.cells[cell].entries.is_empty());
        visits.sort_unstable();
        let mut visitors = Vec::new();
        for visits in visits.chunk_by(|a, b| a.0 == b.0) {
            let cell = &self.cells[visits[0].0];
            visitors.clear();
            visits.iter().for_each(|&(_, query)| visitors.extend_from_slice(&queries[query]));
            let scores = cell.matrix(vectors).apply(&visitors);
            for (&(_, query), scores) in visits.iter().zip(scores.chunks(cell.entries.len())) {
                let shortlist = &mut shortlists[query];
                for (&entry, &score) in cell.entries.iter().zip(scores) {
                    shortlist.offer(entry as usize, score);
                }
            }
        }
    }
}
