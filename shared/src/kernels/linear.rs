//! A dense layer in integers: 8-bit weights times 16-bit inputs.
//!
//! Every instruction set can multiply 16-bit lanes and add neighbours (`pmaddwd`,
//! `i32x4.dot_i16x8_s`, `smull` and `addp`). Inputs that fine lose nothing measurable, and each row
//! has its own scale, so a row's result never depends on the rows beside it.

use fearless_simd::{Level, dispatch, prelude::*};

use super::{Matrix, Precision, Quantized};

/// Input rows that share one pass over the weights. With two vectors of outputs each, their sums
/// fill half of the sixteen registers that AVX2 and WebAssembly engines have.
const TILE_ROWS: usize = 4;

/// Pairs of inputs in one turn of the inner loop. A WebAssembly engine adds checks to every turn.
const TURN: usize = 4;

/// Two neighbouring inputs' codes.
type Pair = [i16; 2];

pub struct Linear {
    level: Level,
    inputs: usize,
    outputs: usize,
    /// [panel of outputs][pair of inputs][output in the panel][2], padded with zeros.
    panels: Vec<i16>,
    scales: Vec<f32>,
    bias: Vec<f32>,
}

impl Linear {
    /// `weight` is [outputs][inputs], and `bias` may be empty.
    pub fn from_floats(weight: &Matrix, bias: &[f32], level: Level) -> Self {
        Self::new(&Quantized::new(weight, Precision::EightBits), bias, level)
    }

    pub(crate) fn new(weight: &Quantized, bias: &[f32], level: Level) -> Self {
        let width = dispatch!(level, simd => panel_width(simd));
        let (inputs, outputs) = (weight.columns(), weight.rows());
        let (pairs, padded) = (pairs(inputs), outputs.next_multiple_of(width));
        let mut panels = vec![0; padded * pairs * 2];
        for output in 0..outputs {
            let panel = &mut panels[output / width * width * pairs * 2..];
            for (input, &code) in weight.row_codes(output).iter().enumerate() {
                panel[(input / 2 * width + output % width) * 2 + input % 2] = (code as i8).into();
            }
        }
        let pad = |values: &[f32]| [values, &vec![0.0; padded - values.len()]].concat();
        Self { level, inputs, outputs, panels, scales: pad(&weight.scales), bias: pad(bias) }
    }

    pub fn outputs(&self) -> usize {
        self.outputs
    }

    /// [rows][inputs] to [rows][outputs].
    pub fn apply(&self, input: &[f32]) -> Vec<f32> {
        let mut output = vec![0.0; input.len() / self.inputs * self.outputs];
        self.add_to(input, &mut output);
        output
    }

    pub fn add_to(&self, input: &[f32], output: &mut [f32]) {
        dispatch!(self.level, simd => self.multiply(simd, input, output));
    }

    #[inline(always)]
    fn multiply<S: Simd>(&self, simd: S, input: &[f32], output: &mut [f32]) {
        let rest = self.add_tiles::<S, TILE_ROWS>(simd, (input, output));
        let rest = self.add_tiles::<S, 2>(simd, rest);
        self.add_tiles::<S, 1>(simd, rest);
    }

