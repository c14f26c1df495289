//! `lastmove bot`.

use std::cell::Cell;
use std::io::{self, Write};
use std::path::PathBuf;
use std::pin::pin;
use std::process::ExitCode;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use tokio_util::sync::CancellationToken;

use super::engine::{EngineArgs, report_fault};
use super::values::{clock, seconds};
use super::{games, note};
use crate::rules::{Game, Kind, Seat};
use crate::server::protocol::TimeControl;
use crate::solver::Level;
use crate::tools::remote::ServerUrl;
use crate::tools::remote::bridge::{self, Halt, Invitation, Plan, Settings, Update};

/// Play on a server with an engine's moves
///
/// An engine reads one line of JSON a turn, and answers each with one line, a move. Without
/// --join, --tournament or --against, it waits in the lobby for an opponent.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  lastmove bot --server http://127.0.0.1:7070 --game euclid --against hard -- python3 bot.py
  lastmove bot --server https://example.org/games --forever --token-file bot.token -- ./bot
  lastmove bot --server https://example.org/games --tournament 123456 --name Ada -- ./bot")]
pub(super) struct Args {
    /// The server's http, https, ws or wss address
    #[arg(long, value_name = "URL")]
    server: ServerUrl,
    /// Take the free seat in this match, or return to one's own: its id or its link
    #[arg(long, value_name = "MATCH", value_parser = match_id)]
    #[arg(conflicts_with_all = ["against", "game", "start", "seat", "clock", "private"])]
    #[arg(conflicts_with_all = ["matches", "forever"])]
    join: Option<String>,
    /// Enter this tournament, and play to its end: its code, its id or its link
    #[arg(long, value_name = "ID_OR_CODE", value_parser = tournament_id)]
    #[arg(conflicts_with_all = ["against", "game", "start", "seat", "clock", "private"])]
    #[arg(conflicts_with_all = ["matches", "forever", "join"])]
    tournament: Option<String>,
    /// Challenge the built-in bot of this level
    #[arg(long, value_name = "LEVEL", value_parser = level())]
    against: Option<Level>,
    /// The game to play
    #[arg(long, default_value = games::name(Kind::ALL[0]), value_parser = games::listed())]
    game: Kind,
    /// The beads and the paint, or the two piles, instead of a dealt start
    #[arg(long, value_name = "A,B", value_parser = start)]
    start: Option<[u64; 2]>,
    /// The engine's seat; 0 moves first
    #[arg(long, value_parser = clap::value_parser!(u8).range(0..=1))]
    seat: Option<u8>,
    /// The seconds on each clock and those added for a move, such as 60+2
    #[arg(long, value_name = "SECONDS+SECONDS", value_parser = clock)]
    clock: Option<TimeControl>,
    /// Keep the matches out of the lobby and the lists
    #[arg(long)]
    private: bool,
    /// How many matches to play, one after another
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    matches: u64,
    /// Play until stopped. Without --against: play many at once, and take challenges and rematches
    #[arg(long, conflicts_with = "matches")]
    forever: bool,
    /// The name that others see
    #[arg(long)]
    name: Option<String>,
    /// Be the same player each time, by keeping a secret in this file
    #[arg(long, value_name = "FILE")]
    token_file: Option<PathBuf>,
    /// How long the engine may take over one answer [default: 10, or what its running clock allows]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// How long to keep trying a server that has gone away
    #[arg(long, value_name = "SECONDS", default_value = "300", value_parser = seconds)]
    patience: Duration,
    #[command(flatten)]
    engine: EngineArgs,
}

