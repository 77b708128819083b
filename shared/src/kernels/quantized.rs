//! Matrices as small integers, with one scale for each row.

/// Floats, row after row.
#[derive(Clone, Debug, PartialEq)]
pub struct Matrix {
    pub columns: usize,
    pub values: Vec<f32>,
}

impl Matrix {
    pub fn rows(&self) -> usize {
        self.values.len() / self.columns
    }

    pub fn row(&self, row: usize) -> &[f32] {
        &self.values[row * self.columns..][..self.columns]
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Precision {
    /// Two codes to a byte, the low half first. A code stands for `(code - 7.5) * scale`.
    FourBits,
    /// A signed byte stands for `code * scale`.
    EightBits,
}

#[derive(Clone, Debug)]
pub struct Quantized {
    pub(crate) precision: Precision,
    pub(crate) columns: usize,
    pub(crate) codes: Vec<u8>,
    pub(crate) scales: Vec<f32>,
}

impl Quantized {
    /// Four bits need an even number of columns.
    pub fn new(matrix: &Matrix, precision: Precision) -> Self {
        let (mut codes, mut scales) = (Vec::new(), Vec::with_capacity(matrix.rows()));
        for row in matrix.values.chunks_exact(matrix.columns) {
            let largest = row.iter().fold(0.0f32, |largest, value| largest.max(value.abs()));
            if precision == Precision::EightBits {
                let scale = largest / 127.0;
                codes.extend(row.iter().map(|value| (value / scale).round() as i8 as u8));
                scales.push(scale);
            } else {
                let scale = four_bit_scale(row, largest);
                let pairs = row.as_chunks().0.iter();
                codes.extend(pairs.map(|&[a, b]| nibble(a, scale) | nibble(b, scale) << 4));
                scales.push(scale);
            }
        }
        Self { precision, columns: matrix.columns, codes, scales }
    }

    pub fn rows(&self) -> usize {
        self.scales.len()
    }

    pub fn columns(&self) -> usize {
        self.columns
    }

    pub(crate) fn row_codes(&self, row: usize) -> &[u8] {
        let bytes = self.codes.len() / self.rows();
        &self.codes[row * bytes..][..bytes]
    }

    #[inline(always)]
    pub fn read_row(&self, row: usize, values: &mut [f32]) {
        let (codes, scale) = (self.row_codes(row), self.scales[row]);
        if self.precision == Precision::EightBits {
            for (value, &code) in values.iter_mut().zip(codes) {
                *value = f32::from(code as i8) * scale;
            }
        } else {
            for (pair, &code) in values.as_chunks_mut().0.iter_mut().zip(codes) {
                *pair = [nibble_value(code & 15, scale), nibble_value(code >> 4, scale)];
            }
        }
    }

    pub fn to_matrix(&self) -> Matrix {
        let mut values = vec![0.0; self.rows() * self.columns];
        for (row, values) in values.chunks_exact_mut(self.columns).enumerate() {
            self.read_row(row, values);
        }
        Matrix { columns: self.columns, values }
    }
}

/// Keeps six significant bits, so that a long list of such floats compresses to about a byte each.
fn coarse(value: f32) -> f32 {
    f32::from_bits(value.to_bits().wrapping_add(1 << 17) & !((1 << 18) - 1))
}

fn nibble(value: f32, scale: f32) -> u8 {
    ((value / scale + 8.0) as u8).min(15)
}

#[inline(always)]
fn nibble_value(code: u8, scale: f32) -> f32 {
    (f32::from(code) - 7.5) * scale
}

/// With sixteen levels it pays to clip a row's largest values, for finer steps among the rest.
fn four_bit_scale(row: &[f32], largest: f32) -> f32 {
    let error = |scale: f32| -> f32 {
        row.iter().map(|&value| (value - nibble_value(nibble(value, scale), scale)).powi(2)).sum()
    };
    (0..10)
        .map(|step| coarse(largest / 7.5 * (1.0 - 0.04 * step as f32)))
        .map(|scale| (error(scale), scale))
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map_or(0.0, |(_, scale)| scale)
}
