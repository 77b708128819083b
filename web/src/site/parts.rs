//! Small pieces that several pages show.

use leptos::prelude::*;
use shared::Verdict;

use crate::browser::take_chosen_files;

pub fn percentage(share: f64) -> String {
    format!("{}%", (100.0 * share).round() as u32)
}

pub fn with_commas(count: usize) -> String {
    let mut digits = count.to_string();
    for place in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(place, ',');
    }
    digits
}

/// "1 group", "12,345 groups".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", with_commas(count), if count == 1 { "" } else { "s" })
}

/// So that a cell of any length cannot take over the page.
pub fn beginning(text: &str) -> String {
    text.char_indices()
        .nth(300)
        .map_or_else(|| text.into(), |(end, _)| format!("{}…", &text[..end]))
}

#[component]
pub fn Bar(share: f64) -> impl IntoView {
    view! { <span class="bar"><span style:width=percentage(share)></span></span> }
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
pub fn Notices(notices: Vec<String>) -> impl IntoView {
    notices.into_iter().map(|notice| view! { <p class="note">{notice}</p> }).collect_view()
}

/// Makes its contents only once it is opened.
#[component]
pub fn Folded(summary: AnyView, children: ChildrenFn) -> impl IntoView {
    let was_opened = RwSignal::new(false);
    view! {
        <details on:toggle=move |_| was_opened.set(true)>
            <summary>{summary}</summary>
            {move || was_opened.get().then(|| children())}
        </details>
    }
}

/// Offers more of a list of `count`, of which `shown` are on the page.
#[component]
pub fn More(label: &'static str, shown: RwSignal<usize>, count: Signal<usize>) -> impl IntoView {
    const STEP: usize = 50;
    view! {
        <button type="button" class="more" hidden=move || { shown.get() >= count.get() } on:click=move |_| *shown.write() += STEP>{label}</button>
    }
}

#[component]
pub fn FileButton(
    label: &'static str,
    #[prop(optional)] multiple: bool,
    #[prop(optional)] primary: bool,
    on_files: impl Fn(Vec<web_sys::File>) + 'static,
) -> impl IntoView {
    view! {
        <label class="button" class:primary=primary>
            {label}
            <input type="file" class="unseen" multiple=multiple on:change=move |event| on_files(take_chosen_files(&event)) />
        </label>
    }
}
