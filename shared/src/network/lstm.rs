use std::cmp::Reverse;

use super::{Batch, Embeddings, token_layer::TokenLayer};
use crate::{
    kernels::{Inputs, Level, Linear, Quantized, lstm_cell},
    model_file::{LoadError, ModelFile},
    vectorised,
};

/// One LSTM layer, run forwards and, with two directions, backwards too.
pub(super) struct Lstm {
    units: usize,
    /// To [directions][4 * units].
    input: TokenLayer,
    recurrent: Vec<Linear>,
}

impl Lstm {
    pub fn load(
        file: &ModelFile,
        embeddings: &Embeddings,
        directions: usize,
        rounding: Inputs,
    ) -> Result<Self, LoadError> {
        let recurrent = file.quantized("lstm.recurrent.weight")?;
        let units = recurrent.columns();
        let gates = directions * 4 * units;
        ModelFile::check_layer("lstm.recurrent", &recurrent, units, Some(gates))?;
        let direction = |(codes, scales): (&[u8], &[f32])| {
            let weight = Quantized { codes: codes.into(), scales: scales.into(), ..recurrent };
            Linear::new(&weight, &[], rounding, Level::new())
        };
        let parts =
            recurrent.codes.chunks(4 * units * units).zip(recurrent.scales.chunks(4 * units));
        let input = file.linear("lstm.input", embeddings.width(), Some(gates), rounding)?;
        Ok(Self {
            units,
            input: TokenLayer::new(input, embeddings),
            recurrent: parts.map(direction).collect(),
        })
    }

    /// The width of a state: the directions' side by side.
    pub fn outputs(&self) -> usize {
        self.recurrent.len() * self.units
    }

    /// [tokens][outputs]. The questions step together, the longest first, so that one pass over the
    /// weights serves all that are still going.
    pub fn states(&self, embeddings: &Embeddings, batch: &Batch) -> Vec<f32> {
        let (units, directions) = (self.units, self.recurrent.len());
        let inputs = self.input.apply(embeddings, &batch.tokens);
        let mut spans = batch.spans.clone();
        spans.sort_by_key(|span| Reverse(span.len()));
        let mut states = vec![0.0; batch.tokens.len() * self.outputs()];
        let mut gates = Vec::with_capacity(spans.len() * 4 * units);
        for (direction, recurrent) in self.recurrent.iter().enumerate() {
            let [mut cells, mut hidden] = [(); 2].map(|()| vec![0.0; spans.len() * units]);
            for time in 0..spans.first().map_or(0, |longest| longest.len()) {
                let going = &spans[..spans.partition_point(|span| span.len() > time)];
                let tokens =
                    || going.iter().map(|span| [span.start + time, span.end - 1 - time][direction]);
                gates.clear();
                for token in tokens() {
                    gates
                        .extend_from_slice(&inputs.of(token)[direction * 4 * units..][..4 * units]);
                }
                if time > 0 {
                    recurrent.add_to(&hidden[..going.len() * units], &mut gates);
                }
                vectorised!(for (row, token) in tokens().enumerate() {
                    let hidden = &mut hidden[row * units..][..units];
                    let gates = &mut gates[row * 4 * units..][..4 * units];
                    lstm_cell(gates, &mut cells[row * units..][..units], hidden);
                    states[(token * directions + direction) * units..][..units]
                        .copy_from_slice(hidden);
                });
            }
        }
        states
    }
}
