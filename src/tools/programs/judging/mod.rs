//! Judging a solution as its problem's judge would, and finding the smallest input that fails it.

mod shrink;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Context;

use super::building::{Built, Setback, Workshop};
use super::hand_ins::{HandIn, Project};
use super::meter::{Overrun, TIME_IS};
use super::run::{Ending, Run, ending};
use super::start::SpawnError;
use crate::catalogue::english;
use crate::games::judges::{Flaw, FlawKind, Judge};
use crate::solver::cases::{Case, GROUPS};

/// The groups in the order in which a failure in them is shown. A trap makes a plainer example than
/// a case that was drawn at random.
const ORDER: [usize; GROUPS.len()] = [0, 3, 1, 2];

/// What every program of one call is given.
pub struct Paper {
    pub judge: &'static Judge,
    /// The files of each group.
    pub groups: [Vec<Vec<Case>>; GROUPS.len()],
    /// For each file.
    pub limit: Duration,
    pub workshop: Workshop,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Accepted,
    WrongAnswer,
    TimeLimit,
    Crashed,
    CompileError,
    NoProgram,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Verdict::Accepted => "accepted",
            Verdict::WrongAnswer => "wrong_answer",
            Verdict::TimeLimit => "time_limit",
            Verdict::Crashed => "crashed",
            Verdict::CompileError => "compile_error",
            Verdict::NoProgram => "no_program",
        }
    }
}

pub struct Judgement {
    pub verdict: Verdict,
    /// By group.
    pub passed: [bool; GROUPS.len()],
    /// Whether every winner was right, and only the way of writing them wrong.
    pub is_format_alone: bool,
    /// In sentences. Empty if it was accepted.
    pub reason: String,
    pub evidence: Option<Evidence>,
    /// What the compiler said, or the program on standard error.
    pub said: String,
}

/// How one hand-in did.
pub struct Marked {
    pub hand_in: HandIn,
    /// The program in it that did best.
    pub program: PathBuf,
    /// In a sentence: which program that was, if there was a choice.
    pub choice: Option<String>,
    pub likeness: Option<[u8; 32]>,
    pub judged: Judgement,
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
    Crashed { has_answered: bool },
    Output(FlawKind),
}

/// One program, sitting the paper.
struct Sitting<'a> {
    paper: &'a Paper,
    built: Built,
}

impl Paper {
    /// Whatever the program does, it has gone by the end, also if this is cancelled.
    /// An error is a fault of this machine.
    pub async fn judge(&self, hand_in: HandIn) -> anyhow::Result<Marked> {
        let project = match Project::open(&hand_in) {
            Ok(project) => project,
            Err(setback) => {
                let judged =
                    Judgement { verdict: Verdict::NoProgram, ..Judgement::unbuilt(setback)? };
                let program = hand_in.shown.clone();
                return Ok(Marked { hand_in, program, choice: None, likeness: None, judged });
            }
        };
        let mut all: Vec<(_, Judgement)> = Vec::new();
        for program in &project.programs {
            let judged = match self.workshop.build(&project, program).await {
                Ok(built) => match (Sitting { paper: self, built }).sit().await {
                    Err(cause) if !cause.is_ours => {
                        Judgement::new(Verdict::Crashed, cause.sentences())
                    }
                    judged => judged.context("this machine cannot start another program")?,
                },
                Err(setback) => Judgement::unbuilt(setback)?,
            };
            all.push((program, judged));
            if all.iter().any(|own| own.1.verdict == Verdict::Accepted) {
                break;
            }
        }
        let tried = all.len();
        let best = all.into_iter().min_by_key(|own| std::cmp::Reverse(own.1.score()));
        let (program, judged) = best.expect("a project has a program");
        let (name, count) = (program.name.display(), project.programs.len() + project.untried);
        let choice =
            (tried > 1).then(|| match judged.verdict != Verdict::Accepted && tried < count {
                true => format!(
                    "Of {count} programs in the hand-in {tried} were tried, and {name} did best."
                ),
                false => format!("Of {count} programs in the hand-in, {name} did best."),
            });
        let (program, likeness) = (program.shown.clone(), Some(project.likeness()));
        Ok(Marked { hand_in, program, choice, likeness, judged })
    }
}

