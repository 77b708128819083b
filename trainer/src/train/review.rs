//! Whether an adapted model is fit to replace the one that it started from.

use std::sync::Arc;

use anyhow::Result;
use shared::{Model, Verdict};

use super::{export, ranking};
use crate::data::{Data, Pair, scores};

/// A measure may fall by this much, or by one case where that is more.
const TOLERANCE: f64 = 0.03;

/// How many of some cases a model got right.
#[derive(Clone, Copy)]
struct Tally {
    right: usize,
    cases: usize,
}

struct Row {
    name: &'static str,
    before: Tally,
    after: Tally,
}

pub struct Review(Vec<Row>);

impl Review {
    pub fn new(before: &Arc<Model>, after: &Arc<Model>, data: &Data) -> Result<Self> {
        let both = tallies(before, data)?.into_iter().zip(tallies(after, data)?);
        let rows = both.map(|((name, before), (_, after))| Row { name, before, after });
        Ok(Self(rows.filter(|row| row.before.cases > 0).collect()))
    }

    /// The measures that fell by more than the tolerance.
    pub fn faults(&self) -> Vec<&'static str> {
        let fell = |Row { before, after, .. }: &&Row| {
            let lost = before.right.saturating_sub(after.right);
            lost as f64 > (TOLERANCE * before.cases as f64).max(1.0)
        };
        self.0.iter().filter(fell).map(|row| row.name).collect()
    }

    pub fn print(&self) {
        let percent =
            |Tally { right, cases }| format!("{:.1}%", 100.0 * right as f64 / cases as f64);
        report!("On what was held out, and on the behaviour suite:");
        report!("  {:<44}{:>7}{:>8}{:>8}", "", "cases", "before", "after");
        for &Row { name, before, after } in &self.0 {
            report!("  {name:<44}{:>7}{:>8}{:>8}", before.cases, percent(before), percent(after));
        }
        let faults = self.faults();
        if !faults.is_empty() {
            report!(
                "The adapted model is worse by more than {} points in: {}.\nThe starting model was written instead. More labels, or fewer --epochs, may help.",
                100.0 * TOLERANCE,
                faults.join("; ")
            );
        }
    }
}

fn tallies(model: &Arc<Model>, data: &Data) -> Result<Vec<(&'static str, Tally)>> {
    let verdicts = |pairs: &[Pair]| -> Result<Tally> {
        let scores = scores(model, pairs)?;
        let called = scores.iter().map(|score| score.verdict == Verdict::Duplicate);
        let right = called.zip(pairs).filter(|(called, pair)| *called == (pair.label >= 0.5));
        Ok(Tally { right: right.count(), cases: pairs.len() })
    };
    let suite = export::behaviour(model)?;
    let cases = suite.iter().map(|kind| kind.pairs).sum();
    let missed: usize = suite.iter().map(|kind| kind.missed.len()).sum();
    let mut tallies = vec![
        ("pairs: the right verdict", verdicts(&data.valid)?),
        ("near neighbours: no false duplicate", verdicts(&data.hard_negatives)?),
        ("behaviour suite: the right verdict", Tally { right: cases - missed, cases }),
    ];
    for collection in &data.collections {
        let search = ranking::measure(model, collection)?;
        tallies.push((
            "search: the right entry first",
            Tally { right: search.first, cases: search.answerable },
        ));
        tallies.push((
            "search with no answer: no false duplicate",
            Tally {
                right: search.unanswerable - search.false_duplicates,
                cases: search.unanswerable,
            },
        ));
    }
    Ok(tallies)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fall_of_one_case_or_three_points_is_tolerated() {
        let row = |name, cases, before, after| Row {
            name,
            before: Tally { right: before, cases },
            after: Tally { right: after, cases },
        };
        let review = Review(vec![
            row("one case", 10, 9, 8),
            row("two cases", 10, 9, 7),
            row("three points", 1_000, 900, 870),
            row("more", 1_000, 900, 869),
            row("a rise", 1_000, 500, 900),
        ]);
        assert_eq!(review.faults(), ["two cases", "more"]);
    }
}
