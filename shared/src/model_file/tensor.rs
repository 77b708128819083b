//! A model file's tensors, borrowed from its bytes or made anew.

use std::{borrow::Cow, collections::BTreeMap};

use safetensors::Dtype;

pub(super) struct Tensor<'a> {
    pub dtype: Dtype,
    pub shape: Vec<usize>,
    pub bytes: Cow<'a, [u8]>,
}

pub(super) type Tensors<'a> = BTreeMap<String, Tensor<'a>>;

impl Tensor<'_> {
    pub fn new(dtype: Dtype, shape: Vec<usize>, bytes: Vec<u8>) -> Self {
        Self { dtype, shape, bytes: bytes.into() }
    }

    pub fn of_floats(values: &[f32]) -> Self {
        let bytes = values.iter().flat_map(|value| value.to_le_bytes()).collect();
        Self::new(Dtype::F32, vec![values.len()], bytes)
    }

    pub fn of_bytes(bytes: &[u8]) -> Self {
        Self::new(Dtype::U8, vec![bytes.len()], bytes.into())
    }
}
