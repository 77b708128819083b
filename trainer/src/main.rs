//! `asked-before`: trains models, and runs them on files.

#[macro_use]
mod messages;

mod commands;
mod data;
mod device;
mod files;
mod launch;
mod learning;
mod metrics;
mod ops;
mod progress;
mod random;
mod recipes;
mod settings;
mod train;
mod unchecked;

use std::{io, num::NonZeroUsize, process::ExitCode};

use anyhow::Result;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

/// Training allocates megabytes at each step, which the system's allocator would hand back and
/// fault in again every time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Tells whether two questions ask the same thing. With no command, it trains.
#[derive(Parser)]
#[command(name = "asked-before", version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    train: train::Train,
    /// Threads to use [default: every core]
    #[arg(long, global = true)]
    threads: Option<NonZeroUsize>,
}

#[derive(Subcommand)]
enum Command {
    /// Train a model into a run's folder (the default)
    Train(Box<train::Train>),
    /// Compare two questions
    Compare(commands::Compare),
    /// Give every pair in a file its probability, in Kaggle's submission format
    Predict(commands::Predict),
    /// Measure a model on labelled pairs
    Eval(commands::Eval),
    /// Write every pair in a file with its 15 features
    Features(commands::Features),
    /// Find where each query was asked before, in a collection of questions
    Search(commands::Search),
    /// Write every row of a collection with its group of duplicates
    Dedupe(commands::Dedupe),
    /// Encode a collection once, into a file that a site or `search` loads quickly
    Index(commands::Index),
    /// Check the GPU kernels' outputs and gradients against the CPU's
    CheckKernels(device::CheckKernels),
}

fn run() -> Result<()> {
    let matches = Cli::command().get_matches();
    let cli = Cli::from_arg_matches(&matches)?;
    if let Some(threads) = cli.threads {
        rayon::ThreadPoolBuilder::new().num_threads(threads.get()).build_global()?;
    }
    let given = matches.subcommand().map_or(&matches, |(_, given)| given);
    match cli.command.unwrap_or(Command::Train(Box::new(cli.train))) {
        Command::Train(command) => command.run(given),
        Command::Compare(command) => command.run(),
        Command::Predict(command) => command.run(),
        Command::Eval(command) => command.run(),
        Command::Features(command) => command.run(),
        Command::Search(command) => command.run(),
        Command::Dedupe(command) => command.run(),
        Command::Index(command) => command.run(),
        Command::CheckKernels(command) => command.run(),
    }
}

fn main() -> ExitCode {
    unchecked::keep_candle_on_the_calling_thread();
    let Err(error) = run() else { return ExitCode::SUCCESS };
    // A reader such as `head` has had all that it wants.
    if error
        .downcast_ref::<io::Error>()
        .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
    {
        return ExitCode::SUCCESS;
    }
    log!("error: {error:#}");
    ExitCode::FAILURE
}