impl Args {
    fn into_settings(self) -> anyhow::Result<Settings> {
        let invitation = Invitation {
            kind: self.game,
            start: self.start.map(|numbers| Game::from_numbers(self.game, numbers)).transpose()?,
            against: self.against,
            seat: self.seat.map(|index| Seat::BOTH[usize::from(index)]),
            clock: self.clock,
            private: self.private,
        };
        let matches = if self.forever { u64::MAX } else { self.matches };
        let plan = match (self.join, self.tournament) {
            (Some(id), _) => Plan::Join { id },
            (_, Some(tournament)) => Plan::Enter { tournament },
            _ if self.forever && self.against.is_none() => Plan::Reside { invitation },
            _ => Plan::Create { invitation, matches },
        };
        Ok(Settings {
            server: self.server,
            engine: self.engine.program(),
            plan,
            name: self.name,
            token_file: self.token_file,
            timeout: self.timeout,
            patience: self.patience,
            pace: Duration::ZERO,
            memory: None,
        })
    }
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let (settings, score) = (args.into_settings()?, Score::default());
    let observer = |update: Update| score.show(update, &settings);
    let report = |halt| match halt {
        Halt::Engine(fault) => report_fault(&fault, &settings.engine),
        Halt::Other(error) => super::report(&error),
    };
    super::runtime::on_every_core()?.block_on(async {
        let (interruption, closing) = (super::signal::interruption()?, CancellationToken::new());
        let mut playing = pin!(bridge::play(&settings, &observer, &closing));
        let status = tokio::select! {
            played = &mut playing => played.map_or_else(report, |()| score.status()),
            status = interruption => {
                closing.cancel();
                let _ = playing.await;
                status
            }
        };
        score.announce();
        Ok(status)
    })
}

#[derive(Default)]
struct Score {
    won: Cell<u64>,
    lost: Cell<u64>,
    aborted: Cell<u64>,
    has_faulted: Cell<bool>,
}

impl Score {
    /// Prints an update, and counts it if it is a result.
    fn show(&self, update: Update, settings: &Settings) {
        match update {
            Update::Began { number, link } => print(&format!("Match {number}: {link}")),
            Update::Ended { link, seat, opponent, result } => {
                let against = format!("{opponent} ({})", result.how());
                let (count, line) = match result.winner.map(|winner| winner == seat) {
                    Some(true) => (&self.won, format!("  Won against {against}")),
                    Some(false) => (&self.lost, format!("  Lost to {against}")),
                    None => (&self.aborted, "  Aborted".into()),
                };
                count.update(|count| count + 1);
                // Its matches overlap, so a result must say whose it is.
                let is_resident = matches!(settings.plan, Plan::Reside { .. });
                print(&if is_resident { format!("{line}: {link}") } else { line });
            }
            Update::Faulted { link, fault } => {
                report_fault(&fault, &settings.engine);
                self.has_faulted.set(true);
                note(&format!("giving up {link}, and starting the engine afresh for the next"));
            }
            Update::Entered { link } => print(&format!("Tournament: {link}")),
            Update::Placed { place: Some(own), entrants } => {
                print(&format!("Place: {} of {entrants}, points: {}", own.rank, own.points));
            }
            Update::Placed { place: None, .. } => print("The tournament was called off"),
            Update::Chose { .. } => {}
            Update::Note(remark) => note(&remark),
        }
    }

    fn status(&self) -> ExitCode {
        if self.has_faulted.get() { ExitCode::from(2) } else { ExitCode::SUCCESS }
    }

    fn announce(&self) {
        match [&self.won, &self.lost, &self.aborted].map(Cell::get) {
            [0, 0, 0] => {}
            [won, lost, 0] => print(&format!("Score: {won} won, {lost} lost")),
            [won, lost, aborted] => {
                print(&format!("Score: {won} won, {lost} lost, {aborted} aborted"));
            }
        }
    }
}

/// Whether anyone reads this is no reason to walk out of a match.
fn print(line: &str) {
    let _ = writeln!(io::stdout(), "{line}");
}

fn level() -> impl TypedValueParser<Value = Level> {
    PossibleValuesParser::new(Level::ALL.iter().map(|level| level.name()))
        .try_map(|name| name.parse::<Level>())
}

fn match_id(text: &str) -> Result<String, &'static str> {
    id_after("/match/", text).ok_or("give a match's id or its link")
}

fn tournament_id(text: &str) -> Result<String, &'static str> {
    id_after("/tournament/", text).ok_or("give a tournament's code, its id or its link")
}

/// The id in a link that has this segment, or the text itself.
fn id_after(segment: &str, text: &str) -> Option<String> {
    let id = text.rsplit_once(segment).map_or(text, |(_, id)| id);
    id.trim().split(['/', '?']).next().filter(|id| !id.is_empty()).map(String::from)
}

fn start(text: &str) -> Result<[u64; 2], &'static str> {
    let numbers = text.split_once(',').map(|(a, b)| (a.trim().parse(), b.trim().parse()));
    match numbers {
        Some((Ok(a), Ok(b))) => Ok([a, b]),
        _ => Err("give two whole numbers, such as 25,7"),
    }
}
