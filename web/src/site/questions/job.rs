//! Long work, with its progress and a way to cancel it.

use leptos::{prelude::*, task::spawn_local};
use shared::collection::Progress;
use web_sys::AbortController;

use crate::client::Options;

/// Runs one piece of work at a time.
#[derive(Clone, Copy)]
pub struct Job {
    task: &'static str,
    /// `None` when there is no work.
    progress: RwSignal<Option<Progress>>,
    stop: StoredValue<Option<AbortController>, LocalStorage>,
}

impl Job {
    pub fn new(task: &'static str) -> Self {
        Self { task, progress: RwSignal::new(None), stop: StoredValue::new_local(None) }
    }

    pub fn is_running(self) -> bool {
        self.progress.read().is_some()
    }

    pub fn cancel(self) {
        self.stop.read_value().iter().for_each(AbortController::abort);
        self.progress.set(None);
    }

    /// Runs `work` in place of any other, and gives `take` its result unless it was cancelled.
    pub fn start<T>(
        self,
        work: impl AsyncFnOnce(Options) -> T + 'static,
        take: impl FnOnce(T) + 'static,
    ) {
        let Some((options, signal)) = self.begin() else { return };
        spawn_local(async move {
            let result = work(options).await;
            if !signal.aborted() {
                self.progress.set(None);
                take(result);
            }
        });
    }

    fn begin(self) -> Option<(Options, web_sys::AbortSignal)> {
        self.cancel();
        let stop = AbortController::new().ok()?;
        let signal = stop.signal();
        self.stop.set_value(Some(stop));
        self.progress.set(Some(Progress::default()));
        Some((Options::job(&signal, move |progress| self.progress.set(Some(progress))), signal))
    }
}

/// The button is made once for a job, so that it can be pressed while the bar moves.
#[component]
pub fn JobBar(job: Job, #[prop(into)] on_cancel: Callback<()>) -> impl IntoView {
    let progress = move || job.progress.get().filter(|progress| progress.total > 0);
    let cancel = move |_| {
        job.cancel();
        on_cancel.run(());
    };
    view! {
        <Show when=move || job.is_running()>
            <div class="progress late">
                {job.task}
                <progress aria-label=job.task max=move || progress().map(|at| at.total) value=move || progress().map(|at| at.done)></progress>
                <button type="button" on:click=cancel>"Cancel"</button>
            </div>
        </Show>
    }
}
