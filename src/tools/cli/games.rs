//! The games as the command line names them: as a flag's value, and as subcommands.

use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use crate::games::judges::Judge;
use crate::rules::Kind;

/// The name in JSON, with hyphens.
pub(super) fn name(kind: Kind) -> String {
    kind.name().replace('_', "-")
}

/// Reads a name in either spelling.
pub(super) fn parse(text: &str) -> Result<Kind, String> {
    let names = || Kind::ALL.iter().copied().map(name).collect::<Vec<_>>();
    text.replace('-', "_").parse().map_err(|_| format!("give {}", names().join(" or ")))
}

/// As [`parse`], and lists the names in the help and the completions.
pub(super) fn listed() -> impl TypedValueParser<Value = Kind> {
    let values = Kind::ALL.iter().map(|&kind| PossibleValue::new(name(kind)).alias(kind.name()));
    PossibleValuesParser::new(values).try_map(|text| parse(&text))
}

/// Reads the name of a judge's problem.
pub(super) fn problem() -> impl TypedValueParser<Value = &'static Judge> {
    let described = |judge: &Judge| format!("{}: {}", judge.title, name(judge.kind));
    let values =
        Judge::ALL.iter().map(|judge| PossibleValue::new(judge.name).help(described(judge)));
    PossibleValuesParser::new(values).map(|name| Judge::named(&name).expect("it is listed"))
}

#[derive(clap::Subcommand)]
pub(super) enum CaseFile {
    /// Read a count, then that many pairs of beads and paint (HDU 3980)
    ///
    /// Prints "Case #1: aekdycoin" if the first player wins, and "Case #1: abcdxyzk" if not. The
    /// numbers go up to 100000.
    #[command(alias = "paint_chain", visible_alias = "hdu3980")]
    #[command(after_help = "Example:\n  echo 2  3 1  4 2 | lastmove solve paint-chain")]
    PaintChain {
        /// The file to read, instead of standard input
        file: Option<PathBuf>,
    },
    /// Read pairs of piles, up to "0 0" or the end (OpenJudge 27623)
    ///
    /// Prints "win" or "lose" for the first player. A first line with one number is a count. The
    /// piles are any positive 64-bit numbers.
    #[command(visible_alias = "openjudge27623")]
    #[command(after_help = "Example:\n  echo 34 12  15 24 | lastmove solve euclid")]
    Euclid {
        /// The file to read, instead of standard input
        file: Option<PathBuf>,
    },
    /// As euclid, but print "Stan wins" or "Ollie wins" (POJ 2348)
    #[command(after_help = "Example:\n  echo 34 12  15 24  0 0 | lastmove solve poj2348")]
    Poj2348 {
        /// The file to read, instead of standard input
        file: Option<PathBuf>,
    },
    /// As poj2348, but read a count first (Luogu P1290)
    #[command(after_help = "Example:\n  echo 2  25 7  24 15 | lastmove solve luogu-p1290")]
    LuoguP1290 {
        /// The file to read, instead of standard input
        file: Option<PathBuf>,
    },
}

impl CaseFile {
    pub fn into_parts(self) -> (&'static Judge, Option<PathBuf>) {
        let (name, file) = match self {
            CaseFile::PaintChain { file } => ("hdu3980", file),
            CaseFile::Euclid { file } => ("openjudge27623", file),
            CaseFile::Poj2348 { file } => ("poj2348", file),
            CaseFile::LuoguP1290 { file } => ("luogu-p1290", file),
        };
        (Judge::named(name).expect("it is listed"), file)
    }
}

#[derive(clap::Subcommand)]
pub(super) enum TypedMatch {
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

impl TypedMatch {
    /// The game, the numbers of its start, and those of the moves.
    pub fn into_parts(self) -> (Kind, [u64; 2], Vec<u64>) {
        match self {
            TypedMatch::PaintChain { beads, paint, moves } => {
                (Kind::PaintChain, [beads, paint], moves)
            }
            TypedMatch::Euclid { first, second, moves } => (Kind::Euclid, [first, second], moves),
        }
    }
}

#[cfg(test)]
mod tests {
    use clap::Subcommand;

    use super::*;

    #[test]
    fn every_game_has_its_subcommands() {
        for name in Kind::ALL.iter().copied().map(name) {
            assert!(CaseFile::has_subcommand(&name) && TypedMatch::has_subcommand(&name), "{name}");
        }
    }
}
