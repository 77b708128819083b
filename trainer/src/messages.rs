//! Lines for the user. Unlike `println!` these never panic, so a closed pipe cannot end a run.

/// To standard error.
macro_rules! log {
    ($($line:tt)*) => {
        std::io::Write::write_fmt(&mut std::io::stderr(), format_args!("{}\n", format_args!($($line)*)))
            .unwrap_or_default()
    };
}

/// To standard output, for a summary of results that are in files.
macro_rules! report {
    ($($line:tt)*) => {
        std::io::Write::write_fmt(&mut std::io::stdout(), format_args!("{}\n", format_args!($($line)*)))
            .unwrap_or_default()
    };
}
