//! The user's files, and all that has been worked out from them.

use std::rc::Rc;

use leptos::{prelude::*, task::spawn_local};
use shared::collection::{Criterion, Decision};

use super::{
    decisions::Decisions,
    job::Job,
    slot::{Contents, Slot},
};
use crate::{
    browser::download,
    client::{Failure, Options, Row, Saved},
    live::{self, Local},
    models::Models,
    storage,
};

const CRITERION_KEY: &str = "criterion";

pub struct Found {
    /// Each with its representative first.
    pub groups: Vec<Vec<Row>>,
    pub criterion: Criterion,
}

/// What the last action has to say.
pub type Outcome = Result<Vec<String>, Failure>;

#[derive(Clone, Copy)]
pub struct Workspace {
    pub models: Models,
    pub questions: Slot,
    pub faq: Slot,
    pub decisions: Decisions,
    pub query: RwSignal<String>,
    pub matches: Local<Option<Result<Vec<Row>, Failure>>>,
    pub criterion: RwSignal<Criterion>,
    pub grouping: Job,
    pub found: Local<Option<Rc<Found>>>,
    pub matching: Job,
    /// For each question, the FAQ's entry that a search for it would suggest first.
    pub entries: Local<Option<Rc<[Option<Row>]>>>,
    pub saving: Job,
    pub outcome: RwSignal<Outcome>,
}

impl Workspace {
    pub fn new(models: Models) -> Self {
        let questions = Slot::new("questions", "Reading the questions", true, models);
        let query = RwSignal::new(String::new());
        let workspace = Self {
            models,
            questions,
            faq: Slot::new("faq", "Reading the FAQ", false, models),
            decisions: Decisions::new(),
            query,
            matches: live::follow(move || {
                let (text, collection) = (query.get(), questions.collection()?);
                (!text.trim().is_empty()).then_some(async move { collection.search(&text).await })
            }),
            criterion: RwSignal::new(storage::kept(CRITERION_KEY)),
            grouping: Job::new("Finding groups"),
            found: RwSignal::new_local(None),
            matching: Job::new("Looking through the FAQ"),
            entries: RwSignal::new_local(None),
            saving: Job::new("Making the file"),
            outcome: RwSignal::new(Ok(Vec::new())),
        };
        Effect::new(move || workspace.start_afresh());
        Effect::new(move || workspace.find_groups());
        let shows_topics = Memo::new(move |_| workspace.criterion.read().related);
        Effect::new(move || workspace.find_entries(shows_topics.get()));
        workspace
    }

    pub fn say(self, notice: &str) {
        self.outcome.set(Ok(vec![notice.into()]));
    }

    pub fn choose(self, criterion: Criterion) {
        storage::keep(CRITERION_KEY, &criterion);
        self.criterion.set(criterion);
        self.outcome.set(Ok(Vec::new()));
    }

    /// The controls go back to what the groups on the page were found by.
    pub fn give_up_grouping(self) {
        match self.found.get().filter(|found| found.criterion != self.criterion.get()) {
            Some(found) => {
                self.choose(found.criterion);
                self.say("Cancelled. The earlier groups stay, with their threshold.");
            }
            None => {
                self.found.set(None);
                self.say("Cancelled. No groups were found yet.");
            }
        }
    }

    /// The decisions are about duplicates: two questions that differ may yet share a topic.
    pub fn decisions_for(self, criterion: Criterion) -> Vec<Decision> {
        if criterion.related { Vec::new() } else { self.decisions.all() }
    }

    pub fn download(
        self,
        name: String,
        make: impl AsyncFnOnce(Options) -> Result<Saved, Failure> + 'static,
    ) {
        self.saving.start(make, move |saved| {
            self.outcome.set(saved.map(|Saved { file, notices }| {
                download(&name, &file);
                notices
            }));
        });
    }

    pub fn forget(self) {
        [self.questions, self.faq].into_iter().for_each(Slot::close);
        self.query.set(String::new());
        self.criterion.set(Criterion::default());
        spawn_local(async move {
            storage::forget_all().await.unwrap_or_default();
            self.decisions.turn_to("");
        });
    }

    /// Runs again whenever other questions have opened.
    fn start_afresh(self) {
        let opened = self.questions.opened.get();
        if let Some(Contents::Questions(_, summary)) = opened.as_ref().map(|own| &own.contents) {
            self.decisions.turn_to(&summary.fingerprint);
        }
        self.saving.cancel();
        self.found.set(None);
        self.outcome.set(Ok(Vec::new()));
    }

    /// Runs again whenever the questions, the criterion or the decisions change.
    fn find_groups(self) {
        self.grouping.cancel();
        let Some(collection) = self.questions.collection() else { return };
        let criterion = self.criterion.get();
        let decisions = self.decisions_for(criterion);
        let find = async move |job: Options| {
            collection.duplicates(job.criterion(criterion).decisions(&decisions)).await
        };
        self.grouping.start(find, move |groups| {
            let groups = groups.map_err(|failure| self.outcome.set(Err(failure))).ok();
            let groups = groups.map(|groups| groups.iter().map(|own| own.members()).collect());
            self.found.set(groups.map(|groups| Found { groups, criterion }.into()));
        });
    }

    /// Runs again whenever the questions or the FAQ change.
    fn find_entries(self, is_wanted: bool) {
        self.matching.cancel();
        self.entries.set(None);
        let (Some(questions), Some(faq), true) =
            (self.questions.collection(), self.faq.collection(), is_wanted)
        else {
            return;
        };
        let criterion = Criterion { related: true, threshold: None };
        let find =
            async move |job: Options| questions.against(&faq, job.criterion(criterion)).await;
        self.matching.start(find, move |entries| match entries {
            Ok(entries) => self.entries.set(Some(entries.into())),
            Err(failure) => self.outcome.set(Err(failure)),
        });
    }
}
