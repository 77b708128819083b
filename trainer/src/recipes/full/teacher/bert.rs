//! BERT's forward pass on `shared`'s integer kernels, which do twice the work of float ones.

use anyhow::{Context, Result, ensure};
use safetensors::{Dtype, SafeTensors};
use serde::Deserialize;
use shared::{
    kernels::{
        Inputs, Level, Linear, Matrix, add_scaled, dot, normalise, pool_mean, softmax, tanh,
    },
    vectorised,
};

/// The part of a Hugging Face `config.json` that the weights' shapes do not give.
#[derive(Deserialize)]
pub struct Config {
    num_attention_heads: usize,
    num_hidden_layers: usize,
    layer_norm_eps: f32,
}

pub struct Bert {
    config: Config,
    pub words: Matrix,
    positions: Matrix,
    token_types: Matrix,
    first_norm: Norm,
    layers: Vec<Layer>,
}

struct Layer {
    /// Query, key and value.
    attention: [Linear; 3],
    mix: Linear,
    mix_norm: Norm,
    widen: Linear,
    narrow: Linear,
    narrow_norm: Norm,
}

struct Norm {
    gain: Vec<f32>,
    bias: Vec<f32>,
}

impl Bert {
    pub fn new(config: Config, weights: &[u8]) -> Result<Self> {
        let tensors = SafeTensors::deserialize(weights)?;
        let matrix = |name: String| -> Result<Matrix> {
            let tensor = tensors.tensor(&name)?;
            ensure!(tensor.dtype() == Dtype::F32, "{name} is not in 32-bit floats");
            let columns = *tensor
                .shape()
                .last()
                .filter(|&&columns| columns > 0)
                .context("a tensor is empty")?;
            Ok(Matrix { columns, values: bytemuck::pod_collect_to_vec(tensor.data()) })
        };
        let both = |name: &str| {
            anyhow::Ok((matrix(format!("{name}.weight"))?, matrix(format!("{name}.bias"))?.values))
        };
        let norm = |name: &str| {
            both(&format!("{name}.LayerNorm")).map(|(gain, bias)| Norm { gain: gain.values, bias })
        };
        let layer = |index: usize| {
            let path = |name: &str| format!("encoder.layer.{index}.{name}");
            let linear = |name| {
                both(&path(name)).map(|(weight, bias)| {
                    Linear::from_floats(&weight, &bias, Inputs::Coarse, Level::new())
                })
            };
            Ok(Layer {
                attention: [
                    linear("attention.self.query")?,
                    linear("attention.self.key")?,
                    linear("attention.self.value")?,
                ],
                mix: linear("attention.output.dense")?,
                mix_norm: norm(&path("attention.output"))?,
                widen: linear("intermediate.dense")?,
                narrow: linear("output.dense")?,
                narrow_norm: norm(&path("output"))?,
            })
        };
        let table = |name: &str| matrix(format!("embeddings.{name}_embeddings.weight"));
        Ok(Self {
            words: table("word")?,
            positions: table("position")?,
            token_types: table("token_type")?,
            first_norm: norm("embeddings")?,
            layers: (0..config.num_hidden_layers).map(layer).collect::<Result<_>>()?,
            config,
        })
    }

    pub fn max_tokens(&self) -> usize {
        self.positions.rows()
    }

    /// For each sequence, the mean of its last states at length 1.
    pub fn encode(&self, sequences: &[Vec<usize>]) -> Vec<f32> {
        let (width, epsilon) = (self.words.columns, self.config.layer_norm_eps);
        let (mut states, mut spans) = (Vec::new(), Vec::new());
        for sequence in sequences {
            spans.push(states.len()..states.len() + sequence.len() * width);
            for (position, &id) in sequence.iter().enumerate() {
                let parts = self
                    .words
                    .row(id)
                    .iter()
                    .zip(self.positions.row(position))
                    .zip(self.token_types.row(0));
                states.extend(parts.map(|((word, position), kind)| word + position + kind));
            }
        }
        self.first_norm.apply(&mut states, epsilon);
        for layer in &self.layers {
            let inputs = layer.attention.each_ref().map(|part| part.apply(&states));
            let mut attended = vec![0.0; states.len()];
            for span in &spans {
                self.attend(
                    inputs.each_ref().map(|part| &part[span.clone()]),
                    &mut attended[span.clone()],
                );
            }
            layer.mix.add_to(&attended, &mut states);
            layer.mix_norm.apply(&mut states, epsilon);
            let mut wide = layer.widen.apply(&states);
            // GELU's usual tanh form, within 5e-4 of the exact one.
            vectorised!(for x in &mut wide {
                *x *= 0.5 + 0.5 * tanh(0.797_884_6 * (*x + 0.044_715 * *x * *x * *x));
            });
            layer.narrow.add_to(&wide, &mut states);
            layer.narrow_norm.apply(&mut states, epsilon);
        }
        let mut vectors = vec![0.0; sequences.len() * width];
        for (span, vector) in spans.into_iter().zip(vectors.chunks_exact_mut(width)) {
            pool_mean(&states[span], vector);
            normalise(vector);
        }
        vectors
    }

    fn attend(&self, [queries, keys, values]: [&[f32]; 3], attended: &mut [f32]) {
        let width = self.words.columns;
        let head = width / self.config.num_attention_heads;
        let scale = 1.0 / (head as f32).sqrt();
        let mut weights = vec![0.0; keys.len() / width];
        vectorised!(for start in (0..queries.len()).step_by(head) {
            let (query, column) = (&queries[start..][..head], start % width);
            for (token, weight) in weights.iter_mut().enumerate() {
                *weight = scale * dot(query, &keys[token * width + column..][..head]);
            }
            softmax(&mut weights, keys.len() / width);
            for (token, &weight) in weights.iter().enumerate() {
                add_scaled(
                    &mut attended[start..],
                    weight,
                    &values[token * width + column..][..head],
                );
            }
        });
    }
}

impl Norm {
    fn apply(&self, states: &mut [f32], epsilon: f32) {
        let width = self.gain.len();
        let shares = vec![1.0 / width as f32; width];
        vectorised!(for row in states.chunks_exact_mut(width) {
            let mean = dot(row, &shares);
            row.iter_mut().for_each(|value| *value -= mean);
            let scale = 1.0 / (dot(row, row) / width as f32 + epsilon).sqrt();
            for ((value, gain), bias) in row.iter_mut().zip(&self.gain).zip(&self.bias) {
                *value = *value * scale * gain + bias;
            }
        });
    }
}
