//! Soft alignment: each piece of a question is set beside what it attends to in the other.

use std::{borrow::Cow, iter::repeat_n};

use super::{
    product::{BLOCK, product},
    vector::{exp, largest, pool_larger, sum},
};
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
    let columns = counts[1].next_multiple_of(BLOCK);
    let [contexts, cosines] = [sides.map(|side| side.pieces), sides.map(|side| side.directions)]
        .map(|[first, second]| product(first, &transposed(second, width, columns), columns));

    let mut logits = Vec::with_capacity(counts[0] * counts[1]);
    let mut best_cosine = counts.map(|count| vec![f32::MIN; count]);
    let [first_best, second_best] = &mut best_cosine;
    vectorised!(for (row, best) in first_best.iter_mut().enumerate() {
        let [contexts, cosines] =
            [&contexts, &cosines].map(|all| &all[row * columns..][..counts[1]]);
        let logit = |(context, cosine)| ALIGNMENT_DOT * context + ALIGNMENT_COSINE * cosine;
        logits.extend(contexts.iter().zip(cosines).map(logit));
        *best = largest(cosines);
        pool_larger(second_best, cosines);
    });
    let from_second = transposed(&logits, counts[1], counts[0]);
    let mut attention = [logits, from_second];

    for (side, rows) in rows.into_iter().enumerate() {
        let (own, other) = (sides[side], sides[1 - side]);
        vectorised!(softmax(&mut attention[side], counts[1 - side]));
        let columns = width.next_multiple_of(BLOCK);
        let aligned = product(&attention[side], &widened(other.pieces, width, columns), columns);
        let clues = own.clues.len() / counts[side];
        let rows = rows.chunks_exact_mut(comparison_width(width, clues));
        vectorised!(for (at, row) in rows.enumerate() {
            compare(&own.pieces[at * width..][..width], &aligned[at * columns..][..width], row);
            row[4 * width] = best_cosine[side][at];
            row[4 * width + 1..].copy_from_slice(&own.clues[at * clues..][..clues]);
        });
    }
    attention
}

/// [rows][width] to [width][columns], padded with zeros.
fn transposed(rows: &[f32], width: usize, columns: usize) -> Vec<f32> {
    let mut turned = vec![0.0; width * columns];
    // A cache line of the result at a time. Its rows lie so far apart that they evict each other.
    for (block, rows) in rows.chunks(16 * width).enumerate() {
        for (at, turned) in turned.chunks_exact_mut(columns).enumerate() {
            for (own, row) in turned[16 * block..].iter_mut().zip(rows.chunks_exact(width)) {
                *own = row[at];
            }
        }
    }
    turned
}

/// [rows][width] to [rows][columns], padded with zeros.
fn widened(rows: &[f32], width: usize, columns: usize) -> Cow<'_, [f32]> {
    if width == columns {
        return rows.into();
    }
    let padded = |row| <[f32]>::iter(row).chain(repeat_n(&0.0, columns - width));
    rows.chunks_exact(width).flat_map(padded).copied().collect()
}

/// Over each row of that width.
#[inline(always)]
pub fn softmax(logits: &mut [f32], width: usize) {
    for row in logits.chunks_exact_mut(width) {
        let largest = largest(row);
        row.iter_mut().for_each(|logit| *logit -= largest);
    }
    // The floor keeps weights clear of the subnormal floats, which are slow.
    for logit in logits.iter_mut() {
        *logit = exp(if *logit < -30.0 { -30.0 } else { *logit });
    }
    for row in logits.chunks_exact_mut(width) {
        let scale = 1.0 / sum(row);
        row.iter_mut().for_each(|weight| *weight *= scale);
    }
}

#[inline(always)]
fn compare(piece: &[f32], aligned: &[f32], row: &mut [f32]) {
    let width = piece.len();
    let (copies, rest) = row.split_at_mut(2 * width);
    let (difference, product) = rest[..2 * width].split_at_mut(width);
    copies[..width].copy_from_slice(piece);
    copies[width..].copy_from_slice(aligned);
    for column in 0..width {
        difference[column] = (piece[column] - aligned[column]).abs();
        product[column] = piece[column] * aligned[column];
    }
}
