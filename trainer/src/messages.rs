//! Lines for the user. Unlike `println!` these never panic, so a closed pipe cannot end a run.

use std::{fmt::Arguments, io::Write};

/// To standard error.
macro_rules! log {
    ($($line:tt)*) => {
        $crate::messages::write_line(std::io::stderr(), format_args!($($line)*))
    };
}

/// To standard output, for a summary of results that are in files.
macro_rules! report {
    ($($line:tt)*) => {
        $crate::messages::write_line(std::io::stdout(), format_args!($($line)*))
    };
}

pub fn write_line(mut out: impl Write, line: Arguments) {
    out.write_all(visible(&format!("{line}\n")).as_bytes()).unwrap_or_default();
}

/// Spells out control codes, with which a file's text could otherwise take over a terminal. They are
/// spelled as JSON does, so that JSON stays valid.
pub fn visible(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for next in text.chars() {
        match next.is_control() && !matches!(next, '\n' | '\t') {
            true => shown.push_str(&format!("\\u{:04x}", next as u32)),
            false => shown.push(next),
        }
    }
    shown
}
