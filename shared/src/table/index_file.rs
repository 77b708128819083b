//! The index file: a collection's text, and the search vectors that one model gave it. See
//! docs/formats.md.

use std::collections::HashMap;

use rustc_hash::FxHashMap;
use safetensors::{Dtype, SafeTensors, tensor::TensorView};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::{ErrorKind, TableError, questions::Sheet};

pub const INDEX_VERSION: u32 = 1;
const KEY: &str = "asked-before-index";
const TENSORS: [&str; 3] = ["table", "keys", "vectors"];

#[derive(Serialize, Deserialize)]
struct Envelope {
    format: u32,
    #[serde(default)]
    model: String,
    #[serde(default)]
    checksum: String,
}

fn checksum(tensors: [&[u8]; 3]) -> String {
    format!("{:016x}", tensors.map(xxh3_64).into_iter().fold(0, u64::wrapping_add))
}

/// An index's vectors. Each is found by a hash of the text that it was made from.
pub(crate) struct IndexFile {
    pub name: String,
    model: String,
    places: FxHashMap<u64, usize>,
    codes: Vec<u8>,
    width: usize,
}

impl IndexFile {
    /// `None` if these bytes do not begin as an index does.
    pub fn read(name: &str, bytes: &[u8]) -> Result<Option<(Sheet, Self)>, TableError> {
        let opening = format!(r#"{{"__metadata__":{{"{KEY}""#);
        if !bytes.get(8..).is_some_and(|header| header.starts_with(opening.as_bytes())) {
            return Ok(None);
        }
        let damaged = |cause: &dyn std::fmt::Display| {
            TableError::new(
                ErrorKind::Damaged,
                format!("the index is truncated or damaged ({cause})"),
            )
        };
        let (_, header) = SafeTensors::read_metadata(bytes).map_err(|error| damaged(&error))?;
        let json = header.metadata().as_ref().and_then(|metadata| metadata.get(KEY));
        let envelope: Envelope = serde_json::from_str(json.map_or("", String::as_str))
            .map_err(|error| damaged(&error))?;
        if envelope.format > INDEX_VERSION {
            return Err(TableError::new(
                ErrorKind::Unsupported,
                format!(
                    "the index is from a newer release (version {}; this one reads up to \
                 {INDEX_VERSION}): update Asked Before",
                    envelope.format
                ),
            ));
        }
        let tensors = SafeTensors::deserialize(bytes).map_err(|error| damaged(&error))?;
        let [table, keys, codes] =
            TENSORS.map(|name| tensors.tensor(name).map_or(&[][..], |tensor| tensor.data()));
        if envelope.checksum != checksum([table, keys, codes]) {
            return Err(damaged(&"its contents do not match their checksum"));
        }
        let sheet: Sheet = serde_json::from_slice(table).map_err(|error| damaged(&error))?;
        if !sheet.is_sound() {
            return Err(damaged(&"its rows do not fit its columns"));
        }
        let keys = keys.as_chunks().0;
        let saved = Self {
            name: name.into(),
            model: envelope.model,
            places: keys.iter().map(|&key| u64::from_le_bytes(key)).zip(0..).collect(),
            codes: codes.into(),
            width: codes.len() / keys.len().max(1),
        };
        Ok(Some((sheet, saved)))
    }

    /// `model` is a checksum, and `codes` has each key's vector in turn.
    pub fn write(
        sheet: &Sheet,
        model: &str,
        keys: &[u64],
        codes: &[i8],
    ) -> Result<Vec<u8>, TableError> {
        let write = || -> Result<_, Box<dyn std::error::Error>> {
            let (table, count) = (serde_json::to_vec(sheet)?, keys.len());
            let keys = Vec::from_iter(keys.iter().flat_map(|key| key.to_le_bytes()));
            let codes = Vec::from_iter(codes.iter().map(|&code| code as u8));
            let views = [
                TensorView::new(Dtype::U8, vec![table.len()], &table)?,
                TensorView::new(Dtype::U64, vec![count], &keys)?,
                TensorView::new(Dtype::I8, vec![count, codes.len() / count.max(1)], &codes)?,
            ];
            let checksum = checksum([&table, &keys, &codes]);
            let envelope = Envelope { format: INDEX_VERSION, model: model.into(), checksum };
            let metadata = HashMap::from([(KEY.into(), serde_json::to_string(&envelope)?)]);
            Ok(safetensors::serialize(TENSORS.into_iter().zip(views), Some(metadata))?)
        };
        write().map_err(|error| {
            TableError::new(ErrorKind::Damaged, format!("the index could not be made: {error}"))
        })
    }

    pub fn are_from(&self, checksum: &str) -> bool {
        self.model == checksum
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn find(&self, key: u64) -> Option<Vec<i8>> {
        let place = *self.places.get(&key)?;
        Some(
            self.codes[place * self.width..][..self.width].iter().map(|&code| code as i8).collect(),
        )
    }
}
