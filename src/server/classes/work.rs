//! A pupil's tries at a task, and the mark that they add up to.

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::rules::{Game, Move, Seat};
use crate::server::matches::Match;
use crate::server::protocol::{Mark, Slip, Task, Try};
use crate::server::time::Millis;
use crate::solver::{self};

/// Tries that one pupil may make at one task. A lesson's steps can be solved even past it.
pub const MOST_TRIES: usize = 200;

impl Slip {
    pub fn find(game: Game, moves: &[Move], opening: usize, seat: Seat) -> Option<Self> {
        let ply = solver::first_slip(game, moves, opening, seat)?;
        Some(Self { ply: ply as u32, made: moves[ply] })
    }
}

/// One pupil's tries at one task, oldest first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Work(pub Vec<Try>);

impl Work {
    /// Notes that a match has begun or ended.
    pub fn follow(&mut self, id: Uuid, state: &Match) {
        let Some(own) = self.of_match(id) else {
            return self.0.push(Try { id: Some(id), at: state.created_at, ..Try::default() });
        };
        let pupil = Seat::BOTH.into_iter().find(|&seat| state.bot(seat).is_none());
        let (Some(at), Some(seat), setup) = (state.ended_at(), pupil, &state.setup) else { return };
        (own.at, own.solved) = (at, Some(state.winner() == pupil));
        own.slip = Slip::find(setup.game, &state.moves, setup.opening.len(), seat);
    }

    /// More help with one position is the same hint.
    pub fn hint(&mut self, id: Uuid, ply: u32) {
        if let Some(own) = self.of_match(id).filter(|own| !own.hints.contains(&ply)) {
            own.hints.push(ply);
        }
    }

    fn of_match(&mut self, id: Uuid) -> Option<&mut Try> {
        self.0.iter_mut().find(|own| own.id == Some(id))
    }

    /// Adds a go at a lesson's step, unless the step is solved or the same go is there already.
    pub fn add_step(&mut self, new: Try) {
        let is_known = |own: &Try| {
            let is_same =
                (&own.moves, own.answer, &own.hints) == (&new.moves, new.answer, &new.hints);
            own.step == new.step && (own.solved == Some(true) || is_same)
        };
        let has_room = self.0.len() < MOST_TRIES || new.solved == Some(true);
        if has_room && !self.0.iter().any(is_known) {
            self.0.push(new);
        }
    }

    pub fn mark(&self, task: &Task) -> Mark {
        let (all, is_solved) = (&self.0[..], |own: &&Try| own.solved == Some(true));
        let steps = |solved| {
            let ended = all.iter().filter(|own| own.solved == Some(solved));
            let mut steps = Vec::from_iter(ended.filter_map(|own| own.step));
            steps.sort_unstable();
            steps.dedup();
            steps
        };
        let (tries, solving, solved_on) = match *task {
            Task::Lesson { steps: wanted, .. } => {
                let mistakes = all.iter().filter(|own| own.solved == Some(false)).count();
                let tries = usize::from(!all.is_empty()) + mistakes;
                let is_whole = steps(true).len() >= wanted.into();
                (tries, all.len().checked_sub(1).filter(|_| is_whole), is_whole.then_some(tries))
            }
            _ => {
                let solving = all.iter().position(|own| is_solved(&own));
                (all.len(), solving, solving.map(|place| place + 1))
            }
        };
        let counted = solving.map_or(all, |place| &all[..=place]);
        let mut hints = Vec::from_iter(
            counted.iter().flat_map(|own| own.hints.iter().map(|ply| (own.id, own.step, ply))),
        );
        hints.sort_unstable();
        hints.dedup();
        Mark {
            tries: tries as u32,
            solved: solving.is_some(),
            solved_on: solved_on.map(|number| number as u32),
            solved_at: solving.map(|place| all[place].at),
            late: false,
            hints: hints.len() as u32,
            slip: counted.iter().find_map(|own| own.slip.filter(|_| own.id.is_some())),
            steps: steps(true),
            missed_steps: steps(false),
            latest: all.last().and_then(|own| own.id),
            playing: all.last().is_some_and(|own| own.id.is_some() && own.solved.is_none()),
        }
    }
}

impl Mark {
    /// The due date can be moved, so lateness is not stored.
    pub fn due_by(self, due_at: Option<Millis>) -> Self {
        Self { late: self.solved_at.zip(due_at).is_some_and(|(at, due)| at > due), ..self }
    }
}
