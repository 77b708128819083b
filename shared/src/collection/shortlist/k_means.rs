//! Divides the entries into cells by spherical k-means, in steps.

use super::{Cells, cells::matrix};
use crate::{
    collection::index::Vectors,
    kernels::{Linear, add_scaled, normalise},
    parallel,
};

/// Up to this many entries are one cell, so that every scan is exact. It costs what probing would.
const MOST_IN_ONE_CELL: usize = 4_096;
/// Cells have about this many entries, until there are so many centroids that choosing among them
/// would be most of a scan. From then their number grows as 4 * sqrt(entries), as is usual.
const CELL_ENTRIES: usize = 128;
/// The centroids are fitted in this many rounds, each on a sample of about this many entries a cell.
const ROUNDS: usize = 4;
const SAMPLE_PER_CELL: usize = 32;
/// Entries that one thread assigns at a time.
const ENTRIES_AT_ONCE: usize = 64;

pub(in crate::collection) struct KMeans {
    centroids: Linear,
    /// In this round so far.
    members: Vec<Vec<u32>>,
    /// The round after the last assigns every entry.
    round: usize,
    next_entry: usize,
    entries: usize,
}

impl KMeans {
    pub fn new(vectors: &Vectors) -> Self {
        let entries = vectors.len();
        let (count, round) = match entries {
            ..=MOST_IN_ONE_CELL => (1, ROUNDS),
            _ => ((entries / CELL_ENTRIES).min(4 * entries.isqrt()), 0),
        };
        let start = |cell: usize| match count {
            1 => vec![0.0; vectors.width()],
            _ => vectors.centred(cell * (entries / count)),
        };
        let centroids = matrix((0..count).flat_map(start).collect(), vectors.width());
        Self { centroids, members: vec![Vec::new(); count], round, next_entry: 0, entries }
    }

    /// From 0 to the number of entries. The rounds together take about as long as the last pass.
    pub fn done(&self) -> usize {
        match self.round {
            ROUNDS => self.entries - (self.entries - self.next_entry).div_ceil(2),
            round => (round * self.entries + self.next_entry) / (2 * ROUNDS + 1),
        }
    }

    pub fn step(&mut self, vectors: &Vectors) {
        let sample_stride = (self.entries / (SAMPLE_PER_CELL * self.members.len())).max(1);
        let stride = if self.round == ROUNDS { 1 } else { sample_stride };
        let count = 16 * ENTRIES_AT_ONCE * parallel::threads();
        let next = Vec::from_iter((self.next_entry..self.entries).step_by(stride).take(count));
        self.next_entry = self.entries.min(self.next_entry + stride * count);
        let batches = Vec::from_iter(next.chunks(ENTRIES_AT_ONCE));
        let cells = parallel::map(&batches, |batch| self.nearest_cells(vectors, batch));
        for (entry, cell) in next.into_iter().zip(cells.into_iter().flatten()) {
            self.members[cell].push(entry as u32);
        }
        if self.next_entry == self.entries && self.round < ROUNDS {
            self.move_centroids(vectors);
            (self.round, self.next_entry) = (self.round + 1, 0);
        }
    }

    fn nearest_cells(&self, vectors: &Vectors, entries: &[usize]) -> Vec<usize> {
        let centred = Vec::from_iter(entries.iter().map(|&entry| vectors.centred(entry)));
        let nearest = |scores: &[f32]| {
            let better = |best: (usize, f32), (cell, &score): (usize, &f32)| {
                if score > best.1 { (cell, score) } else { best }
            };
            scores.iter().enumerate().fold((0, f32::MIN), better).0
        };
        self.centroids.apply(&centred.concat()).chunks(self.members.len()).map(nearest).collect()
    }

    fn move_centroids(&mut self, vectors: &Vectors) {
        let centroids = parallel::map(&self.members, |members| {
            let mut sum = vec![0.0; vectors.width()];
            members
                .iter()
                .for_each(|&own| add_scaled(&mut sum, 1.0, &vectors.centred(own as usize)));
            normalise(&mut sum);
            sum
        });
        self.centroids = matrix(centroids.concat(), vectors.width());
        self.members.iter_mut().for_each(Vec::clear);
    }

    /// Once [`Self::done`] has reached the number of entries.
    pub fn finish(self) -> Cells {
        Cells::new(self.centroids, self.members)
    }
}