    /// Takes as many whole tiles of `ROWS` rows as there are, and returns the rows that are left.
    #[inline(always)]
    fn add_tiles<'a, S: Simd, const ROWS: usize>(
        &self,
        simd: S,
        (input, output): (&'a [f32], &'a mut [f32]),
    ) -> (&'a [f32], &'a mut [f32]) {
        let (tiles, pairs) = (input.len() / self.inputs / ROWS, pairs(self.inputs));
        if tiles == 0 {
            return (input, output);
        }
        // [tile][pair][row], so that the inner loop reads straight through.
        let (mut codes, mut scales) =
            (vec![[[0; 2]; ROWS]; tiles * pairs], vec![[0.0; ROWS]; tiles]);
        let mut own: Vec<Pair> = vec![[0; 2]; pairs];
        for (row, values) in input.chunks_exact(self.inputs).take(tiles * ROWS).enumerate() {
            scales[row / ROWS][row % ROWS] = quantize(values, own.as_flattened_mut());
            for (codes, &own) in codes[row / ROWS * pairs..].iter_mut().zip(&own) {
                codes[row % ROWS] = own;
            }
        }
        let (output, output_left) = output.split_at_mut(tiles * ROWS * self.outputs);
        let width = panel_width(simd);
        for (panel, weights) in self.panels.chunks_exact(width * pairs * 2).enumerate() {
            for (tile, scales) in scales.iter().enumerate() {
                let sums = products(simd, &codes[tile * pairs..][..pairs], weights);
                for row in 0..ROWS {
                    let output = &mut output[(tile * ROWS + row) * self.outputs..][..self.outputs];
                    self.add_sums(simd, sums[row], scales[row], panel * width, output);
                }
            }
        }
        (&input[tiles * ROWS * self.inputs..], output_left)
    }

    /// Adds one row's sums for the panel that starts at `first`.
    #[inline(always)]
    fn add_sums<S: Simd>(
        &self,
        simd: S,
        sums: [S::i32s; 2],
        scale: f32,
        first: usize,
        output: &mut [f32],
    ) {
        let lanes = S::i32s::LEN;
        for (column, sum) in [(first, sums[0]), (first + lanes, sums[1])] {
            let scales = S::f32s::from_slice(simd, &self.scales[column..][..lanes]);
            let bias = S::f32s::from_slice(simd, &self.bias[column..][..lanes]);
            let values = S::f32s::float_from(sum) * scales * scale + bias;
            if let Some(output) = output.get_mut(column..column + lanes) {
                (S::f32s::from_slice(simd, output) + values).store_slice(output);
            } else {
                let last = output.iter_mut().skip(column);
                last.zip(values.as_slice()).for_each(|(output, value)| *output += value);
            }
        }
    }
}

/// Padded to whole turns.
#[inline(always)]
fn pairs(inputs: usize) -> usize {
    inputs.div_ceil(2).next_multiple_of(TURN)
}

#[inline(always)]
fn panel_width<S: Simd>(_: S) -> usize {
    2 * S::i32s::LEN
}

/// Fills `codes` and returns their scale.
#[inline(always)]
fn quantize(values: &[f32], codes: &mut [i16]) -> f32 {
    /// Adding 1.5 * 2^23 rounds a float to an integer and leaves that in its low bits.
    const ROUNDER: f32 = 12_582_912.0;
    // The largest code with which a row's sum of products still fits in 32 bits.
    let limit = (i32::MAX as usize / 128 / values.len()).min(i16::MAX as usize) as f32;
    let largest = values.iter().fold(0, |largest, value| value.abs().to_bits().max(largest));
    let scale = f32::from_bits(largest).max(1e-20) / limit;
    let inverse = 1.0 / scale;
    for (code, value) in codes.iter_mut().zip(values) {
        *code = (value * inverse + ROUNDER).to_bits() as i16;
    }
    scale
}

/// One tile of inputs times one panel of weights.
#[inline(always)]
fn products<S: Simd, const ROWS: usize>(
    simd: S,
    tile: &[[Pair; ROWS]],
    panel: &[i16],
) -> [[S::i32s; 2]; ROWS] {
    let lanes = S::i16s::LEN;
    let mut sums = [[S::i32s::splat(simd, 0); 2]; ROWS];
    for (inputs, weights) in
        tile.as_chunks::<TURN>().0.iter().zip(panel.chunks_exact(TURN * 2 * lanes))
    {
        for pair in 0..TURN {
            let left = S::i16s::from_slice(simd, &weights[2 * pair * lanes..][..lanes]);
            let right = S::i16s::from_slice(simd, &weights[(2 * pair + 1) * lanes..][..lanes]);
            for row in 0..ROWS {
                let [low, high] = inputs[pair][row];
                let both = i32::from(low as u16) | i32::from(high) << 16;
                let inputs: S::i16s = S::i32s::splat(simd, both).bitcast();
                sums[row][0] += inputs.pairwise_dot_product(left);
                sums[row][1] += inputs.pairwise_dot_product(right);
            }
        }
    }
    sums
}
