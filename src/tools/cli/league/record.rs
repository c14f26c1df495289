//! What the standings do not say of an engine: its faults, and a win that it threw away.

use crate::solver::Scenario;
use crate::tools::programs::engine::{Fault, FaultKind, Question, Silence};
use crate::tools::programs::exam::{Mistake, throws_a_win};

use crate::tools::remote::bridge::Update;

#[derive(Default)]
pub(super) struct Record {
    /// Why it did not play, or not to the end.
    pub absence: Option<Absence>,
    /// With the link to its match. Legs come in no fixed order, so of several the one in the shortest
    /// position is kept.
    pub fault: Option<(Fault, String)>,
    pub mistake: Option<(Mistake, String)>,
    /// Legs lost to a fault.
    pub forfeits: u32,
}

#[derive(Clone)]
pub(super) struct Absence {
    /// In a few words.
    pub summary: &'static str,
    /// In sentences.
    pub reason: String,
    /// What its compiler said.
    pub said: String,
}

impl Record {
    pub fn halt(&mut self, cause: String) {
        let reason = format!("It dropped out: {cause}");
        self.absence = Some(Absence { summary: "dropped out", reason, said: String::new() });
    }

    pub fn take_in(&mut self, update: Update) {
        let order = |line: &str| (line.len(), line.to_owned());
        match update {
            Update::Chose { link, game, moves, position, made } if throws_a_win(position, made) => {
                let line = order(&Question::new(game, position, None).line());
                if self.mistake.as_ref().is_none_or(|(own, _)| line < order(&own.input)) {
                    let scenario =
                        Scenario { game, moves: moves.into(), position: position.clone() };
                    self.mistake = Some((Mistake::new(scenario, made), link));
                }
            }
            Update::Faulted { link, fault } => {
                let place = |own: &Fault| own.input.as_deref().map(order);
                self.forfeits += 1;
                if self.fault.as_ref().is_none_or(|(own, _)| place(&fault) < place(own)) {
                    self.fault = Some((fault, link));
                }
            }
            _ => {}
        }
    }

    /// For a table's cell. Empty if all went well.
    pub fn faults(&self, in_the_exam: Option<&Fault>) -> String {
        let forfeits = self.fault.as_ref().map(|own| &own.0).or(in_the_exam).map(|fault| {
            let name = match fault.kind {
                FaultKind::Missing { .. } => "did not start",
                FaultKind::Exited { status: Some(status), .. } if status.success() => "exited",
                FaultKind::Exited { .. } => "crashed",
                FaultKind::Silent { doing: Silence::Thinking, .. } => "too slow",
                FaultKind::Silent { .. } => "hung",
                FaultKind::Unflushed { .. } | FaultKind::NoNewline { .. } => "did not flush",
                FaultKind::Endless(_) | FaultKind::Unasked(_) => "printed too much",
                FaultKind::Rubbish { .. } => "not a move",
                FaultKind::Illegal { .. } => "illegal move",
            };
            match self.forfeits {
                0 => format!("{name} (in the exam)"),
                count => format!("{name} (forfeited {count})"),
            }
        });

        let absence = self.absence.as_ref().map(|absence| absence.summary.into());
        [absence, forfeits].into_iter().flatten().collect::<Vec<_>>().join(", ")
    }
}
