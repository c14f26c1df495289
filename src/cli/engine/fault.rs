//! The ways in which an engine breaks the protocol, told so that its author can mend it.

use std::io::{self, ErrorKind, Write};
use std::process::{ExitCode, ExitStatus};
use std::time::Duration;

use super::{MAX_LINE_BYTES, Program};
use crate::cli::printable;
use crate::rules::Illegal;

const MAX_QUOTED_CHARACTERS: usize = 200;

#[derive(Debug)]
pub struct Fault {
    pub cause: Cause,
    /// The latest line that the engine was sent.
    pub input: Option<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum Cause {
    #[error("cannot start the engine {program:?}: {error}")]
    Missing { program: String, error: io::Error },
    #[error("the engine {}", ending(*status))]
    Exited { status: Option<ExitStatus>, unfinished: Option<String> },
    #[error("the engine did not answer within {limit:?}")]
    Silent { limit: Duration },
    #[error("the engine did not answer within {limit:?}, but did once its input was closed")]
    Unflushed { line: String, limit: Duration },
    #[error("the engine did not end its line within {limit:?}")]
    NoNewline { line: String, limit: Duration },
    #[error("the engine flooded its output: a line of more than {MAX_LINE_BYTES} bytes")]
    Endless(String),
    #[error("the engine flooded its output: more lines than it was asked for")]
    Unasked(String),
    #[error("the engine's answer is not a move: {}", quote(problem))]
    Rubbish { line: String, problem: String },
    #[error("the engine's move is illegal. {illegal}")]
    Illegal { line: String, illegal: Illegal },
}

impl Cause {
    /// The name in a JSON report.
    pub fn code(&self) -> &'static str {
        match self {
            Cause::Missing { .. } => "missing",
            Cause::Exited { .. } => "exited",
            Cause::Silent { .. } => "timeout",
            Cause::Unflushed { .. } | Cause::NoNewline { .. } => "unflushed",
            Cause::Endless(_) | Cause::Unasked(_) => "flood",
            Cause::Rubbish { .. } => "not_a_move",
            Cause::Illegal { .. } => "illegal_move",
        }
    }

    /// The line at fault.
    pub fn output(&self) -> Option<&str> {
        match self {
            Cause::Missing { .. } | Cause::Silent { .. } => None,
            Cause::Exited { unfinished, .. } => unfinished.as_deref(),
            Cause::Unflushed { line, .. }
            | Cause::NoNewline { line, .. }
            | Cause::Endless(line)
            | Cause::Unasked(line)
            | Cause::Rubbish { line, .. }
            | Cause::Illegal { line, .. } => Some(line),
        }
    }

    fn advice(&self) -> Option<&'static str> {
        Some(match self {
            Cause::Missing { error, .. } if error.kind() == ErrorKind::NotFound => {
                "Write a program in this folder as ./name, and each argument as a word of its own."
            }
            Cause::Missing { .. } => {
                "Make the file executable, or name its interpreter, as in: -- python3 bot.py"
            }
            Cause::Exited { status: Some(status), .. } if status.success() => {
                "An engine is started once: it must answer line after line until its input ends."
            }
            Cause::Exited { .. } | Cause::Illegal { .. } => return None,
            Cause::Silent { .. } => {
                "It hangs, or does not flush its output, or needs a longer --timeout."
            }
            Cause::Unflushed { .. } => {
                "Read one line at a time, and flush each answer: print(…, flush=True) in Python, \
                 fflush(stdout) in C, std::endl in C++."
            }
            Cause::NoNewline { .. } => "End each answer with a newline, and then flush.",
            Cause::Endless(_) | Cause::Unasked(_) => {
                "Print one line for each line read, and anything else to standard error."
            }
            Cause::Rubbish { .. } => {
                "A move is {\"start\":7} or {\"multiple\":2}. Print anything else to standard error."
            }
        })
    }
}

impl Fault {
    /// Tells the user, and gives the status to exit with.
    pub fn report(&self, program: &Program) -> ExitCode {
        let mut text = format!("error: {}\n", self.cause);
        if let Some(line) = self.cause.output() {
            text += &format!("  It printed:  `{}`\n", quote(line));
        }
        if let Some(line) = &self.input {
            text += &format!("  Last input:  {}\n", program.fed(line));
        }
        if let Some(advice) = self.cause.advice() {
            text += &format!("{advice}\n");
        }
        let _ = io::stderr().write_all(text.as_bytes());
        ExitCode::from(2)
    }
}

fn ending(status: Option<ExitStatus>) -> String {
    match status {
        None => "closed its output".into(),
        Some(status) if status.success() => "exited while it was still needed".into(),
        Some(status) => format!("crashed ({status})"),
    }
}

fn quote(text: &str) -> String {
    match text.char_indices().nth(MAX_QUOTED_CHARACTERS) {
        Some((end, _)) => printable(&text[..end]) + "…",
        None => printable(text),
    }
}
