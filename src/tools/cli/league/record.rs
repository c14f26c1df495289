//! What the standings do not say of an engine: its faults, and the first win that it threw away.

use crate::solver::Scenario;
use crate::tools::programs::engine::{Fault, FaultKind};
use crate::tools::programs::exam::{Mistake, throws_a_win};
use crate::tools::programs::source::Unbuilt;
use crate::tools::remote::bridge::Update;

#[derive(Default)]
pub(super) struct Record {
    /// Why it did not play, or not to the end.
    pub absence: Option<Absence>,
    pub was_asked: bool,
    /// With the link to its match, if it came in one.
    pub first_fault: Option<(Fault, Option<String>)>,
    /// Duels lost to a fault.
    pub forfeits: u32,
    /// Legs lost on the clock.
    pub flags: u32,
    pub first_mistake: Option<(Mistake, String)>,
}

pub(super) struct Absence {
    /// In a few words.
    pub summary: &'static str,
    /// In sentences.
    pub reason: String,
    /// What its compiler said.
    pub said: String,
}

impl Record {
    pub fn unbuilt(&mut self, Unbuilt { reason, said }: Unbuilt) {
        self.absence = Some(Absence { summary: "not built", reason, said });
    }

    pub fn unstarted(&mut self, fault: &Fault) {
        let reason = match &fault.kind {
            FaultKind::Missing { cause, .. } => cause.sentences(),
            other => other.to_string(),
        };
        self.absence = Some(Absence { summary: "does not start", reason, said: String::new() });
    }

    pub fn halt(&mut self, cause: String) {
        let reason = format!("It dropped out: {cause}");
        self.absence = Some(Absence { summary: "dropped out", reason, said: String::new() });
    }

    pub fn take_in(&mut self, update: Update) {
        self.was_asked |= matches!(update, Update::Chose { .. } | Update::Faulted { .. });
        match update {
            Update::Chose { link, game, moves, position, made }
                if self.first_mistake.is_none() && throws_a_win(position, made) =>
            {
                let scenario = Scenario { game, moves: moves.into(), position: position.clone() };
                self.first_mistake = Some((Mistake::new(scenario, made), link));
            }
            Update::Faulted { link, fault } => {
                self.forfeits += 1;
                self.first_fault.get_or_insert((fault, Some(link)));
            }
            Update::Ended { seat, result, .. } => {
                self.flags += u32::from(result.reason == "timeout" && result.winner != Some(seat));
            }
            _ => {}
        }
    }

    /// For a table's cell. Empty if all went well.
    pub fn faults(&self) -> String {
        let forfeits = self.first_fault.as_ref().map(|(fault, _)| {
            let name = match fault.kind {
                FaultKind::Missing { .. } => "did not start",
                FaultKind::Exited { status: Some(status), .. } if status.success() => "exited",
                FaultKind::Exited { .. } => "crashed",
                FaultKind::Silent { .. } => "hung",
                FaultKind::Unflushed { .. } | FaultKind::NoNewline { .. } => "did not flush",
                FaultKind::Endless(_) | FaultKind::Unasked(_) => "printed too much",
                FaultKind::Rubbish { .. } => "not a move",
                FaultKind::Illegal { .. } => "illegal move",
            };
            match self.forfeits {
                0 => format!("{name} (when tried afterwards)"),
                count => format!("{name} (forfeited {count})"),
            }
        });
        let flags = (self.flags > 0).then(|| format!("out of time (lost {})", self.flags));
        let absence = self.absence.as_ref().map(|absence| absence.summary.into());
        [absence, forfeits, flags].into_iter().flatten().collect::<Vec<_>>().join(", ")
    }
}
