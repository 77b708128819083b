//! Element-wise float work, written so that the compiler vectorises it.

use super::rounding::ROUNDER;

const LANES: usize = 16;

/// Sums `term` over two slices, in an order that no instruction set changes.
#[inline(always)]
fn sum_terms(a: &[f32], b: &[f32], term: impl Fn(f32, f32) -> f32) -> f32 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
    let mut sums = [0.0; LANES];
    for (a, b) in a.iter().zip(b) {
        sums = std::array::from_fn(|lane| sums[lane] + term(a[lane], b[lane]));
    }
    let eight: [f32; 8] = std::array::from_fn(|lane| sums[lane] + sums[lane + 8]);
    let four: [f32; 4] = std::array::from_fn(|lane| eight[lane] + eight[lane + 4]);
    let sum = (four[0] + four[2]) + (four[1] + four[3]);
    a_rest.iter().zip(b_rest).fold(sum, |sum, (&a, &b)| sum + term(a, b))
}

#[inline(always)]
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    sum_terms(a, b, |a, b| a * b)
}

#[inline(always)]
pub(super) fn sum(values: &[f32]) -> f32 {
    sum_terms(values, values, |value, _| value)
}

#[inline(always)]
pub(super) fn largest(values: &[f32]) -> f32 {
    let (blocks, rest) = values.as_chunks::<LANES>();
    let mut most = [f32::MIN; LANES];
    for block in blocks {
        pool_larger(&mut most, block);
    }
    let most = if blocks.is_empty() { &[] } else { &most[..] };
    most.iter().chain(rest).fold(f32::MIN, |most, &value| if value > most { value } else { most })
}

#[inline(always)]
pub fn manhattan(a: &[f32], b: &[f32]) -> f32 {
    sum_terms(a, b, |a, b| (a - b).abs())
}

#[inline(always)]
pub fn add_scaled(sum: &mut [f32], scale: f32, values: &[f32]) {
    sum.iter_mut().zip(values).for_each(|(sum, value)| *sum += scale * value);
}

/// Scales to length 1, and returns the length that it divided by. Zero stays zero.
#[inline(always)]
pub fn normalise(values: &mut [f32]) -> f32 {
    let length = (dot(values, values) + 1e-12).sqrt();
    let scale = 1.0 / length;
    values.iter_mut().for_each(|value| *value *= scale);
    length
}

#[inline(always)]
pub fn relu(values: &mut [f32]) {
    values.iter_mut().for_each(|value| *value = if *value < 0.0 { 0.0 } else { *value });
}

/// Each column's largest value, over rows as wide as `pooled`.
#[inline(always)]
pub fn pool_max(rows: &[f32], pooled: &mut [f32]) {
    pooled.fill(f32::MIN);
    for row in rows.chunks_exact(pooled.len()) {
        pool_larger(pooled, row);
    }
}

#[inline(always)]
pub(super) fn pool_larger(pooled: &mut [f32], row: &[f32]) {
    for (most, &value) in pooled.iter_mut().zip(row) {
        *most = if value > *most { value } else { *most };
    }
}

#[inline(always)]
pub fn pool_mean(rows: &[f32], pooled: &mut [f32]) {
    pooled.fill(0.0);
    let share = pooled.len() as f32 / rows.len() as f32;
    for row in rows.chunks_exact(pooled.len()) {
        add_scaled(pooled, share, row);
    }
}

/// For `x` within 80 of zero: a power of two, times the Taylor series of what is left. Its test
/// holds it within 1e-5 of the true function's size.
#[inline(always)]
pub fn exp(x: f32) -> f32 {
    let rounded = x * std::f32::consts::LOG2_E + ROUNDER;
    let rest = x - (rounded - ROUNDER) * std::f32::consts::LN_2;
    let high = ((rest * (1.0 / 720.0) + 1.0 / 120.0) * rest + 1.0 / 24.0) * rest + 1.0 / 6.0;
    let series = ((high * rest + 0.5) * rest + 1.0) * rest + 1.0;
    f32::from_bits(series.to_bits().wrapping_add(rounded.to_bits() << 23))
}

/// Lambert's continued fraction, cut at the ninth power. It reaches 1 just past the clamp, and its
/// test holds it within 1e-5 of the true function.
#[inline(always)]
pub fn tanh(x: f32) -> f32 {
    let x = x.clamp(-6.25, 6.25);
    let square = x * x;
    let above = (((square + 990.0) * square + 135_135.0) * square + 4_729_725.0) * square;
    let below =
        (((45.0 * square + 13_860.0) * square + 945_945.0) * square + 16_216_200.0) * square;
    x * (above + 34_459_424.0) / (below + 34_459_424.0)
}

#[inline(always)]
pub fn sigmoid(x: f32) -> f32 {
    0.5 + 0.5 * tanh(0.5 * x)
}

/// One LSTM step. `gates` holds the input, forget, candidate and output sums, in that order, and
/// is left holding their activations, which the trainer's backward pass needs.
#[inline(always)]
pub fn lstm_cell(gates: &mut [f32], cell: &mut [f32], hidden: &mut [f32]) {
    let units = cell.len();
    let (input_and_forget, rest) = gates.split_at_mut(2 * units);
    let (candidate, output) = rest.split_at_mut(units);
    // One simple pass at a time. WebAssembly's compiler does not vectorise them together.
    input_and_forget.iter_mut().for_each(|gate| *gate = sigmoid(*gate));
    candidate.iter_mut().for_each(|gate| *gate = tanh(*gate));
    output.iter_mut().for_each(|gate| *gate = sigmoid(*gate));
    let (input, forget) = input_and_forget.split_at(units);
    for ((cell, forget), (input, candidate)) in
        cell.iter_mut().zip(forget).zip(input.iter().zip(&*candidate))
    {
        *cell = forget * *cell + input * candidate;
    }
    hidden.copy_from_slice(cell);
    hidden.iter_mut().for_each(|value| *value = tanh(*value));
    hidden.iter_mut().zip(&*output).for_each(|(value, output)| *value *= output);
}
