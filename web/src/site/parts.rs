//! Small pieces that several pages show.

use leptos::prelude::*;
use shared::Verdict;

use crate::browser::take_chosen_files;

pub fn percentage(share: f64) -> String {
    format!("{}%", (100.0 * share).round() as u32)
}

/// "1 group", "12,345 groups".
pub fn counted(count: usize, noun: &str) -> String {
    let mut digits = count.to_string();
    for place in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(place, ',');
    }
    format!("{digits} {noun}{}", if count == 1 { "" } else { "s" })
}

/// So that a cell of any length cannot take over the page.
pub fn beginning(text: &str) -> String {
    text.char_indices()
        .nth(300)
        .map_or_else(|| text.into(), |(end, _)| format!("{}…", &text[..end]))
}

#[component]
pub fn Bar(share: f64) -> impl IntoView {
    view! { <div class="bar"><div style:width=percentage(share)></div></div> }
}

#[component]
pub fn Badge(verdict: Verdict, probability: f64) -> impl IntoView {
    view! { <span class=format!("badge {}", verdict.name())>{verdict.name()} " · " {percentage(probability)}</span> }
}

#[component]
pub fn Alert(message: String) -> impl IntoView {
    view! { <p class="failure" role="alert">{message}</p> }
}

#[component]
pub fn FileButton(
    label: &'static str,
    multiple: bool,
    on_files: impl Fn(Vec<web_sys::File>) + 'static,
) -> impl IntoView {
    view! {
        <label class="button primary">
            {label}
            <input type="file" class="unseen" multiple=multiple on:change=move |event| on_files(take_chosen_files(&event)) />
        </label>
    }
}
