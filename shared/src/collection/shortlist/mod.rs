//! The second stage: of all the entries, the few that are worth a closer look.

mod cells;
mod k_means;

pub(super) use cells::Cells;
pub(super) use k_means::KMeans;

/// Enough of one form letter to hold the best, and few enough to leave room for other entries.
const OF_ONE_TEMPLATE: usize = 8;

/// The best entries so far.
#[derive(Clone)]
pub(super) struct Shortlist<'a> {
    /// With their scores, the best first.
    pub entries: Vec<(usize, f32)>,
    length: usize,
    /// An entry must score more than this.
    floor: f32,
    before: usize,
    except: Option<usize>,
    templates: &'a [Option<u32>],
}

impl<'a> Shortlist<'a> {
    pub fn new(length: usize) -> Self {
        let (floor, before) = (f32::MIN, usize::MAX);
        Self { entries: Vec::new(), length, floor, before, except: None, templates: &[] }
    }

    /// Takes only the entries that come before this one.
    pub fn before(self, entry: usize) -> Self {
        Self { before: entry, ..self }
    }

    pub fn except(self, entry: Option<usize>) -> Self {
        Self { except: entry, ..self }
    }

    /// Takes only a few entries of any one template.
    pub fn varied(self, templates: &'a [Option<u32>]) -> Self {
        Self { templates, ..self }
    }

    #[inline]
    pub fn offer(&mut self, entry: usize, score: f32) {
        if score > self.floor && entry < self.before && Some(entry) != self.except {
            self.insert(entry, score);
        }
    }

    fn insert(&mut self, entry: usize, score: f32) {
        if let Some(template @ Some(_)) = self.templates.get(entry) {
            let is_same = |at: &usize| self.templates[self.entries[*at].0] == *template;
            match (0..self.entries.len()).filter(is_same).nth(OF_ONE_TEMPLATE - 1) {
                Some(last) if self.entries[last].1 >= score => return,
                Some(last) => drop(self.entries.remove(last)),
                None => {}
            }
        }
        let place = self.entries.partition_point(|&(_, other)| other >= score);
        self.entries.insert(place, (entry, score));
        self.entries.truncate(self.length);
        if self.entries.len() == self.length {
            self.floor = self.entries[self.length - 1].1;
        }
    }
}
