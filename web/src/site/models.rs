//! The model that the pages share: which one it is, and how its loading goes.

use leptos::{prelude::*, task::spawn_local};
use web_sys::File;

use crate::{
    client::{Download, Failure, Kind, Model},
    live::Local,
    storage,
};

/// By the names that `load` takes.
const BUILT_IN: [(&str, &str); 2] =
    [("default", "Default (non-commercial)"), ("open", "Open (companies may use it)")];
const CHOICE_KEY: &str = "model";

#[derive(Clone)]
enum Loading {
    Under(Download),
    Done,
    Failed(Failure),
}

#[derive(Clone, Copy)]
pub struct Models {
    /// `None` until one has loaded.
    pub current: Local<Option<Model>>,
    /// The name of the user's file, while that is the one in use.
    pub own_file: RwSignal<Option<String>>,
    /// The built-in model that is in use, and the one that was last asked for.
    in_use: RwSignal<&'static str>,
    asked_for: RwSignal<&'static str>,
    loading: RwSignal<Loading>,
    /// Counts the choices, so that a slow download cannot replace a later one.
    choices: StoredValue<usize>,
}

impl Models {
    /// Starts to load the built-in model that was last chosen in this browser.
    pub fn new() -> Self {
        let name = built_in(&storage::kept::<String>(CHOICE_KEY));
        let models = Self {
            current: RwSignal::new_local(None),
            own_file: RwSignal::new(None),
            in_use: RwSignal::new(name),
            asked_for: RwSignal::new(name),
            loading: RwSignal::new(Loading::Done),
            choices: StoredValue::new(0),
        };
        models.load_built_in();
        models
    }

    pub fn has_failed(self) -> bool {
        matches!(*self.loading.read(), Loading::Failed(_))
    }

    /// For a sentence.
    pub fn name(self) -> String {
        match self.own_file.get() {
            Some(file) => format!("your model, {file}"),
            None => format!("the {} model", self.in_use.get()),
        }
    }

    /// The one that was last asked for.
    pub fn load_built_in(self) {
        *self.choices.write_value() += 1;
        let (name, choice) = (self.asked_for.get_untracked(), self.choices.get_value());
        let is_latest = move || self.choices.get_value() == choice;
        self.loading.set(Loading::Under(Download::default()));
        spawn_local(async move {
            let on_progress = move |download| {
                if is_latest() {
                    self.loading.set(Loading::Under(download));
                }
            };
            match (Model::load(name.into(), on_progress).await, is_latest()) {
                (Ok(model), true) => {
                    self.in_use.set(name);
                    self.adopt(model, None);
                }
                (Err(failure), true) => self.loading.set(Loading::Failed(failure)),
                (Ok(model), false) => model.close(),
                (Err(_), false) => {}
            }
        });
    }

    /// A file that is no model changes nothing, and any download goes on.
    pub async fn load_own(self, file: File) -> Result<(), Failure> {
        let model = Model::load(file.clone().into(), |_| {}).await?;
        *self.choices.write_value() += 1;
        self.adopt(model, Some(file.name()));
        Ok(())
    }

    fn adopt(self, model: Model, own_file: Option<String>) {
        self.current.write().replace(model).inspect(Model::close);
        self.own_file.set(own_file);
        self.loading.set(Loading::Done);
    }
}

fn built_in(name: &str) -> &'static str {
    BUILT_IN.into_iter().find(|(own, _)| *own == name).unwrap_or(BUILT_IN[0]).0
}

#[component]
pub fn ModelMenu(models: Models) -> impl IntoView {
    let choose = move |event| {
        let name = built_in(&event_target_value(&event));
        storage::keep(CHOICE_KEY, &name);
        models.asked_for.set(name);
        models.load_built_in();
    };
    let option = move |(name, label): (&'static str, &'static str)| {
        let is_chosen = move || models.own_file.read().is_none() && models.asked_for.get() == name;
        view! { <option value=name prop:selected=is_chosen>{label}</option> }
    };
    let own = move || {
        let file = models.own_file.get()?;
        Some(view! { <option disabled selected>"Yours: " {file}</option> })
    };
    view! { <label class="field">"Model in use" <select on:change=choose>{BUILT_IN.map(option)} {own}</select></label> }
}

#[component]
pub fn LoadingNotice(models: Models) -> impl IntoView {
    move || {
        match models.loading.get() {
        Loading::Done => ().into_any(),
        Loading::Under(Download { loaded, total }) => view! {
            <div class="progress floating">
                <progress aria-label="Model download" max=total value=(total > 0).then_some(loaded)></progress>
                {(total > 0).then(|| format!("{} of {} kB", loaded / 1_000, total / 1_000))}
            </div>
        }
        .into_any(),
        Loading::Failed(Failure { kind, message, .. }) => {
            let cause = match kind {
                Kind::Stalled => "The download stopped. Check your connection.",
                Kind::Unreachable => "Check your connection, and any extension that blocks requests.",
                _ => "",
            };
            let retry = move |_| match kind {
                Kind::Redeployed => location().reload().unwrap_or_default(),
                _ => models.load_built_in(),
            };
            view! {
                <div class="failure" role="alert">
                    <p><strong>"The model could not be loaded. "</strong> {cause}</p>
                    <p class="hint">{message}</p>
                    <button type="button" on:click=retry>"Retry"</button>
                </div>
            }
            .into_any()
        }
    }
    }
}
