//! The weights as a network sees them for one step, and the gradients that come back.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use candle_core::{Device, Tensor, Var};
use rand::Rng;
use shared::model_file::Weights;

use crate::{
    ops::{Dropout, Engine, Gradient, Uploaded, to_matrix, to_tensor},
    random::Random,
};

/// Weights on the device.
pub type Tensors = BTreeMap<String, Tensor>;
pub type Gradients = BTreeMap<String, Gradient>;

pub fn upload(weights: Weights, device: &Device) -> Result<Tensors> {
    weights.into_iter().map(|(name, matrix)| Ok((name, to_tensor(matrix, device)?))).collect()
}

pub fn download(tensors: &Tensors) -> Result<Weights> {
    tensors.iter().map(|(name, tensor)| Ok((name.clone(), to_matrix(tensor)?))).collect()
}

/// Copies that take gradients, and may be changed in place.
pub fn variables(tensors: &Tensors) -> Result<Tensors> {
    let variable = |tensor: &Tensor| Var::from_tensor(&tensor.detach()).map(Var::into_inner);
    tensors.iter().map(|(name, tensor)| Ok((name.clone(), variable(tensor)?))).collect()
}

/// Weights with a row for each token. A step sees only the rows that its batch uses, because
/// candle's gradient for a whole table would be dense.
pub fn is_table(name: &str) -> bool {
    matches!(name, "embedding" | "importance")
}

pub struct Leaves<'a> {
    pub engine: &'a Engine,
    /// The batch's own numbers.
    pub inputs: &'a Uploaded,
    weights: [&'a Tensors; 2],
    /// `None` outside training.
    dropout: Option<Random>,
    used: Vec<(String, Tensor, Option<Tensor>)>,
}

impl<'a> Leaves<'a> {
    pub fn new(
        engine: &'a Engine,
        inputs: &'a Uploaded,
        weights: [&'a Tensors; 2],
        dropout: Option<Random>,
    ) -> Self {
        Self { engine, inputs, weights, dropout, used: Vec::new() }
    }

    fn find(&self, name: &str) -> Result<&'a Tensor> {
        self.weights
            .iter()
            .find_map(|set| set.get(name))
            .with_context(|| format!("the network has no {name}"))
    }

    /// Each name may be asked for once in a step.
    pub fn whole(&mut self, name: &str) -> Result<Tensor> {
        let weight = self.find(name)?;
        if weight.is_variable() {
            self.used.push((name.into(), weight.clone(), None));
        }
        Ok(weight.clone())
    }

    pub fn rows(&mut self, name: &str, rows: &Tensor) -> Result<Tensor> {
        let table = self.find(name)?;
        let mut chosen = table.detach().index_select(rows, 0)?;
        if table.is_variable() {
            chosen = Var::from_tensor(&chosen)?.into_inner();
            self.used.push((name.into(), chosen.clone(), Some(rows.clone())));
        }
        Ok(chosen)
    }

    /// A layer's weight and bias.
    pub fn layer(&mut self, name: &str) -> Result<[Tensor; 2]> {
        Ok([self.whole(&format!("{name}.weight"))?, self.whole(&format!("{name}.bias"))?])
    }

    pub fn linear(&mut self, name: &str, input: &Tensor) -> Result<Tensor> {
        let [weight, bias] = self.layer(name)?;
        Ok(self.engine.linear(input, &weight, &bias, false)?)
    }

    pub fn drop_out(&mut self, input: &Tensor, rate: f32) -> Result<Tensor> {
        match self.dropout.as_mut().filter(|_| rate > 0.0) {
            Some(random) => {
                Ok(self.engine.dropout(input, Dropout { rate, seed: random.random() })?)
            }
            None => Ok(input.clone()),
        }
    }

    pub fn gradients(self, loss: &Tensor) -> Result<Gradients> {
        let store = loss.backward()?;
        let gradient = |(name, leaf, rows): (String, Tensor, _)| {
            let values = store.get(&leaf).with_context(|| format!("{name} got no gradient"))?;
            Ok((name, Gradient { values: values.detach().contiguous()?, rows }))
        };
        self.used.into_iter().map(gradient).collect()
    }
}
