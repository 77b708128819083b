//! The user's files, and all that has been worked out from them.

use std::collections::BTreeMap;

use leptos::{prelude::*, task::spawn_local};
use shared::collection::{Criterion, Progress};
use web_sys::{AbortController, File};

use crate::{
    app::CurrentModel,
    client::{Collection, Failure, Group, Options, Row, ScoredPairs, Summary},
    live,
};

#[derive(Clone)]
pub enum Contents {
    Nothing,
    Failed(Failure),
    Questions(Collection, Summary),
    /// With the file's columns, in case it is a collection after all.
    Pairs(ScoredPairs, Vec<String>),
}

#[derive(Clone)]
pub struct Decision {
    pub questions: [String; 2],
    pub is_accepted: bool,
}

type Local<T> = RwSignal<T, LocalStorage>;

#[derive(Clone, Copy)]
pub struct Workspace {
    pub files: Local<Vec<File>>,
    /// Those that the user chose, if any.
    pub columns: RwSignal<Vec<String>>,
    pub contents: Local<Contents>,
    /// What is being done, and how far it has come.
    pub job: RwSignal<Option<(&'static str, Progress)>>,
    stop: StoredValue<Option<AbortController>, LocalStorage>,
    pub query: RwSignal<String>,
    pub matches: Local<Option<Result<Vec<Row>, Failure>>>,
    pub criterion: RwSignal<Criterion>,
    /// With the criterion that they were found by.
    pub groups: Local<Option<(Vec<Group>, Criterion)>>,
    /// By whether it was of a topic, the representative's row and the member's.
    pub decisions: RwSignal<BTreeMap<(bool, usize, usize), Decision>>,
}

impl Workspace {
    pub fn new(model: CurrentModel) -> Self {
        let (contents, query) =
            (RwSignal::new_local(Contents::Nothing), RwSignal::new(String::new()));
        let workspace = Self {
            files: RwSignal::new_local(Vec::new()),
            columns: RwSignal::default(),
            job: RwSignal::default(),
            stop: StoredValue::new_local(None),
            matches: live::follow(move || {
                let (text, Contents::Questions(collection, _)) = (query.get(), contents.get())
                else {
                    return None;
                };
                (!text.trim().is_empty()).then_some(async move { collection.search(&text).await })
            }),
            criterion: RwSignal::default(),
            groups: RwSignal::new_local(None),
            decisions: RwSignal::default(),
            contents,
            query,
        };
        // The browser then asks before it leaves the page.
        window_event_listener(leptos::ev::beforeunload, move |event| {
            if !workspace.decisions.read_untracked().is_empty() {
                event.prevent_default();
            }
        });
        Effect::new(move || workspace.read_files(model));
        Effect::new(move || workspace.find_groups());
        workspace
    }

    /// Asks first if that would lose decisions.
    pub fn open(self, files: Vec<File>) {
        let question = "Open this, and lose the matches that you accepted and rejected?";
        let may_go_on = || {
            self.decisions.read_untracked().is_empty()
                || window().confirm_with_message(question) == Ok(true)
        };
        if !files.is_empty() && may_go_on() {
            self.decisions.write().clear();
            self.columns.set(Vec::new());
            self.files.set(files);
        }
    }

    pub fn cancel(self) {
        self.stop.read_value().iter().for_each(AbortController::abort);
        self.job.set(None);
    }

    /// Runs `work` in place of any other job, and gives `take` its result unless it was cancelled.
    fn start<T, Work: Future<Output = T> + 'static>(
        self,
        task: &'static str,
        work: impl FnOnce(Box<dyn Fn() -> Options>) -> Work,
        take: impl FnOnce(T) + 'static,
    ) {
        self.cancel();
        let Ok(stop) = AbortController::new() else { return };
        let (signal, own_signal) = (stop.signal(), stop.signal());
        self.stop.set_value(Some(stop));
        self.job.set(Some((task, Progress::default())));
        let work = work(Box::new(move || {
            Options::job(&signal, move |progress| self.job.set(Some((task, progress))))
        }));
        spawn_local(async move {
            let result = work.await;
            if !own_signal.aborted() {
                self.job.set(None);
                take(result);
            }
        });
    }

    /// Runs again whenever the files, the chosen columns or the model change.
    fn read_files(self, model: CurrentModel) {
        let (files, columns) = (self.files.get(), self.columns.get());
        let Some(model) = model.get().filter(|_| !files.is_empty()) else { return };
        if let Contents::Questions(old, _) =
            std::mem::replace(&mut *self.contents.write(), Contents::Nothing)
        {
            old.close();
        }
        self.groups.set(None);
        let read = |job: Box<dyn Fn() -> Options>| async move {
            match model.collection(&files, job().columns(&columns)).await {
                Ok((collection, summary)) => Contents::Questions(collection, summary),
                // With no one column of questions, it may have two.
                Err(failure) if files.len() == 1 && !failure.columns.is_empty() => {
                    match model.predict(&files[0], job()).await {
                        Ok(pairs) => Contents::Pairs(pairs, failure.columns),
                        Err(bad_row) if bad_row.message.contains(": line ") => {
                            Contents::Failed(Failure { columns: failure.columns, ..bad_row })
                        }
                        Err(_) => Contents::Failed(failure),
                    }
                }
                Err(failure) => Contents::Failed(failure),
            }
        };
        self.start("Reading the questions", read, move |contents| self.contents.set(contents));
    }

    /// Runs again whenever the collection or the criterion changes.
    fn find_groups(self) {
        let (criterion, Contents::Questions(collection, _)) =
            (self.criterion.get(), self.contents.get())
        else {
            return;
        };
        let find = |job: Box<dyn Fn() -> Options>| async move {
            collection.duplicates(job().criterion(criterion)).await
        };
        self.start("Finding groups", find, move |found| match found {
            Ok(groups) => self.groups.set(Some((groups, criterion))),
            Err(failure) => self.contents.set(Contents::Failed(failure)),
        });
    }
}