impl Judgement {
    fn new(verdict: Verdict, reason: String) -> Judgement {
        let (passed, said) = ([verdict == Verdict::Accepted; GROUPS.len()], String::new());
        Judgement { verdict, passed, is_format_alone: false, reason, evidence: None, said }
    }

    fn unbuilt(setback: Setback) -> anyhow::Result<Judgement> {
        match setback {
            Setback::Theirs { reason, said } => {
                Ok(Judgement { said, ..Judgement::new(Verdict::CompileError, reason) })
            }
            Setback::Ours(cause) => Err(cause),
        }
    }

    pub fn score(&self) -> u8 {
        super::exam::score(self.passed.into_iter())
    }
}

impl Failure {
    fn kind(&self) -> FailureKind {
        match (self.run.ending, &self.flaw) {
            (Ending::Late(_), _) => FailureKind::Late,
            (Ending::Flooded(_), _) => FailureKind::Flooded,
            (Ending::Stopped(_), _) => FailureKind::Stopped,
            (Ending::Exited(status), Some(flaw)) if status.success() => {
                FailureKind::Output(flaw.kind)
            }
            (Ending::Exited(_), _) => FailureKind::Crashed { has_answered: self.has_answered() },
        }
    }

    fn has_answered(&self) -> bool {
        self.flaw.as_ref().is_none_or(|own| own.kind == FlawKind::Format || own.case.is_none())
    }
}

impl Sitting<'_> {
    async fn sit(&self) -> Result<Judgement, SpawnError> {
        let (mut worst, mut quickest) = (None::<Failure>, None::<Duration>);
        let is_format = |own: &Failure| own.kind() == FailureKind::Output(FlawKind::Format);
        let mut passed = [true; GROUPS.len()];
        for group in ORDER {
            for cases in &self.paper.groups[group] {
                let (took, failure) = self.attempt(cases, self.paper.limit).await?;
                // It is a fault of format alone only if every other file bears that out.
                let goes_on = failure.as_ref().is_none_or(is_format);
                passed[group] &= failure.is_none();
                if worst.as_ref().is_none_or(|own| is_format(own) && !goes_on) {
                    worst = failure;
                }
                if !goes_on {
                    break;
                }
                quickest = Some(quickest.map_or(took, |best| best.min(took)));
            }
        }
        Ok(match worst {
            Some(failure) => {
                Judgement { passed, ..self.explain(self.shrink(failure, quickest).await?) }
            }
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

    fn explain(&self, failure: Failure) -> Judgement {
        let (has_answered, Failure { cases, run, flaw }) = (failure.has_answered(), failure);
        let (judge, limit) = (self.paper.judge, self.paper.limit);
        let is_format = flaw.as_ref().is_some_and(|flaw| flaw.kind == FlawKind::Format);

        let (verdict, reason) = match (run.ending, &flaw) {
            (Ending::Late(_), _) if has_answered => (
                Verdict::TimeLimit,
                format!("It answered every case, but did not stop within {limit:?}."),
            ),
            (Ending::Late(Overrun::Waiting), _) => (
                Verdict::TimeLimit,
                format!("It slept or waited for {limit:?}, and did not finish."),
            ),
            (Ending::Late(_), _) => {
                (Verdict::TimeLimit, format!("It did not finish within {limit:?} of {TIME_IS}."))
            }
            (Ending::Flooded(_), _) if has_answered => (
                Verdict::WrongAnswer,
                "It answered every case, and then went on printing past the end of the input."
                    .into(),
            ),
            (Ending::Flooded(excess), _) => (Verdict::WrongAnswer, format!("It {excess}.")),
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
            passed: [false; GROUPS.len()],
            is_format_alone: is_format && matches!(run.ending, Ending::Exited(s) if s.success()),
            reason: self
                .built
                .redirection(&run)
                .unwrap_or_else(|| reason + self.built.refusal(&run.err)),
            evidence: Some(Evidence {
                input: judge.input(&cases),
                expected: judge.output(&cases),
                got: run.out,
            }),
            said: self.built.in_own_names(&run.err),
        }
    }
}
