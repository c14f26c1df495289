//! `lastmove examine`.

mod report;

use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::ensure;

use super::engine::{EngineArgs, report_fault};
use super::{games, progress, values};
use crate::rules::Kind;
use crate::solver::scenarios::{self, Scenarios};
use crate::tools::programs::engine::THINKING_TIME;
use crate::tools::programs::exam::{self, Grade, Marks};

/// Give an engine every won position, smallest first, and show the first that it gets wrong
///
/// An engine reads one line of JSON a turn, and answers each with one line, a move. The exit status
/// is 0 if it keeps every win, 1 if it throws one away, and 2 if it could not be examined.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  lastmove examine euclid --up-to 100 -- python3 bot.py
  lastmove examine paint-chain --up-to 1000 --sample 5000 --json -- ./bot")]
pub(super) struct Args {
    /// The game that the engine plays
    #[arg(value_parser = games::listed())]
    game: Kind,
    /// The most beads on a ring, or the largest pile
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    up_to: u64,
    /// Draw this many won positions at random, for sizes too large to exhaust
    #[arg(long, value_name = "COUNT", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    sample: Option<u32>,
    /// Which sample to draw: the same seed gives the same positions
    #[arg(long, value_name = "NUMBER", default_value_t = 0, requires = "sample")]
    seed: u64,
    /// How long the engine may take over one answer [default: 10]
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds)]
    timeout: Option<Duration>,
    /// Print the report as one line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    engine: EngineArgs,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    Ok(super::or_wrong_call(examine(&args)))
}

fn examine(args: &Args) -> anyhow::Result<ExitCode> {
    let (scenarios, count) = choose_scenarios(args)?;
    let (program, limit) = (args.engine.program(), args.timeout.unwrap_or(THINKING_TIME));
    // One thread, since a hand-off for each answer would take longer than most engines do.
    let marks = super::runtime::on_one_thread()?.block_on(async {
        let interruption = super::signal::interruption()?;
        let bar = progress::bar("Examining {wide_bar} {percent}%, {eta} left");
        bar.set_length(count);
        let scenarios = scenarios.inspect(|_| bar.inc(1));
        io::Result::Ok(exam::examine(&program, scenarios, limit, interruption).await)
    })?;
    marks.map_or_else(Ok, |marks| announce(args, &marks))
}

/// The positions, and about how many there are.
fn choose_scenarios(args: &Args) -> anyhow::Result<(Scenarios, u64)> {
    let (kind, up_to) = (args.game, args.up_to);
    let (largest, exhaustible) = (scenarios::largest(kind), scenarios::largest_exhaustible(kind));
    ensure!(
        up_to <= largest,
        "--up-to is at most {largest}, the limit of a match, and above {exhaustible} needs --sample"
    );
    if let Some(count) = args.sample {
        return Ok((scenarios::sample(kind, up_to, count, args.seed), count.into()));
    }
    let count = scenarios::estimate(kind, up_to);
    ensure!(
        up_to <= exhaustible,
        "there are about {count:.0e} positions up to {up_to}, too many to try them all. Use \
         --up-to {exhaustible} or less, or add --sample 10000 to draw some at random"
    );
    Ok((scenarios::every(kind, up_to), count as u64))
}

fn announce(args: &Args, marks: &Marks) -> anyhow::Result<ExitCode> {
    let status = match &marks.grade {
        Grade::Passed => ExitCode::SUCCESS,
        Grade::Wrong(_) => ExitCode::FAILURE,
        Grade::Faulty(fault) => report_fault(fault, &args.engine.program()),
    };
    let write = if args.json { report::json } else { report::text };
    let mut out = io::stdout().lock();
    match write(&mut out, args, marks).and_then(|()| out.flush()) {
        // The grade stands, however little of it was read.
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => Err(cause.into()),
        _ => Ok(status),
    }
}
