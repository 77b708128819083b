//! Every group of duplicates, and the decisions that have been made on them.

use leptos::prelude::*;
use shared::collection::Decision;

use super::{
    decisions::{Decisions, Rows, ordered},
    row,
    workspace::Workspace,
};
use crate::{
    client::{ReadDecisions, Row},
    live,
    parts::{FileButton, Folded, More, beginning, counted, percentage},
};

const FIRST_GROUPS: usize = 20;
const FIRST_MEMBERS: usize = 5;
const FIRST_DECISIONS: usize = 10;

#[component]
pub fn Duplicates(workspace: Workspace) -> impl IntoView {
    let (found, shown) = (workspace.found, RwSignal::new(FIRST_GROUPS));
    let count = Signal::derive(move || found.get().map_or(0, |found| found.groups.len()));
    let leaders = move || {
        let first = |groups: &[Vec<Row>]| {
            Vec::from_iter(groups.iter().take(shown.get()).map(|rows| rows[0].place()))
        };
        found.get().map(|found| first(&found.groups)).unwrap_or_default()
    };
    view! {
        <Decided workspace />
        <For each=leaders key=|leader| *leader children=move |leader| group(workspace, leader) />
        <More label="Show more groups" shown count />
    }
}

/// The group that the row at `leader` represents.
fn group(workspace: Workspace, leader: usize) -> Option<AnyView> {
    let rows = move || {
        let found = workspace.found.get()?;
        found.groups.iter().find(|rows| rows[0].place() == leader).cloned()
    };
    let (heading, shown) = (row::shown(&untrack(rows)?[0]), RwSignal::new(FIRST_MEMBERS));
    let count = Signal::derive(move || rows().map_or(0, |rows| rows.len() - 1));
    let member = move |place: usize| rows()?.into_iter().find(|row| row.place() == place);
    // In the file's order, since accepting one changes its score, and it must not move away.
    let places = move || {
        let mut places = Vec::from_iter(rows().iter().flatten().skip(1).map(Row::place));
        places.sort_unstable();
        places.truncate(shown.get());
        places
    };
    let item = move |place: usize| {
        let row = untrack(|| member(place))?;
        Some(view! {
            <li>
                <div>{row::shown(&row)}</div>
                <div class="decision" role="group" aria-label=format!("The match of row {}", row.id())>
                    <span>{move || member(place).map(|row| percentage(row.score()))}</span>
                    {buttons(workspace.decisions, ordered(leader, place))}
                </div>
            </li>
        })
    };
    let card = view! {
        <div class="card group">
            <ol class="rows">
                <li><div>{heading}</div> <span class="badge">{move || counted(count.get() + 1, "question")}</span></li>
                <For each=places key=|place| *place children=item />
            </ol>
            <More label="Show more of this group" shown count />
        </div>
    };
    Some(card.into_any())
}

/// Pressing one again takes the decision back.
fn buttons(decisions: Decisions, rows: Rows) -> AnyView {
    let button = move |(is_accepted, label): (bool, &'static str)| {
        let is_pressed = move || decisions.on(rows) == Some(is_accepted);
        let toggle = move |_| match is_pressed() {
            true => decisions.take_back(rows),
            false => decisions.decide(rows, is_accepted),
        };
        view! { <button type="button" aria-pressed=move || is_pressed().to_string() on:click=toggle>{label}</button> }
    };
    [(true, "Accept"), (false, "Reject")].map(button).into_any()
}

/// The decisions as a file, and as a list, where a rejected match can still be found.
#[component]
fn Decided(workspace: Workspace) -> impl IntoView {
    let Workspace { questions, decisions, .. } = workspace;
    let save = move |_| {
        let (Some(rows), all) = (questions.collection(), decisions.all()) else { return };
        workspace.download("decisions.csv".into(), async move |_| rows.save_decisions(&all).await);
    };
    let open = move |files: Vec<web_sys::File>| {
        let (Some(rows), Some(file)) = (questions.collection(), files.into_iter().next()) else {
            return;
        };
        let read = async move |_| rows.read_decisions(&file).await;
        workspace.saving.start(read, move |read| {
            workspace.outcome.set(read.map(|ReadDecisions { decisions: read, mut notices }| {
                decisions.add(&read);
                notices.insert(0, format!("Added {}.", counted(read.len(), "decision")));
                notices
            }));
        });
    };
    let summary = move || format!("Your {}", counted(decisions.count(), "decision"));
    view! {
        <div class="buttons">
            <button type="button" disabled=move || decisions.count() == 0 on:click=save>"Download the decisions"</button>
            <FileButton label="Open decisions" on_files=open />
        </div>
        <Folded summary=summary.into_any()><DecisionList workspace /></Folded>
    }
}

/// The latest first.
#[component]
fn DecisionList(workspace: Workspace) -> impl IntoView {
    let (decisions, shown) = (workspace.decisions, RwSignal::new(FIRST_DECISIONS));
    let listed = live::follow(move || {
        let latest = Vec::from_iter(decisions.all().into_iter().rev().take(shown.get()));
        let places = Vec::from_iter(latest.iter().flat_map(|own| [own.first, own.second]));
        let collection = workspace.questions.collection()?;
        Some(async move { (latest, collection.rows(&places).await.unwrap_or_default()) })
    });
    let item = move |(Decision { first, second, duplicate }, rows): (Decision, &[Row])| {
        let question = |row: &Row| view! { <p dir="auto">{beginning(&row.question())}</p> };
        view! {
            <li>
                <div>{rows.iter().map(question).collect_view()}</div>
                <div class="decision">
                    {if duplicate { "The same" } else { "Different" }}
                    <button type="button" on:click=move |_| decisions.take_back(ordered(first, second))>"Take back"</button>
                </div>
            </li>
        }
    };
    let items = move || {
        let (latest, rows) = listed.get()?;
        Some(latest.into_iter().zip(rows.chunks(2)).map(item).collect_view())
    };
    view! {
        <ol class="rows">{items}</ol>
        <More label="Show more decisions" shown count=Signal::derive(move || decisions.count()) />
    }
}
