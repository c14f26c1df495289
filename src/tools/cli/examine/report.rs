//! An engine's marks, for a person or for a script.

use std::io::{self, Write};

use indicatif::HumanCount;
use serde_json::json;

use super::Args;
use crate::solver::terminal::{action, drawing, summary, title};
use crate::tools::cli::engine::{fault_json, mistake_json};
use crate::tools::programs::exam::{Grade, Marks, Mistake};

pub(super) fn text(out: &mut dyn Write, args: &Args, marks: &Marks) -> io::Result<()> {
    let (kept, up_to) = (HumanCount(marks.wins_kept), args.up_to);
    match &marks.grade {
        Grade::Passed if args.sample.is_some() => {
            let sample = format!("a sample up to {up_to} (seed {})", args.seed);
            writeln!(out, "Passed: the engine kept all {kept} wins in {sample}.")
        }
        Grade::Passed => writeln!(out, "Passed: the engine kept all {kept} wins up to {up_to}."),
        Grade::Wrong(mistake) => {
            writeln!(out, "Failed: the engine threw away a win, after keeping {kept}.")?;
            explain(out, mistake)?;
            writeln!(out, "\nTo see it again:\n  {}", args.engine.program().fed(&mistake.input))
        }
        Grade::Faulty(_) => Ok(()),
    }
}

fn explain(out: &mut dyn Write, mistake: &Mistake) -> io::Result<()> {
    let Mistake { scenario, made, analysis, reason, .. } = mistake;
    writeln!(out, "\n{}", title(scenario.game))?;
    write!(out, "{}", drawing(&scenario.position, *made, &analysis.winning_moves))?;
    writeln!(out, "\nThe engine's move: {}", action(*made))?;
    writeln!(out, "Winning moves:     {}", summary(&analysis.winning_moves))?;
    writeln!(out, "{}\n{reason}", analysis.reasons)
}

pub(super) fn json(out: &mut dyn Write, args: &Args, marks: &Marks) -> io::Result<()> {
    let (verdict, mistake, fault) = match &marks.grade {
        Grade::Passed => ("passed", None, None),
        Grade::Wrong(mistake) => ("wrong", Some(mistake_json(mistake)), None),
        Grade::Faulty(fault) => ("fault", None, Some(fault_json(fault))),
    };
    let report = json!({
        "verdict": verdict,
        "kind": args.game,
        "up_to": args.up_to,
        "sample": args.sample.map(|count| json!({"count": count, "seed": args.seed})),
        "passed": marks.wins_kept,
        "mistake": mistake,
        "fault": fault,
    });
    writeln!(out, "{report}")
}
