//! Soft alignment: each piece of a question is set beside what it attends to in the other.

use super::{add_scaled, dot};
use crate::vectorised;

/// Attention's weight on the dot product of two pieces in context: near 1 / sqrt(their width).
pub const ALIGNMENT_DOT: f32 = 0.12;
/// Its weight on their embeddings' cosine, which aligns like words from the first step of training.
pub const ALIGNMENT_COSINE: f32 = 4.0;

/// One question's part in an alignment.
#[derive(Clone, Copy)]
pub struct Attending<'a> {
    /// [pieces][width], in context.
    pub pieces: &'a [f32],
    /// [pieces][width], the embeddings at length 1.
    pub directions: &'a [f32],
    /// [pieces][any number], passed through.
    pub clues: &'a [f32],
}

/// A row is: the piece, what it aligned to, |difference|, product, best cosine, clues.
pub fn comparison_width(width: usize, clues: usize) -> usize {
    4 * width + 1 + clues
}

/// Writes each side's comparison rows, and returns each side's attention: [own][other].
pub fn align(width: usize, sides: [Attending; 2], rows: [&mut [f32]; 2]) -> [Vec<f32>; 2] {
    let counts = sides.map(|side| side.pieces.len() / width);
    let mut attention = [(); 2].map(|()| vec![0.0; counts[0] * counts[1]]);
    let mut best_cosine = counts.map(|count| vec![-1.0f32; count]);
    let row =
        |values, index: usize| -> &[f32] { &<[f32]>::split_at(values, index * width).1[..width] };
    vectorised!({
        for i in 0..counts[0] {
            for j in 0..counts[1] {
                let cosine = dot(row(sides[0].directions, i), row(sides[1].directions, j));
                let context = dot(row(sides[0].pieces, i), row(sides[1].pieces, j));
                let logit = ALIGNMENT_DOT * context + ALIGNMENT_COSINE * cosine;
                attention[0][i * counts[1] + j] = logit;
                attention[1][j * counts[0] + i] = logit;
                best_cosine[0][i] = best_cosine[0][i].max(cosine);
                best_cosine[1][j] = best_cosine[1][j].max(cosine);
            }
        }
        for (side, rows) in rows.into_iter().enumerate() {
            let (own, other) = (sides[side], sides[1 - side]);
            let clues = own.clues.len() / counts[side];
            let rows = rows.chunks_exact_mut(comparison_width(width, clues));
            let weights = attention[side].chunks_exact_mut(counts[1 - side]);
            for (i, (comparison, weights)) in rows.zip(weights).enumerate() {
                softmax(weights);
                compare(row(own.pieces, i), weights, other.pieces, comparison);
                comparison[4 * width] = best_cosine[side][i];
                comparison[4 * width + 1..].copy_from_slice(&own.clues[i * clues..][..clues]);
            }
        }
    });
    attention
}

#[inline(always)]
pub fn softmax(logits: &mut [f32]) {
    let largest = logits.iter().fold(f32::MIN, |largest, &logit| largest.max(logit));
    // The floor keeps weights clear of the subnormal floats, which are slow.
    logits.iter_mut().for_each(|logit| *logit = libm::expf((*logit - largest).max(-30.0)));
    let scale = 1.0 / logits.iter().sum::<f32>();
    logits.iter_mut().for_each(|weight| *weight *= scale);
}

#[inline(always)]
fn compare(piece: &[f32], weights: &[f32], others: &[f32], row: &mut [f32]) {
    let width = piece.len();
    let (own, rest) = row.split_at_mut(width);
    let (aligned, rest) = rest.split_at_mut(width);
    let (difference, product) = rest[..2 * width].split_at_mut(width);
    own.copy_from_slice(piece);
    // A few columns at a time, so that their sums stay in registers.
    let (blocks, rest) = aligned.as_chunks_mut::<32>();
    for (block, columns) in blocks.iter_mut().enumerate() {
        let mut sums = [0.0; 32];
        add_up(weights, others.chunks_exact(width), 32 * block, &mut sums);
        *columns = sums;
    }
    rest.fill(0.0);
    add_up(weights, others.chunks_exact(width), width - rest.len(), rest);
    for column in 0..width {
        difference[column] = (piece[column] - aligned[column]).abs();
        product[column] = piece[column] * aligned[column];
    }
}

/// Adds to `sums` the weighted rows' columns from `first`.
#[inline(always)]
fn add_up<'a>(
    weights: &[f32],
    rows: impl Iterator<Item = &'a [f32]>,
    first: usize,
    sums: &mut [f32],
) {
    for (&weight, row) in weights.iter().zip(rows) {
        add_scaled(sums, weight, &row[first..][..sums.len()]);
    }
}
