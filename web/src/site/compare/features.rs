//! The 15 features, in plain words.

use leptos::prelude::*;
use shared::features::{COUNT, Features, NAMES};

use crate::parts::Bar;

#[derive(Clone, Copy)]
enum Range {
    /// From 0 to this.
    UpTo(f64),
    YesOrNo,
    Words,
}

/// In the order of [`NAMES`].
const MEANINGS: [(&str, Range); COUNT] = [
    ("Key words in common, as a share of the question that has fewer", Range::UpTo(1.0)),
    ("Key words in common, as a share of the question that has more", Range::UpTo(1.0)),
    (
        "Small words (the, is, how) in common, as a share of the question that has fewer",
        Range::UpTo(1.0),
    ),
    ("Small words in common, as a share of the question that has more", Range::UpTo(1.0)),
    ("All words in common, as a share of the shorter question", Range::UpTo(1.0)),
    ("All words in common, as a share of the longer question", Range::UpTo(1.0)),
    ("They end with the same word", Range::YesOrNo),
    ("They start with the same word", Range::YesOrNo),
    ("The difference in length, in words", Range::Words),
    ("Their average length, in words", Range::Words),
    ("Likeness of spelling, ignoring order and extra words", Range::UpTo(100.0)),
    ("Likeness of spelling, ignoring word order", Range::UpTo(100.0)),
    ("Likeness of spelling, letter by letter", Range::UpTo(100.0)),
    ("How well the shorter question fits some part of the longer", Range::UpTo(100.0)),
    ("The longest stretch of text in both, as a share of the shorter", Range::UpTo(1.0)),
];

#[component]
pub fn FeatureTable(features: Features) -> impl IntoView {
    let row = |index: usize| {
        let ((meaning, range), value) = (MEANINGS[index], features.0[index]);
        let (text, share) = match range {
            Range::UpTo(1.0) => (format!("{value:.2}"), Some(value)),
            Range::UpTo(most) => (format!("{value:.1}"), Some(value / most)),
            Range::YesOrNo => ((if value > 0.0 { "yes" } else { "no" }).into(), None),
            Range::Words => (value.to_string(), None),
        };
        let bar = |share: f64| view! { <Bar share /> };
        view! {
            <tr>
                <th scope="row">{meaning} " " <code>{NAMES[index]}</code></th>
                <td>{text} {share.map(bar)}</td>
            </tr>
        }
    };
    view! {
        <section>
            <h2>"The 15 features"</h2>
            <p class="hint">"Simple measures of shared words and spelling, which the model weighs beside the meaning."</p>
            <table><tbody>{(0..COUNT).map(row).collect_view()}</tbody></table>
        </section>
    }
}
