//! Fits how a collection's results are ranked and judged, by searching collections whose duplicates
//! are known. docs/search.md describes the fits.

mod outcomes;
mod regression;
mod topics;
mod trial;

use std::sync::Arc;

use anyhow::Result;
use shared::{
    Model, Verdict,
    collection::{Evidence, Match, SearchOptions},
    model::{Ranker, Signals},
    vocabulary::Unit,
};

use crate::files::texts::Labelled;
use outcomes::{Kind, MOST_CLASSES, Outcome, Sort};
use regression::Example;
use trial::{Trial, classes};

/// With fewer answerable queries than this, or fewer unanswerable ones, a threshold would be chance.
const FEWEST_QUERIES: usize = 100;
/// Of each sort, for [`measure`].
const MEASURED_QUERIES: usize = 500;
/// How hard the order's weights, and the other fits', are drawn to the model's present ones. A third
/// of either, or three times as much, serves almost as well.
const ORDER_PULL: f64 = 2e-3;
const VERDICT_PULL: f64 = 5e-4;
/// The network has read these texts, so it is misled about half as often again on others'.
const DUPLICATE_LIMITS: Limits = Limits { least_percent: 50, misled: 0.0335 };
/// A merged row may get deleted, so that takes odds of four to one at least.
const MERGE_LIMITS: Limits = Limits { least_percent: 80, misled: 0.04 };

/// The signals whose weights each fit moves. No query here is a bare keyword, so the weights that find one stay.
/// So does the pair head's in the order: it trained on texts like these, and would be trusted too much.
const ORDER: Signals = Signals {
    coverage: 0.0,
    keyword: 0.0,
    crowding: 0.0,
    size: 0.0,
    pair: 0.0,
    ..Signals::from_array([1.0; _])
};
const SUGGESTION: Signals = Signals { crowding: 1.0, size: 1.0, ..Signals::ZERO };
const MERGE: Signals = Signals { meaning: 1.0, spelling: 1.0, pair: 1.0, ..Signals::ZERO };
const DUPLICATE: Signals =
    Signals { meaning: 1.0, words: 1.0, elsewhere: 1.0, pair: 1.0, ..SUGGESTION };

/// What a threshold has to meet.
struct Limits {
    least_percent: u8,
    /// The share of the unanswerable queries that may reach it.
    misled: f64,
}

/// Counts of queries, which are the same ones for any model.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SearchQuality {
    pub answerable: usize,
    /// Of those, the ones that get a right entry first.
    pub first: usize,
    pub unanswerable: usize,
    /// Of those, the ones that are told `duplicate`.
    pub false_duplicates: usize,
}

pub fn measure(model: &Arc<Model>, labelled: &Labelled) -> Result<SearchQuality> {
    let mut classes = classes(labelled);
    classes.truncate(MOST_CLASSES);
    let trial = Trial::new(&classes, labelled.broad, 0, MEASURED_QUERIES);
    let collection = trial.collection(model)?;
    let options = SearchOptions { all: true, ..SearchOptions::default() };
    let search = |rows| collection.search_many(&trial.queries(rows), options);
    let firsts = trial.answerable.iter().zip(search(&trial.answerable)).filter(|(query, found)| {
        found.first().is_some_and(|best| trial.entries[best.row].class == query.class)
    });
    let is_misled = |found: &Vec<Match>| found.iter().any(|own| own.verdict == Verdict::Duplicate);
    Ok(SearchQuality {
        answerable: trial.answerable.len(),
        first: firsts.count(),
        unanswerable: trial.unanswerable.len(),
        false_duplicates: search(&trial.unanswerable).into_iter().filter(is_misled).count(),
    })
}

/// Starts from the model's own ranker. `None` if there are too few labels, or the model has no
/// search vectors.
pub fn fit(model: &Arc<Model>, collections: &[Labelled]) -> Result<Option<Ranker>> {
    if model.card().unit == Unit::Words {
        return Ok(None);
    }
    let (start, mut outcomes) = (*model.card().ranker(), outcomes::gather(model, collections)?);
    let count = |sort| outcomes.iter().filter(|own| own.sort == sort).count();
    if count(Sort::Answerable).min(count(Sort::Unanswerable)) < FEWEST_QUERIES {
        return Ok(None);
    }

    let choices = weighted(&outcomes, |own| {
        Example::choice(own.entries.iter().map(|(entry, is_right)| (entry.signals, *is_right)))
    });
    let choices = Vec::from_iter(choices.map(|(example, weight)| example.weighing(weight)));
    let order = regression::fit(start.relevance, ORDER, ORDER_PULL, &choices);
    for Outcome { entries, .. } in &mut outcomes {
        entries
            .sort_by(|a, b| order.log_odds(&b.0.signals).total_cmp(&order.log_odds(&a.0.signals)));
    }

    let suggestions = verdicts(&outcomes, |sort| sort == Sort::Stranger);
    let duplicates = verdicts(&outcomes, |sort| sort != Sort::Stranger);
    let duplicate = regression::fit(start.duplicate, DUPLICATE, VERDICT_PULL, &duplicates);
    let merge = regression::fit(start.merge, MERGE, VERDICT_PULL, &duplicates);
    Ok(Some(Ranker {
        relevance: regression::fit(order, SUGGESTION, VERDICT_PULL, &suggestions),
        duplicate,
        merge,
        duplicate_threshold: threshold(&outcomes, DUPLICATE_LIMITS, |own| {
            duplicate.probability_under(own.ceiling, &own.signals)
        }),
        merge_threshold: threshold(&outcomes, MERGE_LIMITS, |own| {
            merge.probability_under(own.alone, &own.signals)
        }),
        topic_threshold: topics::threshold(model, collections)?.unwrap_or(start.topic_threshold),
    }))
}

