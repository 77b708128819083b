//! Adadelta and AdamW, with clipping and sparse rows. candle has neither the first nor those two.

use anyhow::Result;
use candle_core::{Device, Tensor};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use shared::kernels::add_scaled;

use super::leaves::{Gradients, Tensors, is_table, variables};
use crate::{
    ops::{Engine, Gradient, Rule, to_matrix, to_tensor},
    settings::{OptimiserName, Settings},
};

const ADAM_DECAYS: [f32; 2] = [0.9, 0.99];
/// The share of a run over which AdamW's rate rises.
const WARM_UP: f32 = 0.02;

pub struct Optimiser {
    /// Two running averages for each weight.
    pub moments: [Tensors; 2],
    pub steps: usize,
}

impl Optimiser {
    pub fn new(weights: &Tensors) -> Result<Self> {
        let zeros = weights.iter().map(|(name, weight)| Ok((name.clone(), weight.zeros_like()?)));
        let zeros = zeros.collect::<Result<Tensors>>()?;
        Ok(Self { moments: [variables(&zeros)?, variables(&zeros)?], steps: 0 })
    }

    /// `progress` runs from 0 to 1 over the whole run. Returns the gradients' sums of squares.
    pub fn step(
        &mut self,
        engine: &Engine,
        weights: &Tensors,
        gradients: &Gradients,
        settings: &Settings,
        progress: f32,
    ) -> Result<Tensor> {
        self.steps += 1;
        let squares = engine
            .squares(&gradients.values().map(|gradient| &gradient.values).collect::<Vec<_>>())?;
        let adam = settings.optimiser == OptimiserName::Adamw;
        let schedule =
            if adam { (progress / WARM_UP).min((1.0 - progress) / (1.0 - WARM_UP)) } else { 1.0 };
        let update = |(name, gradient): (&String, &Gradient)| {
            let speed = if is_table(name) { settings.embedding_rate } else { 1.0 };
            let rule = Rule {
                adam,
                rate: settings.learning_rate.unwrap_or_default() * schedule * speed,
                weight_decay: if name.ends_with(".weight") { settings.weight_decay } else { 0.0 },
                decays: if adam { ADAM_DECAYS } else { [settings.rho; 2] },
                corrections: ADAM_DECAYS.map(|decay| 1.0 / (1.0 - decay.powf(self.steps as f32))),
                epsilon: settings.epsilon,
                clip: settings.clip,
            };
            let state = [weights, &self.moments[0], &self.moments[1]].map(|set| &set[name]);
            engine.update(rule, state, gradient, &squares)
        };
        match engine {
            Engine::Cpu => gradients.par_iter().try_for_each(update)?,
            _ => gradients.iter().try_for_each(update)?,
        }
        Ok(squares)
    }
}

/// Adds the gradients of a step's shards. Only the CPU has more than one.
pub fn add_gradients(mut shards: Vec<Gradients>) -> Result<Gradients> {
    let first = shards.remove(0);
    if shards.is_empty() {
        return Ok(first);
    }
    let sum = |(name, own): (String, Gradient)| {
        let sum = shards.iter().try_fold(own, |sum, shard| add(sum, &shard[&name]))?;
        Ok((name, sum))
    };
    first.into_par_iter().map(sum).collect()
}

fn add(sum: Gradient, more: &Gradient) -> Result<Gradient> {
    let (Some(rows), Some(more_rows)) = (&sum.rows, &more.rows) else {
        return Ok(Gradient { values: (sum.values + &more.values)?, rows: None });
    };
    let (mut rows, mut values, more) =
        (rows.to_vec1::<u32>()?, to_matrix(&sum.values)?, to_matrix(&more.values)?);
    let places: FxHashMap<u32, usize> = rows.iter().copied().zip(0..).collect();
    for (index, row) in more_rows.to_vec1()?.into_iter().enumerate() {
        if let Some(place) = places.get(&row) {
            add_scaled(&mut values.values[place * more.columns..], 1.0, more.row(index));
        } else {
            rows.push(row);
            values.values.extend_from_slice(more.row(index));
        }
    }
    Ok(Gradient {
        values: to_tensor(values, &Device::Cpu)?,
        rows: Some(Tensor::new(rows, &Device::Cpu)?),
    })
}

