//! The groups, for the user to accept or reject match by match, and to download.

use leptos::{prelude::*, task::spawn_local};
use shared::{
    collection::Criterion,
    model::Thresholds,
    table::{Format, TableWriter},
};

use super::{Contents, Job, Workspace, question, workspace::Decision};
use crate::{
    browser::{download, text_file},
    client::{Group, Options, Row},
    parts::{counted, percentage},
};

const GROUPS_AT_ONCE: usize = 20;
const FIRST_ROWS: usize = 6;
const MORE_ROWS: usize = 50;

#[component]
pub fn Groups(workspace: Workspace, thresholds: Thresholds) -> impl IntoView {
    let Workspace { criterion, groups, .. } = workspace;
    let threshold = move || {
        let Criterion { threshold, related } = criterion.get();
        threshold.unwrap_or(if related { thresholds.related } else { thresholds.duplicate })
    };
    let mode = move |(related, label): (bool, &'static str)| {
        let choose = move |_| criterion.set(Criterion { related, threshold: None });
        view! { <label><input type="radio" name="mode" prop:checked=move || criterion.get().related == related on:change=choose /> {label}</label> }
    };
    let slide = move |event| criterion.write().threshold = event_target_value(&event).parse().ok();
    let is_stale = move || {
        workspace.job.read().is_none()
            && groups.read().as_ref().is_none_or(|(_, found_by)| *found_by != criterion.get())
    };
    view! {
        <section>
            <h2>"Groups"</h2>
            <div class="controls">
                <fieldset>
                    <legend class="unseen">"Group by"</legend>
                    {[(false, "Duplicates"), (true, "Topics")].map(mode)}
                </fieldset>
                <label for="threshold">"Threshold"</label>
                <input id="threshold" type="range" min="0.05" max="1" step="0.01" prop:value=threshold on:input=slide />
                <span aria-hidden="true">{move || percentage(threshold())}</span>
            </div>
            <Job workspace />
            <Show when=is_stale>
                <div class="buttons"><button type="button" on:click=move |_| criterion.notify()>"Find the groups"</button></div>
            </Show>
            {move || groups.get().map(|(groups, found_by)| view! { <Found workspace groups found_by /> })}
        </section>
    }
}

#[component]
fn Found(workspace: Workspace, groups: Vec<Group>, found_by: Criterion) -> impl IntoView {
    let (count, rows) = (groups.len(), groups.iter().map(Group::size).sum::<usize>());
    let (groups, shown) = (StoredValue::new_local(groups), RwSignal::new(GROUPS_AT_ONCE));
    let has_labels = move || workspace.decisions.read().keys().any(|&(is_topic, ..)| !is_topic);
    let card = move |place: usize| {
        view! { <GroupCard workspace group=groups.read_value()[place].clone() is_topic=found_by.related /> }
    };
    view! {
        <p id="group-count" role="status">{counted(count, "group")} ", holding " {counted(rows, "question")} "."</p>
        <div class="buttons">
            <button type="button" class="primary" on:click=move |_| download_groups(workspace, found_by)>"Download the result"</button>
            <button type="button" disabled=move || !has_labels() on:click=move |_| download_decisions(workspace)>"Download the decisions"</button>
        </div>
        <p class="hint">
            "The result has every row with its group, and a rejected row stands alone. Decisions on duplicates are labelled pairs for "
            <code>"train --from"</code> "."
        </p>
        <For each=move || 0..count.min(shown.get()) key=|place| *place children=card />
        <Show when=move || { shown.get() < count }>
            <div class="buttons"><button type="button" on:click=move |_| *shown.write() += GROUPS_AT_ONCE>"Show more groups"</button></div>
        </Show>
    }
}

#[component]
fn GroupCard(workspace: Workspace, group: Group, is_topic: bool) -> impl IntoView {
    let (size, shown) = (group.size(), RwSignal::new(FIRST_ROWS));
    let (leader, group) = (group.first_rows(1).pop()?, StoredValue::new_local(group));
    let heading = question(&leader);
    let members = move || group.read_value().first_rows(shown.get()).into_iter().skip(1);
    Some(view! {
        <div class="card group">
            <ol class="rows">
                <li><div>{heading}</div> <span class="badge">{counted(size, "question")}</span></li>
                <For each=members key=|row| row.row children=move |row| member(workspace, &leader, &row, is_topic) />
            </ol>
            <Show when=move || { shown.get() < size }>
                <button type="button" on:click=move |_| *shown.write() += MORE_ROWS>"Show more of this group"</button>
            </Show>
        </div>
    })
}

fn member(workspace: Workspace, leader: &Row, row: &Row, is_topic: bool) -> impl IntoView + use<> {
    let (decisions, key) = (workspace.decisions, (is_topic, leader.row, row.row));
    let is = move |accepted: bool| {
        decisions.read().get(&key).is_some_and(|own| own.is_accepted == accepted)
    };
    let whole = |row: &Row| {
        format!("{} {}", row.question, row.body.as_deref().unwrap_or_default())
            .trim_end()
            .to_owned()
    };
    let button = |(is_accepted, label): (bool, &'static str)| {
        let decision = Decision { questions: [whole(leader), whole(row)], is_accepted };
        // Pressing it again takes the decision back.
        let toggle = move |_| match is(is_accepted) {
            true => drop(decisions.write().remove(&key)),
            false => drop(decisions.write().insert(key, decision.clone())),
        };
        view! { <button type="button" aria-pressed=move || is(is_accepted).to_string() on:click=toggle>{label}</button> }
    };
    view! {
        <li class:rejected=move || is(false)>
            <div>{question(row)}</div>
            <div class="decision" role="group" aria-label=format!("The match of row {}", row.id)>
                <span>{percentage(row.score)}</span>
                {[(true, "Accept"), (false, "Reject")].map(button)}
            </div>
        </li>
    }
}

fn download_groups(workspace: Workspace, found_by: Criterion) {
    let Contents::Questions(collection, _) = workspace.contents.get() else { return };
    let decisions = workspace.decisions.read();
    let rejected = decisions
        .iter()
        .filter(|((is_topic, ..), own)| *is_topic == found_by.related && !own.is_accepted);
    let options = Options::default()
        .criterion(found_by)
        .rejected(rejected.map(|(&(_, leader, row), _)| [leader, row]));
    spawn_local(async move {
        match collection.csv(options).await {
            Ok(csv) => download("groups.csv", &csv).unwrap_or_default(),
            Err(failure) => workspace.contents.set(Contents::Failed(failure)),
        }
    });
}

fn download_decisions(workspace: Workspace) {
    let mut bytes = Vec::new();
    let header = ["question1", "question2", "is_duplicate"];
    let Ok(mut table) = TableWriter::new(&mut bytes, Format::Csv, header) else { return };
    let mut csv = table.rows();
    for (_, decision) in workspace.decisions.read().iter().filter(|((is_topic, ..), _)| !is_topic) {
        decision.questions.iter().for_each(|question| csv.text(question));
        csv.number(decision.is_accepted.into());
        csv.end_row();
    }
    table.write(csv).unwrap_or_default();
    // The mark tells Excel that it is UTF-8.
    let text = format!("\u{feff}{}", String::from_utf8_lossy(&bytes));
    text_file("decisions.csv", &text).and_then(|file| download("decisions.csv", &file));
}
