//! Rounds a row of a layer's inputs to integer codes.

use fearless_simd::prelude::*;

/// Adding 1.5 * 2^23 rounds a float to an integer and leaves that in its low bits.
pub(super) const ROUNDER: f32 = 12_582_912.0;
/// One short of 127, since the code of zero is rounded too.
const COARSE_STEPS: f32 = 126.0;

/// How finely a layer's inputs are rounded.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Inputs {
    /// To 7 bits over the row's range, for the processors that multiply bytes twice as fast.
    Coarse,
    /// To 16 bits, for rows whose values differ widely in size.
    Fine,
}

/// A value is `(code - zero) * scale`.
#[derive(Clone, Copy)]
pub(super) struct Rounded {
    pub scale: f32,
    pub zero: i32,
}

impl Inputs {
    /// Writes each value's code in `code_bytes` bytes.
    #[inline(always)]
    pub(super) fn round<S: Simd>(
        self,
        simd: S,
        values: &[f32],
        code_bytes: usize,
        codes: &mut [u8],
    ) -> Rounded {
        let [least, most] = range(simd, values);
        let scale = match self {
            Self::Coarse => (most - least).max(1e-20) / COARSE_STEPS,
            Self::Fine => {
                // The largest code with which a row's sum of products still fits in 32 bits.
                let limit = (i32::MAX as usize / 128 / values.len()).min(i16::MAX as usize);
                most.max(-least).max(1e-20) / limit as f32
            }
        };
        let inverse = 1.0 / scale;
        let steps = |value: f32| {
            (value * inverse + ROUNDER).to_bits().wrapping_sub(ROUNDER.to_bits()) as i32
        };
        let zero = if self == Self::Coarse { -steps(least) } else { 0 };
        pack(values.iter().map(|&value| steps(value) + zero), code_bytes, codes);
        Rounded { scale, zero }
    }
}

#[inline(always)]
pub(super) fn pack(codes: impl Iterator<Item = i32>, code_bytes: usize, bytes: &mut [u8]) {
    if code_bytes == 1 {
        for (byte, code) in bytes.iter_mut().zip(codes) {
            *byte = code as u8;
        }
    } else {
        for (short, code) in bytes.as_chunks_mut().0.iter_mut().zip(codes) {
            *short = (code as i16).to_le_bytes();
        }
    }
}

/// The least and the most of the values and zero.
#[inline(always)]
fn range<S: Simd>(simd: S, values: &[f32]) -> [f32; 2] {
    // As signed integers, positive floats keep their order. As unsigned ones, negative floats come
    // last, in order of size. WebAssembly compares integers far faster than floats.
    let (mut most, mut least) = (S::i32s::splat(simd, 0), S::u32s::splat(simd, 1 << 31));
    let vectors = values.chunks_exact(S::f32s::LEN);
    let rest = vectors.remainder();
    for vector in vectors {
        let vector = S::f32s::from_slice(simd, vector);
        most = most.max(vector.bitcast::<S::i32s>());
        least = least.max(vector.bitcast::<S::u32s>());
    }
    let (mut most, mut least) = (most.reduce_max(), least.reduce_max());
    for value in rest {
        (most, least) = (most.max(value.to_bits() as i32), least.max(value.to_bits()));
    }
    [least, most as u32].map(f32::from_bits)
}