#[cfg(test)]
mod tests {

    use candle_core::Var;
    use candle_nn::{AdamW, Optimizer, ParamsAdamW};

    use super::*;
    use crate::settings::tests::settings;

    fn column(values: &[f32]) -> Tensor {
        Tensor::from_slice(values, (values.len(), 1), &Device::Cpu).unwrap()
    }

    fn weights(name: &str, values: &[f32]) -> Tensors {
        variables(&[(name.into(), column(values))].into()).unwrap()
    }

    fn gradient(name: &str, values: &[f32], rows: Option<&[u32]>) -> Gradients {
        [(
            name.into(),
            Gradient {
                values: column(values),
                rows: rows.map(|rows| Tensor::new(rows, &Device::Cpu).unwrap()),
            },
        )]
        .into()
    }

    fn values(tensors: &Tensors) -> Vec<f32> {
        to_matrix(tensors.values().next().unwrap()).unwrap().values
    }

    #[test]
    fn adamw_takes_the_steps_that_candle_s_does() {
        let (settings, ours) = (
            settings(&["--clip", "1000", "--learning-rate", "0.1"]),
            weights("a.weight", &[1.0, -3.0]),
        );
        let (mut optimiser, theirs) =
            (Optimiser::new(&ours).unwrap(), Var::new(&[1.0f32, -3.0], &Device::Cpu).unwrap());
        let parameters = ParamsAdamW {
            lr: 0.1,
            beta1: 0.9,
            beta2: 0.99,
            eps: 1e-8,
            weight_decay: settings.weight_decay.into(),
        };
        let mut reference = AdamW::new(vec![theirs.clone()], parameters).unwrap();
        for _ in 0..8 {
            let slope: Vec<f32> = values(&ours).iter().map(|value| 2.0 * value).collect();
            optimiser
                .step(&Engine::Cpu, &ours, &gradient("a.weight", &slope, None), &settings, WARM_UP)
                .unwrap();
            reference.backward_step(&theirs.sqr().unwrap().sum_all().unwrap()).unwrap();
        }
        for (ours, theirs) in values(&ours).iter().zip(theirs.to_vec1::<f32>().unwrap()) {
            assert!((ours - theirs).abs() < 1e-4, "{ours} against {theirs}");
        }
    }

    #[test]
    fn adadelta_steps_on_the_clipped_gradient() {
        let (settings, ours) = (
            settings(&["--recipe", "article", "--learning-rate", "1"]),
            weights("a.weight", &[0.0, 0.0]),
        );
        let mut optimiser = Optimiser::new(&ours).unwrap();
        optimiser
            .step(&Engine::Cpu, &ours, &gradient("a.weight", &[30.0, 40.0], None), &settings, 0.5)
            .unwrap();
        // Clipped to length 1.25 the gradient is (0.75, 1), and 1 - rho of its square is kept.
        assert!((values(&optimiser.moments[0])[1] - 0.05).abs() < 1e-6);
        assert!((values(&ours)[1] + (1e-6f32 / 0.050_001).sqrt()).abs() < 1e-7);
    }

    #[test]
    fn shards_add_up_by_row_and_only_their_rows_move() {
        let shards = vec![
            gradient("embedding", &[1.0, 1.0], Some(&[0, 3])),
            gradient("embedding", &[-3.0, 1.0], Some(&[3, 1])),
        ];
        let (settings, table) =
            (settings(&["--embedding-rate", "1"]), weights("embedding", &[0.0; 4]));
        Optimiser::new(&table)
            .unwrap()
            .step(&Engine::Cpu, &table, &add_gradients(shards).unwrap(), &settings, 0.5)
            .unwrap();
        assert_eq!(
            values(&table).iter().map(|value| (value * 1e3).round() as i32).collect::<Vec<_>>(),
            [0, -1, 0, 1]
        );
    }
}
