//! The instructions that multiply small integers and add neighbouring products into 32 bits.
//!
//! They are all exact on the codes that [`Linear`](super::Linear) gives them, so the choice among
//! them never changes a result.

use fearless_simd::prelude::*;

pub(super) trait DotProduct<S: Simd>: Copy {
    /// The codes in a 32-bit word: two of 16 bits, or four of 8.
    const CODES: usize;

    /// Adds to each lane of `sums` the dot product of that word of `inputs` and of `weights`.
    fn add(self, sums: S::i32s, inputs: S::i32s, weights: S::i32s) -> S::i32s;
}

/// Every instruction set has this one: `pmaddwd`, `i32x4.dot_i16x8_s`, or `smull` and `addp`.
#[derive(Clone, Copy)]
pub(super) struct TwoShorts;

impl<S: Simd> DotProduct<S> for TwoShorts {
    const CODES: usize = 2;

    #[inline(always)]
    fn add(self, sums: S::i32s, inputs: S::i32s, weights: S::i32s) -> S::i32s {
        sums + inputs.bitcast::<S::i16s>().pairwise_dot_product(weights.bitcast::<S::i16s>())
    }
}

/// Signed weights times inputs from 0 to 127. With an eighth bit in the inputs, AVX2 would saturate,
/// and WebAssembly's result would depend on the processor.
#[cfg(any(target_arch = "x86_64", target_feature = "simd128"))]
#[derive(Clone, Copy)]
pub(super) struct FourBytes;

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use fearless_simd::{Avx2, Avx512, i32x8, i32x16, kernel, prelude::*};

    use super::{DotProduct, FourBytes};

    impl DotProduct<Avx512> for FourBytes {
        const CODES: usize = 4;

        #[inline(always)]
        fn add(
            self,
            sums: i32x16<Avx512>,
            inputs: i32x16<Avx512>,
            weights: i32x16<Avx512>,
        ) -> i32x16<Avx512> {
            kernel!(
                #[inline(always)]
                fn vnni(simd: Avx512, sums: __m512i, inputs: __m512i, weights: __m512i) -> __m512i {
                    _mm512_dpbusd_epi32(sums, inputs, weights)
                }
            );
            vnni(sums.simd, sums.into(), inputs.into(), weights.into()).simd_into(sums.simd)
        }
    }

    impl DotProduct<Avx2> for FourBytes {
        const CODES: usize = 4;

        #[inline(always)]
        fn add(self, sums: i32x8<Avx2>, inputs: i32x8<Avx2>, weights: i32x8<Avx2>) -> i32x8<Avx2> {
            kernel!(
                #[inline(always)]
                fn products(simd: Avx2, inputs: __m256i, weights: __m256i) -> __m256i {
                    _mm256_madd_epi16(_mm256_maddubs_epi16(inputs, weights), _mm256_set1_epi16(1))
                }
            );
            sums + i32x8::simd_from(sums.simd, products(sums.simd, inputs.into(), weights.into()))
        }
    }
}

#[cfg(target_feature = "simd128")]
mod wasm {
    use std::arch::wasm32::i32x4_relaxed_dot_i8x16_i7x16_add;

    use fearless_simd::{WasmSimd128, i32x4, prelude::*};

    use super::{DotProduct, FourBytes};

    type Lanes = i32x4<WasmSimd128>;

    impl DotProduct<WasmSimd128> for FourBytes {
        const CODES: usize = 4;

        #[inline(always)]
        fn add(self, sums: Lanes, inputs: Lanes, weights: Lanes) -> Lanes {
            i32x4_relaxed_dot_i8x16_i7x16_add(weights.into(), inputs.into(), sums.into())
                .simd_into(sums.simd)
        }
    }
}
