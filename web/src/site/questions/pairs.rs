//! A file of pairs, scored.

use leptos::prelude::*;
use shared::{
    scoring::{ScoredPair, Tally},
    table::Format,
};

use super::{
    downloads::{Downloads, LastOutcome},
    slot::Contents,
    workspace::Workspace,
};
use crate::{
    client::{Options, Saved, ScoredPairs},
    parts::{Badge, beginning},
};

#[component]
pub fn Pairs(workspace: Workspace, pairs: ScoredPairs) -> impl IntoView {
    let Tally { size, preview, .. } = pairs.tally;
    let shown = (preview.len() < size).then(|| format!("These are the first {}.", preview.len()));
    let row = |ScoredPair { first, second, probability, verdict }| {
        view! {
            <li>
                <div><p dir="auto">{beginning(&first)}</p><p dir="auto">{beginning(&second)}</p></div>
                <Badge verdict probability />
            </li>
        }
    };
    let save = move |format: Format, extension: &'static str| {
        let (Some(opened), Some(model)) =
            (workspace.questions.opened.get(), workspace.models.current.get())
        else {
            return;
        };
        workspace.download(format!("scored-pairs.{extension}"), async move |job: Options| {
            let file = match &opened.contents {
                Contents::Pairs(scored) if format == Format::Csv => scored.file.clone(),
                _ => opened.input.score(&model, job.format(format)).await?.file,
            };
            Ok(Saved { file, notices: Vec::new() })
        });
    };
    view! {
        <Downloads workspace label="Download the scores" save />
        <LastOutcome workspace />
        <p class="hint">{shown}</p>
        <ol class="rows">{preview.into_iter().map(row).collect_view()}</ol>
    }
}
