//! `lastmove solve`.

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use anyhow::Context;

use super::games::CaseFile;
use super::input::Input;
use super::{note, progress};
use crate::games::judges::Cases;
use crate::solver;

/// Say who wins each start in a file, in the online judges' formats
#[derive(clap::Args)]
#[command(after_help = "Examples:
  lastmove solve paint-chain cases.txt
  echo 34 12 | lastmove solve poj2348")]
pub(super) struct Args {
    #[command(subcommand)]
    cases: CaseFile,
}

pub(super) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let (judge, file) = args.cases.into_parts();
    let Input { name, text } = Input::read(file.as_deref())?;
    let cases = Cases::parse(&text, judge.layout()).with_context(|| name.clone())?;
    drop(text);
    for (line, text) in &cases.headings {
        note(&format!("{name}: line {line}: {text} is read as a title or a header"));
    }
    if let Some(line) = cases.ignored_from {
        note(&format!("{name}: line {line}: everything after \"0 0\" is ignored"));
    } else if cases.pairs.is_empty() {
        note(&format!("{name} has no cases"));
    }

    let answers = solver::first_player_wins(judge.kind, &cases.pairs, progress::solving());
    let mut out = BufWriter::new(io::stdout().lock());
    for (case, first_wins) in (1..).zip(answers) {
        writeln!(out, "{}", judge.answer(case, first_wins))?;
    }
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}
