//! Ops that treat each row alone.

use shared::{
    kernels::{Matrix, add_scaled, dot, normalise, relu},
    vectorised,
};

use super::{Backward, Kernel};
use crate::{
    ops::Dropout,
    unchecked::{View, add_product, product},
};

pub struct Linear {
    pub relu: bool,
}

impl Kernel for Linear {
    type Saved = ();

    fn forward(&self, inputs: &[View]) -> (Matrix, ()) {
        let (input, weight, bias) = (inputs[0], inputs[1], inputs[2]);
        let mut values = bias.values.repeat(input.rows());
        add_product(&mut values, input, weight.t());
        if self.relu {
            vectorised!(relu(&mut values));
        }
        (Matrix { columns: weight.rows(), values }, ())
    }

    fn backward(&self, pass: Backward, (): ()) -> Vec<Vec<f32>> {
        let (input, weight) = (pass.inputs[0], pass.inputs[1]);
        let masked: Vec<f32>;
        let mut gradient = pass.gradient;
        if self.relu {
            masked = through_relu(&pass);
            gradient.values = &masked;
        }
        let mut bias = vec![0.0; gradient.columns];
        vectorised!(for row in gradient.values.chunks_exact(gradient.columns) {
            add_scaled(&mut bias, 1.0, row);
        });
        let to_input =
            if pass.first_learns { product(gradient, weight).values } else { Vec::new() };
        vec![to_input, product(gradient.t(), input).values, bias]
    }
}

fn through_relu(pass: &Backward) -> Vec<f32> {
    let both = pass.gradient.values.iter().zip(pass.output.values);
    both.map(|(&gradient, &output)| if output > 0.0 { gradient } else { 0.0 }).collect()
}

pub struct ReluOfSum;

impl Kernel for ReluOfSum {
    type Saved = ();

    fn forward(&self, inputs: &[View]) -> (Matrix, ()) {
        let both = inputs[0].values.iter().zip(inputs[1].values);
        let values = both.map(|(first, second)| (first + second).max(0.0)).collect();
        (Matrix { columns: inputs[0].columns, values }, ())
    }

    fn backward(&self, pass: Backward, (): ()) -> Vec<Vec<f32>> {
        vec![through_relu(&pass); 2]
    }
}

pub struct Unit;

impl Kernel for Unit {
    /// Each row's length.
    type Saved = Vec<f32>;

    fn forward(&self, inputs: &[View]) -> (Matrix, Vec<f32>) {
        let (mut values, columns) = (inputs[0].values.to_vec(), inputs[0].columns);
        let lengths = values.chunks_exact_mut(columns).map(normalise).collect();
        (Matrix { columns, values }, lengths)
    }

    fn backward(&self, pass: Backward, lengths: Vec<f32>) -> Vec<Vec<f32>> {
        let mut to_input = vec![0.0; pass.output.values.len()];
        for (row, to_input) in to_input.chunks_exact_mut(pass.output.columns).enumerate() {
            let (unit, gradient) = (pass.output.row(row), pass.gradient.row(row));
            add_scaled(to_input, 1.0 / lengths[row], gradient);
            add_scaled(to_input, -dot(unit, gradient) / lengths[row], unit);
        }
        vec![to_input]
    }
}

impl Dropout {
    fn apply(&self, input: View) -> Vec<f32> {
        let mut values = input.values.to_vec();
        vectorised!(for (index, value) in values.iter_mut().enumerate() {
            *value *= self.factor(index as u32);
        });
        values
    }
}

impl Kernel for Dropout {
    type Saved = ();

    fn forward(&self, inputs: &[View]) -> (Matrix, ()) {
        (Matrix { columns: inputs[0].columns, values: self.apply(inputs[0]) }, ())
    }

    fn backward(&self, pass: Backward, (): ()) -> Vec<Vec<f32>> {
        vec![self.apply(pass.gradient)]
    }
}
