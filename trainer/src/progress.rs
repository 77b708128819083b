//! Progress bars, on standard error. They show only in a terminal.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use shared::collection::Progress;

pub fn bar(task: &str, length: u64) -> ProgressBar {
    styled(ProgressBar::new(length), task, "{prefix} [{wide_bar}] {percent}%, {eta} left")
}

/// Takes steps until the last.
pub fn follow(task: &str, mut step: impl FnMut() -> Progress) {
    let bar = bar(task, 1);
    loop {
        let Progress { done, total } = step();
        if done == total {
            return;
        }
        bar.set_length(total as u64);
        bar.set_position(done as u64);
    }
}

/// For a stream of unknown length.
pub fn counter(what: &str) -> ProgressBar {
    styled(ProgressBar::no_length(), what, "{spinner} {human_pos} {prefix}")
}

fn styled(bar: ProgressBar, prefix: &str, template: &str) -> ProgressBar {
    let style =
        ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    bar.with_style(style.progress_chars("=> "))
        .with_prefix(prefix.to_owned())
        .with_finish(ProgressFinish::AndClear)
}
