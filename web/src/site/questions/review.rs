//! One match at a time, the most doubtful first, decided by keyboard.

use leptos::prelude::*;
use web_sys::KeyboardEvent;

use super::{
    decisions::{Rows, ordered},
    row,
    workspace::Workspace,
};
use crate::parts::{percentage, with_commas};

#[derive(Clone, Copy)]
enum Action {
    Decide(bool),
    Skip,
    Undo,
}

/// With their keys.
const ACTIONS: [(Action, &str, &str); 4] = [
    (Action::Decide(true), "Y", "Yes, the same"),
    (Action::Decide(false), "N", "No, different"),
    (Action::Skip, "S", "Skip"),
    (Action::Undo, "U", "Undo"),
];

/// A member that has no decision with its representative yet.
#[derive(Clone, Copy, PartialEq)]
struct Doubt {
    score: f64,
    leader: usize,
    member: usize,
}

impl Doubt {
    fn rows(&self) -> Rows {
        ordered(self.leader, self.member)
    }
}

/// A score of 1 is a copy, or follows from what was accepted, so it needs no review.
fn doubts(workspace: Workspace) -> Vec<Doubt> {
    let mut doubts = Vec::new();
    for rows in workspace.found.get().iter().flat_map(|found| &found.groups) {
        let leader = rows[0].place();
        let members =
            rows[1..].iter().map(|row| Doubt { score: row.score(), leader, member: row.place() });
        doubts.extend(
            members.filter(|own| own.score < 1.0 && workspace.decisions.on(own.rows()).is_none()),
        );
    }
    doubts.sort_unstable_by(|a, b| a.score.total_cmp(&b.score).then(a.member.cmp(&b.member)));
    doubts
}

#[component]
pub fn Review(workspace: Workspace) -> impl IntoView {
    let Workspace { decisions, found, criterion, .. } = workspace;
    let queue = Memo::new(move |_| doubts(workspace));
    // The groups are found again after each decision, which must not change the match being read.
    let pinned = RwSignal::new(None::<Rows>);
    Effect::new(move || criterion.with(|_| pinned.set(None)));
    let place = move || queue.read().iter().position(|own| Some(own.rows()) == pinned.get());
    let current = Memo::new(move |_| queue.read().get(place().unwrap_or(0)).copied());

    let act = move |action: Action| {
        let next = queue.read().get(place().unwrap_or(0) + 1).map(Doubt::rows);
        match (action, current.get()) {
            (Action::Undo, _) => pinned.set(decisions.undo()),
            (Action::Skip, _) => pinned.set(next),
            (Action::Decide(is_same), Some(doubt)) => {
                pinned.set(next);
                decisions.decide(doubt.rows(), is_same);
            }
            (Action::Decide(_), None) => {}
        }
    };
    let on_key = move |event: KeyboardEvent| {
        let is_plain = !(event.repeat() || event.ctrl_key() || event.meta_key() || event.alt_key());
        let pressed = ACTIONS.into_iter().find(|(_, key, _)| event.key().eq_ignore_ascii_case(key));
        if let Some((action, ..)) = pressed.filter(|_| is_plain) {
            event.prevent_default();
            act(action);
        }
    };
    let button = move |(action, key, label): (Action, &'static str, &'static str)| {
        view! { <button type="button" aria-keyshortcuts=key on:click=move |_| act(action)>{label} " " <kbd aria-hidden="true">{key}</kbd></button> }
    };
    let pair = move || {
        let (Doubt { score, leader, member }, found) = (current.get()?, found.get_untracked()?);
        let rows = found.groups.iter().find(|rows| rows[0].place() == leader)?;
        let member = rows.iter().find(|row| row.place() == member)?;
        Some(view! {
            <p class="hint">"Do these ask the same thing? The model says " {percentage(score)} "."</p>
            <div class="columns"><div>{row::shown(&rows[0])}</div> <div>{row::shown(member)}</div></div>
        })
    };
    let left = move || match queue.read().len() {
        0 => "Nothing is left to review".into(),
        count => format!("{} left to review", with_commas(count)),
    };
    view! {
        <div id="review" class="card" role="group" aria-label="Review" tabindex="0" on:keydown=on_key>
            <h3>{left}</h3>
            <div class="buttons">{ACTIONS.map(button)}</div>
            <div aria-live="polite">{pair}</div>
            <p class="note">"Click this box or tab to it, and the keys work. The most doubtful come first, and exact copies need no review."</p>
        </div>
    }
}
