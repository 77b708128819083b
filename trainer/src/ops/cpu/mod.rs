//! The CPU's kernels, which work on slices.

mod compare;
mod dense;
mod lstm;
mod pool;
mod update;

use std::cell::Cell;

use candle_core::{CpuStorage, InplaceOp1, Layout, Result, Storage, Tensor, bail};
use shared::kernels::Matrix;

use super::node::attach;
use crate::unchecked::View;
pub(super) use compare::Compare;
pub(super) use dense::{Linear, ReluOfSum, Unit};
pub(super) use lstm::Lstm;
pub(super) use pool::{Bag, Pool, Spread};
pub(super) use update::{squares, update};

/// What a backward pass starts from.
pub(super) struct Backward<'a> {
    inputs: &'a [View<'a>],
    output: View<'a>,
    gradient: View<'a>,
    /// False when the first input is a constant, whose gradient may then be left empty.
    first_learns: bool,
}

pub(super) trait Kernel: Send + 'static {
    /// What the forward pass keeps for the backward one.
    type Saved: Send;

    fn forward(&self, inputs: &[View]) -> (Matrix, Self::Saved);
    /// A gradient for each input, up to the third. Any later ones are constants.
    fn backward(&self, pass: Backward, saved: Self::Saved) -> Vec<Vec<f32>>;
}

pub(super) fn apply(kernel: impl Kernel, inputs: &[&Tensor]) -> Result<Tensor> {
    let kept = inputs.iter().map(|input| input.contiguous()).collect::<Result<Vec<_>>>()?;
    let (output, saved) = read(&kept, |views| kernel.forward(views))?;
    let shape = (output.rows(), output.columns);
    attach(&inputs[..inputs.len().min(3)], shape, Some(output.values), move |output, gradient| {
        let gradients = read([output, gradient].into_iter().chain(&kept), |views| {
            let first_learns = kept[0].track_op();
            kernel.backward(
                Backward {
                    output: views[0],
                    gradient: views[1],
                    inputs: &views[2..],
                    first_learns,
                },
                saved,
            )
        })?;
        let wrap = |(values, input): (Vec<f32>, &Tensor)| {
            input
                .track_op()
                .then(|| Tensor::from_vec(values, input.shape(), input.device()))
                .transpose()
        };
        gradients.into_iter().zip(&kept).map(wrap).collect()
    })
}

fn read<'a, T>(
    tensors: impl IntoIterator<Item = &'a Tensor>,
    work: impl FnOnce(&[View]) -> T,
) -> Result<T> {
    let guards: Vec<_> = tensors.into_iter().map(Tensor::storage_and_layout).collect();
    let views =
        guards.iter().map(|(storage, layout)| match (&**storage, layout.contiguous_offsets()) {
            (Storage::Cpu(storage), Some((start, end))) => {
                Ok(View::new(&storage.as_slice()?[start..end], layout.shape().dims2()?.1))
            }
            _ => bail!("a tensor is not in one piece on the CPU"),
        });
    Ok(work(&views.collect::<Result<Vec<_>>>()?))
}

/// Lends out a tensor's floats to be changed in place.
pub(super) fn write(tensor: &Tensor, work: impl FnOnce(&mut [f32]) -> Result<()>) -> Result<()> {
    struct Lend<F>(Cell<Option<F>>);

    impl<F: FnOnce(&mut [f32]) -> Result<()>> InplaceOp1 for Lend<F> {
        fn name(&self) -> &'static str {
            "write"
        }

        fn cpu_fwd(&self, storage: &mut CpuStorage, layout: &Layout) -> Result<()> {
            match (storage, layout.contiguous_offsets(), self.0.take()) {
                (CpuStorage::F32(values), Some((start, end)), Some(work)) => {
                    work(&mut values[start..end])
                }
                _ => bail!("a tensor is not one piece of floats"),
            }
        }
    }
    tensor.inplace_op1(&Lend(Cell::new(Some(work))))
}
