//! Disjoint sets of numbers, by union-find.

#[derive(Clone, Default)]
pub struct Sets {
    parents: Vec<u32>,
    /// Right for roots alone.
    sizes: Vec<u32>,
}

impl Sets {
    pub fn new(items: usize) -> Self {
        Self { parents: (0..items as u32).collect(), sizes: vec![1; items] }
    }

    /// The item that stands for this one's set. Joining by size keeps the way there short.
    pub fn root(&self, mut item: usize) -> usize {
        while self.parents[item] as usize != item {
            item = self.parents[item] as usize;
        }
        item
    }

    pub fn size(&self, root: usize) -> usize {
        self.sizes[root] as usize
    }

    /// Takes two different roots, and returns the one that stays a root, then the other.
    pub fn join(&mut self, mut roots: [usize; 2]) -> [usize; 2] {
        roots.sort_by_key(|&root| self.sizes[root]);
        let [smaller, larger] = roots;
        self.parents[smaller] = larger as u32;
        self.sizes[larger] += self.sizes[smaller];
        [larger, smaller]
    }

    /// Every set, with its items in order.
    pub fn all(&self) -> Vec<Vec<usize>> {
        let mut items = Vec::from_iter((0..self.parents.len()).map(|item| (self.root(item), item)));
        items.sort_unstable();
        let sets = items.chunk_by(|a, b| a.0 == b.0);
        sets.map(|set| set.iter().map(|own| own.1).collect()).collect()
    }
}
