//! The ways in which an engine breaks the protocol.

use std::process::ExitStatus;
use std::time::Duration;

use super::MAX_LINE_BYTES;
use crate::rules::Illegal;
use crate::text::excerpt;
use crate::tools::programs::limits::Excess;
use crate::tools::programs::{SpawnError, run};

#[derive(Clone, Debug, thiserror::Error)]
#[error("{kind}")]
pub struct Fault {
    pub kind: FaultKind,
    /// The latest line that the engine was sent.
    pub input: Option<String>,
    /// Its standard error, if that was kept and not passed through.
    pub said: String,
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum FaultKind {
    #[error("cannot start the engine {program:?}: {cause}")]
    Missing { program: Box<str>, cause: SpawnError },
    #[error("the engine {}", excess.map_or_else(|| ending(*status), |own| own.to_string()))]
    Exited { status: Option<ExitStatus>, excess: Option<Excess>, unfinished: Option<String> },
    #[error("the engine did not answer within {limit:?}")]
    Silent { limit: Duration, doing: Silence },
    #[error("the engine did not answer within {limit:?}, but did once its input was closed")]
    Unflushed { line: String, limit: Duration },
    #[error("the engine did not end its line within {limit:?}")]
    NoNewline { line: String, limit: Duration },
    #[error("the engine flooded its output: a line of more than {MAX_LINE_BYTES} bytes")]
    Endless(String),
    #[error("the engine flooded its output: more lines than it was asked for")]
    Unasked(String),
    #[error("the engine's answer is not a move: {}", excerpt(problem))]
    Rubbish { line: String, problem: String },
    #[error("the engine's move is illegal. {illegal}")]
    Illegal { line: String, illegal: Illegal },
}

/// What a silent engine was doing, as far as can be told.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Silence {
    /// It had not read the question.
    Starting,
    /// It was at work, or answered a little later.
    Thinking,
    Unknown,
}

impl Fault {
    /// A fault of this machine, such as too many open files, is no engine's.
    pub fn or_stop(self) -> anyhow::Result<Fault> {
        match self.kind {
            FaultKind::Missing { cause, .. } if cause.is_ours => {
                Err(anyhow::Error::new(cause).context("this machine cannot start another program"))
            }
            _ => Ok(self),
        }
    }
}

impl FaultKind {
    /// The name in a JSON report.
    pub fn code(&self) -> &'static str {
        match self {
            FaultKind::Missing { .. } => "missing",
            FaultKind::Exited { .. } => "exited",
            FaultKind::Silent { .. } => "timeout",
            FaultKind::Unflushed { .. } | FaultKind::NoNewline { .. } => "unflushed",
            FaultKind::Endless(_) | FaultKind::Unasked(_) => "flood",
            FaultKind::Rubbish { .. } => "not_a_move",
            FaultKind::Illegal { .. } => "illegal_move",
        }
    }

    /// The line at fault.
    pub fn output(&self) -> Option<&str> {
        match self {
            FaultKind::Missing { .. } | FaultKind::Silent { .. } => None,
            FaultKind::Exited { unfinished, .. } => unfinished.as_deref(),
            FaultKind::Unflushed { line, .. }
            | FaultKind::NoNewline { line, .. }
            | FaultKind::Endless(line)
            | FaultKind::Unasked(line)
            | FaultKind::Rubbish { line, .. }
            | FaultKind::Illegal { line, .. } => Some(line),
        }
    }
}

fn ending(status: Option<ExitStatus>) -> String {
    match status {
        None => "closed its output".into(),
        Some(status) if status.success() => "exited while it was still needed".into(),
        Some(status) => run::ending(status),
    }
}
