//! The index file: a collection's text, and the search vectors that one model gave it. See
//! docs/formats.md.

use rustc_hash::FxHashMap;
use safetensors::SafeTensors;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::{ErrorKind, TableError, questions::Sheet};

pub const INDEX_VERSION: u32 = 1;
pub(crate) const KEY: &str = "asked-before-index";
pub(crate) const TENSORS: [&str; 3] = ["table", "keys", "vectors"];

#[derive(Serialize, Deserialize)]
pub(crate) struct Envelope {
    pub format: u32,
    #[serde(default)]
    pub model: String,
    #[serde(default)]
    pub checksum: String,
}

pub(crate) fn checksum(tensors: [&[u8]; 3]) -> String {
    format!("{:016x}", tensors.map(xxh3_64).into_iter().fold(0, u64::wrapping_add))
}

/// Found by their text, so they hold whatever becomes of the rules for boilerplate.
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

    pub fn are_from(&self, checksum: &str) -> bool {
        self.model == checksum
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn find(&self, text: &str) -> Option<Vec<i8>> {
        let place = *self.places.get(&xxh3_64(text.as_bytes()))?;
        Some(
            self.codes[place * self.width..][..self.width].iter().map(|&code| code as i8).collect(),
        )
    }
}
