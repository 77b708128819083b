//! How well probabilities match labels.

use shared::{
    model::{Bin, Quality},
    table::Scale,
};

const CALIBRATION_BINS: usize = 15;

#[derive(Clone, Copy, Debug)]
pub struct Outcome {
    pub probability: f64,
    /// From 0 to 1. A rating counts as a duplicate from one half.
    pub label: f64,
}

impl Outcome {
    pub fn is_duplicate(&self) -> bool {
        self.label >= 0.5
    }

    pub fn is_right(&self) -> bool {
        (self.probability >= 0.5) == self.is_duplicate()
    }
}

/// `outcomes` must not be empty.
pub fn quality(outcomes: &[Outcome], scale: Scale) -> Quality {
    let count =
        |test: &dyn Fn(&Outcome) -> bool| outcomes.iter().filter(|o| test(o)).count() as f64;
    let mean = |term: &dyn Fn(&Outcome) -> f64| {
        outcomes.iter().map(term).sum::<f64>() / outcomes.len() as f64
    };
    let found = count(&|outcome| outcome.is_duplicate() && outcome.is_right());
    let (predicted, actual) =
        (count(&|outcome| outcome.probability >= 0.5), count(&Outcome::is_duplicate));
    let (probabilities, labels): (Vec<f64>, Vec<f64>) =
        outcomes.iter().map(|o| (o.probability, o.label)).unzip();
    let probability_ranks = ranks(&probabilities);
    let rated = scale == Scale::Rated;
    Quality {
        pairs: outcomes.len(),
        accuracy: count(&Outcome::is_right) / outcomes.len() as f64,
        precision: found / predicted.max(1.0),
        recall: found / actual.max(1.0),
        f1: 2.0 * found / (predicted + actual).max(1.0),
        auc: area_under_curve(outcomes, &probability_ranks, actual),
        log_loss: mean(&|outcome| {
            // Kaggle's clip.
            let probability = outcome.probability.clamp(1e-15, 1.0 - 1e-15);
            -outcome.label * probability.ln() - (1.0 - outcome.label) * (1.0 - probability).ln()
        }),
        calibration_error: calibration_error(outcomes),
        pearson: rated.then(|| correlation(&probabilities, &labels)).flatten(),
        spearman: rated.then(|| correlation(&probability_ranks, &ranks(&labels))).flatten(),
        // On the ratings' own scale of 1 to 5, as the MaLSTM paper gives it.
        mse: rated.then(|| mean(&|outcome| (4.0 * (outcome.probability - outcome.label)).powi(2))),
    }
}

/// Each measure's name and value, ready to print.
pub fn rows(quality: &Quality) -> Vec<(&'static str, String)> {
    let measures = [
        ("accuracy", Some(quality.accuracy)),
        ("precision", Some(quality.precision)),
        ("recall", Some(quality.recall)),
        ("f1", Some(quality.f1)),
        ("auc", quality.auc),
        ("log_loss", Some(quality.log_loss)),
        ("calibration_error", Some(quality.calibration_error)),
        ("pearson", quality.pearson),
        ("spearman", quality.spearman),
        ("mse", quality.mse),
    ];
    let measured =
        measures.into_iter().filter_map(|(name, value)| Some((name, format!("{:.4}", value?))));
    [("pairs", quality.pairs.to_string())].into_iter().chain(measured).collect()
}

/// From 1. Equal values share their mean rank.
fn ranks(values: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.sort_unstable_by(|&a, &b| values[a].total_cmp(&values[b]));
    let (mut ranks, mut below) = (vec![0.0; values.len()], 0);
    for equal in order.chunk_by(|&a, &b| values[a] == values[b]) {
        equal
            .iter()
            .for_each(|&index| ranks[index] = below as f64 + (equal.len() + 1) as f64 / 2.0);
        below += equal.len();
    }
    ranks
}

/// By the Mann-Whitney statistic.
fn area_under_curve(outcomes: &[Outcome], ranks: &[f64], duplicates: f64) -> Option<f64> {
    let comparisons = duplicates * (outcomes.len() as f64 - duplicates);
    let sum: f64 =
        outcomes.iter().zip(ranks).filter(|(o, _)| o.is_duplicate()).map(|(_, rank)| rank).sum();
    (comparisons > 0.0).then(|| (sum - duplicates * (duplicates + 1.0) / 2.0) / comparisons)
}

/// Equal ranges of probability, without the empty ones.
pub fn bins(outcomes: &[Outcome]) -> Vec<Bin> {
    let mut sums = [Bin::default(); CALIBRATION_BINS];
    for outcome in outcomes {
        let place = (outcome.probability * CALIBRATION_BINS as f64) as usize;
        let sum = &mut sums[place.min(CALIBRATION_BINS - 1)];
        sum.pairs += 1;
        sum.probability += outcome.probability;
        sum.duplicate_share += outcome.label;
    }
    let means = |Bin { pairs, probability, duplicate_share }| Bin {
        pairs,
        probability: probability / pairs as f64,
        duplicate_share: duplicate_share / pairs as f64,
    };
    sums.into_iter().filter(|sum| sum.pairs > 0).map(means).collect()
}

fn calibration_error(outcomes: &[Outcome]) -> f64 {
    let gap = |bin: &Bin| bin.pairs as f64 * (bin.probability - bin.duplicate_share).abs();
    bins(outcomes).iter().map(gap).sum::<f64>() / outcomes.len() as f64
}

fn correlation(a: &[f64], b: &[f64]) -> Option<f64> {
    let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len() as f64;
    let covariance = |a: &[f64], b: &[f64]| {
        let (mean_a, mean_b) = (mean(a), mean(b));
        a.iter().zip(b).map(|(a, b)| (a - mean_a) * (b - mean_b)).sum::<f64>()
    };
    let spread = (covariance(a, a) * covariance(b, b)).sqrt();
    (spread > 1e-12).then(|| covariance(a, b) / spread)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn measure(pairs: &[(f64, f64)], scale: Scale) -> Quality {
        let outcomes: Vec<_> =
            pairs.iter().map(|&(probability, label)| Outcome { probability, label }).collect();
        quality(&outcomes, scale)
    }

    #[test]
    fn accuracy_counts_every_pair_and_is_not_precision() {
        let found = measure(&[(0.9, 1.0), (0.1, 1.0), (0.2, 1.0), (0.2, 0.0)], Scale::Binary);
        assert_eq!(
            (found.accuracy, found.precision, found.recall, found.f1),
            (0.5, 1.0, 1.0 / 3.0, 0.5)
        );
        // Of the three duplicates, one is above the other pair, one below, and one ties.
        assert_eq!(found.auc, Some(0.5));
        assert!((found.log_loss + (0.9f64 * 0.1 * 0.2 * 0.8).ln() / 4.0).abs() < 1e-12);
        assert!((found.calibration_error - (0.1 + 0.9 + 0.6) / 4.0).abs() < 1e-12);
    }

    #[test]
    fn ratings_get_correlations_and_an_error_on_their_own_scale() {
        let found = measure(&[(0.0, 0.0), (0.25, 0.5), (1.0, 1.0)], Scale::Rated);
        assert!((found.pearson.unwrap() - (12.0f64 / 13.0).sqrt()).abs() < 1e-12);
        assert_eq!((found.spearman, found.mse), (Some(1.0), Some(1.0 / 3.0)));
    }

    #[test]
    fn one_label_alone_gives_no_nan() {
        let found = measure(&[(0.0, 0.0)], Scale::Rated);
        assert_eq!((found.auc, found.pearson, found.f1), (None, None, 0.0));
    }
}
