//! `lastmove league`.

mod entrants;
mod record;
mod rehearsal;
mod report;

use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, ensure};
use futures_util::future::join_all;
use serde_json::Value;
use tempfile::TempDir;
use tokio::sync::{Semaphore, oneshot};
use tokio_util::sync::CancellationToken;

use self::entrants::{Entrant, Hall, Sitter};
use super::results::{Sheet, print};
use super::values::{clock, seconds};
use super::workshop::{WorkshopArgs, conditions, conditions_json};
use super::{games, progress};
use crate::rules::Kind;
use crate::server::builder::Server;
use crate::server::protocol::TimeControl;
use crate::solver::{Difficulty, deal_seeded, scenarios};
use crate::tools::programs::building::Workshop;
use crate::tools::programs::hand_ins::Class;
use crate::tools::remote::bridge::{self, Halt, Host, Plan, Settings, Terms, Update};
use crate::tools::remote::{ServerUrl, Tournament};

/// How long to keep trying a server that has gone away.
const TIMEOUT: Duration = Duration::from_secs(300);

/// Examine engines, play a round robin of duels between them, and print the standings
///
/// An engine reads one line of JSON a turn, and answers each with one line, a move. Its score in
/// the exam ranks before its points. A crash, a hang or an illegal move forfeits that leg.
///
/// Each engine and its compiler are confined: they read only their own files, write only to a
/// temporary folder, and have no network. That takes Linux. Elsewhere the command shows how to use a
/// container.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  lastmove league euclid --csv standings.csv bots
  lastmove league paint-chain --pace 1 ada.py bo.cpp 'node cy.js --deep'")]
pub(super) struct Args {
    /// The game that the engines play
    #[arg(value_parser = games::listed())]
    game: Kind,
    /// A class's zip or folder, one program, or a quoted command
    #[arg(required = true, value_name = "ENGINE")]
    engines: Vec<OsString>,
    /// Play on this server, which keeps the matches, and not on one of the league's own
    #[arg(long, value_name = "URL")]
    server: Option<ServerUrl>,
    /// How many decisions each dealt start takes to win
    #[arg(long, value_name = "1-5", default_value_t = 3)]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=5))]
    difficulty: u8,
    /// Which starts are played: the same seed gives the same table
    #[arg(long, value_name = "NUMBER", default_value_t = 0)]
    seed: u32,
    /// The most beads or the largest pile in the exam [default: the game's limit]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    up_to: Option<u64>,
    /// How often each pair meets, each time from another start
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=20))]
    meetings: u8,
    /// The clock that engines and the audience are shown: its seconds, and those added for a move
    #[arg(long, value_name = "SECONDS+SECONDS", default_value = "60+1", value_parser = clock)]
    clock: TimeControl,
    /// How much processor time an engine may take over one answer, its start included
    #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = seconds)]
    timeout: Duration,
    /// For an audience: make each move take this long, and on a terminal wait for Enter to begin
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pace: Option<Duration>,
    /// Print the final tournament as one line of JSON
    #[arg(long)]
    json: bool,
    /// Also write the standings to this file: CSV, or a workbook if it ends in .xlsx
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    #[command(flatten)]
    workshop: WorkshopArgs,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let league = || {
        let (largest, mut class) = (scenarios::largest(args.game), Class::default());
        ensure!(args.up_to.is_none_or(|own| own <= largest), "--up-to is at most {largest}");
        let named = entrants::name(&args.engines, &mut class)?;
        let sheet = args.csv.as_deref().map(Sheet::reserve).transpose()?;
        let found = Vec::from_iter(named.iter().flat_map(entrants::Named::paths));
        let given = args.engines.iter().map(PathBuf::from).filter(|path| path.exists());
        let call = format!("league {}", games::name(args.game));
        let workshop = args.workshop.open(&call, &Vec::from_iter(given), &found)?;
        super::runtime::on_every_core()?.block_on(async {
            let (interruption, closing) =
                (super::signal::interruption()?, CancellationToken::new());
            let mut league = std::pin::pin!(hold(&args, named, &workshop, sheet, &closing));
            tokio::select! {
                held = &mut league => held.map(|()| ExitCode::SUCCESS),
                status = interruption => {
                    closing.cancel();
                    let _ = league.await;
                    Ok(status)
                }
            }
        })
    };
    Ok(super::or_wrong_call(league()))
}

async fn hold(
    args: &Args,
    named: Vec<entrants::Named>,
    workshop: &Workshop,
    sheet: Option<Sheet<'_>>,
    closing: &CancellationToken,
) -> anyhow::Result<()> {
    let Some(entrants) = closing.run_until_cancelled(prepare(args, named, workshop)).await else {
        return Ok(());
    };
    let entrants = entrants?;
    let play_on = async |server: &ServerUrl| {
        let Some((view, whole)) = play(args, server, &entrants, closing).await? else {
            super::note("the league was called off");
            return Ok(());
        };
        ensure!(!view.cancelled, "the tournament was called off");

        let has_links = args.server.is_some();
        print(&match args.json {
            true => {
                let more = [
                    ("seed", args.seed.into()),
                    ("conditions", conditions_json(workshop, args.timeout)),
                ];
                report::json(whole, &entrants, has_links, more)
            }
            false => {
                let conditions = conditions(workshop, args.timeout, "answer", |_| true);
                format!(
                    "{}Seed: {}\n{conditions}",
                    report::text(&view, &entrants, has_links),
                    args.seed
                )
            }
        })?;
        sheet.map(|sheet| sheet.write("Standings", report::rows(&view, &entrants))).transpose()?;
        if args.server.is_none() {
            closing.run_until_cancelled(audience(args, "close the projector's server")).await;
        }
        Ok(())
    };
    if let Some(server) = &args.server {
        return play_on(server).await;
    }
    let folder = TempDir::with_prefix("lastmove-")?;
    let database = folder.path().join("league.db").display().to_string();
    let builder = Server::builder().listen(([127, 0, 0, 1], 0)).database(database);
    let server = builder.rate_limits(false).bind().await?;
    let url = format!("http://{}", server.local_addr()).parse().map_err(anyhow::Error::msg)?;
    let stopping = CancellationToken::new();
    let serving = tokio::spawn(server.run(stopping.clone().cancelled_owned()));
    let played = play_on(&url).await;
    stopping.cancel();
    serving.await?;
    played
}

