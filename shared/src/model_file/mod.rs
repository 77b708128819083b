//! The model file: safetensors, with the card as JSON in its metadata. See docs/formats.md.

mod card;
mod migration;
mod ranker;
mod tensor;

use std::collections::{BTreeMap, HashMap};

use safetensors::{Dtype, SafeTensorError, SafeTensors, tensor::TensorView};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::{
    kernels::{Inputs, Level, Linear, Matrix, Precision, Quantized},
    text::{Dictionary, NORMALISER_VERSION},
    vocabulary::Vocabulary,
};
pub use card::{Behaviour, Bin, Calibration, Card, Epoch, Quality, Thresholds};
pub use ranker::{Fit, Ranker, Signals};
use tensor::{Tensor, Tensors};

pub const FORMAT_VERSION: u32 = 2;
/// Far above any trained weight, and low enough that no sum in a forward pass can overflow.
const MAX_WEIGHT: f32 = 1e3;
/// The only metadata key. safetensors writes several in a random order.
const KEY: &str = "asked-before";

/// Float weights by name: `embedding`, layers' `.weight` ([outputs][inputs]) and plain vectors.
pub type Weights = BTreeMap<String, Matrix>;

#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    #[error("this is a web page, not an Asked Before model")]
    WebPage,
    #[error("this is not an Asked Before model")]
    Foreign,
    #[error("the model is truncated: it ends early, after {0} bytes")]
    Truncated(usize),
    #[error(
        "the model is from a newer release ({part} version {found}; this one reads up to {known}): \
         update Asked Before"
    )]
    Newer { part: &'static str, found: u32, known: u32 },
    #[error("the model is damaged: {0}")]
    Damaged(String),
}

fn damaged(cause: impl ToString) -> LoadError {
    LoadError::Damaged(cause.to_string())
}

/// `card` stays unparsed until the versions are known to be ours.
#[derive(Serialize, Deserialize)]
struct Envelope {
    format: u32,
    #[serde(default)]
    normaliser: u32,
    #[serde(default)]
    checksum: String,
    #[serde(default)]
    card: serde_json::Value,
}

pub struct ModelFile<'a> {
    pub card: Card,
    pub vocabulary: Vocabulary,
    /// What a layer gets that could do with coarse inputs. Tests make it fine, to see what that costs.
    pub coarse: Inputs,
    pub(crate) checksum: String,
    tensors: Tensors<'a>,
}

impl<'a> ModelFile<'a> {
    /// Quantizes the embeddings to `precision` and the layers to 8 bits.
    pub fn write(
        card: &Card,
        vocabulary: &Vocabulary,
        weights: &Weights,
        precision: Precision,
    ) -> Result<Vec<u8>, LoadError> {
        let mut tensors = Tensors::from([
            ("vocabulary".into(), Tensor::of_bytes(vocabulary.lines().as_bytes())),
            ("dictionary".into(), Tensor::of_bytes(vocabulary.dictionary.bytes())),
        ]);
        for (name, matrix) in weights {
            let (precision, dtype) = match name.as_str() {
                "embedding" if precision == Precision::FourBits => (precision, Dtype::U8),
                _ if name == "embedding" || name.ends_with(".weight") => {
                    (Precision::EightBits, Dtype::I8)
                }
                _ => {
                    // Steps of 1/64 are under 2% in a piece's weight, and make the file compress better.
                    let round = |&value: &f32| {
                        if name == "importance" { (value * 64.0).round() / 64.0 } else { value }
                    };
                    let values: Vec<f32> = matrix.values.iter().map(round).collect();
                    tensors.insert(name.clone(), Tensor::of_floats(&values));
                    continue;
                }
            };
            let Quantized { codes, scales, .. } = Quantized::new(matrix, precision);
            let shape = vec![scales.len(), codes.len() / scales.len()];
            tensors.insert(format!("{name}.scale"), Tensor::of_floats(&scales));
            tensors.insert(name.clone(), Tensor::new(dtype, shape, codes));
        }
        serialise(card, &tensors)
    }

