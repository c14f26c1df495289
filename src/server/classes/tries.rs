//! A pupil's tries: beginning one, taking a hint, handing in a lesson's step, and looking back.

use std::sync::Arc;

use super::store::ClassRefusal;
use super::work::{MOST_TRIES, Work};
use super::{Answer, Classes, Found};
use crate::catalogue::say;
use crate::rules::Size;
use crate::server::matches::{Cell, Made, Occupant, Plan, Purpose, Refusal};
use crate::server::node::{Caller, Client, Reply};
use crate::server::protocol::{Attempt, Code, Message, Problem, ReadTries, Solve, Task, TriesView};
use crate::server::training::Subject;
use crate::solver::Level;

impl Found {
    fn task(&self, Size(index): Size) -> Result<(u8, &Task), Problem> {
        let tasks = &self.assignment.tasks;
        let found =
            u8::try_from(index).ok().and_then(|own| Some((own, tasks.get(usize::from(own))?)));
        found
            .ok_or_else(|| Problem::bad_message(say!("error.no_such_task", most = tasks.len() - 1)))
    }

    /// Where the caller's work on a task goes.
    fn own_cell(&self, index: Size) -> Result<(Cell, &Task), Problem> {
        let you =
            self.you.as_ref().ok_or_else(|| Problem::not_allowed(say!("error.pupils_only")))?;
        let (task, set) = self.task(index)?;
        Ok((
            Cell { class: self.class.id, assignment: self.assignment.id, pupil: you.id, task },
            set,
        ))
    }

    fn slot(&self, cell: Cell) -> u32 {
        self.assignment.slots.of[usize::from(cell.task)]
    }

    fn require_in_use(&self) -> Result<(), Problem> {
        if self.class.archived { Err(ClassRefusal::Archived.into()) } else { Ok(()) }
    }
}

impl Classes {
    pub async fn attempt(&self, who: Caller, request: Attempt, reply: Reply) {
        let made = self.try_at(&reply.client, &who, request).await;
        self.matches.follow(made, reply);
    }

    async fn try_at(
        &self,
        client: &Arc<Client>,
        who: &Caller,
        request: Attempt,
    ) -> Result<Made, Problem> {
        let found = self.find(who, &request.assignment).await?;
        let (cell, task) = found.own_cell(request.task)?;
        found.require_in_use()?;
        let (game, opening, seat, bot) = match task.clone() {
            Task::Position { game, moves, seat, bot } => (game, moves, seat, bot),
            Task::Puzzle { game, moves, seat, .. } => (game, moves, seat, Level::Perfect),
            Task::Lesson { .. } => {
                return Err(Problem::bad_message(say!("error.lesson_is_no_match")));
            }
        };
        let tries = self.store.work(cell, found.slot(cell)).await?.0;
        if let Some(id) = tries.last().filter(|own| own.solved.is_none()).and_then(|own| own.id)
            && self.matches.store.load(id).await?.is_some()
        {
            return Ok((id, None));
        } else if tries.len() >= MOST_TRIES {
            return Err(Problem::not_allowed(say!("error.too_many_tries", most = MOST_TRIES)));
        }
        // Two requests at once then make one match.
        let own_key =
            format!("{}/{}/{}/{}", cell.assignment, cell.pupil, found.slot(cell), tries.len());
        let plan = Plan::Task { pupil: Occupant::of(who), cell, game, opening, seat, bot };
        self.matches.set(client, who, plan, Some(&request.key.unwrap_or(own_key))).await
    }

    /// Hints come from the public solver, so this rests on the page's word.
    pub async fn hint(&self, who: Caller, named: String) -> Answer {
        let id = named.parse().map_err(|_| Problem::no_such_match())?;
        let state = self.matches.store.load(id).await?.ok_or_else(Problem::no_such_match)?.state;
        state.seat_for(who.id(), |class| who.classes.pupil_in(class)).ok_or(Refusal::NotSeated)?;
        match state.setup.purpose.as_deref() {
            _ if state.outcome.is_some() => return Err(Refusal::MatchOver.into()),
            Some(&Purpose::Task(cell)) => {
                let found = self.store.assignment(cell.assignment, who.id()).await?;
                if found.is_some_and(|(assignment, ..)| !assignment.hints) {
                    return Err(Problem::not_allowed(say!("error.hints_off")));
                }
                let ply = state.ply();
                self.store.change_work(cell, Some(id), move |work, _| work.hint(id, ply)).await?;
            }
            Some(Purpose::Rung(_)) => {
                self.training
                    .store
                    .change_progress(who.id(), move |own| own.drop_climb(id))
                    .await?;
            }
            None => {}
        }
        Ok(Message::Hinted { id })
    }

    pub async fn solve(&self, who: Caller, mut request: Solve) -> Answer {
        let set = (request.assignment.take(), request.task);
        let checked = self.training.check(request).await?;
        match set {
            (None, None) => {}
            // The tasks may have moved since the step was opened, so it counts wherever it is set.
            (Some(assignment), Some(_)) => {
                let found = self.find(&who, &assignment).await?;
                found.own_cell(Size(0))?;
                found.require_in_use()?;
                let is_lesson = move |task: &Task| {
                    matches!((task, checked.subject),
        (Task::Lesson { lesson, .. }, Subject::Lesson(kind)) if *lesson == kind)
                };
                let tasks = &found.assignment.tasks;
                if !tasks.iter().any(is_lesson) {
                    return Err(Problem::bad_message(say!("error.other_task")));
                }
                for (_, index) in tasks.iter().zip(0..).filter(|own| is_lesson(own.0)) {
                    let go = checked.go.clone();
                    let add = move |work: &mut Work, task: &Task| {
                        if is_lesson(task)
                            && go.step.is_some_and(|step| task.steps().contains(&step))
                        {
                            work.add_step(go);
                        }
                    };
                    self.store.change_work(found.own_cell(Size(index))?.0, None, add).await?;
                }
            }
            _ => return Err(Problem::bad_message(say!("error.other_task"))),
        }
        self.training.record(who.id(), checked).await
    }

    pub async fn tries(&self, who: Caller, request: ReadTries) -> Answer {
        let found = self.find(&who, &request.assignment).await?;
        let own = found.you.as_ref().map(|pupil| pupil.id);
        if own.is_none() || request.pupil.or(own) != own {
            found.require_teacher(&who)?;
        }
        let missing = || Problem::new(Code::NoSuchPupil, say!("error.no_such_pupil"));
        let (pupil, task) =
            (request.pupil.or(own).ok_or_else(missing)?, found.task(request.task)?.0);
        let (class, assignment) = (found.class.id, found.assignment.id);
        let cell = Cell { class, assignment, pupil, task };
        let tries = self.store.work(cell, found.slot(cell)).await?.0;
        Ok(Message::Tries(TriesView { assignment, pupil, task, tries }))
    }
}
