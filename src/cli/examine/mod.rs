//! `lastmove examine`.

mod drawing;
mod every;
mod report;
mod sample;
#[cfg(test)]
mod tests;

use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::ensure;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::engine::{self, Engine, Fault, GameName, Program, THINKING_TIME, Turn};
use crate::rules::euclid::MAX_PILE;
use crate::rules::paint_chain::MAX_BEADS;
use crate::rules::{Game, Kind, Move, Position};
use crate::solver::winner;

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
    game: GameName,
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
    #[arg(long, value_name = "SECONDS", value_parser = engine::seconds)]
    timeout: Option<Duration>,
    /// Print the report as one line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    engine: Program,
}

/// A position, with a way to reach it.
struct Case {
    game: Game,
    moves: Vec<Move>,
    position: Position,
}

impl Case {
    fn new(game: Game, moves: Vec<Move>) -> Case {
        let mut position = game.start();
        for &made in &moves {
            position.play(made).expect("cases are built from legal moves");
        }
        Case { game, moves, position }
    }

    fn is_won(&self) -> bool {
        self.position.turn() == Some(winner(&self.position))
    }

    fn is_thrown_away_by(&self, made: Move) -> bool {
        let mut after = self.position.clone();
        after.play(made).expect("an engine's move has been checked");
        winner(&after) != self.position.mover()
    }

    fn turn(&self) -> Turn<'_> {
        Turn::new(self.game, &self.position, None)
    }
}

type Cases = Box<dyn Iterator<Item = Case>>;

enum Verdict {
    Passed,
    Wrong(Case, Move),
    Faulty(Fault),
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    // The usual status of an error, 1, would say that the engine played badly.
    Ok(examine(&args).unwrap_or_else(|error| {
        super::report(&error);
        ExitCode::from(2)
    }))
}

fn examine(args: &Args) -> anyhow::Result<ExitCode> {
    let (cases, count) = choose_cases(args)?;
    let mut exam = Exam { bar: progress_bar(count), passed: 0 };
    // One thread, since a hand-off for each answer would take longer than most engines do.
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let ending = runtime.block_on(async {
        let interruption = super::signal::interruption()?;
        let mut engine = match Engine::start(&args.engine) {
            Ok(engine) => engine,
            Err(fault) => return io::Result::Ok(Ok(Verdict::Faulty(fault))),
        };
        let ending = tokio::select! {
            verdict = exam.sit(&mut engine, cases, args.timeout.unwrap_or(THINKING_TIME)) => {
                Ok(verdict.unwrap_or_else(Verdict::Faulty))
            }
            status = interruption => Err(status),
        };
        engine.stop().await;
        Ok(ending)
    })?;
    exam.bar.finish_and_clear();
    match ending {
        Ok(verdict) => announce(args, &verdict, exam.passed),
        Err(interrupted) => Ok(interrupted),
    }
}

/// The positions, and about how many there are.
fn choose_cases(args: &Args) -> anyhow::Result<(Cases, u64)> {
    let (kind, up_to) = (args.game.into(), args.up_to);
    let largest = match kind {
        Kind::PaintChain => MAX_BEADS,
        Kind::Euclid => MAX_PILE,
    };
    let exhaustible = every::largest_size(kind);
    ensure!(
        up_to <= largest,
        "--up-to is at most {largest}, the limit of a match, and above {exhaustible} needs --sample"
    );
    if let Some(count) = args.sample {
        return Ok((sample::cases(kind, up_to, count, args.seed), count.into()));
    }
    let count = every::estimate(kind, up_to);
    ensure!(
        up_to <= exhaustible,
        "there are about {count:.0e} positions up to {up_to}, too many to try them all. Use \
         --up-to {exhaustible} or less, or add --sample 10000 to draw some at random"
    );
    Ok((every::cases(kind, up_to), count as u64))
}

fn progress_bar(count: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("Examining {wide_bar} {percent}%, {eta} left");
    let bar = ProgressBar::new(count).with_style(style.expect("the template is valid"));
    bar.with_finish(ProgressFinish::AndClear)
}

struct Exam {
    bar: ProgressBar,
    /// How many wins the engine has kept.
    passed: u64,
}

impl Exam {
    async fn sit(
        &mut self,
        engine: &mut Engine,
        cases: Cases,
        limit: Duration,
    ) -> Result<Verdict, Fault> {
        for case in cases.inspect(|_| self.bar.inc(1)).filter(Case::is_won) {
            let made = engine.ask(&case.turn(), limit).await?;
            if case.is_thrown_away_by(made) {
                engine.check_in_step().await?;
                return Ok(Verdict::Wrong(case, made));
            }
            self.passed += 1;
        }
        Ok(Verdict::Passed)
    }
}

fn announce(args: &Args, verdict: &Verdict, passed: u64) -> anyhow::Result<ExitCode> {
    let status = match verdict {
        Verdict::Passed => ExitCode::SUCCESS,
        Verdict::Wrong(..) => ExitCode::FAILURE,
        Verdict::Faulty(fault) => fault.report(&args.engine),
    };
    let write = if args.json { report::json } else { report::text };
    let mut out = io::stdout().lock();
    match write(&mut out, args, verdict, passed).and_then(|()| out.flush()) {
        // The verdict stands, however little of it was read.
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => Err(cause.into()),
        _ => Ok(status),
    }
}
