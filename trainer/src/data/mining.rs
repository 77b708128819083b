//! Finds near neighbours, since those are the pairs that a search will ask about.

use rayon::prelude::*;
use shared::{Model, text::Text};

use crate::unchecked::{View, product};

/// Anchors whose cosines are held at once.
const ANCHORS_AT_ONCE: usize = 64;

#[derive(Clone, Copy)]
pub struct Neighbour {
    pub place: usize,
    pub cosine: f32,
}

/// The texts' search vectors, end to end.
pub fn search_vectors(model: &Model, texts: &[impl AsRef<str> + Sync]) -> Vec<f32> {
    let encode = |texts: &[_]| {
        let texts = texts.iter().map(|text| Text::beginning_of(AsRef::<str>::as_ref(text)));
        model.search_vectors(&Vec::from_iter(texts)).concat()
    };
    texts.par_chunks(ANCHORS_AT_ONCE).flat_map_iter(encode).collect()
}

/// For each of the first `anchors` unit vectors, the `count` nearest that it `may_pair` with.
pub fn neighbours(
    vectors: View,
    anchors: usize,
    count: usize,
    may_pair: impl Fn(usize, usize) -> bool + Sync,
) -> Vec<Vec<Neighbour>> {
    let nearest = |anchor: usize, cosines: &[f32]| {
        let mut best: Vec<Neighbour> = Vec::with_capacity(count + 1);
        let mut floor = f32::MIN;
        for (place, &cosine) in cosines.iter().enumerate() {
            if cosine > floor && place != anchor && may_pair(anchor, place) {
                let rank = best.partition_point(|other| other.cosine >= cosine);
                best.insert(rank, Neighbour { place, cosine });
                best.truncate(count);
                floor = best.get(count - 1).map_or(floor, |last| last.cosine);
            }
        }
        best
    };
    let block = |first: usize| {
        let own = first..anchors.min(first + ANCHORS_AT_ONCE);
        let cosines = product(View::new(vectors.span(&own), vectors.columns), vectors.t());
        own.map(move |anchor| nearest(anchor, cosines.row(anchor - first)))
    };
    (0..anchors).into_par_iter().step_by(ANCHORS_AT_ONCE).flat_map_iter(block).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_nearest_allowed_come_first() {
        let on_circle = (0..200).flat_map(|step| {
            let angle = (step as f32).powf(1.1) / 200.0;
            [angle.cos(), angle.sin()]
        });
        let values: Vec<f32> = on_circle.collect();
        let found = neighbours(View::new(&values, 2), 100, 3, |_, other| other != 71);
        assert_eq!(found.len(), 100);
        assert_eq!(Vec::from_iter(found[70].iter().map(|near| near.place)), [69, 68, 72]);
    }
}
