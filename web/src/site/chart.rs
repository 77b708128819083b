//! The Model page's charts. Each draws shares of its width and height, from 0 to 1.

use leptos::prelude::*;

/// A place along an axis, and what to write there.
pub type Tick = (f64, String);

fn place([across, up]: [f64; 2]) -> [String; 2] {
    [56.0 + 408.0 * across, 256.0 - 240.0 * up].map(|pixels| format!("{pixels:.1}"))
}

fn path(points: &[[f64; 2]]) -> String {
    Vec::from_iter(points.iter().map(|&point| place(point).join(","))).join(" ")
}

#[component]
pub fn Chart(label: String, across: Vec<Tick>, up: Vec<Tick>, children: Children) -> impl IntoView {
    let below = |(share, text): Tick| {
        let [x, _] = place([share, 0.0]);
        view! { <text x=x y="274" text-anchor="middle">{text}</text> }
    };
    let beside = |(share, text): Tick| {
        let [_, y] = place([0.0, share]);
        view! {
            <path class="grid" d=format!("M{}", path(&[[0.0, share], [1.0, share]])) />
            <text x="50" y=y dy="4" text-anchor="end">{text}</text>
        }
    };
    view! {
        <svg class="plots" viewBox="0 0 490 290" role="img" aria-label=label>
            {across.into_iter().map(below).collect_view()}
            {up.into_iter().map(beside).collect_view()}
            {children()}
        </svg>
    }
}

pub fn dashed(ends: [[f64; 2]; 2]) -> impl IntoView {
    view! { <path class="best" d=format!("M{}", path(&ends)) /> }
}

pub fn line(class: &'static str, points: &[[f64; 2]]) -> impl IntoView + use<> {
    view! { <polyline class=class points=path(points) /> }
}

pub fn dots(class: &'static str, points: &[[f64; 2]]) -> impl IntoView + use<> {
    let dot = |&point: &[f64; 2]| {
        let [x, y] = place(point);
        view! { <circle class=class cx=x cy=y r="3.5" /> }
    };
    points.iter().map(dot).collect_view()
}
