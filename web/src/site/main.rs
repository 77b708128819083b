//! The site: three pages over one model, which runs in a worker.

mod app;
mod browser;
mod chart;
mod client;
mod compare;
mod live;
mod model;
mod models;
mod parts;
mod questions;
mod storage;

fn main() {
    if let Some(placeholder) = leptos::prelude::document().get_element_by_id("starting") {
        placeholder.remove();
    }
    leptos::mount::mount_to_body(app::App);
}
