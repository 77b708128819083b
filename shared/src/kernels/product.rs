//! The product of two small matrices of floats, neither of which is known ahead.

use fearless_simd::{Level, dispatch, prelude::*};

/// Rows that share one pass over the right matrix.
const TILE_ROWS: usize = 4;
/// The right matrix's width is a multiple of this: two of the widest vectors.
pub(super) const BLOCK: usize = 32;

/// `left` [rows][inner] times `right` [inner][columns]. Each sum runs in the order of `inner`, so
/// the product of the transposes is this one's transpose, bit for bit.
pub(super) fn product(left: &[f32], right: &[f32], columns: usize) -> Vec<f32> {
    let inner = right.len() / columns;
    let mut output = vec![0.0; left.len() / inner * columns];
    dispatch!(Level::new(), simd => {
        let rest = tiles::<_, TILE_ROWS>(simd, (left, &mut output), right, columns);
        tiles::<_, 1>(simd, rest, right, columns);
    });
    output
}

/// Takes as many whole tiles of `ROWS` rows as there are, and returns the rows that are left.
#[inline(always)]
fn tiles<'a, S: Simd, const ROWS: usize>(
    simd: S,
    (mut left, mut output): (&'a [f32], &'a mut [f32]),
    right: &[f32],
    columns: usize,
) -> (&'a [f32], &'a mut [f32]) {
    let (lanes, inner) = (S::f32s::LEN, right.len() / columns);
    while left.len() >= ROWS * inner {
        let mut rows: [&[f32]; ROWS] = [&[]; ROWS];
        for row in &mut rows {
            (*row, left) = left.split_at(inner);
        }
        let tile;
        (tile, output) = output.split_at_mut(ROWS * columns);
        for first in (0..columns).step_by(2 * lanes) {
            let mut sums = [[S::f32s::splat(simd, 0.0); 2]; ROWS];
            for (at, values) in (0..inner).zip(right.chunks_exact(columns)) {
                let (low, high) = values[first..][..2 * lanes].split_at(lanes);
                let [low, high] = [S::f32s::from_slice(simd, low), S::f32s::from_slice(simd, high)];
                for row in 0..ROWS {
                    sums[row][0] += low * rows[row][at];
                    sums[row][1] += high * rows[row][at];
                }
            }
            for (sums, output) in sums.iter().zip(tile.chunks_exact_mut(columns)) {
                sums[0].store_slice(&mut output[first..][..lanes]);
                sums[1].store_slice(&mut output[first + lanes..][..lanes]);
            }
        }
    }
    (left, output)
}
