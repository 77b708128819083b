//! Where the questions come from: files, pasted text or the sample, and which of their columns.

use leptos::prelude::*;
use web_sys::DragEvent;

use super::Workspace;
use crate::{
    browser::{files, take_long_paste, text_file},
    parts::FileButton,
};

/// Written for this site, about a shop that does not exist.
const SAMPLE: &str = include_str!("../../../assets/sample-faq.csv");
/// A longer paste is opened at once, and never shown.
const SHOWN_PASTE_BYTES: usize = 50_000;
const PASTED: &str = "the pasted text";

#[component]
pub fn Source(workspace: Workspace) -> impl IntoView {
    let (pasted, is_over) = (RwSignal::new(String::new()), RwSignal::new(false));
    let open_text =
        move |name: &str, text: &str| workspace.open(text_file(name, text).into_iter().collect());
    let on_paste = move |event| {
        take_long_paste(&event, SHOWN_PASTE_BYTES)
            .into_iter()
            .for_each(|text| open_text(PASTED, &text))
    };

    // On the window, since a file dropped anywhere else would take the browser away from the page.
    let dragged = move |event: &DragEvent, is_still_over: bool| {
        let transfer = event
            .data_transfer()
            .filter(|transfer| transfer.types().includes(&"Files".into(), 0))?;
        event.prevent_default();
        is_over.set(is_still_over);
        Some(transfer)
    };
    let listeners = [
        window_event_listener(leptos::ev::dragover, move |event| drop(dragged(&event, true))),
        window_event_listener(leptos::ev::dragleave, move |event| drop(dragged(&event, false))),
        window_event_listener(leptos::ev::drop, move |event| {
            workspace.open(files(dragged(&event, false).and_then(|transfer| transfer.files())));
        }),
    ];
    on_cleanup(move || listeners.into_iter().for_each(WindowListenerHandle::remove));

    view! {
        <div class="card source" class:over=is_over>
            <div class="buttons">
                <FileButton label="Choose files" multiple=true on_files=move |files| workspace.open(files) />
                <button type="button" on:click=move |_| open_text("sample-faq.csv", SAMPLE)>"Try a sample FAQ"</button>
            </div>
            <p class="hint">
                "Or drop them here: CSV, Excel, JSON, Markdown, HTML, or one question a line. Up to 100,000 questions. A file of pairs gets scored."
            </p>
            <details>
                <summary>"Paste instead"</summary>
                <textarea aria-label="Pasted questions" rows="5" dir="auto" spellcheck="false" bind:value=pasted on:paste=on_paste></textarea>
                <div class="buttons">
                    <button type="button" on:click=move |_| open_text(PASTED, &pasted.read())>"Use this text"</button>
                </div>
            </details>
        </div>
    }
}

/// `chosen` is the question's column and perhaps its body's.
#[component]
pub fn ColumnChooser(
    workspace: Workspace,
    columns: Vec<String>,
    chosen: Vec<String>,
) -> impl IntoView {
    let menu = |place: usize, label: &'static str, blank: &'static str| {
        let option = |name: &String| {
            view! { <option value=name.clone() selected=chosen.get(place) == Some(name)>{name.clone()}</option> }
        };
        let mut choice = chosen.clone();
        let on_change = move |event| {
            choice.resize(2, String::new());
            choice[place] = event_target_value(&event);
            workspace
                .columns
                .set(choice.iter().take_while(|name| !name.is_empty()).cloned().collect());
        };
        view! {
            <label>
                {label}
                <select on:change=on_change><option value="">{blank}</option> {columns.iter().map(option).collect_view()}</select>
            </label>
        }
    };
    (columns.len() > 1).then(|| {
        view! {
            <div class="buttons">
                {menu(0, "Question column", "Choose…")}
                {(!chosen.is_empty()).then(|| menu(1, "Body column", "None"))}
            </div>
        }
    })
}
