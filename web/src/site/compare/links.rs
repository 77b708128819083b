//! The two questions side by side, with a line from each word to the one that it aligned with.

use leptos::prelude::*;
use shared::model::{AlignedWord, Likeness};

/// Past this, the picture is taller than a screen and tells nothing.
const MOST_WORDS: usize = 30;
/// Every word has a row of the same height, so the lines need no measuring.
const ROW_REM: f64 = 1.6;

#[component]
pub fn Links(alignment: [Vec<AlignedWord>; 2]) -> impl IntoView {
    let rows = alignment[0].len().max(alignment[1].len());
    // The shorter question is centred.
    let offset = |side: usize| (rows - alignment[side].len()) as f64 / 2.0;
    let line = |side: usize, (own, word): (usize, &AlignedWord)| {
        let [left, right] = if side == 0 { [own, word.partner] } else { [word.partner, own] };
        let [left, right] = [left as f64 + offset(0) + 0.5, right as f64 + offset(1) + 0.5];
        let opacity = format!("{:.2}", 0.15 + 0.6 * word.attention);
        let path = format!("M0 {left}C5 {left} 5 {right} 10 {right}");
        view! { <path d=path class=class(word) opacity=opacity /> }
    };
    let lines = |side: usize| {
        alignment[side].iter().enumerate().map(|word| line(side, word)).collect_view()
    };
    let words = |side: usize| {
        let word = |word: &AlignedWord| view! { <li><span class=class(word)>{word.word.clone()}</span></li> };
        view! { <ol>{alignment[side].iter().map(word).collect_view()}</ol> }
    };
    // A screen reader has the marked sentences below instead.
    (rows <= MOST_WORDS).then(|| view! {
        <div class="card links" aria-hidden="true" style=format!("--row:{ROW_REM}rem;--rows:{rows}")>
            {words(0)}
            <svg viewBox=format!("0 0 10 {rows}") preserveAspectRatio="none">{lines(0)} {lines(1)}</svg>
            {words(1)}
        </div>
    })
}

fn class(word: &AlignedWord) -> &'static str {
    match word.likeness {
        Likeness::Same => "same",
        Likeness::Alike => "alike",
        Likeness::Unmatched => "unmatched",
    }
}
