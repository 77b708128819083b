//! Every row of a collection as CSV, with its group.

use std::io::{self, Write};

use super::{Collection, Group};
use crate::table::{Format, TableWriter, unused_name};

const ROWS_AT_ONCE: usize = 4_096;

impl Collection {
    /// Groups are numbered from 1 as they first appear, and a row that is in none has its own. Of
    /// several files, each row's `source` is given too.
    pub fn write_groups(&self, groups: &[Group], out: &mut dyn Write) -> io::Result<()> {
        let questions = &self.questions;
        let mut group_of = vec![None; questions.len()];
        for (place, group) in groups.iter().enumerate() {
            group.0.iter().for_each(|member| group_of[member.row] = Some(place));
        }
        let source = questions.has_several_sources().then_some("source");
        let added = source.into_iter().chain(["group", "group_size", "representative"]);
        let added: Vec<String> = added.map(|name| unused_name(name, questions.columns())).collect();
        let mut table =
            TableWriter::new(out, Format::Csv, questions.columns().iter().chain(&added))?;
        let mut csv = table.rows();

        let (mut numbers, mut count) = (vec![None; groups.len()], 0);
        for row in questions.rows() {
            (0..questions.columns().len()).for_each(|column| csv.text(row.cell(column)));
            source.inspect(|_| csv.text(row.source()));
            let mut next_number = || {
                count += 1;
                count
            };
            let (number, size, leader) = match group_of[row.place] {
                Some(group) => {
                    let members = &groups[group].0;
                    (*numbers[group].get_or_insert_with(next_number), members.len(), members[0].row)
                }
                None => (next_number(), 1, row.place),
            };
            [number, size].into_iter().for_each(|whole| csv.number(whole as f64));
            csv.text(if leader == row.place { "true" } else { "false" });
            csv.end_row();
            if (row.place + 1).is_multiple_of(ROWS_AT_ONCE) {
                table.write(std::mem::replace(&mut csv, table.rows()))?;
            }
        }
        table.write(csv)
    }
}
