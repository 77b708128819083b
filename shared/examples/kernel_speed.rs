//! Times the integer layer on one core, with its inputs rounded coarsely and finely.

use std::{hint::black_box, time::Instant};

use shared::kernels::{Inputs, Level, Linear, Matrix};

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

fn main() {
    for (name, rows, inputs, outputs) in [
        ("Comparing a pair's pieces", 28, 523, 128),
        ("An LSTM step for one pair", 2, 128, 512),
        ("An LSTM step for 24 questions", 24, 128, 512),
        ("Scanning for neighbours", 32, 192, 512),
    ] {
        let weight = Matrix { columns: inputs, values: vec![0.5; inputs * outputs] };
        let (input, mut output) = (vec![1.0; rows * inputs], vec![0.0; rows * outputs]);
        let [coarse, fine] = [Inputs::Coarse, Inputs::Fine].map(|rounding| {
            let layer = Linear::from_floats(&weight, &[], rounding, Level::new());
            speed(rows * inputs * outputs, || layer.add_to(black_box(&input), &mut output))
        });
        println!(
            "| {name} | {coarse:.0} G multiply-adds/s | With 16-bit inputs, {fine:.0} | {:.2} |",
            coarse / fine
        );
    }
}
