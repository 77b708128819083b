//! Times the integer layer on one core, beside the same instructions with nothing to load or store.

use std::{hint::black_box, time::Instant};

use fearless_simd::{dispatch, prelude::*};
use shared::kernels::{Level, Linear, Matrix};

/// The best of several, in billions of multiply-adds a second.
fn speed(products: usize, mut work: impl FnMut()) -> f64 {
    let repeats = 1 + 2_000_000_000 / products;
    let mut once = || {
        let start = Instant::now();
        (0..repeats).for_each(|_| work());
        (repeats * products) as f64 / start.elapsed().as_secs_f64() / 1e9
    };
    (0..5).map(|_| once()).fold(0.0, f64::max)
}

#[inline(always)]
fn peak<S: Simd>(simd: S) -> f64 {
    const TURNS: usize = 10_000;
    const CHAINS: usize = 12;
    let weights = S::i16s::splat(simd, black_box(3));
    speed(
        TURNS * CHAINS * S::i16s::LEN,
        #[inline(always)]
        || {
            simd.vectorize(
                #[inline(always)]
                || {
                    let mut sums: [S::i32s; CHAINS] =
                        std::array::from_fn(|chain| S::i32s::splat(simd, black_box(chain as i32)));
                    for _ in 0..TURNS {
                        for sum in &mut sums {
                            // Each product reads its own sum, so that none can be hoisted out of the loop.
                            *sum += sum.bitcast::<S::i16s>().pairwise_dot_product(weights);
                        }
                    }
                    black_box(sums);
                },
            )
        },
    )
}

fn main() {
    let peak = dispatch!(Level::new(), simd => peak(simd));
    for (name, rows, inputs, outputs) in [
        ("Comparing a pair's pieces", 28, 522, 128),
        ("One LSTM step", 1, 96, 384),
        ("Scanning for neighbours", 32, 256, 512),
    ] {
        let weight = Matrix { columns: inputs, values: vec![0.5; inputs * outputs] };
        let layer = Linear::from_floats(&weight, &[], Level::new());
        let (input, mut output) = (vec![1.0; rows * inputs], vec![0.0; rows * outputs]);
        let speed = speed(rows * inputs * outputs, || layer.add_to(black_box(&input), &mut output));
        println!(
            "| {name} | {speed:.0} G multiply-adds/s | The core's peak, {peak:.0} | {:.2} |",
            speed / peak
        );
    }
}
