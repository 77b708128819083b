//! Every row of a collection as a table, with its group.

use std::io::{self, Write};

use super::{Criterion, Group, Overlap};
use crate::{
    collection::Collection,
    table::{Format, TableWriter, unused_name},
};

const ROWS_AT_ONCE: usize = 4_096;

pub struct Report<'a> {
    /// The largest first.
    pub groups: &'a [Group],
    pub criterion: Criterion,
    /// Another collection, and which rows it has.
    pub against: Option<(&'a Collection, &'a Overlap)>,
}

impl Report<'_> {
    fn columns(&self) -> impl Iterator<Item = &'static str> {
        let score = if self.criterion.related { "closeness" } else { "probability" };
        let against = self.against.map(|_| ["match_id", "match_question", "match_probability"]);
        ["group", "group_size", "representative", score]
            .into_iter()
            .chain(against.into_iter().flatten())
    }
}

impl Collection {
    /// Groups are numbered from 1 as they first appear, and topics from the largest down. A row that
    /// is in none has its own. Of several files, each row's `source` is given too. Returns the
    /// writer's notices.
    pub fn write_groups(
        &self,
        report: &Report,
        out: &mut dyn Write,
        format: Format,
    ) -> io::Result<Vec<String>> {
        let (questions, groups) = (&self.questions, report.groups);
        let mut places = vec![None; questions.len()];
        for (place, group) in groups.iter().enumerate() {
            group.0.iter().for_each(|member| places[member.row] = Some((place, member.score)));
        }
        let source = questions.has_several_sources().then_some("source");
        let added = source.into_iter().chain(report.columns());
        let added = added.map(|name| unused_name(name, questions.columns()));
        let mut table =
            TableWriter::new(out, format, questions.columns().iter().cloned().chain(added))?;

        let ranked = if report.criterion.related { groups.len() } else { 0 };
        let mut numbers =
            Vec::from_iter((1..=groups.len()).map(|number| (number <= ranked).then_some(number)));
        let (mut count, mut rows) = (ranked, table.rows());
        let mut next_number = || {
            count += 1;
            count
        };
        for row in questions.rows() {
            (0..questions.columns().len()).for_each(|column| rows.text(row.cell(column)));
            source.inspect(|_| rows.text(row.source()));
            let (number, size, leader, score) = match places[row.place] {
                Some((group, score)) => {
                    let members = &groups[group].0;
                    (
                        *numbers[group].get_or_insert_with(&mut next_number),
                        members.len(),
                        members[0].row,
                        score,
                    )
                }
                None => (next_number(), 1, row.place, 1.0),
            };
            [number, size].into_iter().for_each(|whole| rows.number(whole as f64));
            rows.flag(leader == row.place);
            rows.number(score);
            if let Some((other, overlap)) = report.against {
                match overlap.matches().get(row.place).and_then(Option::as_ref) {
                    Some(found) => {
                        let theirs = other.questions.row(found.row);
                        rows.text(&theirs.id());
                        rows.text(theirs.question());
                        rows.number(found.probability);
                    }
                    None => (0..3).for_each(|_| rows.blank()),
                }
            }
            rows.end_row();
            if (row.place + 1).is_multiple_of(ROWS_AT_ONCE) {
                table.write(std::mem::replace(&mut rows, table.rows()))?;
            }
        }
        table.write(rows)?;
        Ok(table.finish()?.notices)
    }
}
