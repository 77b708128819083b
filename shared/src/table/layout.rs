//! Finds the separator, the header and the columns of a file of pairs.

use super::{
    ColumnChoice, TableError,
    header::{DELIMITERS, HEADER_SEARCH, column_number, is_sentence, key, numbered_columns},
    records::{Lines, split_line},
};

// In each list, the earlier names win.
const QUESTION_STEMS: [&str; 5] = ["question", "sentence", "text", "q", "title"];
const QUESTION_PAIRS: [[&str; 2]; 2] = [["firstquestion", "secondquestion"], ["first", "second"]];
const LABELS: [&str; 5] = ["isduplicate", "duplicate", "label", "similar", "same"];
const RATING: &str = "relatednessscore";
const IDS: [&str; 3] = ["id", "testid", "pairid"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scale {
    /// Duplicate or not.
    Binary,
    /// SICK's relatedness, from 1 to 5.
    Rated,
}

pub(super) struct Layout {
    pub delimiter: char,
    pub header: Vec<String>,
    pub questions: [usize; 2],
    pub label: Option<(usize, Scale)>,
    pub id: Option<usize>,
}

pub(super) fn parse_label(cell: &str, scale: Scale) -> Option<f32> {
    let cell = cell.trim().to_lowercase();
    let number = cell.replace(',', ".").parse::<f32>().ok();
    match (scale, cell.as_str()) {
        (Scale::Binary, "true" | "yes" | "y") => Some(1.0),
        (Scale::Binary, "false" | "no" | "n") => Some(0.0),
        (Scale::Binary, _) => number.filter(|&label| label == 0.0 || label == 1.0),
        (Scale::Rated, _) => number.filter(|n| (1.0..=5.0).contains(n)).map(|n| (n - 1.0) / 4.0),
    }
}

impl Layout {
    /// Leaves `lines` at the first row of data.
    pub fn find(lines: &mut Lines, choice: &ColumnChoice) -> Result<Self, TableError> {
        let mut sample = Vec::new();
        while sample.len() < HEADER_SEARCH
            && let Some(line) = lines.peek(sample.len())?
        {
            for delimiter in DELIMITERS {
                if let Some(layout) = Self::named(&line.text, delimiter, choice)? {
                    (0..=sample.len()).try_for_each(|_| lines.next().map(drop))?;
                    return Ok(layout);
                }
            }
            sample.push(line.text.clone());
        }
        sample.retain(|line| line.contains(char::is_alphanumeric));
        let Some(first) = sample.first() else {
            return Err(TableError::Layout("the file is empty".into()));
        };
        let unnamed =
            DELIMITERS.iter().find_map(|&delimiter| Self::unnamed(&sample, delimiter, choice));
        unnamed.ok_or_else(|| {
            let wanted = if choice.0.is_empty() {
                "question1, question2".into()
            } else {
                choice.0.join(", ")
            };
            let first: String = first.chars().take(80).collect();
            TableError::Layout(format!(
                "no header has the columns {wanted} (the first line is {first:?}); \
                 name yours with --columns FIRST,SECOND,LABEL"
            ))
        })
    }

    fn named(
        line: &str,
        delimiter: char,
        choice: &ColumnChoice,
    ) -> Result<Option<Self>, TableError> {
        let mut header = split_line(line, delimiter);
        header.iter_mut().for_each(|name| *name = name.trim().into());
        let keys: Vec<String> = header.iter().map(|name| key(name)).collect();
        let find = |name: &str| keys.iter().position(|own| *own == key(name));
        let both = |first: &str, second: &str| Some([find(first)?, find(second)?]);
        let questions = match &choice.0[..] {
            [first, second, ..] if first.parse::<usize>().is_err() => both(first, second),
            [_, ..] => None,
            [] => QUESTION_STEMS
                .iter()
                .flat_map(|stem| {
                    [["1", "2"], ["a", "b"]].map(|ends| ends.map(|end| format!("{stem}{end}")))
                })
                .find_map(|[first, second]| both(&first, &second))
                .or_else(|| QUESTION_PAIRS.iter().find_map(|[first, second]| both(first, second))),
        };
        let Some(questions) = questions else { return Ok(None) };
        let label =
            match choice.0.get(2) {
                Some(name) => Some(find(name).ok_or_else(|| {
                    TableError::Layout(format!("the header has no column {name}"))
                })?),
                None => find(RATING).or_else(|| LABELS.into_iter().find_map(find)),
            };
        let is_repeated = |&column: &usize| keys[column + 1..].contains(&keys[column]);
        if let Some(column) = questions.into_iter().chain(label).find(is_repeated) {
            let cause = format!("two columns are named {}; rename one", header[column]);
            return Err(TableError::Layout(cause));
        }
        let scale =
            |column: usize| if keys[column] == RATING { Scale::Rated } else { Scale::Binary };
        let label = label.map(|column| (column, scale(column)));
        let id = IDS.into_iter().find_map(find);
        Ok(Some(Self { delimiter, header, questions, label, id }))
    }

    /// With no header, the two columns that read as sentences are the questions, and a last column
    /// of 0 and 1 is the label.
    fn unnamed(sample: &[String], delimiter: char, choice: &ColumnChoice) -> Option<Self> {
        let mut rows: Vec<_> = sample.iter().map(|line| split_line(line, delimiter)).collect();
        let width = rows[0].len();
        rows.retain(|row| row.len() == width);
        if width < 2 || 4 * rows.len() < 3 * sample.len() {
            return None;
        }
        let columns: Vec<usize> = if choice.0.is_empty() {
            // The first row must pass too, or it is a header with names that we do not know.
            let holds_sentences = |&column: &usize| {
                is_sentence(&rows[0][column])
                    && 2 * rows.iter().filter(|row| is_sentence(&row[column])).count() > rows.len()
            };
            let mut columns: Vec<usize> = (0..width).filter(holds_sentences).collect();
            if columns.len() != 2 {
                return None;
            }
            let is_label =
                |row: &Vec<String>| parse_label(&row[width - 1], Scale::Binary).is_some();
            columns.extend(is_label(&rows[0]).then_some(width - 1));
            columns
        } else {
            choice.0.iter().map(|number| column_number(number, width)).collect::<Option<_>>()?
        };
        let mut header = numbered_columns(width);
        for (&column, name) in columns.iter().zip(["question1", "question2", "is_duplicate"]) {
            header[column] = name.into();
        }
        let label = columns.get(2).map(|&column| (column, Scale::Binary));
        Some(Self { delimiter, header, questions: [columns[0], *columns.get(1)?], label, id: None })
    }
}
