//! The frame around the pages.

use leptos::{ev, prelude::*};

use crate::{
    browser::fragment,
    compare::{ComparePage, Pair},
    model::ModelPage,
    models::{LoadingNotice, Models},
    questions::{QuestionsPage, Workspace},
};

#[derive(Clone, Copy, PartialEq)]
enum Page {
    Compare,
    Questions,
    Model,
}

/// In the fragment, so that any host serves every page.
const PAGES: [(Page, &str, &str); 3] = [
    (Page::Compare, "compare", "Compare"),
    (Page::Questions, "questions", "Your questions"),
    (Page::Model, "model", "Model"),
];

#[component]
pub fn App() -> impl IntoView {
    let models = Models::new();
    // These outlive their pages, so that nothing is lost by looking at another.
    let (pair, workspace) = (Pair::new(models), Workspace::new(models));
    let page = RwSignal::new(Page::Compare);
    let follow_address = move || {
        let fragment = fragment();
        pair.take_from_link(&fragment);
        let found = PAGES.into_iter().find(|(_, name, _)| *name == fragment).unwrap_or(PAGES[0]);
        page.set(found.0);
        document().set_title(&format!("{} · Asked Before", found.2));
    };
    follow_address();
    window_event_listener(ev::hashchange, move |_| follow_address());

    let link = move |(target, name, title): (Page, &'static str, &'static str)| {
        let current = move || (page.get() == target).then_some("page");
        view! { <a href=format!("#{name}") aria-current=current>{title}</a> }
    };
    let shown = Memo::new(move |_| page.get());
    view! {
        <header>
            <a class="brand" href="#compare">"Asked Before"</a>
            <nav aria-label="Pages">{PAGES.map(link)}</nav>
        </header>
        <main>
            <LoadingNotice models />
            {move || match shown.get() {
                Page::Compare => view! { <ComparePage pair /> }.into_any(),
                Page::Questions => view! { <QuestionsPage workspace /> }.into_any(),
                Page::Model => view! { <ModelPage models /> }.into_any(),
            }}
        </main>
        <footer>"Everything runs in this page. Nothing that you type or open leaves your browser."</footer>
    }
}
