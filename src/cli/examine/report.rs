//! The verdict, for a person or for a script.

use std::io::{self, Write};

use indicatif::HumanCount;
use serde_json::{Value, json};

use super::drawing::draw;
use super::{Args, Case, Verdict};
use crate::cli::analyse::report::{action, reasons, summary, title};
use crate::rules::{Kind, Move};
use crate::solver::{Analysis, analyse};

/// The position before a bad move, analysed, and what is wrong with the move.
fn review(case: &Case, made: Move) -> (Analysis, String) {
    let study = |moves: &[Move]| analyse(case.game, moves).expect("the moves have been checked");
    let verdict = study(&[&case.moves[..], &[made]].concat()).review.pop();
    (study(&case.moves), verdict.expect("each move is reviewed").reason)
}

pub(super) fn text(
    out: &mut dyn Write,
    args: &Args,
    verdict: &Verdict,
    passed: u64,
) -> io::Result<()> {
    let (passed, up_to) = (HumanCount(passed), args.up_to);
    let (case, made) = match (verdict, args.sample) {
        (Verdict::Wrong(case, made), _) => (case, *made),
        (Verdict::Faulty(_), _) => return Ok(()),
        (Verdict::Passed, None) => {
            return writeln!(out, "Passed: the engine kept all {passed} wins up to {up_to}.");
        }
        (Verdict::Passed, Some(_)) => {
            let sample = format!("a sample up to {up_to} (seed {})", args.seed);
            return writeln!(out, "Passed: the engine kept all {passed} wins in {sample}.");
        }
    };
    let (analysis, reason) = review(case, made);
    writeln!(out, "Failed: the engine threw away a win, after keeping {passed}.")?;
    writeln!(out, "\n{}", title(case.game))?;
    draw(out, &case.position, made, &analysis.winning_moves)?;
    writeln!(out, "\nThe engine's move: {}", action(made))?;
    writeln!(out, "Winning moves:     {}", summary(&analysis.winning_moves))?;
    reasons(&mut &mut *out, &analysis)?;
    writeln!(out, "\n{reason}")?;
    writeln!(out, "\nTo see it again:\n  {}", args.engine.fed(&case.turn().line()))
}

pub(super) fn json(
    out: &mut dyn Write,
    args: &Args,
    verdict: &Verdict,
    passed: u64,
) -> io::Result<()> {
    let (verdict, mistake, fault) = match verdict {
        Verdict::Passed => ("passed", Value::Null, Value::Null),
        Verdict::Wrong(case, made) => ("wrong", mistake(case, *made), Value::Null),
        Verdict::Faulty(fault) => {
            let fault = json!({
                "cause": fault.cause.code(),
                "message": fault.cause.to_string(),
                "input": fault.input,
                "output": fault.cause.output(),
            });
            ("fault", Value::Null, fault)
        }
    };
    let report = json!({
        "verdict": verdict,
        "kind": Kind::from(args.game),
        "up_to": args.up_to,
        "sample": args.sample.map(|count| json!({"count": count, "seed": args.seed})),
        "passed": passed,
        "mistake": mistake,
        "fault": fault,
    });
    writeln!(out, "{report}")
}

fn mistake(case: &Case, made: Move) -> Value {
    let (analysis, reason) = review(case, made);
    json!({
        "game": case.game,
        "moves": case.moves,
        "position": case.position,
        "move": made,
        "winning_moves": analysis.winning_moves,
        "reason": reason,
        "input": case.turn().line(),
    })
}
