use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use shared::kernels::{
    Attending, Inputs, Level, Linear, Matrix, Precision, Quantized, align, comparison_width, dot,
    exp, sigmoid, tanh,
};

fn floats(random: &mut Xoshiro256PlusPlus, count: usize) -> Vec<f32> {
    (0..count).map(|_| random.random_range(-1.0..1.0)).collect()
}

/// Every instruction set that this machine can run.
fn levels() -> Vec<Level> {
    let best = Level::new();
    let mut levels = vec![Level::baseline(), best];
    #[cfg(target_arch = "x86_64")]
    levels.extend(
        [best.as_sse4_2().map(Level::Sse4_2), best.as_avx2().map(Level::Avx2)]
            .into_iter()
            .flatten(),
    );
    levels.push(Level::fallback());
    levels
}

#[test]
fn the_integer_layer_matches_plain_arithmetic_and_is_the_same_on_every_instruction_set() {
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(1);
    for rounding in [Inputs::Coarse, Inputs::Fine].repeat(100) {
        let [rows, inputs, outputs] = [12, 600, 70].map(|most| random.random_range(1..most));
        let weight = Matrix { columns: inputs, values: floats(random, outputs * inputs) };
        let (bias, input) = (floats(random, outputs), floats(random, rows * inputs));
        let layer = Linear::from_floats(&weight, &bias, rounding, Level::new());
        let found = layer.apply(&input);

        let rounded = Quantized::new(&weight, Precision::EightBits).to_matrix();
        for (input, found) in input.chunks(inputs).zip(found.chunks(outputs)) {
            for output in 0..outputs {
                let products = input
                    .iter()
                    .zip(rounded.row(output))
                    .map(|(&a, &b)| f64::from(a) * f64::from(b));
                let expected = products.sum::<f64>() + f64::from(bias[output]);
                // Each input is off by up to half a step of 2 / 126, and those errors are independent.
                let coarse = 0.02 * (inputs as f64).sqrt();
                let tolerance = if rounding == Inputs::Coarse { coarse } else { 1e-3 };
                assert!((f64::from(found[output]) - expected).abs() < tolerance);
            }
            assert_eq!(layer.apply(input), found, "a row must not depend on its neighbours");
        }
        for level in levels() {
            assert_eq!(
                Linear::from_floats(&weight, &bias, rounding, level).apply(&input),
                found,
                "{level:?}"
            );
        }
    }
}

#[test]
fn the_largest_sums_do_not_overflow_and_zeros_give_no_nan() {
    for (rounding, level) in [Inputs::Coarse, Inputs::Fine]
        .into_iter()
        .flat_map(|own| levels().into_iter().map(move |level| (own, level)))
    {
        for (inputs, weight, input) in [(512, 1.0, -2.0), (513, -1.0, 2.0), (4096, 1.0, 2.0)] {
            let weights = Matrix { columns: inputs, values: vec![weight; inputs] };
            let layer = Linear::from_floats(&weights, &[], rounding, level);
            let mean = layer.apply(&vec![input; inputs])[0] / inputs as f32;
            assert!((mean - weight * input).abs() < 1e-4, "{rounding:?} {level:?}: {mean}");
            assert_eq!(layer.apply(&vec![0.0; inputs]), [0.0]);
        }
    }
}

#[test]
fn attention_matches_plain_arithmetic_and_is_the_same_from_either_side() {
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(3);
    for _ in 0..40 {
        let (width, counts) =
            (random.random_range(1..70), [(); 2].map(|()| random.random_range(1..40)));
        let [pieces, directions] =
            [(); 2].map(|()| counts.map(|count| floats(random, count * width)));
        let run = |order: [usize; 2]| {
            let mut rows = order.map(|side| vec![0.0; counts[side] * comparison_width(width, 0)]);
            let sides = order.map(|side| Attending {
                pieces: &pieces[side],
                directions: &directions[side],
                clues: &[],
            });
            align(width, sides, rows.each_mut().map(|own| &mut own[..]));
            rows
        };
        let ([first, second], swapped) = (run([0, 1]), run([1, 0]));
        assert!(first == swapped[1] && second == swapped[0]);
        for (at, row) in first.chunks(comparison_width(width, 0)).enumerate() {
            let with = |all: &[Vec<f32>; 2], other: usize| {
                f64::from(dot(&all[0][at * width..][..width], &all[1][other * width..][..width]))
            };
            let weights =
                Vec::from_iter((0..counts[1]).map(|other| {
                    (0.12 * with(&pieces, other) + 4.0 * with(&directions, other)).exp()
                }));
            for column in 0..width {
                let weighted = weights
                    .iter()
                    .enumerate()
                    .map(|(other, weight)| weight * f64::from(pieces[1][other * width + column]));
                let expected = weighted.sum::<f64>() / weights.iter().sum::<f64>();
                assert!((f64::from(row[width + column]) - expected).abs() < 1e-4);
            }
        }
    }
}

#[test]
fn quantizing_stays_near_and_keeps_a_zero_row() {
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(2);
    let matrix = Matrix { columns: 64, values: [vec![0.0; 64], floats(random, 640)].concat() };
    for (precision, tolerance) in [(Precision::EightBits, 0.004), (Precision::FourBits, 0.15)] {
        let restored = Quantized::new(&matrix, precision).to_matrix();
        assert!(restored.row(0).iter().all(|&value| value == 0.0));
        assert!(restored.values.iter().zip(&matrix.values).all(|(a, b)| (a - b).abs() < tolerance));
    }
}

#[test]
fn activations_are_within_1e_5_and_never_leave_their_range() {
    for x in (-20_000..20_000).map(|step| step as f32 / 1e3).chain([f32::MAX, f32::MIN]) {
        assert!((tanh(x) - x.tanh()).abs() < 1e-5 && tanh(x).abs() <= 1.0, "{x}");
        assert!(x.abs() > 20.0 || (exp(4.0 * x) / (4.0 * x).exp() - 1.0).abs() < 1e-5, "{x}");
        assert!((sigmoid(x) - 1.0 / (1.0 + (-x).exp())).abs() < 1e-5, "{x}");
    }
}

#[test]
fn dot_products_count_every_element() {
    for length in 0..70u16 {
        let values: Vec<f32> = (1..=length).map(f32::from).collect();
        assert_eq!(dot(&values, &vec![2.0; values.len()]), f32::from(length * (length + 1)));
    }
}