/// Builds and examines the engines, and has them play.
async fn prepare(
    args: &Args,
    named: Vec<entrants::Named>,
    workshop: &Workshop,
) -> anyhow::Result<Vec<Entrant>> {
    let exam = scenarios::exam(args.game, args.up_to.unwrap_or(scenarios::largest(args.game)));
    let hall = Hall {
        workshop,
        exam: &exam,
        limit: args.timeout,
        clock: args.clock,
        sat: Default::default(),
    };
    let entrants = hall.admit(named).await?;
    if entrants.iter().filter(|own| own.sitter.is_some()).count() < 2 {
        let _ = io::stderr().write_all(report::details(&entrants, false).as_bytes());
        anyhow::bail!("a league needs at least two engines that start");
    }
    let difficulty = Difficulty::new(args.difficulty.into()).ok();
    let starts = (0..args.meetings).map(|own| deal_seeded(args.game, difficulty, args.seed, own));
    rehearsal::rehearse(&entrants, &Vec::from_iter(starts)).await?;
    Ok(entrants)
}

/// The finished tournament, as it is read here and as it was sent, unless `closing` comes first.
async fn play(
    args: &Args,
    server: &ServerUrl,
    entrants: &[Entrant],
    closing: &CancellationToken,
) -> anyhow::Result<Option<(Tournament, Value)>> {
    let pace = args.pace.unwrap_or_default();
    // The pace is charged to the clocks, so they are given it back.
    let increment_ms = args.clock.increment_ms + pace.as_millis() as i64;
    let clock = TimeControl { increment_ms, ..args.clock };
    let terms = Terms {
        kind: args.game,
        difficulty: args.difficulty,
        clock,
        meetings: args.meetings,
        seed: args.seed,
    };
    let Some(host) = closing.run_until_cancelled(Host::open(server, terms, TIMEOUT)).await else {
        return Ok(None);
    };
    let mut host = host?;
    let line = format!("Projector: {}/projector\n", server.link_to_tournament(&host.id));
    if args.json { io::stderr().write_all(line.as_bytes()) } else { print(&line) }?;

    // Each engine gives one permit when it has entered, or has failed to.
    let (settled, leaving, id) = (Semaphore::new(0), CancellationToken::new(), host.id.clone());
    let compete = async |entrant: &Entrant, Sitter { memory, .. }: &Sitter| {
        let settings = Settings {
            server: server.clone(),
            engine: memory.program.clone(),
            plan: Plan::Enter { tournament: id.clone() },
            name: Some(entrant.name.clone()),
            token_file: None,
            timeout: Some(args.timeout),
            patience: TIMEOUT,
            pace,
            memory: Some(memory.clone()),
        };
        let observer = |update: Update| match update {
            Update::Entered { .. } => settled.add_permits(1),
            update => entrant.record.borrow_mut().take_in(update),
        };
        if let Err(halt) = bridge::play(&settings, &observer, &leaving).await {
            entrant.record.borrow_mut().halt(match halt {
                Halt::Engine(fault) => fault.to_string(),
                Halt::Other(error) => format!("{error:#}"),
            });
            settled.add_permits(1);
        }
    };
    let engines = entrants.iter().filter_map(|own| Some(compete(own, own.sitter.as_ref()?)));
    let engines = Vec::from_iter(engines);
    let count = engines.len() as u32;
    let hosting = async {
        let running = async {
            let gathering = async {
                drop(settled.acquire_many(count).await);
                audience(args, "begin").await;
            };
            tokio::select! {
                () = gathering => {}
                () = host.idle() => {}
            }
            let bar = progress::bar("Showing {wide_bar} {pos} of {len} duels in {elapsed}");
            let show = |view: &Tournament| {
                let field = u64::from(view.entrants);
                let duels = field * field.saturating_sub(1) / 2 * u64::from(args.meetings);
                bar.set_length(duels);
                bar.set_position(duels.saturating_sub(view.duels_left.unwrap_or(0)));
            };
            let scores = entrants
                .iter()
                .filter_map(|own| Some((&*own.name, own.sitter.as_ref()?.transcript.score())));
            host.run(&scores.collect(), show).await.context("the league stopped")
        };
        let ended = closing.run_until_cancelled(running).await;
        host.leave().await;
        leaving.cancel();
        ended.transpose()
    };
    tokio::join!(hosting, join_all(engines)).0
}

/// Waits for Enter, if there is an audience and someone to press it.
async fn audience(args: &Args, purpose: &str) {
    if args.pace.is_some() && io::stdin().is_terminal() {
        let _ = writeln!(io::stderr(), "Press Enter to {purpose}.");
        let (pressed, heard) = oneshot::channel();
        // A thread of its own, since the runtime would wait for one of its own at the exit.
        std::thread::spawn(|| pressed.send(io::stdin().read_line(&mut String::new())));
        let _ = heard.await;
    }
}
