//! Results that follow what is being typed.

use leptos::prelude::*;
use shared::collection::Match;

use super::{row, workspace::Workspace};
use crate::{
    client::Row,
    parts::{Alert, Badge, Notices, beginning},
};

#[component]
pub fn Search(workspace: Workspace) -> impl IntoView {
    let found = move || {
        workspace.matches.get().map(|matches| match matches {
            Ok(rows) if rows.is_empty() => {
                view! { <p class="hint">"Nothing close has been asked."</p> }.into_any()
            }
            Ok(rows) => {
                view! { <ol class="rows">{rows.iter().map(result).collect_view()}</ol> }.into_any()
            }
            Err(failure) => view! { <Alert message=failure.message /> }.into_any(),
        })
    };
    view! {
        <section>
            <h2><label for="search">"Search"</label></h2>
            <input id="search" type="search" dir="auto" spellcheck="false" autocomplete="off" maxlength="20000" placeholder="A question, or a few words of one" bind:value=workspace.query />
            <div id="results" aria-live="polite">{found}</div>
        </section>
    }
}

fn result(found: &Row) -> Option<AnyView> {
    let Match { probability, verdict, notes, passage, .. } = found.judged()?;
    let notices = notes.iter().map(|note| note.message().into()).collect();
    let passage = passage.or_else(|| found.answer().as_deref().map(beginning));
    let result = view! {
        <li>
            <div>{row::shown(found)} <p class="hint" dir="auto">{passage}</p> <Notices notices /></div>
            <Badge verdict probability />
        </li>
    };
    Some(result.into_any())
}
