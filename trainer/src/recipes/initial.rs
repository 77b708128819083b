//! First weights, by Keras's rules, which the article relied on.

use nalgebra::DMatrix;
use rand::Rng;
use rand_distr::StandardNormal;
use shared::{kernels::Matrix, model_file::Weights};

use crate::{
    random::{Random, Stream, seeded},
    settings::Settings,
};

pub struct Initialiser {
    pub weights: Weights,
    random: Random,
}

impl Initialiser {
    /// Starts with the embeddings and an LSTM over them.
    pub fn new(embedding: Matrix, directions: usize, settings: &Settings) -> Self {
        let (inputs, units) = (embedding.columns, settings.units);
        let random = seeded(settings.seed, &[Stream::Weights as usize]);
        let mut this = Self { weights: [("embedding".into(), embedding)].into(), random };

        let input = (0..directions).flat_map(|_| this.glorot(inputs, 4 * units, 1.0)).collect();
        let gate_biases = [0.0, settings.forget_bias, 0.0, 0.0].map(|bias| vec![bias; units]);
        let recurrent = (0..directions).flat_map(|_| this.orthogonal(4 * units, units)).collect();
        this.add("lstm.input.weight", inputs, input);
        this.add(
            "lstm.input.bias",
            directions * 4 * units,
            gate_biases.concat().repeat(directions),
        );
        this.add("lstm.recurrent.weight", units, recurrent);
        this
    }

    pub fn add(&mut self, name: &str, columns: usize, values: Vec<f32>) {
        self.weights.insert(name.into(), Matrix { columns, values });
    }

    pub fn layer(&mut self, name: &str, inputs: usize, outputs: usize, gain: f32) {
        let weight = self.glorot(inputs, outputs, gain);
        self.add(&format!("{name}.weight"), inputs, weight);
        self.add(&format!("{name}.bias"), outputs, vec![0.0; outputs]);
    }

    fn glorot(&mut self, inputs: usize, outputs: usize, gain: f32) -> Vec<f32> {
        let limit = gain * (6.0 / (inputs + outputs) as f32).sqrt();
        (0..inputs * outputs).map(|_| self.random.random_range(-limit..=limit)).collect()
    }

    fn orthogonal(&mut self, rows: usize, columns: usize) -> Vec<f32> {
        let normal =
            DMatrix::<f32>::from_fn(rows, columns, |_, _| self.random.sample(StandardNormal));
        // nalgebra stores by column, so the transpose's storage is this matrix by row.
        normal.qr().q().transpose().as_slice().into()
    }
}

/// Subtracts `matrix`'s mean row from each of its rows.
pub fn centre(matrix: &mut Matrix, rows_in_mean: usize) {
    let mut mean = vec![0.0; matrix.columns];
    shared::kernels::pool_mean(&matrix.values[..rows_in_mean * matrix.columns], &mut mean);
    for row in matrix.values.chunks_exact_mut(mean.len()) {
        shared::kernels::add_scaled(row, -1.0, &mean);
    }
}

/// An embedding table: a row of zeros, then `vectors`, scaled so that the leading `rows_in_mean`
/// have a mean length of `length`. Vector files differ in scale by over ten times.
pub fn embedding_table(mut vectors: Matrix, rows_in_mean: usize, length: f32) -> Matrix {
    let lengths = (0..rows_in_mean)
        .map(|row| shared::kernels::dot(vectors.row(row), vectors.row(row)).sqrt());
    let scale = length * rows_in_mean as f32 / lengths.sum::<f32>().max(1e-12);
    vectors.values.iter_mut().for_each(|value| *value *= scale);
    vectors.values.splice(0..0, vec![0.0; vectors.columns]);
    vectors
}
