//! A dense layer in integers: 8-bit weights times inputs that are rounded row by row.
//!
//! Each row of inputs has its own scale, so its result never depends on the rows beside it.

use fearless_simd::{Level, dispatch, prelude::*};

#[cfg(any(target_arch = "x86_64", target_feature = "simd128"))]
use super::dot_product::FourBytes;
use super::{
    Matrix, Precision, Quantized,
    dot_product::{DotProduct, TwoShorts},
    rounding::{Inputs, Rounded, pack},
};

/// Input rows that share one pass over the weights. With two vectors of outputs each, their sums
/// fill half of the sixteen registers that AVX2 and WebAssembly engines have.
const TILE_ROWS: usize = 4;

/// Two or four inputs' codes. Unrolling the loop over these makes WebAssembly engines spill the sums.
type Word = [u8; 4];
type Kernel = fn(&Linear, &[f32], &mut [f32]);

pub struct Linear {
    level: Level,
    kernel: Kernel,
    rounding: Inputs,
    inputs: usize,
    outputs: usize,
    /// In a row of inputs.
    words: usize,
    /// [panel of outputs][word of inputs][output in the panel], padded with zeros.
    panels: Vec<i32>,
    /// These three have one value for each output.
    code_sums: Vec<i32>,
    scales: Vec<f32>,
    bias: Vec<f32>,
}

impl Linear {
    /// `weight` is [outputs][inputs], and `bias` may be empty.
    pub fn from_floats(weight: &Matrix, bias: &[f32], rounding: Inputs, level: Level) -> Self {
        Self::new(&Quantized::new(weight, Precision::EightBits), bias, rounding, level)
    }

    pub(crate) fn new(weight: &Quantized, bias: &[f32], rounding: Inputs, level: Level) -> Self {
        let in_shorts: Kernel = |layer, input, output| {
            dispatch!(layer.level, simd => layer.multiply(simd, TwoShorts, input, output));
        };
        let in_bytes = byte_kernel(level).filter(|_| rounding == Inputs::Coarse);
        let code_bytes = if in_bytes.is_some() { 1 } else { 2 };
        let width = dispatch!(level, simd => panel_width(simd));
        let (inputs, outputs) = (weight.columns(), weight.rows());
        let words = (inputs * code_bytes).div_ceil(size_of::<Word>());
        let padded = outputs.next_multiple_of(width);

        let (mut panels, mut code_sums) = (vec![0; padded * words], vec![0; padded]);
        let mut row = vec![Word::default(); words];
        for (output, sum) in code_sums.iter_mut().enumerate().take(outputs) {
            let codes = weight.row_codes(output).iter().map(|&code| i32::from(code as i8));
            *sum = codes.clone().sum();
            pack(codes, code_bytes, row.as_flattened_mut());
            let panel = &mut panels[output / width * width * words..];
            for (outputs, &word) in panel.chunks_exact_mut(width).zip(&row) {
                outputs[output % width] = i32::from_le_bytes(word);
            }
        }
        let pad = |values: &[f32]| [values, &vec![0.0; padded - values.len()]].concat();
        let (kernel, scales, bias) =
            (in_bytes.unwrap_or(in_shorts), pad(&weight.scales), pad(bias));
        Self { level, kernel, rounding, inputs, outputs, words, panels, code_sums, scales, bias }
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
        (self.kernel)(self, input, output);
    }

    #[inline(always)]
    fn multiply<S: Simd, D: DotProduct<S>>(
        &self,
        simd: S,
        dot: D,
        input: &[f32],
        output: &mut [f32],
    ) {
        let count = input.len() / self.inputs;
        let mut codes = vec![Word::default(); count * self.words];
        let mut rows = Vec::with_capacity(count);
        for (values, codes) in input.chunks_exact(self.inputs).zip(codes.chunks_mut(self.words)) {
            let rounded = self.rounding.round(simd, values, 4 / D::CODES, codes.as_flattened_mut());
            rows.push((rounded, &*codes));
        }
        // A panel stays in the nearest cache while every row passes over it.
        let width = panel_width(simd);
        for (panel, weights) in self.panels.chunks_exact(width * self.words).enumerate() {
            let panel = &self.panel(simd, panel * width, weights);
            let rest = self.add_tiles::<S, D, TILE_ROWS>(simd, dot, panel, (&rows, &mut *output));
            let rest = self.add_tiles::<S, D, 2>(simd, dot, panel, rest);
            self.add_tiles::<S, D, 1>(simd, dot, panel, rest);
        }
    }

    #[inline(always)]
    fn panel<'a, S: Simd>(&self, simd: S, first: usize, weights: &'a [i32]) -> Panel<'a, S> {
        Panel {
            first,
            weights,
            outputs: [self.vector(simd, first), self.vector(simd, first + S::i32s::LEN)],
        }
    }

    #[inline(always)]
    fn vector<S: Simd>(&self, simd: S, first: usize) -> Outputs<S> {
        let lanes = first..first + S::i32s::LEN;
        Outputs {
            code_sums: S::i32s::from_slice(simd, &self.code_sums[lanes.clone()]),
            scales: S::f32s::from_slice(simd, &self.scales[lanes.clone()]),
            bias: S::f32s::from_slice(simd, &self.bias[lanes]),
        }
    }

    /// Takes as many whole tiles of `ROWS` rows as there are, and returns the rows that are left.
    #[inline(always)]
    fn add_tiles<'a, S: Simd, D: DotProduct<S>, const ROWS: usize>(
        &self,
        simd: S,
        dot: D,
        panel: &Panel<S>,
        (rows, mut output): (&'a [Row<'a>], &'a mut [f32]),
    ) -> (&'a [Row<'a>], &'a mut [f32]) {
        let (tiles, rest) = rows.as_chunks::<ROWS>();
        for tile in tiles {
            let sums = products(simd, dot, tile, panel.weights);
            for row in 0..ROWS {
                let own;
                (own, output) = output.split_at_mut(self.outputs);
                panel.add(simd, sums[row], tile[row].0, &mut own[panel.first..]);
            }
        }
        (rest, output)
    }
}

