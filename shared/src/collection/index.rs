//! Writes an index file. See docs/formats.md.

use std::collections::HashMap;

use safetensors::{Dtype, tensor::TensorView};
use xxhash_rust::xxh3::xxh3_64;

use super::Collection;
use crate::table::{
    ErrorKind, TableError,
    index_file::{Envelope, INDEX_VERSION, KEY, TENSORS, checksum},
};

impl Collection {
    /// An index gets published, so build this collection from [`Questions::published`].
    ///
    /// [`Questions::published`]: crate::table::Questions::published
    pub fn to_index(&self) -> Result<Vec<u8>, TableError> {
        let table = serde_json::to_vec(&self.questions.to_sheet()).map_err(unwritable)?;
        let key = |entry: &super::Entry| xxh3_64(entry.text.as_bytes()).to_le_bytes();
        let keys: Vec<u8> = self.entries.iter().flat_map(key).collect();
        let meanings = (0..self.entries.len()).flat_map(|entry| self.vectors.meaning(entry));
        let codes: Vec<u8> = meanings.map(|&code| code as u8).collect();

        let count = self.entries.len();
        let views = [
            TensorView::new(Dtype::U8, vec![table.len()], &table),
            TensorView::new(Dtype::U64, vec![count], &keys),
            TensorView::new(Dtype::I8, vec![count, codes.len() / count.max(1)], &codes),
        ];
        let views: Vec<_> = views.into_iter().collect::<Result<_, _>>().map_err(unwritable)?;
        let envelope = Envelope {
            format: INDEX_VERSION,
            model: self.model.checksum().into(),
            checksum: checksum([&table, &keys, &codes]),
        };
        let metadata =
            HashMap::from([(KEY.into(), serde_json::to_string(&envelope).map_err(unwritable)?)]);
        safetensors::serialize(TENSORS.into_iter().zip(views), Some(metadata)).map_err(unwritable)
    }
}

fn unwritable(error: impl std::fmt::Display) -> TableError {
    TableError::new(ErrorKind::Damaged, format!("the index could not be made: {error}"))
}
