//! The frame around the pages, and the model that they share.

use leptos::{ev, prelude::*, task::spawn_local};

use crate::{
    browser::fragment,
    client::{Download, Model},
    compare::{ComparePage, Pair},
    model::ModelPage,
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

#[derive(Clone)]
enum Loading {
    Under(Download),
    Done,
    Failed(String),
}

/// `None` until it has loaded.
pub type CurrentModel = RwSignal<Option<Model>, LocalStorage>;

#[component]
pub fn App() -> impl IntoView {
    let (model, loading) = (RwSignal::new_local(None), RwSignal::new(Loading::Done));
    let load = move || {
        loading.set(Loading::Under(Download::default()));
        spawn_local(async move {
            match Model::load(None, move |download| loading.set(Loading::Under(download))).await {
                Ok(loaded) => {
                    model.set(Some(loaded));
                    loading.set(Loading::Done);
                }
                Err(failure) => loading.set(Loading::Failed(failure.message)),
            }
        });
    };
    load();

    // These outlive their pages, so that nothing is lost by looking at another.
    let (pair, workspace, own_model) =
        (Pair::new(model), Workspace::new(model), RwSignal::new(None));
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
    let has_failed = Signal::derive(move || matches!(*loading.read(), Loading::Failed(_)));
    view! {
        <header>
            <a class="brand" href="#compare">"Asked Before"</a>
            <nav aria-label="Pages">{PAGES.map(link)}</nav>
        </header>
        <main>
            {move || loading_notice(loading.get(), load)}
            {move || match shown.get() {
                Page::Compare => view! { <ComparePage pair has_failed /> }.into_any(),
                Page::Questions => view! { <QuestionsPage workspace /> }.into_any(),
                Page::Model => view! { <ModelPage model own_model /> }.into_any(),
            }}
        </main>
        <footer>"Everything runs in this page. Nothing that you type or open leaves your browser."</footer>
    }
}

fn loading_notice(loading: Loading, retry: impl Fn() + 'static) -> AnyView {
    match loading {
        Loading::Done => ().into_any(),
        Loading::Under(Download { loaded, total }) => view! {
            <div class="progress">
                <progress aria-label="Model download" max=total value=(total > 0).then_some(loaded)></progress>
                {(total > 0).then(|| format!("{} of {} kB", loaded / 1_000, total / 1_000))}
            </div>
        }
        .into_any(),
        Loading::Failed(error) => view! {
            <div class="failure" role="alert">
                <p><strong>"The model could not be loaded. "</strong> {error}</p>
                <button type="button" on:click=move |_| retry()>"Retry"</button>
            </div>
        }
        .into_any(),
    }
}
