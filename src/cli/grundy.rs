//! `lastmove grundy`.

use std::io::{self, BufWriter, Write};
use std::num::NonZeroUsize;
use std::process::ExitCode;

use crate::solver::paint_chain::Grundy;

/// Print the Grundy values of straight rows in Paint Chain
///
/// Each line is a row's length and its value. A position is lost for the player to move exactly
/// when the xor of its rows' values is 0.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lastmove grundy --paint 3 --up-to 20")]
pub(super) struct Args {
    /// How many beads a move paints
    #[arg(long, value_name = "M")]
    paint: NonZeroUsize,
    /// The longest row, at most 100000
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=100_000))]
    up_to: u32,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let mut grundy = Grundy::new(args.paint);
    let mut out = BufWriter::new(io::stdout().lock());
    for row in 0..=args.up_to as usize {
        writeln!(out, "{row} {}", grundy.value(row))?;
    }
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}
