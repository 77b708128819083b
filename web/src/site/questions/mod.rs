//! The user's own questions: open them, search them, and review their groups.
//!
//! `workspace`, `slot`, `decisions` and `job` hold the state, which outlives the page. The rest show it.

mod decisions;
mod downloads;
mod duplicates;
mod groups;
mod job;
mod pairs;
mod reading;
mod review;
mod row;
mod search;
mod slot;
mod source;
mod topics;
mod workspace;

use leptos::prelude::*;

use crate::parts::counted;
use groups::Groups;
use pairs::Pairs;
use reading::{Opening, what_was_read};
use search::Search;
use slot::Contents;
use source::Source;
pub use workspace::Workspace;

#[component]
pub fn QuestionsPage(workspace: Workspace) -> impl IntoView {
    let questions = workspace.questions;
    questions.restore();
    workspace.faq.restore();
    let contents = move || {
        let opened = questions.opened.get()?;
        let (title, tools) = match &opened.contents {
            Contents::Questions(_, summary) => (
                format!(
                    "{} in {}",
                    counted(summary.size, "question"),
                    opened.input.names().join(", ")
                ),
                view! { <Search workspace /> <Groups workspace thresholds=summary.thresholds /> }
                    .into_any(),
            ),
            Contents::Pairs(pairs) => (
                format!(
                    "{}, with {}",
                    counted(pairs.tally.size, "pair"),
                    counted(pairs.tally.duplicates, "duplicate")
                ),
                view! { <Pairs workspace pairs=(**pairs).clone() /> }.into_any(),
            ),
        };
        Some(
            view! { <section><h2>{title}</h2> {what_was_read(questions, &opened)}</section> {tools} },
        )
    };
    view! {
        <h1>"Your questions"</h1>
        <p class="lead">"Open a FAQ or an export. Search it as you type, review its duplicates, and see what is asked most."</p>
        <Source workspace />
        <Opening files=questions />
        {contents}
    }
}
