//! From trained weights to a model file, calibrated and measured through `shared`.

use std::sync::Arc;

use anyhow::Result;
use shared::{
    Model, Verdict,
    model::{Behaviour, Calibration, Quality, Score, Thresholds},
    model_file::ModelFile,
    table::{PairReader, Scale},
};

use super::ranking;
use crate::{
    data::{Data, Pair, scores},
    metrics::{self, Outcome},
};

/// A pair is `related` if it is as close as this share of the held-out duplicates are.
const RELATED_RECALL: f64 = 0.98;
/// The search cosine's vote, for each unit of `--tempering`. More ranks the pairs of other subjects
/// better still, but lets antonyms through, whose cosines are high.
const COSINE_WEIGHT: f32 = 4.0;

fn outcomes(scores: &[Score], pairs: &[Pair]) -> Vec<Outcome> {
    let outcome = |(score, pair): (&Score, &Pair)| Outcome {
        probability: score.probability,
        label: pair.label.into(),
    };
    scores.iter().zip(pairs).map(outcome).collect()
}

pub fn measure(model: &Model, pairs: &[Pair], scale: Scale) -> Result<Quality> {
    Ok(metrics::quality(&outcomes(&scores(model, pairs)?, pairs), scale))
}

/// The suite is model-labelled, and takes no part in training.
pub fn behaviour(model: &Model) -> Result<Vec<Behaviour>> {
    let suite = include_bytes!("../../../shared/model/behaviour.csv");
    let (mut reader, mut kinds) =
        (PairReader::new(&suite[..], &Default::default())?, Vec::<Behaviour>::new());
    while let Some(row) = reader.next_row()? {
        let (kind, duplicate) = (&row.cells[0], reader.label(&row)? == 1.0);
        let place = kinds.iter().position(|own| own.kind == *kind).unwrap_or_else(|| {
            kinds.push(Behaviour { kind: kind.clone(), duplicate, ..Behaviour::default() });
            kinds.len() - 1
        });
        let [first, second] = row.questions();
        kinds[place].pairs += 1;
        if (model.compare(first, second)?.verdict == Verdict::Duplicate) != duplicate {
            kinds[place].missed.push([first.into(), second.into()]);
        }
    }
    Ok(kinds)
}

/// Fills in the calibration, thresholds, ranker and quality of a file that has only its weights right.
pub fn finish(draft: &[u8], data: &Data, tempering: f32) -> Result<Vec<u8>> {
    let mut file = ModelFile::parse(draft)?;
    let load = |file: &ModelFile| anyhow::Ok(Model::from_bytes(&file.to_bytes()?)?);
    let tempered = Calibration {
        tempering,
        cosine_weight: COSINE_WEIGHT * tempering,
        ..Calibration::default()
    };
    file.card.calibration = tempered;
    let uncalibrated = scores(&load(&file)?, &data.calibration)?;
    let labelled = uncalibrated.iter().zip(&data.calibration);
    let logits: Vec<_> =
        labelled.filter_map(|(score, pair)| Some((score.logit?, pair.label))).collect();
    let Calibration { slope, bias, .. } = calibrate(&logits);
    file.card.calibration = Calibration { slope, bias, ..tempered };

    let model = load(&file)?;
    let held_out = if data.calibration.is_empty() { &data.valid } else { &data.calibration };
    let calibrated = scores(&model, held_out)?;
    file.card.thresholds = choose_thresholds(&calibrated, held_out, file.card.thresholds);
    file.card.reliability = metrics::bins(&outcomes(&calibrated, held_out));
    let model = Arc::new(load(&file)?);
    file.card.behaviour = behaviour(&model)?;
    file.card.ranker = ranking::fit(&model, &data.collections)?.or(file.card.ranker);
    file.card.quality = Some(measure(&model, &data.valid, data.scale)?);
    Ok(file.to_bytes()?)
}

/// Platt scaling by damped Newton steps, with a pull towards no change that only a small set feels.
fn calibrate(logits: &[(f32, f32)]) -> Calibration {
    const PULL: f32 = 10.0;
    let mut fit = Calibration::default();
    for _ in 0..50 {
        let mut gradient = [PULL * (fit.slope - 1.0), PULL * fit.bias];
        let [mut slope_slope, mut slope_bias, mut bias_bias] = [PULL, 0.0, PULL];
        for &(logit, label) in logits {
            let probability = 1.0 / (1.0 + (-fit.slope * logit - fit.bias).exp());
            let (error, curve) = (probability - label, probability * (1.0 - probability));
            gradient = [gradient[0] + error * logit, gradient[1] + error];
            slope_slope += curve * logit * logit;
            slope_bias += curve * logit;
            bias_bias += curve;
        }
        let determinant = slope_slope * bias_bias - slope_bias * slope_bias;
        let step = |numerator: f32| (0.5 * numerator / determinant).clamp(-0.2, 0.2);
        fit.slope =
            (fit.slope - step(bias_bias * gradient[0] - slope_bias * gradient[1])).max(0.05);
        fit.bias -= step(slope_slope * gradient[1] - slope_bias * gradient[0]);
    }
    fit
}

/// Keeps a `current` threshold where the pairs are too few to argue for another.
fn choose_thresholds(scores: &[Score], pairs: &[Pair], current: Thresholds) -> Thresholds {
    let labelled = || scores.iter().zip(pairs).map(|(score, pair)| (score, pair.label >= 0.5));
    // The answers that a threshold would mend, less those it would spoil and two standard errors.
    let gain = |threshold: f64| {
        let changed = labelled()
            .filter(|(score, _)| (score.probability >= threshold) != (score.probability >= 0.5));
        let (count, net) = changed.fold((0.0f64, 0.0), |(count, net), (score, duplicate)| {
            (
                count + 1.0,
                net + if (score.probability >= threshold) == duplicate { 1.0 } else { -1.0 },
            )
        });
        net - 2.0 * count.sqrt()
    };
    let candidates =
        (4..=16).map(|step| f64::from(step) / 20.0).map(|threshold| (gain(threshold), threshold));
    let best = candidates.filter(|&(gain, _)| gain > 0.0).max_by(|a, b| a.0.total_cmp(&b.0));

    let mut closeness: Vec<f64> =
        labelled().filter(|&(_, duplicate)| duplicate).map(|(score, _)| score.closeness).collect();
    closeness.sort_by(f64::total_cmp);
    let missed = (closeness.len() as f64 * (1.0 - RELATED_RECALL)) as usize;
    Thresholds {
        duplicate: best.map_or(0.5, |(_, threshold)| threshold),
        related: if missed > 0 { closeness[missed] } else { current.related },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn calibration_recovers_the_scale_of_overconfident_logits() {
        let truth = |logit: f32| 1.0 / (1.0 + (0.3 - 0.5 * logit).exp());
        let logits: Vec<_> = (-10_000..10_000)
            .map(|step| step as f32 / 1e3)
            .map(|logit| (logit, truth(logit)))
            .collect();
        let fit = calibrate(&logits);
        assert!((fit.slope - 0.5).abs() < 0.01 && (fit.bias + 0.3).abs() < 0.01, "{fit:?}");
        assert_eq!(calibrate(&[]), Calibration::default());
    }
}
