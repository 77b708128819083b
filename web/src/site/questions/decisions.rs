//! The matches that the user accepted and rejected. They are kept in this browser under the rows'
//! fingerprint, so they hold with any model and columns, and come back with their file.

use std::collections::BTreeMap;

use leptos::prelude::*;
use shared::collection::Decision;

use crate::storage;

/// Two rows, the earlier first.
pub type Rows = [usize; 2];

pub fn ordered(first: usize, second: usize) -> Rows {
    [first.min(second), first.max(second)]
}

fn rows_of(decision: &Decision) -> Rows {
    ordered(decision.first, decision.second)
}

#[derive(Clone, Copy)]
pub struct Decisions {
    key: StoredValue<String>,
    /// In the order made. Of two on one pair the later holds, so undoing is taking off the last.
    log: RwSignal<Vec<Decision>>,
    /// For each pair, the place in the log of the one that holds.
    latest: Memo<BTreeMap<Rows, (usize, bool)>>,
    pub are_kept: RwSignal<bool>,
}

impl Decisions {
    pub fn new() -> Self {
        let log = RwSignal::new(Vec::<Decision>::new());
        let latest = Memo::new(move |_| {
            let mut latest = BTreeMap::new();
            for (place, decision) in log.read().iter().enumerate() {
                latest.insert(rows_of(decision), (place, decision.duplicate));
            }
            latest
        });
        let key = StoredValue::new(String::new());
        let decisions = Self { key, log, latest, are_kept: RwSignal::new(true) };
        // Another tab has decided something, which this one must not write over.
        window_event_listener_untyped("storage", move |_| decisions.read_kept());
        window_event_listener(leptos::ev::beforeunload, move |event| {
            if !decisions.are_kept.get_untracked() {
                event.prevent_default();
            }
        });
        decisions
    }

    /// Turns to the decisions on other rows.
    pub fn turn_to(self, fingerprint: &str) {
        let key = format!("decisions {fingerprint}");
        if *self.key.read_value() != key {
            self.key.set_value(key);
            self.are_kept.set(true);
            self.read_kept();
        }
    }

    fn read_kept(self) {
        if self.are_kept.get_untracked() {
            self.log.set(storage::kept(&self.key.read_value()));
        }
    }

    /// Whether the pair was accepted, if it was decided.
    pub fn on(self, rows: Rows) -> Option<bool> {
        self.latest.read().get(&rows).map(|&(_, is_accepted)| is_accepted)
    }

    pub fn count(self) -> usize {
        self.latest.read().len()
    }

    /// One for each pair, in the order made.
    pub fn all(self) -> Vec<Decision> {
        let (log, latest) = (self.log.read(), self.latest.read());
        let holds = |(place, decision): &(usize, &Decision)| latest[&rows_of(decision)].0 == *place;
        log.iter().enumerate().filter(holds).map(|(_, decision)| *decision).collect()
    }

    pub fn add(self, decisions: &[Decision]) {
        self.change(&mut |log| log.extend(decisions));
    }

    pub fn decide(self, [first, second]: Rows, duplicate: bool) {
        self.add(&[Decision { first, second, duplicate }]);
    }

    pub fn take_back(self, rows: Rows) {
        self.change(&mut |log| log.retain(|decision| rows_of(decision) != rows));
    }

    /// Gives the pair that it was about.
    pub fn undo(self) -> Option<Rows> {
        let mut undone = None;
        self.change(&mut |log| undone = log.pop());
        undone.as_ref().map(rows_of)
    }

    fn change(self, change: &mut dyn FnMut(&mut Vec<Decision>)) {
        self.log.update(change);
        self.are_kept.set(storage::keep(&self.key.read_value(), &*self.log.read_untracked()));
    }
}
