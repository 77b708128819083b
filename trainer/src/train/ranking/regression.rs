//! Conditional logistic regression, by Newton's method.

use nalgebra::{SMatrix, SVector};
use shared::model::{Fit, Signals};

/// The signals, and a constant 1 for the bias.
const SIZE: usize = Signals::COUNT + 1;
const ROUNDS: usize = 30;
/// Newton's steps can overshoot far from the optimum, so no weight moves more than this at once.
const LONGEST_STEP: f64 = 2.0;

type Vector = SVector<f64, SIZE>;
type Matrix = SMatrix<f64, SIZE, SIZE>;

/// A choice among options, of which one or more are right.
pub struct Example {
    options: Vec<(Vector, bool)>,
    weight: f64,
}

fn vector(signals: Signals, last: f32) -> Vector {
    Vector::from_iterator(signals.to_array().into_iter().chain([last]).map(f64::from))
}

impl Example {
    /// Which of some entries is right. `None` if none is.
    pub fn choice(entries: impl Iterator<Item = (Signals, bool)>) -> Option<Self> {
        let options = Vec::from_iter(entries.map(|(signals, right)| (vector(signals, 0.0), right)));
        options.iter().any(|option| option.1).then_some(Self { options, weight: 1.0 })
    }

    /// Whether one entry is right, which is a choice between it and nothing.
    pub fn verdict(signals: Signals, is_right: bool) -> Self {
        let options = vec![(vector(signals, 1.0), is_right), (Vector::zeros(), !is_right)];
        Self { options, weight: 1.0 }
    }

    pub fn weighing(self, weight: f64) -> Self {
        Self { weight, ..self }
    }

    /// Adds those of the loss, which is -ln(the right options' share of the softmax).
    fn add_derivatives(&self, weights: &Vector, gradient: &mut Vector, curvature: &mut Matrix) {
        let scores = Vec::from_iter(self.options.iter().map(|(option, _)| option.dot(weights)));
        let highest = scores.iter().copied().fold(f64::MIN, f64::max);
        let odds = Vec::from_iter(scores.iter().map(|score| (score - highest).max(-300.0).exp()));
        let options = || self.options.iter().zip(&odds);
        let total: f64 = odds.iter().sum();
        let right: f64 = options().filter(|(option, _)| option.1).map(|(_, odds)| odds).sum();
        let mean: Vector = options().map(|((option, _), odds)| option * (odds / total)).sum();
        for ((option, is_right), odds) in options() {
            let (share, offset) = (odds / total, option - mean);
            *gradient += option * (self.weight * (share - f64::from(*is_right) * odds / right));
            curvature.ger(self.weight * share, &offset, &offset, 1.0);
        }
    }
}

/// Moves the bias, and the weights that are not 0 in `free`. `pull` draws the weights back to `start`.
pub fn fit(start: Fit, free: Signals, pull: f64, examples: &[Example]) -> Fit {
    let (start, free) = (vector(start.weights, start.bias), vector(free, 1.0));
    let mut pulls = Vector::repeat(pull);
    pulls[SIZE - 1] = pull / 100.0;
    let mut weights = start;
    for _ in 0..ROUNDS {
        let (mut gradient, mut curvature) =
            (pulls.component_mul(&(weights - start)), Matrix::zeros());
        examples
            .iter()
            .for_each(|own| own.add_derivatives(&weights, &mut gradient, &mut curvature));
        let curvature = curvature.component_mul(&(free * free.transpose()));
        let Some(factors) = (curvature + Matrix::from_diagonal(&pulls)).cholesky() else { break };
        let step = factors.solve(&gradient.component_mul(&free));
        weights -= step / (step.amax() / LONGEST_STEP).max(1.0);
    }
    // Three decimals are more than the examples can tell.
    let rounded = |place: usize| ((weights[place] * 1e3).round() / 1e3) as f32;
    Fit { weights: Signals::from_array(std::array::from_fn(rounded)), bias: rounded(SIZE - 1) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_known_regression_is_recovered_and_fixed_weights_stay() {
        let weights = Signals { meaning: 4.0, crowding: -2.0, pair: 0.5, ..Signals::ZERO };
        let truth = Fit { weights, bias: -1.0 };
        let examples = Vec::from_iter((0..125u8).flat_map(|point| {
            let [meaning, crowding, pair] =
                [1, 5, 25].map(|unit| f32::from(point / unit % 5) / 4.0);
            let signals = Signals { meaning, crowding, pair, ..Signals::ZERO };
            let share = truth.probability(&signals);
            [(true, share), (false, 1.0 - share)]
                .map(|(is_right, weight)| Example::verdict(signals, is_right).weighing(weight))
        }));
        let start =
            Fit { weights: Signals { pair: 0.5, keyword: 9.0, ..Signals::ZERO }, bias: 8.0 };
        let free = Signals { meaning: 1.0, crowding: 1.0, ..Signals::ZERO };
        let expected = Fit { weights: Signals { keyword: 9.0, ..weights }, ..truth };
        assert_eq!(fit(start, free, 1e-6, &examples), expected);
    }
}
