//! How the rows are grouped, and the result: duplicates to review, or topics.

use leptos::prelude::*;
use shared::{collection::Criterion, model::Thresholds, table::Format};

use super::{
    downloads::{Downloads, LastOutcome},
    duplicates::Duplicates,
    job::JobBar,
    review::Review,
    topics::Topics,
    workspace::Workspace,
};
use crate::{
    client::Options,
    parts::{counted, percentage},
};

#[component]
pub fn Groups(workspace: Workspace, thresholds: Thresholds) -> impl IntoView {
    let Workspace { criterion, found, grouping, .. } = workspace;
    let threshold = move || {
        let Criterion { threshold, related } = criterion.get();
        threshold.unwrap_or(if related { thresholds.related } else { thresholds.duplicate })
    };
    let mode = move |(related, label): (bool, &'static str)| {
        let choose = move |_| workspace.choose(Criterion { related, threshold: None });
        view! { <label><input type="radio" name="mode" prop:checked=move || criterion.get().related == related on:change=choose /> {label}</label> }
    };
    let slide = move |event| {
        let threshold = event_target_value(&event).parse().ok();
        workspace.choose(Criterion { threshold, ..criterion.get() });
    };
    let meaning = move || match criterion.read().related {
        true => {
            "A higher threshold gives more topics, and narrower ones. Click a topic to see its questions."
        }
        false => {
            "A question joins a group when the model is at least this sure that it is a duplicate."
        }
    };
    // The views are made once for each mode, so that a decision leaves the focus where it is.
    let shows_topics = Memo::new(move |_| found.get().map(|found| found.criterion.related));
    let result = move || {
        let are_topics = shows_topics.get()?;
        let list = match are_topics {
            true => view! { <Topics workspace /> }.into_any(),
            false => view! { <Review workspace /> <Duplicates workspace /> }.into_any(),
        };
        Some(view! { <Totals workspace are_topics /> {list} })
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
            <p class="hint">{meaning}</p>
            <JobBar job=grouping on_cancel=move || workspace.give_up_grouping() />
            <LastOutcome workspace />
            <Show when=move || found.read().is_none() && !grouping.is_running()>
                <div class="buttons"><button type="button" on:click=move |_| workspace.choose(criterion.get())>"Find the groups"</button></div>
            </Show>
            {result}
        </section>
    }
}

/// The counts, and the download that agrees with them.
#[component]
fn Totals(workspace: Workspace, are_topics: bool) -> impl IntoView {
    let noun = if are_topics { "topic" } else { "group" };
    let counts = move || {
        let groups = &workspace.found.get()?.groups;
        let rows = groups.iter().map(Vec::len).sum();
        Some(format!("{}, holding {}.", counted(groups.len(), noun), counted(rows, "question")))
    };
    let save = move |format: Format, extension: &'static str| {
        let (Some(found), Some(rows)) = (workspace.found.get(), workspace.questions.collection())
        else {
            return;
        };
        let decisions = workspace.decisions_for(found.criterion);
        let faq = workspace.faq.collection().filter(|_| are_topics);
        workspace.download(format!("{noun}s.{extension}"), async move |job: Options| {
            let options = job.criterion(found.criterion).decisions(&decisions).against(faq);
            rows.save(options.format(format)).await
        });
    };
    view! {
        <p id="group-count" role="status">{counts}</p>
        <Downloads workspace label="Download the result" save />
    }
}
