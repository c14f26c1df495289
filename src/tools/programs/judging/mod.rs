//! Judging a solution as its problem's judge would, and finding the smallest input that fails it.

mod shrink;

use std::time::Duration;

use super::hand_in::HandIn;
use super::run::{Ending, MAX_OUTPUT_BYTES, Run, ending};
use super::sandbox::Sandbox;
use super::source::{Built, Unbuilt};
use super::start::SpawnError;
use crate::catalogue::english;
use crate::games::judges::{Flaw, FlawKind, Judge};
use crate::solver::cases::Case;

/// What every program of one call is given.
pub struct Paper {
    pub judge: &'static Judge,
    pub files: Vec<Vec<Case>>,
    /// For each file.
    pub limit: Duration,
    pub sandbox: Option<Sandbox>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Accepted,
    WrongAnswer,
    TimeLimit,
    Crashed,
    CompileError,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Verdict::Accepted => "accepted",
            Verdict::WrongAnswer => "wrong_answer",
            Verdict::TimeLimit => "time_limit",
            Verdict::Crashed => "crashed",
            Verdict::CompileError => "compile_error",
        }
    }
}

pub struct Judgement {
    pub verdict: Verdict,
    /// Whether every winner was right, and only the way of writing them wrong.
    pub is_format_alone: bool,
    /// In sentences. Empty if it was accepted.
    pub reason: String,
    pub evidence: Option<Evidence>,
    /// What the compiler said, or the program on standard error.
    pub said: String,
}

/// A whole input that shows the fault.
pub struct Evidence {
    pub input: String,
    pub expected: String,
    pub got: String,
}

/// A run that went wrong.
#[derive(Clone)]
struct Failure {
    cases: Vec<Case>,
    run: Run,
    /// Of the output as far as it got.
    flaw: Option<Flaw>,
}

/// Failures of one kind are taken for the same fault while the input shrinks.
#[derive(Clone, Copy, PartialEq, Eq)]
enum FailureKind {
    Late,
    Flooded,
    Stopped,
    Crashed,
    Output(FlawKind),
}

/// One program, sitting the paper.
struct Sitting<'a> {
    paper: &'a Paper,
    built: Built,
}

impl Paper {
    /// Whatever the program does, it has gone by the end, also if this is cancelled.
    pub async fn judge(&self, hand_in: &HandIn) -> Judgement {
        let judged = match Built::new(hand_in, self.sandbox.as_ref()).await {
            Ok(built) => Sitting { paper: self, built }.sit().await,
            Err(Unbuilt { reason, said }) => {
                return Judgement { said, ..Judgement::new(Verdict::CompileError, reason) };
            }
        };
        judged.unwrap_or_else(|cause| Judgement::new(Verdict::Crashed, cause.sentences()))
    }
}

impl Judgement {
    fn new(verdict: Verdict, reason: String) -> Judgement {
        Judgement { verdict, is_format_alone: false, reason, evidence: None, said: String::new() }
    }
}

impl Failure {
    fn kind(&self) -> FailureKind {
        match (self.run.ending, &self.flaw) {
            (Ending::Late, _) => FailureKind::Late,
            (Ending::Flooded, _) => FailureKind::Flooded,
            (Ending::Stopped(_), _) => FailureKind::Stopped,
            (Ending::Exited(status), Some(flaw)) if status.success() => {
                FailureKind::Output(flaw.kind)
            }
            (Ending::Exited(_), _) => FailureKind::Crashed,
        }
    }
}

impl Sitting<'_> {
    async fn sit(&self) -> Result<Judgement, SpawnError> {
        let (mut worst, mut quickest) = (None, None::<Duration>);
        for cases in &self.paper.files {
            let (took, failure) = self.attempt(cases, self.paper.limit).await?;
            match failure {
                // It is a fault of format alone only if every other file bears that out.
                Some(failure) if failure.kind() == FailureKind::Output(FlawKind::Format) => {
                    worst.get_or_insert(failure);
                }
                Some(failure) => {
                    worst = Some(failure);
                    break;
                }
                None => {}
            }
            quickest = Some(quickest.map_or(took, |best| best.min(took)));
        }
        Ok(match worst {
            Some(failure) => self.explain(self.shrink(failure, quickest).await?),
            None => Judgement::new(Verdict::Accepted, String::new()),
        })
    }

    async fn attempt(
        &self,
        cases: &[Case],
        limit: Duration,
    ) -> Result<(Duration, Option<Failure>), SpawnError> {
        let judge = self.paper.judge;
        let run = self.built.run(&judge.input(cases), limit).await?;
        let (took, flaw) = (run.took, judge.mark(cases, &run.out));
        let has_passed = flaw.is_none() && matches!(run.ending, Ending::Exited(s) if s.success());
        Ok((took, (!has_passed).then(|| Failure { cases: cases.into(), run, flaw })))
    }

    fn explain(&self, Failure { cases, run, flaw }: Failure) -> Judgement {
        let (judge, limit) = (self.paper.judge, self.paper.limit);
        let is_format = flaw.as_ref().is_some_and(|flaw| flaw.kind == FlawKind::Format);
        let has_answered = is_format || flaw.as_ref().is_none_or(|flaw| flaw.case.is_none());
        let (verdict, reason) = match (run.ending, &flaw) {
            (Ending::Late, _) if has_answered => (
                Verdict::TimeLimit,
                format!("It answered every case, but did not stop within {limit:?}."),
            ),
            (Ending::Late, _) => {
                (Verdict::TimeLimit, format!("It did not finish within {limit:?}."))
            }
            (Ending::Flooded, _) if has_answered => (
                Verdict::WrongAnswer,
                "It answered every case, and then went on printing past the end of the input."
                    .into(),
            ),
            (Ending::Flooded, _) => (
                Verdict::WrongAnswer,
                format!("It printed more than {} MiB, and was stopped.", MAX_OUTPUT_BYTES >> 20),
            ),
            (Ending::Stopped(excess), _) => (Verdict::Crashed, format!("It {excess}.")),
            (Ending::Exited(status), Some(flaw)) if status.success() => {
                (Verdict::WrongAnswer, english(&flaw.sentences))
            }
            (Ending::Exited(status), _) if has_answered => (
                Verdict::Crashed,
                format!(
                    "It answered every case, but then {}. It must exit with 0.",
                    ending(status)
                ),
            ),
            (Ending::Exited(status), _) => (Verdict::Crashed, format!("It {}.", ending(status))),
        };
        Judgement {
            verdict,
            is_format_alone: is_format && matches!(run.ending, Ending::Exited(s) if s.success()),
            reason: reason + self.built.refusal(&run.err),
            evidence: Some(Evidence {
                input: judge.input(&cases),
                expected: judge.output(&cases),
                got: run.out,
            }),
            said: self.built.in_own_names(&run.err),
        }
    }
}
