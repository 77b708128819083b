//! Shrinks the directions in which a collection's vectors vary most, as IDF does its commonest words.

use super::Vectors;
use crate::{
    kernels::{add_scaled, dot, normalise},
    vectorised,
};

/// The covariance is of about this many entries at most.
const SAMPLE: usize = 2_048;
/// It is taken as if there were this many more, all at zero. A handful say little about directions.
const UNSEEN_ENTRIES: usize = 100;
/// Added to the variance in every direction, as a multiple of the mean variance of unit vectors.
/// With less, the directions that hold only noise count too much.
const SHRINKAGE: f32 = 2.0;

pub(in crate::collection) struct Whitening {
    /// The rows of the covariance's Cholesky factor, each up to the diagonal.
    factor: Vec<Vec<f32>>,
}

impl Whitening {
    pub fn new(vectors: &Vectors) -> Self {
        let sample = (0..vectors.len()).step_by(vectors.len().div_ceil(SAMPLE).max(1));
        let (share, width) = (1.0 / (sample.len() + UNSEEN_ENTRIES) as f32, vectors.width());
        let mut covariance = Vec::from_iter((1..=width).map(|length| vec![0.0; length]));
        for vector in sample.map(|entry| vectors.centred(entry)) {
            vectorised!(for (row, value) in covariance.iter_mut().zip(&vector) {
                add_scaled(row, share * value, &vector);
            });
        }
        let mut whitening = Self { factor: Vec::with_capacity(width) };
        for mut row in covariance {
            let variance = row.pop().unwrap_or_default() + SHRINKAGE / width as f32;
            whitening.solve(&mut row);
            row.push((variance - dot(&row, &row)).sqrt());
            whitening.factor.push(row);
        }
        whitening
    }

    /// From a centred vector to a whitened one of length 1.
    pub fn apply(&self, mut vector: Vec<f32>) -> Vec<f32> {
        self.solve(&mut vector);
        normalise(&mut vector);
        vector
    }

    /// Multiplies by the factor's inverse, by forward substitution.
    fn solve(&self, vector: &mut [f32]) {
        vectorised!(for (at, row) in self.factor.iter().enumerate() {
            vector[at] = (vector[at] - dot(&row[..at], &vector[..at])) / row[at];
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_gives_the_cosine_under_the_inverse_of_the_covariance() {
        let mut vectors = Vectors::with_capacity(0, 2);
        [[100, 50], [-100, -50]].repeat(450).iter().for_each(|codes| vectors.push(codes));
        // The covariance is 0.9 * [[0.8, 0.4], [0.4, 0.2]] + I, and its inverse has this correlation.
        let expected = -0.36 / (1.72f32 * 1.18).sqrt();
        let whitening = Whitening::new(&vectors);
        let found = dot(&whitening.apply(vec![1.0, 0.0]), &whitening.apply(vec![0.0, 1.0]));
        assert!((found - expected).abs() < 1e-4, "{found} against {expected}");
    }
}
