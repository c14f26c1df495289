//! `lastmove load`: many sockets play on a server, check all that they are shown, and time it.
//!
//! Everything runs on one thread, so that a move's sender and its receivers share a clock and a
//! record without locks.

mod check;
mod churn;
mod report;
mod run;
mod table;
mod tally;
mod visitor;

use std::io::Write;
use std::process::ExitCode;

use anyhow::{Context, ensure};
use clap::value_parser;

use super::remote::ServerUrl;
use crate::referee::TimeControl;
use crate::rules::Kind;

/// Descriptors for the standard streams, the runtime and name look-ups.
const SPARE_FILES: u64 = 64;

/// Put a server of your own under load, check what it sends, and time it
#[derive(clap::Args)]
#[command(after_help = "Examples, against `lastmove serve --no-rate-limits`:
  lastmove load --players 1000 --bots 100 --spectators 400
  lastmove load --players 0 --churn 50 --duration 600 --json")]
pub(super) struct Args {
    /// The server's address
    #[arg(long, value_name = "URL", default_value = "http://127.0.0.1:7070")]
    server: ServerUrl,

    /// Sockets that play each other, in pairs
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = even)]
    players: u16,

    /// Sockets that each play a built-in bot
    #[arg(long, value_name = "N", default_value_t = 0)]
    bots: u16,

    /// Sockets that watch, spread evenly over the matches
    #[arg(long, value_name = "N", default_value_t = 0)]
    spectators: u16,

    /// Visits a second that each vanish at some stage of a match, without a goodbye
    #[arg(long, value_name = "RATE", default_value_t = 0)]
    #[arg(value_parser = value_parser!(u32).range(..=1_000))]
    churn: u32,

    /// Play only paint-chain or only euclid
    #[arg(long, value_name = "GAME", value_parser = game)]
    game: Option<Kind>,

    /// Milliseconds that a player thinks on average; 0 moves at once
    #[arg(long, value_name = "MS", default_value_t = 1_000)]
    #[arg(value_parser = value_parser!(u64).range(..=60_000))]
    pace: u64,

    /// Give each seat a clock of this many seconds, and an increment, as in 60+2
    #[arg(long, value_name = "SECONDS", value_parser = crate::cli::remote::clock)]
    clock: Option<TimeControl>,

    /// Show the matches in the lobby and the lists
    #[arg(long)]
    public: bool,

    /// Seconds over which the sockets connect, left out of the figures
    #[arg(long, value_name = "SECONDS", default_value_t = 5)]
    #[arg(value_parser = value_parser!(u64).range(..=3_600))]
    ramp_up: u64,

    /// Seconds to measure for
    #[arg(long, value_name = "SECONDS", default_value_t = 30)]
    #[arg(value_parser = value_parser!(u64).range(1..=86_400))]
    duration: u64,

    /// Print the report as one line of JSON
    #[arg(long)]
    json: bool,
}

fn even(text: &str) -> Result<u16, &'static str> {
    let players = text.parse().ok().filter(|players: &u16| players.is_multiple_of(2));
    players.ok_or("players come in pairs: give an even number, up to 65,534")
}

fn game(name: &str) -> Result<Kind, &'static str> {
    name.replace('-', "_").parse().map_err(|_| "give paint-chain or euclid")
}

impl Args {
    fn tables(&self) -> u32 {
        u32::from(self.players / 2) + u32::from(self.bots)
    }

    /// The sockets that stay for the whole run.
    fn sockets(&self) -> u32 {
        [self.players, self.bots, self.spectators].into_iter().map(u32::from).sum()
    }
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    ensure!(args.tables() > 0 || args.spectators == 0, "spectators need --players or --bots");
    ensure!(args.tables() > 0 || args.churn > 0, "give some --players, --bots or --churn");
    let needed = u64::from(args.sockets() + churn::most_sockets(args.churn)) + SPARE_FILES;
    let allowed = rlimit::increase_nofile_limit(needed).context("cannot allow more open files")?;
    ensure!(allowed >= needed, "this needs {needed} open files, and `ulimit -Hn` allows {allowed}");

    let json = args.json;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let report = tokio::task::LocalSet::new().block_on(&runtime, run::conduct(args));
    // A name look-up that hangs must not hold up the exit.
    runtime.shutdown_background();

    let report = report?;
    let text = if json { serde_json::to_string(&report)? + "\n" } else { report.to_string() };
    let printed = std::io::stdout().write_all(text.as_bytes());
    if report.met_a_limit() {
        note("The server's rate limits held this run back: start it with --no-rate-limits.");
    }
    report.verdict()?;
    printed?;
    Ok(ExitCode::SUCCESS)
}

fn note(message: &str) {
    let _ = writeln!(std::io::stderr(), "{message}");
}
