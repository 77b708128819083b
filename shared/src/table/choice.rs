use serde::{Deserialize, Serialize};

/// What the user says about a file. Whatever is left out is worked out from the file.
///
/// A column or a sheet is given by its name, or by its place counting from 1.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Choice {
    /// A question and perhaps its body; or, for pairs, two questions and perhaps a label.
    pub columns: Vec<String>,
    /// The id's column, or an empty string for none.
    pub id: Option<String>,
    /// A workbook's sheets, or the paths of a JSON file's lists.
    pub sheets: Vec<String>,
    /// The line that has the columns' names, or 0 if none has.
    pub header: Option<usize>,
    /// Each line is one question, whatever separators it has.
    pub lines: bool,
}
