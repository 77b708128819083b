//! Where the questions come from: files, pasted text or the sample.

use leptos::prelude::*;
use web_sys::DragEvent;

use super::workspace::Workspace;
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
    let open = move |files| workspace.questions.open_files(files);
    let open_text = move |name: &str, text: &str| open(text_file(name, text).into_iter().collect());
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
            open(files(dragged(&event, false).and_then(|transfer| transfer.files())));
        }),
    ];
    on_cleanup(move || listeners.into_iter().for_each(WindowListenerHandle::remove));

    view! {
        <div class="card source" class:over=is_over>
            <div class="buttons">
                <FileButton label="Choose files" multiple=true primary=true on_files=open />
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
            <Keeping workspace />
        </div>
    }
}

/// Says what this browser keeps, and offers to forget it.
#[component]
fn Keeping(workspace: Workspace) -> impl IntoView {
    let Workspace { questions, faq, decisions, .. } = workspace;
    let is_kept = move || questions.is_kept.get() && faq.is_kept.get() && decisions.are_kept.get();
    let forget = move |_| {
        let question = "Forget the files, and every match that you accepted or rejected?";
        if decisions.count() == 0 || window().confirm_with_message(question) == Ok(true) {
            workspace.forget();
        }
    };
    let promise = move || match is_kept() {
        true => "Your files, columns and decisions are kept in this browser, and go nowhere else.",
        false => {
            "This browser has no room for your work, or keeps nothing. Download your decisions before you leave."
        }
    };
    view! {
        <div class="buttons keeping">
            <p class="hint" class:warning=move || !is_kept() aria-live="polite">{promise}</p>
            <button type="button" on:click=forget>"Forget them"</button>
        </div>
    }
}
