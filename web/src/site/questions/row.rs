//! One of the user's rows, wherever it is shown.

use leptos::prelude::*;

use crate::{
    browser::link_target,
    client::Row,
    parts::{Folded, beginning},
};

/// Its question with its link and id, the start of its body, and its other cells a click away.
pub fn shown(row: &Row) -> AnyView {
    let text = beginning(&row.question());
    let text = match row.url().as_deref().and_then(link_target) {
        Some(href) => view! { <a href=href target="_blank" rel="noreferrer">{text}</a> }.into_any(),
        None => text.into_any(),
    };
    let stored = StoredValue::new_local(row.clone());
    let id = view! { <span class="unseen">"All cells of "</span> "#" {beginning(&row.id())} };
    view! {
        <p class="question" dir="auto">{text}</p>
        <p class="hint" dir="auto">{row.body().as_deref().map(beginning)}</p>
        <div class="cells"><Folded summary=id.into_any()>{cells(&stored.read_value())}</Folded></div>
    }
    .into_any()
}

fn cells(row: &Row) -> AnyView {
    let cell = |[name, text]: [String; 2]| {
        (!text.is_empty()).then(|| view! { <dt>{name}</dt> <dd dir="auto">{text}</dd> })
    };
    view! { <dl tabindex="0">{row.cells().into_iter().map(cell).collect_view()}</dl> }.into_any()
}
