//! What the bridge is asked to play.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde_json::{Value, json};

use crate::cli::engine::{GameName, Program, seconds};
use crate::cli::remote::ServerUrl;
use crate::referee::TimeControl;
use crate::rules::{Game, Kind};
use crate::solver::Level;

/// Play on a server with an engine's moves
///
/// An engine reads one line of JSON a turn, and answers each with one line, a move. With neither
/// --join nor --against, it waits in the lobby for an opponent.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  lastmove bot --server http://127.0.0.1:7070 --game euclid --against hard -- python3 bot.py
  lastmove bot --server https://example.org/games --forever --token-file bot.token -- ./bot")]
pub struct Args {
    /// The server's http, https, ws or wss address
    #[arg(long, value_name = "URL")]
    pub(super) server: ServerUrl,
    /// Take the free seat in this match, or return to one's own: its id or its link
    #[arg(long, value_name = "MATCH", value_parser = match_id)]
    #[arg(conflicts_with_all = ["against", "game", "start", "seat", "clock", "private"])]
    #[arg(conflicts_with_all = ["matches", "forever"])]
    pub(super) join: Option<String>,
    /// Challenge the built-in bot of this level
    #[arg(long, value_name = "LEVEL", value_parser = level())]
    against: Option<Level>,
    /// The game to play
    #[arg(long, default_value = "paint-chain")]
    game: GameName,
    /// The beads and the paint, or the two piles, instead of a dealt start
    #[arg(long, value_name = "A,B", value_parser = start)]
    start: Option<[u64; 2]>,
    /// The engine's seat; 0 moves first
    #[arg(long, value_parser = clap::value_parser!(u8).range(0..=1))]
    seat: Option<u8>,
    /// The seconds on each clock and those added for a move, such as 60+2
    #[arg(long, value_name = "SECONDS+SECONDS", value_parser = crate::cli::remote::clock)]
    clock: Option<TimeControl>,
    /// Keep the matches out of the lobby and the lists
    #[arg(long)]
    private: bool,
    /// How many matches to play, one after another
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    pub(super) matches: u64,
    /// Play until stopped
    #[arg(long, conflicts_with = "matches")]
    pub(super) forever: bool,
    /// The name that others see
    #[arg(long)]
    pub(super) name: Option<String>,
    /// Be the same player each time, by keeping a secret in this file
    #[arg(long, value_name = "FILE")]
    pub(super) token_file: Option<PathBuf>,
    /// How long the engine may take over one answer [default: 10, or what its running clock allows]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub(super) timeout: Option<Duration>,
    /// How long to keep trying a server that has gone away
    #[arg(long, value_name = "SECONDS", default_value = "300", value_parser = seconds)]
    pub(super) patience: Duration,
    #[command(flatten)]
    pub(super) engine: Program,
}

impl Args {
    /// The `join` or `create` that begins each match.
    pub(super) fn opening_request(&self) -> anyhow::Result<Value> {
        if let Some(id) = &self.join {
            return Ok(json!({"type": "join", "match": id}));
        }
        let kind = Kind::from(self.game);
        let game = match self.start {
            Some(numbers) => json!(Game::from_numbers(kind, numbers)?),
            None => json!({"kind": kind}),
        };
        Ok(json!({
            "type": "create",
            "game": game,
            "bot": self.against,
            "seat": self.seat,
            "clock": self.clock,
            "private": self.private,
        }))
    }
}

fn level() -> impl TypedValueParser<Value = Level> {
    PossibleValuesParser::new(Level::ALL.iter().map(|level| level.name()))
        .try_map(|name| name.parse::<Level>())
}

fn match_id(text: &str) -> Result<String, &'static str> {
    let id = text.rsplit_once("/match/").map_or(text, |(_, id)| id);
    let id = id.trim().split(['/', '?']).next().filter(|id| !id.is_empty());
    id.map(String::from).ok_or("give a match's id or its link")
}

fn start(text: &str) -> Result<[u64; 2], &'static str> {
    let numbers = text.split_once(',').map(|(a, b)| (a.trim().parse(), b.trim().parse()));
    match numbers {
        Some((Ok(a), Ok(b))) => Ok([a, b]),
        _ => Err("give two whole numbers, such as 25,7"),
    }
}
