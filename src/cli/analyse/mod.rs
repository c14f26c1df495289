//! `lastmove analyse`.

pub(super) mod report;

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, anyhow, ensure};
use serde::Deserialize;

use super::input::Input;
use crate::rules::{Game, Kind, Move, Seat};
use crate::solver::analyse;

/// Review a downloaded match, or a start and its moves: who wins, how and why
#[derive(clap::Args)]
#[command(after_help = "Examples:
  lastmove analyse match.json
  lastmove analyse euclid 25 7 --moves 3,1
  lastmove analyse paint-chain 23 2 --moves 0,7 --json")]
#[command(disable_help_subcommand = true)]
pub(super) struct Args {
    /// A downloaded match to read, instead of standard input
    file: Option<PathBuf>,
    #[command(subcommand)]
    start: Option<Start>,
    /// Stop after this many moves
    #[arg(long, global = true, value_name = "N")]
    ply: Option<usize>,
    /// Print the JSON that POST /api/analyse gives
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Start {
    /// Start from a ring
    #[command(alias = "paint_chain")]
    #[command(allow_negative_numbers = true)]
    #[command(after_help = "Example:\n  lastmove analyse paint-chain 23 2 --moves 0,7")]
    PaintChain {
        /// The beads on the ring, at most 1000
        beads: u64,
        /// How many beads a move paints
        paint: u64,
        /// The first bead of each move, counted from 0
        #[arg(long, value_name = "START", value_delimiter = ',', num_args = 1..)]
        moves: Vec<u64>,
    },
    /// Start from two piles
    #[command(allow_negative_numbers = true)]
    #[command(after_help = "Example:\n  lastmove analyse euclid 25 7 --moves 3,1")]
    Euclid {
        /// The first pile, at most 10^15
        first: u64,
        /// The second pile, at most 10^15
        second: u64,
        /// How many times each move takes the smaller pile
        #[arg(long, value_name = "MULTIPLE", value_delimiter = ',', num_args = 1..)]
        moves: Vec<u64>,
    },
}

/// What matters here of a `match` object. Its other fields are ignored.
#[derive(Deserialize)]
#[serde(expecting = "a match with a `game` and its `moves`")]
pub(super) struct Record {
    pub game: Game,
    #[serde(default)]
    pub moves: Vec<Move>,
    #[serde(default)]
    seats: [Option<Sitter>; 2],
    result: Option<Ending>,
}

#[derive(Deserialize)]
struct Sitter {
    name: String,
}

#[derive(Deserialize)]
struct Ending {
    winner: Option<Seat>,
    reason: String,
}

impl Record {
    pub fn parse(text: &str) -> anyhow::Result<Record> {
        ensure!(!text.trim().is_empty(), "it is empty");
        // Text copied from a web page is often indented with no-break spaces.
        Ok(serde_json::from_str(&text.replace('\u{a0}', " "))?)
    }

    fn read(file: Option<&Path>) -> anyhow::Result<Record> {
        let Input { name, text } = Input::read(file)?;
        Record::parse(&text).with_context(|| format!("{name} is not a match in JSON"))
    }

    fn from_start(start: Start) -> anyhow::Result<Record> {
        let (kind, numbers, moves) = match start {
            Start::PaintChain { beads, paint, moves } => (Kind::PaintChain, [beads, paint], moves),
            Start::Euclid { first, second, moves } => (Kind::Euclid, [first, second], moves),
        };
        Ok(Record {
            game: Game::from_numbers(kind, numbers)?,
            moves: moves.into_iter().map(|number| Move::from_number(kind, number)).collect(),
            seats: [None, None],
            result: None,
        })
    }
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    ensure!(args.file.is_none() || args.start.is_none(), "give a file or a start, not both");
    let mut record = match args.start {
        Some(start) => Record::from_start(start)?,
        None => Record::read(args.file.as_deref())?,
    };
    if let Some(ply) = args.ply {
        let played = record.moves.len();
        ensure!(ply <= played, "--ply is {ply}, but the moves end at {played}");
        record.moves.truncate(ply);
    }
    let analysis = analyse(record.game, &record.moves)
        .map_err(|illegal| anyhow!("move {} is illegal. {}", illegal.index + 1, illegal.cause))?;

    let mut out = BufWriter::new(io::stdout().lock());
    if args.json {
        writeln!(out, "{}", serde_json::to_string(&analysis)?)?;
    } else {
        report::write(&mut out, &record, &analysis)?;
    }
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}
