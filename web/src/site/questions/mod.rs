//! The user's own questions: open them, search them, and review their groups.

mod groups;
mod source;
mod workspace;

use leptos::prelude::*;

use crate::{
    browser::{download, link_target},
    client::{Row, ScoredPair, ScoredPairs, Summary},
    parts::{Alert, Badge, beginning, counted},
};
use groups::Groups;
use source::{ColumnChooser, Source};
use workspace::Contents;
pub use workspace::Workspace;

#[component]
pub fn QuestionsPage(workspace: Workspace) -> impl IntoView {
    let contents = move || match workspace.contents.get() {
        Contents::Nothing => ().into_any(),
        Contents::Failed(failure) => view! {
            <Alert message=failure.message />
            <ColumnChooser workspace columns=failure.columns chosen=Vec::new() />
        }
        .into_any(),
        Contents::Questions(_, summary) => view! { <Opened workspace summary /> }.into_any(),
        Contents::Pairs(pairs, columns) => view! {
            <Pairs pairs />
            <p class="hint">"If it is one collection of questions instead, choose their column."</p>
            <ColumnChooser workspace columns chosen=Vec::new() />
        }
        .into_any(),
    };
    let is_reading = move || matches!(*workspace.contents.read(), Contents::Nothing);
    view! {
        <h1>"Your questions"</h1>
        <p class="lead">"Open a FAQ or an export. Search it as you type, and find its duplicates."</p>
        <Source workspace />
        <Show when=is_reading><Job workspace /></Show>
        {contents}
    }
}

/// The button is made once for a job, so that it can be pressed while the bar moves.
#[component]
fn Job(workspace: Workspace) -> impl IntoView {
    let job = workspace.job;
    let progress =
        move || job.get().map(|(_, progress)| progress).filter(|progress| progress.total > 0);
    let task = move || job.get().map(|(task, _)| task);
    view! {
        <Show when=move || job.read().is_some()>
            <div class="progress">
                {task}
                <progress aria-label=task max=move || progress().map(|at| at.total) value=move || progress().map(|at| at.done)></progress>
                <button type="button" on:click=move |_| workspace.cancel()>"Cancel"</button>
            </div>
        </Show>
    }
}

fn notices(notices: Vec<String>) -> impl IntoView {
    notices.into_iter().map(|notice| view! { <p class="note">{notice}</p> }).collect_view()
}

#[component]
fn Opened(workspace: Workspace, summary: Summary) -> impl IntoView {
    let names: Vec<String> =
        workspace.files.read_untracked().iter().map(web_sys::File::name).collect();
    let found = move || {
        workspace.matches.get().map(|matches| match matches {
            Ok(rows) if rows.is_empty() => {
                view! { <p class="hint">"Nothing close has been asked."</p> }.into_any()
            }
            Ok(rows) => {
                view! { <ol class="rows">{rows.into_iter().map(result).collect_view()}</ol> }
                    .into_any()
            }
            Err(failure) => view! { <Alert message=failure.message /> }.into_any(),
        })
    };
    view! {
        <section>
            <h2>{counted(summary.size, "question")} " in " {names.join(", ")}</h2>
            {notices(summary.notices)}
            <ColumnChooser workspace columns=summary.columns chosen=summary.chosen_columns />
            <label for="search">"Search"</label>
            <input id="search" type="search" dir="auto" spellcheck="false" autocomplete="off" maxlength="20000" placeholder="A question, or a few words of one" bind:value=workspace.query />
            <div id="results" aria-live="polite">{found}</div>
        </section>
        <Groups workspace thresholds=summary.thresholds />
    }
}

fn result(row: Row) -> impl IntoView {
    let notes = row.notes.iter().map(|note| note.message().into()).collect();
    let answer = row.fields.answer.as_deref().map(beginning);
    view! {
        <li>
            <div>{question(&row)} <p class="hint">{answer}</p> {notices(notes)}</div>
            {row.verdict.map(|verdict| view! { <Badge verdict probability=row.score /> })}
        </li>
    }
}

/// With its id, its link and the start of its body.
fn question(row: &Row) -> impl IntoView + use<> {
    let text = beginning(&row.question);
    let text = match row.url.as_deref().and_then(link_target) {
        Some(href) => view! { <a href=href target="_blank" rel="noreferrer">{text}</a> }.into_any(),
        None => text.into_any(),
    };
    view! {
        <p dir="auto"><span class="question">{text}</span> " " <code>"#" {beginning(&row.id)}</code></p>
        {row.body.as_deref().map(|body| view! { <p class="hint" dir="auto">{beginning(body)}</p> })}
    }
}

#[component]
fn Pairs(pairs: ScoredPairs) -> impl IntoView {
    let ScoredPairs { size, duplicates, preview, csv, .. } = pairs;
    let shown = (preview.len() < size).then(|| format!("These are the first {}.", preview.len()));
    let row = |ScoredPair { first, second, probability, verdict }| {
        view! {
            <li>
                <div><p dir="auto">{beginning(&first)}</p><p dir="auto">{beginning(&second)}</p></div>
                <Badge verdict probability />
            </li>
        }
    };
    view! {
        <section>
            <h2>{counted(size, "pair")} ", with " {counted(duplicates, "duplicate")}</h2>
            {notices(pairs.notices)}
            <div class="buttons">
                <button type="button" class="primary" on:click=move |_| download("scored-pairs.csv", &csv).unwrap_or_default()>"Download the scores"</button>
            </div>
            <p class="hint">{shown}</p>
            <ol class="rows">{preview.into_iter().map(row).collect_view()}</ol>
        </section>
    }
}
