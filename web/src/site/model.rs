//! What the model file says about itself, and a way to load another.

use leptos::{prelude::*, task::spawn_local};
use shared::model::{Behaviour, Bin, Card, Quality};

use crate::{
    app::CurrentModel,
    client::Model,
    parts::{Alert, Bar, FileButton, counted, percentage},
};

/// `own_model` is the name of the user's file, while that is the one in use.
#[component]
pub fn ModelPage(model: CurrentModel, own_model: RwSignal<Option<String>>) -> impl IntoView {
    let refusal = RwSignal::new(None);
    let switch_to = move |file: Option<web_sys::File>| {
        spawn_local(async move {
            let name = file.as_ref().map(web_sys::File::name);
            let loaded = Model::load(file, |_| {}).await;
            refusal.try_set(loaded.as_ref().err().map(|failure| failure.message.clone()));
            if let Ok(loaded) = loaded {
                model.write().replace(loaded).inspect(Model::close);
                own_model.set(name);
            }
        });
    };
    let choose =
        move |files: Vec<web_sys::File>| files.into_iter().for_each(|file| switch_to(Some(file)));
    let card = move || match model.get()?.card() {
        Ok(card) => Some(view! { <Report card /> }.into_any()),
        Err(failure) => Some(view! { <Alert message=failure.message /> }.into_any()),
    };
    view! {
        <h1>"The model"</h1>
        <p class="lead">
            "Every figure here is read from the file of "
            <strong>{move || own_model.get().unwrap_or_else(|| "this site's model".into())}</strong> "."
        </p>
        <div class="buttons">
            <FileButton label="Load a model that you trained" multiple=false on_files=choose />
            <Show when=move || own_model.read().is_some()>
                <button type="button" on:click=move |_| switch_to(None)>"Go back to this site's model"</button>
            </Show>
        </div>
        {move || refusal.get().map(|message| view! { <Alert message /> })}
        {card}
    }
}

#[component]
fn Report(card: Card) -> impl IntoView {
    let setting = |(name, value): (&String, &serde_json::Value)| {
        view! { <tr><th scope="row">"--" {name.replace('_', "-")}</th><td>{value.to_string().replace('"', "")}</td></tr> }
    };
    let settings = card.settings.as_object().into_iter().flatten().map(setting).collect_view();
    view! {
        {card.quality.as_ref().map(quality)}
        <section>
            <h2>"Training"</h2>
            <p class="hint">
                <b class="training">"Training"</b> " pairs against " <b class="validation">"validation"</b>
                " pairs, after each pass. The dashed line is the pass that was kept."
            </p>
            <div class="plots" inner_html=card.plots()></div>
        </section>
        {(!card.reliability.is_empty()).then(|| reliability(&card.reliability, card.duplicate_share))}
        {(!card.behaviour.is_empty()).then(|| weak_spots(card.behaviour.clone()))}
        <details><summary>"Training settings"</summary><table><tbody>{settings}</tbody></table></details>
    }
}

fn quality(quality: &Quality) -> impl IntoView + use<> {
    let fine = |share: f64| format!("{:.1}%", 100.0 * share);
    let figures = [
        ("Accuracy", Some(fine(quality.accuracy)), "of pairs judged rightly"),
        ("Precision", Some(fine(quality.precision)), "of those called duplicates are"),
        ("Recall", Some(fine(quality.recall)), "of duplicates are found"),
        ("AUC", quality.auc.map(|auc| format!("{auc:.3}")), "where 1 is a perfect ranking"),
    ];
    let figure = |(name, value, meaning): (&'static str, Option<String>, &'static str)| {
        value.map(|value| view! { <div class="card"><dt>{name}</dt><dd><strong>{value}</strong> {meaning}</dd></div> })
    };
    view! {
        <section>
            <h2>"Measured quality"</h2>
            <p class="hint">
                "On " {counted(quality.pairs, "validation pair")}
                " that it was not trained on. Expect less on questions unlike its training data."
            </p>
            <dl class="figures">{figures.map(figure)}</dl>
        </section>
    }
}

fn reliability(bins: &[Bin], duplicate_share: f64) -> impl IntoView + use<> {
    let place = |said: f64, found: f64| (56.0 + 408.0 * said, 256.0 - 240.0 * found);
    let tick = |share: f64| {
        let (x, y) = place(share, share);
        view! {
            <path class="grid" d=format!("M56 {y}H464") />
            <text x="50" y=y dy="4" text-anchor="end">{percentage(share)}</text>
            <text x=x y="274" text-anchor="middle">{percentage(share)}</text>
        }
    };
    let dot = |bin: &Bin| {
        let (x, y) = place(bin.probability, bin.duplicate_share);
        view! { <circle class="validation" cx=x cy=y r="4" /> }
    };
    view! {
        <section class="columns">
            <div>
                <h2>"Can the percentage be trusted?"</h2>
                <p class="hint">
                    "Each dot is a set of held-out pairs: across, the probability that they were given; up, the share that were duplicates. On the dashed line the two agree. The probability assumes that "
                    {percentage(duplicate_share)} " of pairs are duplicates."
                </p>
            </div>
            <svg class="plots" viewBox="0 0 490 290" role="img" aria-label="The share of duplicates at each probability">
                {[0.0, 0.25, 0.5, 0.75, 1.0].map(tick)}
                <path class="best" d="M56 256L464 16" />
                {bins.iter().map(dot).collect_view()}
            </svg>
        </section>
    }
}

fn weak_spots(mut kinds: Vec<Behaviour>) -> impl IntoView {
    let passed = |kind: &Behaviour| kind.pairs.saturating_sub(kind.missed.len());
    let share = move |kind: &Behaviour| passed(kind) as f64 / kind.pairs.max(1) as f64;
    kinds.sort_by(|a, b| share(a).total_cmp(&share(b)));
    let row = |kind: &Behaviour| {
        let missed =
            kind.missed.first().map(|[first, second]| format!("Missed: “{first}” and “{second}”"));
        view! {
            <tr>
                <th scope="row">
                    <span class="kind">{kind.kind.clone()}</span>
                    {if kind.duplicate { " (should match)" } else { " (should not match)" }}
                    <p class="hint">{missed}</p>
                </th>
                <td>{passed(kind)} " of " {kind.pairs} <Bar share=share(kind) /></td>
            </tr>
        }
    };
    view! {
        <section>
            <h2>"Weak spots"</h2>
            <p class="hint">
                "Model-labelled pairs that differ in one way, with the weakest kind first. The model reads English, and compares other scripts by spelling alone."
            </p>
            <table><tbody>{kinds.iter().map(row).collect_view()}</tbody></table>
        </section>
    }
}