/// The part of a layer that gives two vectors of its outputs.
struct Panel<'a, S: Simd> {
    first: usize,
    weights: &'a [i32],
    outputs: [Outputs<S>; 2],
}

struct Outputs<S: Simd> {
    code_sums: S::i32s,
    scales: S::f32s,
    bias: S::f32s,
}

impl<S: Simd> Outputs<S> {
    #[inline(always)]
    fn values(&self, sums: S::i32s, row: Rounded) -> S::f32s {
        S::f32s::float_from(sums - self.code_sums * row.zero) * self.scales * row.scale + self.bias
    }
}

impl<S: Simd> Panel<'_, S> {
    /// Adds one row's values to the start of `output`.
    #[inline(always)]
    fn add(&self, simd: S, sums: [S::i32s; 2], row: Rounded, output: &mut [f32]) {
        let values = [self.outputs[0].values(sums[0], row), self.outputs[1].values(sums[1], row)];
        if let Some(output) = output.get_mut(..panel_width(simd)) {
            let (low, high) = output.split_at_mut(S::f32s::LEN);
            (S::f32s::from_slice(simd, low) + values[0]).store_slice(low);
            (S::f32s::from_slice(simd, high) + values[1]).store_slice(high);
        } else {
            add_last(output, [values[0].as_slice(), values[1].as_slice()]);
        }
    }
}

/// For a last panel that is partly padding.
#[cold]
fn add_last(output: &mut [f32], values: [&[f32]; 2]) {
    output
        .iter_mut()
        .zip(values.into_iter().flatten())
        .for_each(|(output, value)| *output += value);
}

/// A row of inputs, with its codes.
type Row<'a> = (Rounded, &'a [Word]);

#[inline(always)]
fn panel_width<S: Simd>(_: S) -> usize {
    2 * S::i32s::LEN
}

/// One tile of inputs times one panel of weights.
#[inline(always)]
fn products<S: Simd, D: DotProduct<S>, const ROWS: usize>(
    simd: S,
    dot: D,
    tile: &[Row; ROWS],
    panel: &[i32],
) -> [[S::i32s; 2]; ROWS] {
    let lanes = S::i32s::LEN;
    let words = panel.len() / (2 * lanes);
    // Cut to one length here, so that the loop needs no checks.
    let mut codes: [&[Word]; ROWS] = [&[]; ROWS];
    for row in 0..ROWS {
        codes[row] = &tile[row].1[..words];
    }
    let mut sums = [[S::i32s::splat(simd, 0); 2]; ROWS];
    for (word, weights) in (0..words).zip(panel.chunks_exact(2 * lanes)) {
        let left = S::i32s::from_slice(simd, &weights[..lanes]);
        let right = S::i32s::from_slice(simd, &weights[lanes..]);
        for row in 0..ROWS {
            let inputs = S::i32s::splat(simd, i32::from_le_bytes(codes[row][word]));
            sums[row][0] = dot.add(sums[row][0], inputs, left);
            sums[row][1] = dot.add(sums[row][1], inputs, right);
        }
    }
    sums
}

#[cfg(target_arch = "x86_64")]
fn byte_kernel(level: Level) -> Option<Kernel> {
    #[inline(always)]
    fn run<S: Simd>(simd: S, layer: &Linear, input: &[f32], output: &mut [f32])
    where
        FourBytes: DotProduct<S>,
    {
        simd.vectorize(
            #[inline(always)]
            || layer.multiply(simd, FourBytes, input, output),
        );
    }
    level.as_avx2().map(|_| -> Kernel {
        |layer, input, output| match (layer.level.as_avx512(), layer.level.as_avx2()) {
            (Some(simd), _) => run(simd, layer, input, output),
            (_, Some(simd)) => run(simd, layer, input, output),
            _ => unreachable!("this kernel is given only to a layer that has AVX2"),
        }
    })
}

#[cfg(target_feature = "simd128")]
static RELAXED: std::sync::OnceLock<Kernel> = std::sync::OnceLock::new();

/// Has the layers that are made from now on use relaxed SIMD. A module that calls this loads only
/// in an engine that has it. In any other module, the linker drops those instructions.
#[cfg(target_feature = "simd128")]
#[inline]
pub fn use_relaxed_simd() {
    #[inline]
    #[target_feature(enable = "relaxed-simd")]
    fn relaxed(layer: &Linear, input: &[f32], output: &mut [f32]) {
        layer.multiply(fearless_simd::WasmSimd128::assume_supported(), FourBytes, input, output);
    }
    RELAXED.get_or_init(|| |layer, input, output| relaxed(layer, input, output));
}

#[cfg(target_feature = "simd128")]
fn byte_kernel(_: Level) -> Option<Kernel> {
    RELAXED.get().copied()
}

/// Arm's `sdot` is not in stable Rust yet.
#[cfg(not(any(target_arch = "x86_64", target_feature = "simd128")))]
fn byte_kernel(_: Level) -> Option<Kernel> {
    None
}
