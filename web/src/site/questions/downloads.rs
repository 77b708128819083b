//! The buttons that save a result, and what the last action had to say.

use leptos::prelude::*;
use shared::table::Format;

use super::{job::JobBar, workspace::Workspace};
use crate::parts::{Alert, Notices};

/// `save` takes a format and its extension.
#[component]
pub fn Downloads(
    workspace: Workspace,
    label: &'static str,
    #[prop(into)] save: Callback<(Format, &'static str)>,
) -> impl IntoView {
    view! {
        <div class="buttons">
            <button type="button" class="primary" on:click=move |_| save.run((Format::Csv, "csv"))>{label} " as CSV"</button>
            <button type="button" on:click=move |_| save.run((Format::Xlsx, "xlsx"))>"Download a workbook"</button>
        </div>
        <JobBar job=workspace.saving on_cancel=move || workspace.say("Cancelled. No file was made.") />
    }
}

#[component]
pub fn LastOutcome(workspace: Workspace) -> impl IntoView {
    let outcome = move || match workspace.outcome.get() {
        Ok(notices) => view! { <Notices notices /> }.into_any(),
        Err(failure) => view! { <Alert message=failure.message /> }.into_any(),
    };
    view! { <div aria-live="polite">{outcome}</div> }
}
