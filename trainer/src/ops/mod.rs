//! The ops that the networks are written in, each fused, with its own backward pass.
//!
//! candle's matrix products are fast, but the many small ops around them are not. An [`Engine`] runs
//! an op on `cpu`'s kernels, on `gpu`'s, or as `reference`'s plain candle ops, and `check` holds any
//! two engines together. Batches are ragged, with no padding. Every tensor has two dimensions.

pub mod check;
mod cpu;
mod gpu;
mod node;
mod reference;
mod staging;
#[cfg(test)]
pub mod tests;
mod tokens;

use candle_core::{Device, Result, Tensor};

pub use gpu::Gpu;
pub use staging::{Floats, Staging, Uploaded, Wholes, to_matrix, to_tensor};
pub use tokens::{Sequences, Tokens};

#[derive(Clone)]
#[cfg_attr(
    not(any(test, feature = "cuda")),
    expect(dead_code, reason = "only a CUDA build has a GPU")
)]
pub enum Engine {
    Cpu,
    Kernels(Gpu),
    Reference(Device),
}

/// The values are those that `kernels.cu` tests for.
#[derive(Clone, Copy, PartialEq)]
pub enum Pooling {
    Last = 0,
    Max = 1,
    MaxAndMean = 2,
}

impl Pooling {
    fn width(self, input: usize) -> usize {
        if self == Self::MaxAndMean { 2 * input } else { input }
    }
}

#[derive(Clone, Copy)]
pub enum Loss {
    /// Of sigmoid(scale * score + shift).
    CrossEntropy { scale: f32, shift: f32 },
    /// The squared error of exp(-score).
    Similarity,
}

impl Loss {
    pub fn probability(self, score: f32) -> f32 {
        match self {
            Self::CrossEntropy { scale, shift } => 1.0 / (1.0 + (-scale * score - shift).exp()),
            Self::Similarity => (-score).exp(),
        }
    }
}

/// A mask that is a hash of each element's index, so every engine drops the same ones.
#[derive(Clone, Copy)]
pub struct Dropout {
    pub rate: f32,
    pub seed: u32,
}

impl Dropout {
    #[inline(always)]
    fn factor(&self, index: u32) -> f32 {
        let mut hash = index.wrapping_add(self.seed);
        for multiplier in [0x85eb_ca6b, 0xc2b2_ae35] {
            hash = (hash ^ hash >> 15).wrapping_mul(multiplier);
        }
        let draw = (hash >> 8) as i32 as f32 / 16_777_216.0;
        if draw < self.rate { 0.0 } else { 1.0 / (1.0 - self.rate) }
    }
}

/// One optimiser step for one weight.
#[derive(Clone, Copy)]
pub struct Rule {
    /// AdamW, or else Adadelta.
    pub adam: bool,
    pub rate: f32,
    pub weight_decay: f32,
    /// Of the two running averages.
    pub decays: [f32; 2],
    /// What AdamW multiplies them by, to undo their start at zero.
    pub corrections: [f32; 2],
    pub epsilon: f32,
    /// The limit on the norm of all gradients together.
    pub clip: f32,
}

#[derive(Clone)]
pub struct Gradient {
    pub values: Tensor,
    /// For a table, the row that each row of `values` belongs to. Row 0 is never changed.
    pub rows: Option<Tensor>,
}

impl Engine {
    pub fn device(&self) -> &Device {
        match self {
            Self::Cpu => &Device::Cpu,
            Self::Kernels(gpu) => &gpu.device,
            Self::Reference(device) => device,
        }
    }

    /// `input` [rows][inputs], `weight` [outputs][inputs], `bias` [1][outputs].
    pub fn linear(
        &self,
        input: &Tensor,
        weight: &Tensor,
        bias: &Tensor,
        relu: bool,
    ) -> Result<Tensor> {
        match self {
            Self::Cpu => cpu::apply(cpu::Linear { relu }, &[input, weight, bias]),
            Self::Kernels(gpu) => gpu.linear(input, weight, bias, relu),
            Self::Reference(_) => reference::linear(input, weight, bias, relu),
        }
    }

    pub fn relu_of_sum(&self, first: &Tensor, second: &Tensor) -> Result<Tensor> {
        match self {
            Self::Cpu => cpu::apply(cpu::ReluOfSum, &[first, second]),
            _ => (first + second)?.relu(),
        }
    }

    /// Scales each row to length 1.
    pub fn unit(&self, input: &Tensor) -> Result<Tensor> {
        match self {
            Self::Cpu => cpu::apply(cpu::Unit, &[input]),
            Self::Kernels(gpu) => gpu.unit(input),
            Self::Reference(_) => reference::unit(input),
        }
    }

