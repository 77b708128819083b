//! Topics, by average linkage: the two clusters whose entries are closest on average become one,
//! until none are as close as the threshold.
//!
//! That average is the product of the clusters' mean vectors, so it costs the same at any size. Only
//! clusters that a pair of neighbours links are tried.

use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::{Place, neighbours::Neighbours};
use crate::{
    collection::Collection,
    kernels::{add_scaled, dot},
    sets::Sets,
    vectorised,
};

/// Links that are added or tried in a step.
const LINKS_IN_A_STEP: usize = 1 << 14;
/// Clusters join if they are within this of the best link left. Each link is then tried a bounded
/// number of times, and the order of joining hardly changes.
const SLACK: f32 = 0.005;

/// Two entries, after how close their clusters were when last tried. That is never negative, so its
/// bits are in its order.
type Link = (u32, [u32; 2]);

#[derive(Default)]
pub(super) struct Topics {
    /// Empty until the last step.
    pub places: Vec<Place>,
    clusters: Sets,
    /// The sum of the centred vectors of each cluster of two or more, by its root.
    sums: FxHashMap<usize, Vec<f32>>,
    links: BinaryHeap<Link>,
    linked_entries: usize,
    links_added: usize,
}

impl Topics {
    /// Returns how far it has come, up to the number of entries.
    pub fn step(
        &mut self,
        collection: &Collection,
        neighbours: &Neighbours,
        threshold: f32,
    ) -> usize {
        let count = collection.entries.len();
        if self.linked_entries < count {
            self.add_links(collection, neighbours, threshold);
            return 0;
        }
        for _ in 0..LINKS_IN_A_STEP {
            let Some(link) = self.links.pop() else {
                if self.places.is_empty() {
                    self.place(collection);
                }
                return count;
            };
            self.try_link(collection, link, threshold);
        }
        let tried = 1.0 - self.links.len() as f64 / self.links_added as f64;
        (tried * (count - 1) as f64) as usize
    }

    fn add_links(&mut self, collection: &Collection, neighbours: &Neighbours, threshold: f32) {
        let (start, count) = (self.linked_entries, collection.entries.len());
        if start == 0 {
            self.clusters = Sets::new(count);
        }
        self.linked_entries = count.min(start + LINKS_IN_A_STEP);
        for entry in start..self.linked_entries {
            if collection.entries[entry].is_copy {
                self.join(collection, [self.clusters.root(entry - 1), entry]);
            }
            let close = neighbours.of(entry).iter().filter(|other| other.1 > threshold);
            self.links
                .extend(close.map(|&(other, cosine)| (cosine.to_bits(), [other, entry as u32])));
        }
        self.links_added = self.links.len();
    }

    fn try_link(&mut self, collection: &Collection, (bits, ends): Link, threshold: f32) {
        let roots = ends.map(|entry| self.clusters.root(entry as usize));
        if roots[0] == roots[1] {
            return;
        }
        let [first, second] = roots.map(|root| self.sum(collection, root));
        let pairs: f32 = roots.iter().map(|&root| self.clusters.size(root) as f32).product();
        let average = vectorised!(dot(&first, &second)) / pairs;
        if average > threshold && average + SLACK >= f32::from_bits(bits) {
            self.join(collection, roots);
        } else if average > threshold {
            self.links.push((average.to_bits(), ends));
        }
    }

    fn sum(&self, collection: &Collection, root: usize) -> Vec<f32> {
        self.sums.get(&root).cloned().unwrap_or_else(|| collection.vectors.centred(root))
    }

    fn join(&mut self, collection: &Collection, roots: [usize; 2]) {
        let [mut sum, other] = roots.map(|root| self.sum(collection, root));
        add_scaled(&mut sum, 1.0, &other);
        let [root, absorbed] = self.clusters.join(roots);
        self.sums.remove(&absorbed);
        self.sums.insert(root, sum);
    }

    /// Each topic is led by the entry that is nearest to its mean.
    fn place(&mut self, collection: &Collection) {
        self.places = vec![Place { leader: 0, score: 0.0 }; collection.entries.len()];
        for entries in self.clusters.all() {
            let sum = self.sum(collection, self.clusters.root(entries[0]));
            let typicality =
                |&entry: &usize| (entry, dot(&sum, &collection.vectors.centred(entry)));
            // The two of a pair are as typical as each other, and the first is the plainer.
            let rivals = if entries.len() == 2 { &entries[..1] } else { &entries };
            let best = rivals.iter().rev().map(typicality).max_by(|a, b| a.1.total_cmp(&b.1));
            let leader = best.map_or(entries[0], |best| best.0);
            for entry in entries {
                let score = closeness(collection, entry, leader);
                self.places[entry] = Place { leader: leader as u32, score };
            }
        }
        self.sums = FxHashMap::default();
    }
}

/// The cosine of two entries' search vectors, from 0 to 1.
pub(super) fn closeness(collection: &Collection, entry: usize, leader: usize) -> f64 {
    let [own, theirs] = [entry, leader].map(|entry| collection.vectors.get(entry));
    if own == theirs { 1.0 } else { collection.vectors.cosine(own, leader).max(0.0).into() }
}