    /// The same weights, bit for bit, under the card as it is now.
    pub fn to_bytes(&self) -> Result<Vec<u8>, LoadError> {
        serialise(&self.card, &self.tensors)
    }

    pub fn parse(bytes: &'a [u8]) -> Result<Self, LoadError> {
        let (_, header) =
            SafeTensors::read_metadata(bytes).map_err(|error| diagnose(bytes, error))?;
        let json = header.metadata().as_ref().and_then(|metadata| metadata.get(KEY));
        let envelope: Envelope =
            serde_json::from_str(json.ok_or(LoadError::Foreign)?).map_err(damaged)?;
        for (part, found, known) in [
            ("format", envelope.format, FORMAT_VERSION),
            ("normaliser", envelope.normaliser, NORMALISER_VERSION),
        ] {
            if found > known {
                return Err(LoadError::Newer { part, found, known });
            }
        }
        let borrow = |(name, view): (String, TensorView<'a>)| {
            (
                name,
                Tensor {
                    dtype: view.dtype(),
                    shape: view.shape().into(),
                    bytes: view.data().into(),
                },
            )
        };
        let views = SafeTensors::deserialize(bytes).map_err(damaged)?.tensors();
        let mut tensors: Tensors = views.into_iter().map(borrow).collect();
        if envelope.checksum != checksum(&envelope.card, &tensors) {
            return Err(damaged("its contents do not match their checksum"));
        }
        let card: Card = serde_json::from_value(envelope.card).map_err(damaged)?;
        let Calibration { tempering, cosine_weight, least_cosine, slope, bias } = card.calibration;
        if [card.unknown_length, 100.0 * tempering, cosine_weight, least_cosine, slope, bias]
            .iter()
            .any(|value| value.abs() > MAX_WEIGHT)
        {
            return Err(damaged("its calibration is out of range"));
        }
        if envelope.format == 1 {
            migration::from_format_1(&mut tensors);
        }
        let lines = String::from_utf8(find(&tensors, "vocabulary")?.bytes.to_vec());
        let mut vocabulary = Vocabulary::from_lines(card.unit, lines.map_err(damaged)?);
        vocabulary.dictionary = Dictionary::from_bytes(&find(&tensors, "dictionary")?.bytes);
        Ok(Self { vocabulary, card, coarse: Inputs::Coarse, checksum: envelope.checksum, tensors })
    }

    /// The weights as floats again, to train on from. Plain vectors come as one row.
    pub fn weights(&self) -> Result<Weights, LoadError> {
        let weights = self.tensors.iter().filter(|(name, _)| {
            !matches!(name.as_str(), "vocabulary" | "dictionary") && !name.ends_with(".scale")
        });
        let read = |(name, tensor): (&String, &Tensor)| {
            let matrix = match tensor.shape[..] {
                [columns] => Matrix { columns, values: self.floats(name, columns)? },
                _ => self.quantized(name)?.to_matrix(),
            };
            Ok((name.to_owned(), matrix))
        };
        weights.map(read).collect()
    }

    pub(crate) fn floats(&self, name: &str, length: usize) -> Result<Vec<f32>, LoadError> {
        let tensor = find(&self.tensors, name)?;
        let values: Vec<f32> =
            tensor.bytes.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect();
        let sound =
            tensor.dtype == Dtype::F32 && values.iter().all(|value| value.abs() <= MAX_WEIGHT);
        if sound && values.len() == length {
            Ok(values)
        } else {
            Err(damaged(format!("{name} is not {length} numbers of a sound size")))
        }
    }

    pub(crate) fn quantized(&self, name: &str) -> Result<Quantized, LoadError> {
        let tensor = find(&self.tensors, name)?;
        let (precision, rows, columns) = match (tensor.dtype, &tensor.shape[..]) {
            (Dtype::I8, &[rows @ (1..), bytes @ (1..)]) => (Precision::EightBits, rows, bytes),
            (Dtype::U8, &[rows @ (1..), bytes @ (1..)]) => (Precision::FourBits, rows, 2 * bytes),
            _ => return Err(damaged(format!("{name} is not a quantized matrix"))),
        };
        let scales = self.floats(&format!("{name}.scale"), rows)?;
        let largest_code = if precision == Precision::EightBits { 128.0 } else { 7.5 };
        if scales.iter().any(|scale| largest_code * scale.abs() > MAX_WEIGHT) {
            return Err(damaged(format!("{name} has a weight over {MAX_WEIGHT}")));
        }
        Ok(Quantized { precision, columns, codes: tensor.bytes.to_vec(), scales })
    }

