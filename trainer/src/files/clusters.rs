//! The groups that chains of links make.

pub struct Clusters {
    /// For each item, its place in `members`.
    places: Vec<usize>,
    members: Vec<Vec<usize>>,
}

impl Clusters {
    pub fn new(items: usize, links: impl IntoIterator<Item = [usize; 2]>) -> Self {
        let mut places: Vec<usize> = (0..items).collect();
        let mut members: Vec<Vec<usize>> = (0..items).map(|item| vec![item]).collect();
        for link in links {
            let mut both = link.map(|item| places[item]);
            both.sort_by_key(|&cluster| members[cluster].len());
            let [smaller, larger] = both;
            if smaller != larger {
                let moved = std::mem::take(&mut members[smaller]);
                moved.iter().for_each(|&item| places[item] = larger);
                members[larger].extend(moved);
            }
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
