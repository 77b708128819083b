//! What is asked most, as a ranked bar chart, and which of it a FAQ has no entry for.

use std::collections::BTreeMap;

use leptos::prelude::*;

use super::{
    job::JobBar,
    reading::{Opening, what_was_read},
    row,
    workspace::Workspace,
};
use crate::{
    client::Row,
    parts::{Bar, FileButton, Folded, More, beginning, counted, with_commas},
};

const FIRST_TOPICS: usize = 20;
const FIRST_MEMBERS: usize = 10;

/// The entry that is suggested most often for a topic's questions, if most of them get one at all.
fn entry_for(topic: &[Row], entries: &[Option<Row>]) -> Option<Row> {
    let suggested =
        Vec::from_iter(topic.iter().filter_map(|row| entries.get(row.place())?.as_ref()));
    let mut counts = BTreeMap::new();
    for entry in &suggested {
        *counts.entry(entry.place()).or_insert(0_usize) += 1;
    }
    let commonest = suggested.iter().rev().max_by_key(|entry| counts[&entry.place()])?;
    (2 * suggested.len() > topic.len()).then(|| (*commonest).clone())
}

#[component]
pub fn Topics(workspace: Workspace) -> impl IntoView {
    let (shown, gaps_only) = (RwSignal::new(FIRST_TOPICS), RwSignal::new(false));
    let chart = move || {
        let (found, entries) = (workspace.found.get()?, workspace.entries.get());
        let largest = found.groups.first().map_or(1, Vec::len);
        let mut topics = Vec::from_iter(
            found
                .groups
                .iter()
                .map(|rows| (rows, entries.as_deref().map(|entries| entry_for(rows, entries)))),
        );
        let gaps = topics.iter().filter(|(_, entry)| matches!(entry, Some(None))).count();
        let summary = entries.is_some().then(|| {
            format!(
                "The FAQ has no entry for {} of {}.",
                with_commas(gaps),
                counted(topics.len(), "topic")
            )
        });
        topics.retain(|(_, entry)| !(gaps_only.get() && matches!(entry, Some(Some(_)))));
        let count = topics.len().into();
        let bars =
            topics.into_iter().take(shown.get()).map(|(rows, entry)| topic(rows, largest, entry));
        Some(view! {
            <p id="gap-count">{summary}</p>
            <ol class="topics">{bars.collect_view()}</ol>
            <More label="Show more topics" shown count />
        })
    };
    view! {
        <Faq workspace />
        <h3>"What is asked most"</h3>
        <label class="field" hidden=move || workspace.entries.read().is_none()>
            <input type="checkbox" bind:checked=gaps_only /> "Only those with no entry"
        </label>
        {chart}
    }
}

/// `entry` is `None` while there is no FAQ.
fn topic(rows: &[Row], largest: usize, entry: Option<Option<Row>>) -> AnyView {
    let (size, shown) = (rows.len(), RwSignal::new(FIRST_MEMBERS));
    let is_gap = matches!(entry, Some(None));
    let entry = entry.map(|entry| match entry {
        Some(entry) => format!("In the FAQ: {}", beginning(&entry.question())),
        None => "No entry in the FAQ".into(),
    });
    let summary = view! {
        <span class="question" dir="auto">{beginning(&rows[0].question())}</span>
        <span class="size">{with_commas(size)} <span class="unseen">" questions"</span></span>
        <Bar share={size as f64 / largest as f64} />
        <span class="entry" dir="auto">{entry}</span>
    };
    let rows = StoredValue::new_local(rows.to_vec());
    let members = move || {
        let item = |row: &Row| view! { <li><div>{row::shown(row)}</div></li> };
        rows.read_value().iter().take(shown.get()).map(item).collect_view()
    };
    view! {
        <li class:gap=is_gap>
            <Folded summary=summary.into_any()>
                <ol class="rows">{members}</ol>
                <More label="Show more of this topic" shown count=size.into() />
            </Folded>
        </li>
    }
    .into_any()
}

#[component]
fn Faq(workspace: Workspace) -> impl IntoView {
    let faq = workspace.faq;
    let cancelled = move || {
        faq.close();
        workspace.say("Cancelled. The FAQ was closed.");
    };
    view! {
        <div class="card faq">
            <div class="buttons">
                <FileButton label="Open a FAQ beside these" multiple=true on_files=move |files| faq.open_files(files) />
                <button type="button" hidden=move || faq.opened.read().is_none() on:click=move |_| faq.close()>"Close the FAQ"</button>
                <p class="hint">"It shows which topics have no entry."</p>
            </div>
            <Opening files=faq />
            {move || faq.opened.get().map(|opened| what_was_read(faq, &opened))}
            <JobBar job=workspace.matching on_cancel=cancelled />
        </div>
    }
}
