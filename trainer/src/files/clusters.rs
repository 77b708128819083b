//! The groups that chains of links make.

use shared::sets::Sets;

pub struct Clusters {
    /// For each item, its place in `members`.
    places: Vec<usize>,
    members: Vec<Vec<usize>>,
}

impl Clusters {
    pub fn new(items: usize, links: impl IntoIterator<Item = [usize; 2]>) -> Self {
        let mut sets = Sets::new(items);
        for link in links {
            let roots = link.map(|item| sets.root(item));
            if roots[0] != roots[1] {
                sets.join(roots);
            }
        }
        let (members, mut places) = (sets.all(), vec![0; items]);
        for (place, members) in members.iter().enumerate() {
            members.iter().for_each(|&item| places[item] = place);
        }
        Self { places, members }
    }

    /// A number that the items of one cluster share.
    pub fn of(&self, item: usize) -> usize {
        self.places[item]
    }

    /// The item is among them.
    pub fn around(&self, item: usize) -> &[usize] {
        &self.members[self.of(item)]
    }
}
