//! What the model file says about itself, and a way to load another.

use leptos::{prelude::*, task::spawn_local};
use shared::model::{Behaviour, Bin, Card, Epoch, Quality};

use crate::{
    chart::{Chart, dashed, dots, line},
    models::{ModelMenu, Models},
    parts::{Alert, Bar, FileButton, counted, percentage},
};

const QUARTERS: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

#[component]
pub fn ModelPage(models: Models) -> impl IntoView {
    let refusal = RwSignal::new(None);
    let choose = move |files: Vec<web_sys::File>| {
        let Some(file) = files.into_iter().next() else { return };
        spawn_local(async move {
            refusal.try_set(models.load_own(file).await.err().map(|failure| failure.message));
        });
    };
    let card = move || match models.current.get()?.card() {
        Ok(card) => Some(view! { <Report card /> }.into_any()),
        Err(failure) => Some(view! { <Alert message=failure.message /> }.into_any()),
    };
    view! {
        <h1>"The model"</h1>
        <p class="lead">
            "The model is a small program that learned from examples which questions ask the same thing. This page shows how often it is right, and where it goes wrong. Every figure is read from the file of "
            <strong>{move || models.name()}</strong> "."
        </p>
        <div class="buttons">
            <ModelMenu models />
            <FileButton label="Load a model that you trained" on_files=choose />
        </div>
        <p class="hint">"The default model also learned from Quora's questions, which may not be used commercially. The open one never saw them."</p>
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
        {(!card.behaviour.is_empty()).then(|| weak_spots(card.behaviour.clone()))}
        {(!card.reliability.is_empty()).then(|| reliability(&card.reliability, card.duplicate_share))}
        <section>
            <h2>"How it learned"</h2>
            <p class="hint">
                "It went through its examples several times, and each time is called an epoch. One line is for the "
                <b class="training">"pairs that it learned from"</b> ", and the other for "
                <b class="validation">"pairs that were kept from it"</b>
                " as a test. Accuracy is the share judged rightly; loss measures the mistakes, so lower is better. The dashed line marks the version that was kept."
            </p>
            <div class="plots">
                {history(&card, "Accuracy", |epoch| [epoch.train_accuracy, epoch.valid_accuracy])}
                {history(&card, "Loss", |epoch| [epoch.train_loss, epoch.valid_loss])}
            </div>
        </section>
        <details><summary>"Training settings"</summary><table><tbody>{settings}</tbody></table></details>
    }
}

fn quality(quality: &Quality) -> impl IntoView + use<> {
    let fine = |share: f64| format!("{:.1}%", 100.0 * share);
    let figures = [
        ("Accuracy", Some(fine(quality.accuracy)), "of pairs are judged rightly"),
        (
            "Precision",
            Some(fine(quality.precision)),
            "of the time, it is right when it says duplicate",
        ),
        ("Recall", Some(fine(quality.recall)), "of the real duplicates are found"),
        (
            "Ranking (AUC)",
            quality.auc.map(fine),
            "of the time, a duplicate scores above a pair that is none",
        ),
    ];
    let figure = |(name, value, meaning): (&'static str, Option<String>, &'static str)| {
        value.map(|value| view! { <div class="card"><dt>{name}</dt><dd><strong>{value}</strong> {meaning}</dd></div> })
    };
    view! {
        <section>
            <h2>"Measured quality"</h2>
            <p class="hint">
                "On " {counted(quality.pairs, "validation pair")}
                ", which were kept from it while it learned. Expect less on questions unlike those."
            </p>
            <dl class="figures">{figures.map(figure)}</dl>
        </section>
    }
}

/// `measure` gives an epoch's figure on the training pairs, and on the validation pairs.
fn history(
    card: &Card,
    title: &'static str,
    measure: fn(&Epoch) -> [f64; 2],
) -> impl IntoView + use<> {
    let figures = Vec::from_iter(card.history.iter().map(measure));
    let least = figures.as_flattened().iter().copied().reduce(f64::min).unwrap_or(0.0) - 0.002;
    let range = figures.as_flattened().iter().copied().fold(least, f64::max) + 0.002 - least;
    let across = |epoch: usize| (epoch as f64 + 0.5) / figures.len() as f64;
    let epochs = (0..figures.len()).step_by(figures.len() / 10 + 1);
    let epochs = epochs.map(|epoch| (across(epoch), (epoch + 1).to_string())).collect();
    let levels = QUARTERS.map(|share| (share, format!("{:.3}", least + share * range))).into();
    let series = [(0, "training"), (1, "validation")].map(|(place, class)| {
        let point =
            |(epoch, both): (usize, &[f64; 2])| [across(epoch), (both[place] - least) / range];
        let points = Vec::from_iter(figures.iter().enumerate().map(point));
        (line(class, &points), dots(class, &points))
    });
    let kept = card.best_epoch.map(|best| dashed([[across(best), 0.0], [across(best), 1.0]]));
    view! {
        <figure>
            <h2>{title} " by epoch"</h2>
            <Chart label=format!("{title} by epoch") across=epochs up=levels>{kept} {series}</Chart>
        </figure>
    }
}

fn reliability(bins: &[Bin], duplicate_share: f64) -> impl IntoView + use<> {
    let ticks = || Vec::from(QUARTERS.map(|share| (share, percentage(share))));
    let points = Vec::from_iter(bins.iter().map(|bin| [bin.probability, bin.duplicate_share]));
    view! {
        <section class="columns">
            <div>
                <h2>"Can the percentage be trusted?"</h2>
                <p class="hint">
                    "Of the pairs that get 70%, seven in ten should be duplicates. Each dot is a set of test pairs: across is the percentage that they got, and up is the share that really were duplicates. On the dashed line the two agree. The percentage assumes that "
                    {percentage(duplicate_share)} " of pairs are duplicates."
                </p>
            </div>
            <Chart label="The share of duplicates at each probability".into() across=ticks() up=ticks()>
                {dashed([[0.0; 2], [1.0; 2]])} {dots("validation", &points)}
            </Chart>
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
                "Each kind is a set of test pairs that differ in one way, and the weakest comes first. They were written and labelled by a language model. This model reads English, and compares other languages by spelling alone."
            </p>
            <table><tbody>{kinds.iter().map(row).collect_view()}</tbody></table>
        </section>
    }
}
