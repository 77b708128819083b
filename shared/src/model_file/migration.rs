//! Brings the tensors of an earlier format up to today's, so that one forward pass serves all.

use safetensors::Dtype;

use super::tensor::{Tensor, Tensors};

/// Format 1 had no dictionary, no context layer and one clue fewer. Zeros in their places leave its
/// answers as they were. A tensor that is missing or misshapen is left for the loader to report.
pub(super) fn from_format_1(tensors: &mut Tensors) {
    tensors.insert("dictionary".into(), Tensor::of_bytes(&[]));
    let Some((width, states)) = matrix_shape(tensors, "search.weight") else { return };
    for (name, inputs, outputs) in [
        ("context_states", states, 1),
        ("context_embedding", width, 1),
        ("gate", 1, 1),
        ("search_context", 1, width),
    ] {
        let weight = Tensor::new(Dtype::I8, vec![outputs, inputs], vec![0; outputs * inputs]);
        tensors.insert(format!("{name}.weight"), weight);
        for part in ["weight.scale", "bias"] {
            tensors.insert(format!("{name}.{part}"), Tensor::of_floats(&vec![0.0; outputs]));
        }
    }
    if let Some((outputs, inputs)) = matrix_shape(tensors, "compare.weight") {
        let rows = tensors["compare.weight"].bytes.chunks(inputs);
        let widened = rows.flat_map(|row| row.iter().chain(&[0])).copied().collect();
        let weight = Tensor::new(Dtype::I8, vec![outputs, inputs + 1], widened);
        tensors.insert("compare.weight".into(), weight);
    }
}

fn matrix_shape(tensors: &Tensors, name: &str) -> Option<(usize, usize)> {
    match tensors.get(name).filter(|tensor| tensor.dtype == Dtype::I8)?.shape[..] {
        [rows @ (1..), columns @ (1..)] => Some((rows, columns)),
        _ => None,
    }
}
