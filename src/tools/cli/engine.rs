//! What the commands that run an engine share: its arguments, and the reports of what it did.

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;

use serde_json::{Value, json};

use crate::games::judges::Judge;
use crate::rules::Kind;
use crate::solver::terminal::example_move;
use crate::text::excerpt;
use crate::tools::programs::engine::{Fault, FaultKind, Silence};
use crate::tools::programs::exam::Mistake;
use crate::tools::programs::{Program, SpawnError};

#[derive(clap::Args)]
pub(super) struct EngineArgs {
    /// The engine's program and its arguments. It runs as you: `league` confines other people's
    #[arg(last = true, required = true, value_name = "ENGINE")]
    words: Vec<OsString>,
}

impl EngineArgs {
    pub fn program(&self) -> Program {
        Program::new(self.words.clone())
    }
}

/// Tells the engine's author what to mend, and gives the status to exit with.
pub(super) fn report_fault(fault: &Fault, program: &Program) -> ExitCode {
    let mut text = format!("error: {}\n", fault.kind);
    if let Some(line) = fault.kind.output() {
        text += &format!("  It printed:  `{}`\n", excerpt(line));
    }
    if let Some(line) = &fault.input {
        text += &format!("  Last input:  {}\n", program.fed(line));
    }
    if let Some(advice) = advice(&fault.kind, program) {
        text += &format!("{advice}\n");
    }
    let _ = io::stderr().write_all(text.as_bytes());
    ExitCode::from(2)
}

pub(super) fn advice(kind: &FaultKind, program: &Program) -> Option<String> {
    let advice = match kind {
        FaultKind::Missing { cause, .. } => return cause.advice.clone(),
        _ if kind.output().is_some_and(Judge::is_an_answer) => {
            "That is an answer for an online judge. Test such a program with `lastmove judge`."
        }
        FaultKind::Exited { status: Some(status), .. } if status.success() => {
            "An engine is started once: it must answer line after line until its input ends. A \
             solution for an online judge is tested with `lastmove judge` instead."
        }
        FaultKind::Exited { .. } => return SpawnError::suspect(program),
        FaultKind::Illegal { .. } => return None,
        FaultKind::Silent { doing: Silence::Starting, .. } => {
            "It had not yet read its input: it is slow to start, or hangs, or needs a longer --timeout."
        }
        FaultKind::Silent { doing: Silence::Thinking, .. } => {
            "It was still thinking. It is too slow for this position, or needs a longer --timeout."
        }
        FaultKind::Silent { .. } => {
            "It hangs, or does not flush its output, or needs a longer --timeout."
        }
        FaultKind::Unflushed { .. } => {
            "Read one line at a time, and flush each answer: print(…, flush=True) in Python, \
                 fflush(stdout) in C, std::endl in C++."
        }
        FaultKind::NoNewline { .. } => "End each answer with a newline, and then flush.",
        FaultKind::Endless(_) | FaultKind::Unasked(_) => {
            "Print one line for each line read, and anything else to standard error."
        }
        FaultKind::Rubbish { .. } => {
            let moves = Kind::ALL.iter().map(|&kind| json!(example_move(kind)).to_string());
            let moves = moves.collect::<Vec<_>>().join(" or ");
            &format!("A move is {moves}. Print anything else to standard error.")
        }
    };
    Some(advice.into())
}

pub(super) fn mistake_json(Mistake { scenario, input, made, analysis, reason }: &Mistake) -> Value {
    json!({
        "game": scenario.game,
        "moves": scenario.moves,
        "position": scenario.position,
        "move": made,
        "winning_moves": analysis.winning_moves,
        "reason": reason,
        "input": input,
    })
}

pub(super) fn fault_json(Fault { kind, input, .. }: &Fault) -> Value {
    json!({
        "cause": kind.code(),
        "message": kind.to_string(),
        "input": input,
        "output": kind.output(),
    })
}
