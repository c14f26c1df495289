//! `lastmove solve`.

use std::collections::BTreeMap;
use std::io::{self, BufWriter, Write};
use std::num::NonZeroUsize;
use std::process::ExitCode;

use anyhow::Context;

use super::games::CaseFile;
use super::input::Input;
use super::note;
use super::table::TableBuilder;
use crate::programs::judges::{Cases, Format};
use crate::rules::Kind;
use crate::solver::euclid;

/// Say who wins each start in a file, in the online judges' formats
#[derive(clap::Args)]
#[command(after_help = "Examples:
  lastmove solve paint-chain cases.txt
  echo 34 12 | lastmove solve euclid")]
pub(super) struct Args {
    #[command(subcommand)]
    cases: CaseFile,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let (kind, file) = args.cases.into_parts();
    let (format, Input { name, text }) = (Format::of(kind), Input::read(file.as_deref())?);
    let cases = Cases::parse(&text, format.layout).with_context(|| name.clone())?;
    if let Some(line) = cases.ignored_from {
        note(&format!("{name}: line {line}: everything after \"0 0\" is ignored"));
    } else if cases.pairs.is_empty() {
        note(&format!("{name} has no cases"));
    }

    let answers = match kind {
        Kind::PaintChain => solve_rings(&cases.pairs),
        Kind::Euclid => cases.pairs.iter().copied().map(euclid::mover_wins).collect(),
    };
    let mut out = BufWriter::new(io::stdout().lock());
    for (case, first_wins) in (1..).zip(answers) {
        writeln!(out, "{}", format.answer(case, first_wins))?;
    }
    out.flush()?;
    Ok(ExitCode::SUCCESS)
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
