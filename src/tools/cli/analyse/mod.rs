//! `lastmove analyse`.

mod report;

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, anyhow, ensure};
use serde::Deserialize;

use super::games::TypedMatch;
use super::input::Input;
use crate::rules::{Game, Kind, Move};
use crate::solver::analyse;
use crate::solver::cases::explain;
use crate::solver::terminal::title_of;
use crate::text::tidy;
use crate::tools::remote::{MatchResult, Named};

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
    start: Option<TypedMatch>,
    /// Stop after this many moves
    #[arg(long, global = true, value_name = "N")]
    ply: Option<usize>,
    /// Print the JSON that POST /api/analyse gives
    #[arg(long, global = true)]
    json: bool,
}

/// What matters here of a `match` object. Its other fields are ignored.
#[derive(Deserialize)]
#[serde(expecting = "a match with a `game` and its `moves`")]
pub(super) struct MatchFile {
    pub game: Game,
    #[serde(default)]
    pub moves: Vec<Move>,
    #[serde(default)]
    seats: [Option<Named>; 2],
    result: Option<MatchResult>,
}

impl MatchFile {
    pub fn parse(text: &str) -> anyhow::Result<MatchFile> {
        // Text copied from a web page is often indented with no-break spaces.
        let text = tidy(text).replace('\u{a0}', " ");
        ensure!(!text.trim().is_empty(), "it is empty");
        Ok(serde_json::from_str(&text)?)
    }

    fn read(file: Option<&Path>) -> anyhow::Result<MatchFile> {
        let Input { name, text } = Input::read(file)?;
        MatchFile::parse(&text).with_context(|| format!("{name} is not a match in JSON"))
    }

    fn from_start(kind: Kind, numbers: [u64; 2], moves: Vec<u64>) -> anyhow::Result<MatchFile> {
        Ok(MatchFile {
            game: Game::from_numbers(kind, numbers)?,
            moves: moves.into_iter().map(|number| Move::from_number(kind, number)).collect(),
            seats: [None, None],
            result: None,
        })
    }
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    ensure!(args.file.is_none() || args.start.is_none(), "give a file or a start, not both");
    let mut played = match args.start {
        Some(start) => {
            let (kind, numbers, moves) = start.into_parts();
            // A judge may ask about a start that leaves no first move, though no match has one.
            if let Some(analysis) = explain(kind, numbers).filter(|it| it.turn.is_none())
                && moves.is_empty()
            {
                let text = format!("{}\n\n{}", title_of(kind, numbers), analysis.explanation);
                let json = serde_json::to_string(&analysis)?;
                writeln!(io::stdout(), "{}", if args.json { json } else { text })?;
                return Ok(ExitCode::SUCCESS);
            }
            MatchFile::from_start(kind, numbers, moves)?
        }
        None => MatchFile::read(args.file.as_deref())?,
    };
    if let Some(ply) = args.ply {
        let length = played.moves.len();
        ensure!(ply <= length, "--ply is {ply}, but the moves end at {length}");
        played.moves.truncate(ply);
    }
    let analysis = analyse(played.game, &played.moves)
        .map_err(|illegal| anyhow!("move {} is illegal. {}", illegal.index + 1, illegal.cause))?;

    let mut out = BufWriter::new(io::stdout().lock());
    if args.json {
        writeln!(out, "{}", serde_json::to_string(&analysis)?)?;
    } else {
        report::write(&mut out, &played, &analysis)?;
    }
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}