    pub fn dropout(&self, input: &Tensor, dropout: Dropout) -> Result<Tensor> {
        match self {
            Self::Cpu => cpu::apply(dropout, &[input]),
            Self::Kernels(gpu) => gpu.dropout(input, dropout),
            Self::Reference(_) => reference::dropout(input, dropout),
        }
    }

    /// From a row for each distinct token to a row for each token.
    pub fn spread(&self, table: &Tensor, tokens: &Tokens) -> Result<Tensor> {
        match self {
            Self::Cpu => cpu::apply(cpu::Spread(tokens.host.clone()), &[table]),
            Self::Kernels(gpu) => gpu.spread(table, tokens),
            Self::Reference(_) => table.index_select(&tokens.rows, 0),
        }
    }

    /// From each distinct token's gate sums, [rows][directions * 4 * units], and the recurrent
    /// weights, [directions * 4 * units][units], to each token's state, [tokens][directions * units].
    pub fn lstm(&self, gates: &Tensor, recurrent: &Tensor, tokens: &Tokens) -> Result<Tensor> {
        match self {
            Self::Cpu => cpu::apply(cpu::Lstm(tokens.host.clone()), &[gates, recurrent]),
            Self::Kernels(gpu) => gpu.lstm(gates, recurrent, tokens),
            Self::Reference(_) => reference::lstm(gates, recurrent, tokens),
        }
    }

    /// [tokens][width] to one row for each question.
    pub fn pool(&self, input: &Tensor, pooling: Pooling, tokens: &Tokens) -> Result<Tensor> {
        match self {
            Self::Cpu => cpu::apply(cpu::Pool(pooling, tokens.host.clone()), &[input]),
            Self::Kernels(gpu) => gpu.pool(input, pooling, tokens),
            Self::Reference(_) => reference::pool(input, pooling, tokens),
        }
    }

    /// Each question's sum of `embedding` rows, weighted by exp(`importance`).
    pub fn bag(&self, embedding: &Tensor, importance: &Tensor, tokens: &Tokens) -> Result<Tensor> {
        match self {
            Self::Cpu => cpu::apply(cpu::Bag(tokens.host.clone()), &[embedding, importance]),
            Self::Kernels(gpu) => gpu.bag(embedding, importance, tokens),
            Self::Reference(_) => reference::bag(embedding, importance, tokens),
        }
    }

    /// Aligns each of the first half of the questions with its partner in the second half, and takes
    /// every token's comparison row through a ReLU layer. `directions` and `clues` take no gradient.
    pub fn compare(
        &self,
        [pieces, directions, clues]: [&Tensor; 3],
        [weight, bias]: [&Tensor; 2],
        tokens: &Tokens,
    ) -> Result<Tensor> {
        let rows = match self {
            Self::Cpu => {
                return cpu::apply(
                    cpu::Compare(tokens.host.clone()),
                    &[pieces, weight, bias, directions, clues],
                );
            }
            Self::Kernels(gpu) => gpu.align(pieces, directions, clues, tokens)?,
            Self::Reference(_) => reference::align(pieces, directions, clues, tokens)?,
        };
        self.linear(&rows, weight, bias, true)
    }

    /// [pairs][1]: the distance from each row of the first half to its partner in the second.
    pub fn manhattan(&self, rows: &Tensor) -> Result<Tensor> {
        match self {
            Self::Kernels(gpu) => gpu.manhattan(rows),
            _ => reference::manhattan(rows),
        }
    }

    /// [1][1]: the mean over `scores` and `labels`, both [pairs][1].
    pub fn loss(&self, loss: Loss, scores: &Tensor, labels: &Tensor) -> Result<Tensor> {
        match self {
            Self::Kernels(gpu) => gpu.loss(loss, scores, labels),
            _ => reference::loss(loss, scores, labels),
        }
    }

    /// One row of numbers whose sum is the squared norm of all the gradients.
    pub fn squares(&self, gradients: &[&Tensor]) -> Result<Tensor> {
        match self {
            Self::Cpu => cpu::squares(gradients),
            Self::Kernels(gpu) => gpu.squares(gradients),
            Self::Reference(_) => reference::squares(gradients),
        }
    }

    /// Changes `state` in place: a weight and its two running averages, all of them variables.
    pub fn update(
        &self,
        rule: Rule,
        state: [&Tensor; 3],
        gradient: &Gradient,
        squares: &Tensor,
    ) -> Result<()> {
        match self {
            Self::Cpu => cpu::update(rule, state, gradient, squares),
            Self::Kernels(gpu) => gpu.update(rule, state, gradient, squares),
            Self::Reference(_) => reference::update(rule, state, gradient, squares),
        }
    }
}

/// A batch holds every pair's first question and then every second one. This gives the two halves.
pub fn halves(rows: &Tensor) -> Result<(Tensor, Tensor)> {
    let pairs = rows.dim(0)? / 2;
    Ok((rows.narrow(0, 0, pairs)?, rows.narrow(0, pairs, pairs)?))
}
