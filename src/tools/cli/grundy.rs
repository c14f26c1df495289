//! `lastmove grundy`.

use std::io::{self, BufWriter, Write};
use std::num::NonZeroUsize;
use std::process::ExitCode;

use super::progress;
use crate::games::judges::LARGEST_RING;
use crate::solver::paint_chain::grundy_up_to;

/// Print the Grundy values of straight rows in Paint Chain
///
/// Each line is a row's length and its value. A position is lost for the player to move exactly
/// when the xor of its rows' values is 0.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lastmove grundy --paint 3 --up-to 20")]
pub(super) struct Args {
    /// How many beads a move paints
    #[arg(long, value_name = "M", allow_negative_numbers = true, value_parser = paint)]
    paint: NonZeroUsize,
    /// The longest row, at most 100000
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    #[arg(value_parser = clap::value_parser!(u32).range(0..=i64::from(LARGEST_RING)))]
    up_to: u32,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let (paint, longest) = (args.paint, args.up_to as usize);
    let mut grundy = grundy_up_to(paint, longest, progress::solving());
    let mut out = BufWriter::new(io::stdout().lock());
    for row in 0..=longest {
        writeln!(out, "{row} {}", grundy.value(row))?;
    }
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}

fn paint(text: &str) -> Result<NonZeroUsize, &'static str> {
    text.parse().map_err(|_| "it must be a whole number, at least 1")
}
