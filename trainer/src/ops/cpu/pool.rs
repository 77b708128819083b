//! Ops that follow a batch's layout: from a table to its tokens, and from those to one row.

use std::sync::Arc;

use shared::{
    kernels::{Matrix, add_scaled, dot, pool_max, pool_mean},
    vectorised,
};

use super::{Backward, Kernel};
use crate::{
    ops::{Pooling, Sequences},
    unchecked::View,
};

pub struct Spread(pub Arc<Sequences>);

impl Kernel for Spread {
    type Saved = ();

    fn forward(&self, inputs: &[View]) -> (Matrix, ()) {
        let rows: Vec<&[f32]> =
            self.0.rows.iter().map(|&row| inputs[0].row(row as usize)).collect();
        (Matrix { columns: inputs[0].columns, values: rows.concat() }, ())
    }

    fn backward(&self, pass: Backward, (): ()) -> Vec<Vec<f32>> {
        let (mut to_table, width) = (vec![0.0; pass.inputs[0].values.len()], pass.gradient.columns);
        vectorised!(for (token, &row) in self.0.rows.iter().enumerate() {
            add_scaled(&mut to_table[row as usize * width..], 1.0, pass.gradient.row(token));
        });
        vec![to_table]
    }
}

pub struct Pool(pub Pooling, pub Arc<Sequences>);

impl Kernel for Pool {
    type Saved = ();

    fn forward(&self, inputs: &[View]) -> (Matrix, ()) {
        let (Self(pooling, sequences), input) = (self, inputs[0]);
        let columns = pooling.width(input.columns);
        let mut values = vec![0.0; sequences.spans.len() * columns];
        vectorised!(for (span, pooled) in
            sequences.spans.iter().zip(values.chunks_exact_mut(columns))
        {
            let (most, mean) = pooled.split_at_mut(input.columns);
            if *pooling == Pooling::Last {
                most.copy_from_slice(input.row(span.end - 1));
            } else {
                pool_max(input.span(span), most);
            }
            if *pooling == Pooling::MaxAndMean {
                pool_mean(input.span(span), mean);
            }
        });
        (Matrix { columns, values }, ())
    }

    fn backward(&self, pass: Backward, (): ()) -> Vec<Vec<f32>> {
        let (input, width) = (pass.inputs[0], pass.inputs[0].columns);
        let mut to_input = vec![0.0; input.values.len()];
        vectorised!(for (question, span) in self.1.spans.iter().enumerate() {
            let most = &pass.output.row(question)[..width];
            let (from_most, from_mean) = pass.gradient.row(question).split_at(width);
            if self.0 == Pooling::Last {
                to_input[(span.end - 1) * width..][..width].copy_from_slice(from_most);
                continue;
            }
            for token in span.clone() {
                let (values, to_input) =
                    (input.row(token), &mut to_input[token * width..][..width]);
                for column in 0..width {
                    let gradient = from_most[column];
                    to_input[column] = if values[column] == most[column] { gradient } else { 0.0 };
                }
                add_scaled(to_input, 1.0 / span.len() as f32, from_mean);
            }
        });
        vec![to_input]
    }
}

pub struct Bag(pub Arc<Sequences>);

impl Bag {
    /// Each token's question and table row.
    fn tokens(&self) -> impl Iterator<Item = (usize, usize)> {
        self.0.spans.iter().enumerate().flat_map(|(question, span)| {
            self.0.rows[span.clone()].iter().map(move |&row| (question, row as usize))
        })
    }
}

impl Kernel for Bag {
    /// Each row's weight.
    type Saved = Vec<f32>;

    fn forward(&self, inputs: &[View]) -> (Matrix, Vec<f32>) {
        let (table, columns) = (inputs[0], inputs[0].columns);
        let weights: Vec<f32> =
            inputs[1].values.iter().map(|importance| importance.exp()).collect();
        let mut values = vec![0.0; self.0.spans.len() * columns];
        vectorised!(for (question, row) in self.tokens() {
            add_scaled(&mut values[question * columns..], weights[row], table.row(row));
        });
        (Matrix { columns, values }, weights)
    }

    fn backward(&self, pass: Backward, weights: Vec<f32>) -> Vec<Vec<f32>> {
        let table = pass.inputs[0];
        let mut to_table = vec![0.0; table.values.len()];
        vectorised!(for (question, row) in self.tokens() {
            add_scaled(
                &mut to_table[row * table.columns..],
                weights[row],
                pass.gradient.row(question),
            );
        });
        let rows = to_table.chunks_exact(table.columns).enumerate();
        let to_importance = rows.map(|(row, gradient)| dot(gradient, table.row(row))).collect();
        vec![to_table, to_importance]
    }
}
