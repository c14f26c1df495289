//! The command line: arguments and printing, with a file or folder for each command.

mod analyse;
mod backup;
mod bot;
mod completions;
mod copy;
mod database;
mod engine;
mod examine;
#[cfg(any(test, fuzzing))]
pub mod fuzzing;
mod games;
mod grundy;
mod input;
mod judge;
mod league;
mod load;
mod player;
mod progress;
mod restore;
mod results;
mod runtime;
mod serve;
mod signal;
mod solve;
mod values;
mod workshop;

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

#[derive(Parser)]
#[command(name = "lastmove", version, about)]
#[command(after_help = "Examples:
  lastmove                  Serve the page on http://127.0.0.1:7070
  lastmove examine --help   Explain one command")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Serve(serve::Args),
    Solve(solve::Args),
    Grundy(grundy::Args),
    Analyse(analyse::Args),
    Bot(bot::Args),
    Examine(examine::Args),
    Judge(judge::Args),
    League(league::Args),
    Load(load::Args),
    Player(player::Args),
    Backup(backup::Args),
    Restore(restore::Args),
    Copy(copy::Args),
    Completions(completions::Args),
}

/// Runs the `lastmove` command with the process's arguments.
#[doc(hidden)]
pub fn run_cli() -> ExitCode {
    if let Some(status) = crate::tools::programs::sandbox::take_over() {
        return status;
    }
    let outcome = match parse().command {
        Command::Serve(args) => serve::run(args),
        Command::Solve(args) => solve::run(args),
        Command::Grundy(args) => grundy::run(args),
        Command::Analyse(args) => analyse::run(args),
        Command::Bot(args) => bot::run(args),
        Command::Examine(args) => examine::run(args),
        Command::Judge(args) => judge::run(args),
        Command::League(args) => league::run(args),
        Command::Load(args) => load::run(args),
        Command::Player(args) => player::run(args),
        Command::Backup(args) => backup::run(args),
        Command::Restore(args) => restore::run(args),
        Command::Copy(args) => copy::run(args),
        Command::Completions(args) => completions::run(args),
    };
    outcome.unwrap_or_else(|error| report(&error))
}

/// An argument in the wrong place is quoted back, and may hold a database's password.
fn parse() -> Cli {
    let matches = without_empty_variables(Cli::command()).try_get_matches_from(arguments());
    matches.and_then(|matches| Cli::from_arg_matches(&matches)).unwrap_or_else(|mut error| {
        use clap::error::ContextKind::*;
        use clap::error::ContextValue;
        for kind in [InvalidArg, InvalidSubcommand, InvalidValue] {
            if let Some(ContextValue::String(quoted)) = error.get(kind)
                && (quoted.contains(['@', '=']) || quoted.contains("://"))
            {
                error.insert(kind, ContextValue::String("***".into()));
            }
        }
        error.exit()
    })
}

/// An empty variable counts as unset, since that is how Compose passes on a setting that is left out.
fn without_empty_variables(command: clap::Command) -> clap::Command {
    let is_empty = |name| std::env::var_os(name).is_some_and(|value| value.is_empty());
    let unset = |arg: clap::Arg| match arg.get_env().map(OsString::from).is_some_and(is_empty) {
        true => arg.env(None),
        false => arg,
    };
    command.mut_args(unset).mut_subcommands(without_empty_variables)
}

/// With no command named, the command is `serve`.
fn arguments() -> Vec<OsString> {
    let mut arguments: Vec<_> = std::env::args_os().collect();
    let is_serve_flag =
        |first: &str| first.starts_with("--") && !["--help", "--version"].contains(&first);
    if arguments.get(1).is_none_or(|first| first.to_str().is_some_and(is_serve_flag)) {
        arguments.insert(arguments.len().min(1), "serve".into());
    }
    arguments
}

/// Tells the user something that is not a result. A closed standard error is no reason to stop.
fn note(message: &str) {
    let _ = writeln!(io::stderr(), "note: {message}");
}

/// For a command in which the usual status of an error, 1, would say that a program did badly.
fn or_wrong_call(outcome: anyhow::Result<ExitCode>) -> ExitCode {
    outcome.unwrap_or_else(|error| {
        report(&error);
        ExitCode::from(2)
    })
}

fn report(error: &anyhow::Error) -> ExitCode {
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
