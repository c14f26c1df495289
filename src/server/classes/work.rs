//! A pupil's tries at a task, and the mark that they add up to.

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::rules::{Game, Move};
use crate::server::matches::Match;
use crate::server::protocol::{Mark, Slip, Task, Try};
use crate::server::time::Millis;
use crate::solver::{self};

/// Tries that one pupil may make at one task. A lesson's steps can be solved even past it.
pub const MOST_TRIES: usize = 200;

impl Task {
    /// The start and the opening moves, unless it is a lesson.
    pub fn line(&self) -> Option<(Game, &[Move])> {
        match self {
            Self::Position { game, moves, .. } | Self::Puzzle { game, moves, .. } => {
                Some((*game, moves))
            }
            Self::Lesson { .. } => None,
        }
    }

    /// Whether work on one counts for the other, as it does for other steps of the same lesson.
    pub fn shares_work(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Lesson { lesson, .. }, Self::Lesson { lesson: others, .. }) => lesson == others,
            _ => self == other,
        }
    }

    /// Those that are to be solved, if it is a lesson.
    pub fn steps(&self) -> Vec<u8> {
        let Self::Lesson { steps, only, .. } = self else { return Vec::new() };
        only.clone().unwrap_or_else(|| (1..=*steps).collect())
    }
}

/// One pupil's tries at one task, oldest first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Work(pub Vec<Try>);

impl Work {
    /// Notes a new match, unless its task has been replaced since it was asked for.
    pub fn begin(&mut self, id: Uuid, state: &Match, task: &Task) {
        if task.line() == Some((state.setup.game, &state.setup.opening)) {
            self.0.push(Try { id: Some(id), at: state.created_at, ..Try::default() });
        }
    }

    /// Notes a match's first slip, and its end.
    pub fn follow(&mut self, id: Uuid, state: &Match) {
        let (Some(own), Some(seat)) = (self.of_match(id), state.persons_seat()) else { return };
        if let Some(at) = state.ended_at() {
            (own.at, own.solved) = (at, Some(state.winner() == Some(seat)));
        }
        let opening = state.setup.opening.len();
        if let Some(ply) = solver::first_slip(state.setup.game, &state.moves, opening, seat) {
            own.slip = Some(Slip { ply: ply as u32, made: state.moves[ply] });
            own.moves = state.moves[opening..=ply].into();
        }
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

    /// Goes at a step that is no longer set are kept, in case it is set again.
    fn counted(&self, task: &Task) -> Vec<&Try> {
        let steps = task.steps();
        self.0.iter().filter(|own| own.step.is_none_or(|step| steps.contains(&step))).collect()
    }

    /// The tries with the slips that count: the first until it was solved, or in a lesson each step's first.
    pub fn first_slips(&self, task: &Task) -> impl Iterator<Item = &Try> {
        let mut settled = Vec::new();
        self.counted(task).into_iter().filter(move |own| {
            let is_first = !settled.contains(&own.step);
            if is_first && (own.slip.is_some() || own.solved == Some(true)) {
                settled.push(own.step);
            }
            is_first && own.slip.is_some()
        })
    }

    pub fn mark(&self, task: &Task) -> Mark {
        let all = &self.counted(task)[..];
        let steps = |solved| {
            let ended = all.iter().filter(|own| own.solved == Some(solved));
            let mut steps = Vec::from_iter(ended.filter_map(|own| own.step));
            steps.sort_unstable();
            steps.dedup();
            steps
        };
        let (tries, solving, solved_on) = match *task {
            Task::Lesson { .. } => {
                let mistakes = all.iter().filter(|own| own.solved == Some(false)).count();
                let tries = usize::from(!all.is_empty()) + mistakes;
                let is_whole = steps(true).len() >= task.steps().len();
                (tries, all.len().checked_sub(1).filter(|_| is_whole), is_whole.then_some(tries))
            }
            _ => {
                let solving = all.iter().position(|own| own.solved == Some(true));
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
