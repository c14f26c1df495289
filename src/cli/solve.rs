//! `lastmove solve`.

use std::collections::BTreeMap;
use std::io::{self, BufWriter, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Context;

use super::input::{Cases, Format, Input, note};
use super::table::{MAX_BEADS, TableBuilder};
use crate::solver::euclid;

/// Say who wins each start in a file, in the online judges' formats
#[derive(clap::Args)]
#[command(after_help = "Examples:
  lastmove solve paint-chain cases.txt
  echo 34 12 | lastmove solve euclid")]
pub(super) struct Args {
    #[command(subcommand)]
    game: Judge,
}

#[derive(clap::Subcommand)]
enum Judge {
    /// Read a count, then that many pairs of beads and paint (HDU 3980)
    ///
    /// Prints "Case #1: aekdycoin" if the first player wins, and "Case #1: abcdxyzk" if not. The
    /// numbers go up to 100000.
    #[command(alias = "paint_chain")]
    #[command(after_help = "Example:\n  echo 2  3 1  4 2 | lastmove solve paint-chain")]
    PaintChain {
        /// The file to read, instead of standard input
        file: Option<PathBuf>,
    },
    /// Read pairs of piles, up to "0 0" or the end (OpenJudge 27623)
    ///
    /// Prints "win" or "lose" for the first player. A first line with one number is a count. The
    /// piles are any positive 64-bit numbers.
    #[command(after_help = "Example:\n  echo 34 12  15 24 | lastmove solve euclid")]
    Euclid {
        /// The file to read, instead of standard input
        file: Option<PathBuf>,
    },
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let mut out = BufWriter::new(io::stdout().lock());
    match args.game {
        Judge::PaintChain { file } => {
            let cases =
                read(file.as_deref(), Format { needs_count: true, limit: MAX_BEADS.into() })?;
            for (case, first_wins) in (1..).zip(solve_rings(&cases)) {
                writeln!(
                    out,
                    "Case #{case}: {}",
                    if first_wins { "aekdycoin" } else { "abcdxyzk" }
                )?;
            }
        }
        Judge::Euclid { file } => {
            for piles in read(file.as_deref(), Format { needs_count: false, limit: u64::MAX })? {
                writeln!(out, "{}", if euclid::mover_wins(piles) { "win" } else { "lose" })?;
            }
        }
    }
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}

fn read(file: Option<&Path>, format: Format) -> anyhow::Result<Vec<[u64; 2]>> {
    let Input { name, text } = Input::read(file)?;
    let cases = Cases::parse(&text, format).with_context(|| name.clone())?;
    if let Some(line) = cases.ignored_from {
        note(&format!("{name}: line {line}: everything after \"0 0\" is ignored"));
    } else if cases.pairs.is_empty() {
        note(&format!("{name} has no cases"));
    }
    Ok(cases.pairs)
}

/// Whether the first player wins each case. Cases are taken paint by paint, so that each table is
/// built once and only one is in memory.
fn solve_rings(cases: &[[u64; 2]]) -> Vec<bool> {
    let mut by_paint = BTreeMap::<NonZeroUsize, Vec<usize>>::new();
    for (case, &[_, paint]) in cases.iter().enumerate() {
        let paint = NonZeroUsize::new(paint as usize).expect("the reader refuses 0");
        by_paint.entry(paint).or_default().push(case);
    }
    let beads = |case: usize| cases[case][0] as usize;
    let longest_row = |paint: NonZeroUsize| {
        by_paint[&paint].iter().map(|&case| beads(case).saturating_sub(paint.get())).max()
    };
    let tables: Vec<_> =
        by_paint.keys().map(|&paint| (paint, longest_row(paint).unwrap_or(0))).collect();

    let mut builder = TableBuilder::new(tables.iter().copied());
    let mut first_wins = vec![false; cases.len()];
    for (paint, longest) in tables {
        let mut grundy = builder.build(paint, longest);
        for &case in &by_paint[&paint] {
            first_wins[case] = grundy.first_player_wins(beads(case));
        }
    }
    first_wins
}
