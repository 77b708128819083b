//! Two questions, and an answer as you type.

mod answer;
mod features;
mod links;

use leptos::{prelude::*, task::spawn_local};
use shared::{
    Comparison,
    text::{MAX_CHARACTERS, check_length},
};
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;
use web_sys::UrlSearchParams;

use crate::{
    browser::{fragment, take_long_paste},
    client::Failure,
    live::{self, Local},
    models::{ModelMenu, Models},
    parts::Alert,
};
use answer::{Explanation, Headline};

const EXAMPLES: [(&str, [&str; 2]); 5] = [
    ("Reworded", ["Why is ice slippery?", "What makes ice so slippery?"]),
    ("A typo", ["How do I renew my passport?", "how do i renew my pasport"]),
    ("A negation", ["Which plants are safe for cats?", "Which plants are not safe for cats?"]),
    (
        "Swapped roles",
        ["How do I convert miles to kilometres?", "How do I convert kilometres to miles?"],
    ),
    ("Unrelated", ["When is the next eclipse?", "How do I descale a kettle?"]),
];
/// Their names in a link's fragment, which a browser never sends to the host.
const LINK_KEYS: [&str; 2] = ["first", "second"];
/// The model reads much less than this.
const KEPT_OF_A_PASTE: usize = 10 * MAX_CHARACTERS;

#[derive(Clone, Copy)]
pub struct Pair {
    models: Models,
    questions: [RwSignal<String>; 2],
    answer: Local<Option<Result<Comparison, Failure>>>,
}

impl Pair {
    pub fn new(models: Models) -> Self {
        let questions = [(); 2].map(|()| RwSignal::new(String::new()));
        let answer = live::follow(move || {
            let ([first, second], model) = (questions.map(|own| own.get()), models.current.get()?);
            let is_blank = first.trim().is_empty() || second.trim().is_empty();
            (!is_blank).then_some(async move { model.explain(&first, &second).await })
        });
        // Once a link's text has been changed, Back must not bring it back over what was typed.
        Effect::new(move || {
            let is_changed = |(typed, linked): (String, Option<String>)| {
                linked.is_some_and(|linked| linked != typed)
            };
            let typed = questions.map(|question| question.get());
            if typed.into_iter().zip(linked_texts(&fragment())).any(is_changed)
                && let Ok(history) = window().history()
            {
                history.replace_state_with_url(&JsValue::NULL, "", Some("#compare")).ok();
            }
        });
        Self { models, questions, answer }
    }

    pub fn take_from_link(self, fragment: &str) {
        for (question, text) in self.questions.into_iter().zip(linked_texts(fragment)) {
            text.into_iter().for_each(|text| question.set(text));
        }
    }

    fn link(self) -> Option<String> {
        let parameters = UrlSearchParams::new().ok()?;
        for (question, key) in self.questions.into_iter().zip(LINK_KEYS) {
            parameters.set(key, &question.read());
        }
        let address = location().href().ok()?;
        Some(format!("{}#{}", address.split('#').next()?, String::from(parameters.to_string())))
    }
}

fn linked_texts(fragment: &str) -> [Option<String>; 2] {
    let parameters = UrlSearchParams::new_with_str(fragment).ok();
    LINK_KEYS.map(|key| parameters.as_ref()?.get(key))
}

#[component]
pub fn ComparePage(pair: Pair) -> impl IntoView {
    let Pair { models, questions, answer } = pair;
    let has_no_model = move || models.current.read().is_none();
    let hint = |text: String| view! { <p class="hint">{text}</p> }.into_any();
    let status = move || match answer.get() {
        _ if has_no_model() && models.has_failed() => {
            hint("There is no answer without the model.".into())
        }
        _ if has_no_model() => hint("Loading the model…".into()),
        None => hint("Type two questions, or pick an example.".into()),
        Some(Err(failure)) => hint(format!("There is no answer: {}", failure.message)),
        Some(Ok(answer)) => view! { <Headline answer /> }.into_any(),
    };
    let example = move |(name, texts): (&'static str, [&'static str; 2])| {
        let fill = move |_| {
            questions.iter().zip(texts).for_each(|(question, text)| question.set(text.into()))
        };
        view! { <button type="button" on:click=fill>{name}</button> }
    };
    view! {
        <h1>"Do they ask the same thing?"</h1>
        <p class="lead">"Type two questions. A small model answers as you go, and shows why."</p>
        <div class="columns">
            <QuestionBox id="first" label="First question" text=questions[0] />
            <QuestionBox id="second" label="Second question" text=questions[1] />
        </div>
        <div class="card answer" role="status">{status}</div>
        <p class="hint">{move || models.own_file.read().is_some().then(|| format!("The answer comes from {}.", models.name()))}</p>
        <div class="buttons" role="group" aria-label="Examples">{EXAMPLES.map(example)}</div>
        <div class="buttons"><ModelMenu models /></div>
        {move || answer.get().and_then(Result::ok).map(|answer| view! { <Share pair /> <Explanation answer /> })}
    }
}

#[component]
fn QuestionBox(id: &'static str, label: &'static str, text: RwSignal<String>) -> impl IntoView {
    let refusal = RwSignal::new(None);
    let on_paste = move |event| {
        let Some(pasted) = take_long_paste(&event, KEPT_OF_A_PASTE) else { return };
        match check_length(&pasted) {
            Ok(()) => text.set(pasted.chars().take(KEPT_OF_A_PASTE).collect()),
            Err(error) => refusal.set(Some(format!("That was not pasted: {error}."))),
        }
    };
    // Some browsers check spelling by sending the text to a server.
    view! {
        <div>
            <label for=id>{label}</label>
            <textarea id=id rows="2" dir="auto" spellcheck="false" bind:value=text on:paste=on_paste on:keydown=move |_| refusal.set(None)></textarea>
            {move || refusal.get().map(|message| view! { <Alert message /> })}
        </div>
    }
}

/// The text goes into the address only when asked for, so it stays out of the browser's history.
#[component]
fn Share(pair: Pair) -> impl IntoView {
    let (shown, said) = (RwSignal::new(None::<String>), RwSignal::new(""));
    let share = move |_| {
        let Some(link) = pair.link() else { return };
        // A page that is not served over HTTPS has no clipboard, so the link is shown as well.
        let copying = window()
            .is_secure_context()
            .then(|| JsFuture::from(window().navigator().clipboard().write_text(&link)));
        shown.set(Some(link));
        spawn_local(async move {
            let is_copied = match copying {
                Some(copying) => copying.await.is_ok(),
                None => false,
            };
            said.try_set(if is_copied { "Copied." } else { "Copy it from this box:" });
        });
    };
    view! {
        <div class="buttons share">
            <button type="button" on:click=share>"Copy a link to this"</button>
            <span class="hint" aria-live="polite">{said}</span>
            {move || shown.get().map(|link| view! { <input type="text" readonly aria-label="Link to share" prop:value=link /> })}
        </div>
    }
}
