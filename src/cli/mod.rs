//! The command line: one file for each subcommand.

mod analyse;
mod grundy;
mod input;
mod solve;
mod table;

use std::io;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

#[derive(Parser)]
#[command(name = "lastmove", version, about)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Solve(solve::Args),
    Grundy(grundy::Args),
    Analyse(analyse::Args),
}

/// Runs the `lastmove` command with the process's arguments.
#[doc(hidden)]
pub fn run_cli() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Solve(args) => solve::run(args),
        Command::Grundy(args) => grundy::run(args),
        Command::Analyse(args) => analyse::run(args),
    };
    outcome.unwrap_or_else(|error| report(&error))
}

fn report(error: &anyhow::Error) -> ExitCode {
    use io::Write;

    // A reader such as `head` has seen all that it wants. Only an error without context counts,
    // so that a broken socket or engine is still reported.
    let outermost = error.chain().next().and_then(|cause| cause.downcast_ref::<io::Error>());
    if outermost.is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    // `eprintln!` would panic if standard error were closed too.
    let _ = writeln!(io::stderr(), "error: {error:#}");
    ExitCode::FAILURE
}