/// What `pick` takes of the outcomes, with weights that sum to each kind's share.
fn weighted<T>(
    outcomes: &[Outcome],
    pick: impl Fn(&Outcome) -> Option<T>,
) -> impl Iterator<Item = (T, f64)> {
    Kind::ALL.into_iter().flat_map(move |kind| {
        let picked =
            Vec::from_iter(outcomes.iter().filter(|own| own.kind == kind).filter_map(&pick));
        // A handful must not have the weight of thousands.
        let weight = kind.share() / picked.len().max(FEWEST_QUERIES) as f64;
        picked.into_iter().map(move |item| (item, weight))
    })
}

/// The first results that are right, against the wrong ones of some sorts of query, at even odds.
fn verdicts(outcomes: &[Outcome], counts_if_wrong: impl Fn(Sort) -> bool) -> Vec<Example> {
    let mut examples = Vec::new();
    for side in [true, false] {
        let firsts = weighted(outcomes, |own| {
            let (entry, is_right) = own.entries[0];
            (is_right == side && (is_right || counts_if_wrong(own.sort))).then_some(entry.signals)
        });
        examples.extend(
            firsts.map(|(signals, weight)| Example::verdict(signals, side).weighing(weight)),
        );
    }
    examples
}

/// The lowest within the limits.
fn threshold(outcomes: &[Outcome], limits: Limits, probability: impl Fn(&Evidence) -> f64) -> f64 {
    let highest = Vec::from_iter(weighted(outcomes, |own| {
        let probabilities = own.entries.iter().map(|(entry, _)| probability(entry));
        (own.sort == Sort::Unanswerable).then(|| probabilities.fold(0.0, f64::max))
    }));
    let reaching = |threshold: f64| -> f64 {
        highest.iter().filter(|(probability, _)| *probability >= threshold).map(|own| own.1).sum()
    };
    let mut thresholds = (limits.least_percent..100).map(|percent| f64::from(percent) / 100.0);
    thresholds
        .find(|&threshold| reaching(threshold) <= limits.misled * reaching(0.0))
        .unwrap_or(0.99)
}

#[cfg(test)]
mod tests {
    use shared::{SHIPPED_MODEL, model::Fit, model_file::ModelFile};

    use super::*;
    use crate::data::written::Topics;

    fn model(ranker: Ranker) -> Arc<Model> {
        let mut file = ModelFile::parse(SHIPPED_MODEL).unwrap();
        file.card.ranker = Some(ranker);
        Model::from_bytes(&file.to_bytes().unwrap()).unwrap().into()
    }

    #[test]
    fn a_fit_mends_a_bad_ranker_on_a_collection_that_it_did_not_see() {
        let backwards = Fit { weights: Signals { meaning: -1.0, ..Signals::ZERO }, bias: 9.0 };
        let weights = Signals { hubness: 20.0, ..Ranker::DEFAULT.relevance.weights };
        let relevance = Fit { weights, ..Ranker::DEFAULT.relevance };
        let bad = model(Ranker {
            relevance,
            duplicate: backwards,
            duplicate_threshold: 0.01,
            ..Ranker::DEFAULT
        });
        let collections = Vec::from_iter(Topics::collections());
        let (unseen, seen) = collections.split_first().unwrap();
        let fitted = model(fit(&bad, seen).unwrap().unwrap());
        let [before, after] = [bad, fitted].map(|model| measure(&model, unseen).unwrap());
        assert_eq!(
            (before.answerable, before.unanswerable),
            (after.answerable, after.unanswerable)
        );
        assert!(after.first > before.first, "{before:?} {after:?}");
        assert!(after.false_duplicates < before.false_duplicates / 3, "{before:?} {after:?}");
    }

    #[test]
    fn a_few_labels_fit_nothing_and_are_still_measured() {
        let (model, mut labelled) = (model(Ranker::DEFAULT), Topics::collections().next().unwrap());
        for rows in [40, 1, 0] {
            labelled.rows.truncate(rows);
            assert_eq!(fit(&model, std::slice::from_ref(&labelled)).unwrap(), None);
            assert_eq!(measure(&model, &labelled).unwrap().answerable > 0, rows > 1);
        }
    }
}