    /// With no `outputs`, the layer may have any number.
    pub(crate) fn linear(
        &self,
        name: &str,
        inputs: usize,
        outputs: Option<usize>,
        rounding: Inputs,
    ) -> Result<Linear, LoadError> {
        let weight = self.quantized(&format!("{name}.weight"))?;
        Self::check_layer(name, &weight, inputs, outputs)?;
        let bias = self.floats(&format!("{name}.bias"), weight.rows())?;
        Ok(Linear::new(&weight, &bias, rounding, Level::new()))
    }

    pub(crate) fn check_layer(
        name: &str,
        weight: &Quantized,
        inputs: usize,
        outputs: Option<usize>,
    ) -> Result<(), LoadError> {
        let fits = weight.precision == Precision::EightBits
            && weight.columns() == inputs
            && outputs.is_none_or(|outputs| outputs == weight.rows());
        if fits { Ok(()) } else { Err(damaged(format!("the layer {name} has the wrong shape"))) }
    }
}

fn find<'a>(tensors: &'a Tensors, name: &str) -> Result<&'a Tensor<'a>, LoadError> {
    tensors.get(name).ok_or_else(|| damaged(format!("it has no {name}")))
}

fn serialise(card: &Card, tensors: &Tensors) -> Result<Vec<u8>, LoadError> {
    let card = serde_json::to_value(card).map_err(damaged)?;
    let checksum = checksum(&card, tensors);
    let envelope =
        Envelope { format: FORMAT_VERSION, normaliser: NORMALISER_VERSION, checksum, card };
    let json = serde_json::to_string(&envelope).map_err(damaged)?;
    let views = tensors.iter().map(|(name, Tensor { dtype, shape, bytes })| {
        Ok((name, TensorView::new(*dtype, shape.clone(), bytes)?))
    });
    let views = views.collect::<Result<Vec<_>, SafeTensorError>>().map_err(damaged)?;
    safetensors::serialize(views, Some(HashMap::from([(KEY.into(), json)]))).map_err(damaged)
}

/// The sum of the XXH3 hashes of every tensor's bytes and of every number in the card. A sum does
/// not depend on the order in which a library lists them.
fn checksum(card: &serde_json::Value, tensors: &Tensors) -> String {
    fn numbers(value: &serde_json::Value) -> u64 {
        match value {
            serde_json::Value::Array(items) => items.iter().map(numbers).fold(0, u64::wrapping_add),
            serde_json::Value::Object(map) => map.values().map(numbers).fold(0, u64::wrapping_add),
            leaf => leaf.as_f64().map_or(0, |number| xxh3_64(&number.to_le_bytes())),
        }
    }
    let hashes = tensors.values().map(|tensor| xxh3_64(&tensor.bytes));
    format!("{:016x}", hashes.fold(numbers(card), u64::wrapping_add))
}

fn diagnose(bytes: &[u8], error: SafeTensorError) -> LoadError {
    // Our files go on from the header's 8-byte length like this.
    let opening = format!(r#"{{"__metadata__":{{"{KEY}""#);
    let header = bytes.get(8..).unwrap_or_default();
    let plausible_length = bytes.iter().take(8).skip(3).all(|&byte| byte == 0);
    let ours = plausible_length
        && header.iter().zip(opening.bytes()).all(|(&byte, expected)| byte == expected);
    match error {
        SafeTensorError::HeaderTooSmall
        | SafeTensorError::InvalidHeaderLength
        | SafeTensorError::MetadataIncompleteBuffer
            if ours =>
        {
            LoadError::Truncated(bytes.len())
        }
        _ if ours => damaged(error),
        _ if bytes.trim_ascii_start().starts_with(b"<") => LoadError::WebPage,
        _ => LoadError::Foreign,
    }
}
