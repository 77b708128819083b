//! Answers that follow what is being typed.

use leptos::{prelude::*, task::spawn_local};

/// A signal that may hold JavaScript's objects, which stay on this thread.
pub type Local<T> = RwSignal<T, LocalStorage>;

/// Keeps one request under way at a time, so that fast typing builds up no queue, and drops an
/// answer whose question has changed. `ask` reads signals, and gives `None` when there is nothing
/// to ask.
pub fn follow<T: 'static, Answer: Future<Output = T> + 'static>(
    ask: impl Fn() -> Option<Answer> + 'static,
) -> Local<Option<T>> {
    let answer = RwSignal::new_local(None);
    let (latest, is_busy) = (StoredValue::new_local(None), StoredValue::new(false));
    Effect::new(move || {
        // A future does nothing until it is awaited, so one that is replaced here costs nothing.
        latest.set_value(Some(ask()));
        if is_busy.get_value() {
            return;
        }
        is_busy.set_value(true);
        spawn_local(async move {
            while let Some(request) = latest.try_update_value(Option::take).flatten() {
                let result = match request {
                    Some(request) => Some(request.await),
                    None => None,
                };
                if latest.with_value(Option::is_none) {
                    answer.set(result);
                }
            }
            is_busy.set_value(false);
        });
    });
    answer
}
