//! An answer, and the reasons for it.

use leptos::prelude::*;
use shared::{
    Comparison, Note, Verdict,
    model::{AlignedWord, Likeness},
};

use super::{features::FeatureTable, links::Links};
use crate::parts::{Bar, percentage};

#[component]
pub fn Headline(answer: Comparison) -> impl IntoView {
    if answer.notes.contains(&Note::NothingToCompare) {
        return view! { <p class="hint">{Note::NothingToCompare.message()}</p> }.into_any();
    }
    let (name, meaning) = answer.in_words();
    view! {
        <div class=format!("headline {}", answer.verdict.name())>
            <p class="chance"><strong>{percentage(answer.probability)}</strong> " likely to be the same question"</p>
            <p class="verdict"><strong>{name} "."</strong> " " {meaning}</p>
            <p class="reason">{answer.reason.as_ref().map(|reason| reason.text.clone())}</p>
            <Bar share=answer.probability />
            {answer.notes.iter().map(|note| view! { <p class="note">{note.message()}</p> }).collect_view()}
        </div>
    }
    .into_any()
}

#[component]
pub fn Explanation(answer: Comparison) -> impl IntoView {
    let compared = !answer.notes.contains(&Note::NothingToCompare);
    let alignment = with_deciding_words_apart(&answer);
    let [first, second] = &alignment;
    let words = (!first.is_empty()).then(|| {
        view! {
            <section>
                <h2>"Word by word"</h2>
                <Links alignment=alignment.clone() />
                <p class="words">{marked(first, second)}</p>
                <p class="words">{marked(second, first)}</p>
                <p class="hint">
                    <mark>"Marked"</mark> " words set the questions apart, or have nothing like them in the other one. "
                    <u>"Underlined"</u> " ones are near one in spelling or meaning. A line joins each word to the one that the model read beside it."
                </p>
            </section>
        }
    });
    compared.then(|| {
        view! {
            <div class="columns">
            <div>{words}
            <section>
                <h2>"Manhattan similarity: " <span id="similarity">{format!("{:.2}", answer.similarity)}</span></h2>
                <p class="hint">
                    "The model turns each question into a list of numbers. This is 1 when the two lists are equal, and falls towards 0 as their differences add up."
                </p>
            </section>
            </div>
            <FeatureTable features=answer.features />
            </div>
        }
    })
}

/// "Dogs" and "cats" are near in meaning, but must not be drawn so where they make the difference.
fn with_deciding_words_apart(answer: &Comparison) -> [Vec<AlignedWord>; 2] {
    let mut alignment = answer.alignment.clone();
    let reason = answer.reason.as_ref().filter(|_| answer.verdict != Verdict::Duplicate);
    for named in reason.iter().flat_map(|reason| &reason.words) {
        for (words, name) in alignment.iter_mut().zip(named) {
            let alike = words.iter_mut().filter(|own| own.likeness == Likeness::Alike);
            for word in alike.filter(|own| own.word == *name) {
                word.likeness = Likeness::Unmatched;
            }
        }
    }
    alignment
}

fn marked(words: &[AlignedWord], others: &[AlignedWord]) -> impl IntoView + use<> {
    let mark = |aligned: &AlignedWord| {
        let word = aligned.word.clone();
        let partner =
            others.get(aligned.partner).map(|other| format!("aligned with “{}”", other.word));
        let word = match aligned.likeness {
            Likeness::Same => word.into_any(),
            Likeness::Alike => view! { <u title=partner>{word}</u> }.into_any(),
            Likeness::Unmatched => view! { <mark>{word}</mark> }.into_any(),
        };
        (word, " ")
    };
    words.iter().map(mark).collect_view()
}
