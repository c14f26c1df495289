//! `lastmove load`.

mod report;

use std::fmt;
use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::ensure;
use clap::builder::ArgPredicate;
use clap::value_parser;

use super::{games, values};
use crate::rules::Kind;
use crate::server::protocol::TimeControl;
use crate::tools::remote::ServerUrl;
use crate::tools::remote::load::{self, Settings};

/// Put a server of your own under load, check what it sends, and time it
#[derive(clap::Args)]
#[command(after_help = "Examples, against `lastmove serve --no-rate-limits`:
  lastmove load --players 1000 --bots 100 --spectators 400
  lastmove load --entrants 2000 --ramp-up 20
  lastmove load --players 0 --churn 50 --duration 600 --json")]
pub(super) struct Args {
    /// The server's address
    #[arg(long, value_name = "URL", default_value = "http://127.0.0.1:7070")]
    server: ServerUrl,

    /// Sockets that play each other, in pairs
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = even)]
    #[arg(default_value_if("entrants", ArgPredicate::IsPresent, "0"))]
    players: u16,

    /// Sockets that each play a built-in bot
    #[arg(long, value_name = "N", default_value_t = 0)]
    bots: u16,

    /// Sockets that watch, spread evenly over the matches
    #[arg(long, value_name = "N", default_value_t = 0)]
    spectators: u16,

    /// Sockets that play in one arena; with this, --players is 0 unless given
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(2..))]
    entrants: Option<u16>,

    /// Visits a second that each vanish at some stage of a match, without a goodbye
    #[arg(long, value_name = "RATE", default_value_t = 0)]
    #[arg(value_parser = value_parser!(u32).range(..=1_000))]
    churn: u32,

    /// Play only paint-chain or only euclid
    #[arg(long, value_name = "GAME", value_parser = games::parse)]
    game: Option<Kind>,

    /// Milliseconds that a player thinks on average; 0 moves at once
    #[arg(long, value_name = "MS", default_value_t = 1_000)]
    #[arg(value_parser = value_parser!(u64).range(..=60_000))]
    pace: u64,

    /// Give each seat a clock of this many seconds, and an increment, as in 60+2
    #[arg(long, value_name = "SECONDS", value_parser = values::clock)]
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

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let settings = Settings {
        server: args.server,
        players: args.players,
        bots: args.bots,
        spectators: args.spectators,
        entrants: args.entrants.unwrap_or(0),
        churn: args.churn,
        game: args.game,
        pace: Duration::from_millis(args.pace),
        clock: args.clock,
        public: args.public,
        ramp_up: Duration::from_secs(args.ramp_up),
        duration: Duration::from_secs(args.duration),
    };
    let has_matches = settings.matches() > 0;
    ensure!(has_matches || args.spectators == 0, "spectators need --players or --bots");
    let has_work = has_matches || args.entrants.is_some() || args.churn > 0;
    ensure!(has_work, "give some --players, --bots, --entrants or --churn");

    let runtime = super::runtime::on_one_thread()?;
    let report = runtime.block_on(load::run(settings, remark, ctrl_c()));
    // A name look-up that hangs must not hold up the exit.
    runtime.shutdown_background();

    let report = report?;
    let printed = if args.json {
        writeln!(io::stdout(), "{}", serde_json::to_string(&report)?)
    } else {
        write!(io::stdout(), "{}", fmt::from_fn(|f| report::text(f, &report)))
    };
    if report.met_a_limit() {
        remark("The server's rate limits held this run back: start it with --no-rate-limits.");
    }
    report.check()?;
    printed?;
    Ok(ExitCode::SUCCESS)
}

/// Never comes, if the signal cannot be listened for.
async fn ctrl_c() {
    if tokio::signal::ctrl_c().await.is_err() {
        std::future::pending().await
    }
}

fn remark(line: &str) {
    let _ = writeln!(io::stderr(), "{line}");
}
