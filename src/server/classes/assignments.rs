//! Setting tasks, and reading them.

use std::collections::BTreeSet;

use futures_util::future::OptionFuture;
use uuid::Uuid;

use super::store::{Amendment, Assignment, ClassChange, Slots};
use super::{Answer, Classes, Found, marks, title, view};
use crate::catalogue::say;
use crate::rules::{Game, Move, Position, Size};
use crate::server::database::new_id;
use crate::server::matches::{NewMatch, Origin, Setup, check_key};
use crate::server::node::{Caller, Client};
use crate::server::players::text;
use crate::server::protocol::{
    Assign, AssignmentView, ChangeAssignment, ClassSummary, Message, Problem, Task, TaskRequest,
};
use crate::server::time::{Millis, Now};
use crate::server::training::step_count;
use crate::solver::{self, Level, Puzzle};

const MOST_TASKS: usize = 30;
/// The last that a browser can show as a date.
const LATEST_DATE: u64 = 8_640_000_000_000_000;

impl Classes {
    pub async fn assign(&self, client: &Client, who: Caller, request: Assign) -> Answer {
        let Assign { class, title: given, instructions, tasks, due_at, hints, key } = request;
        let (title, hints) = (title(&given)?, hints.unwrap_or(true));
        let instructions = text::instructions(&instructions.unwrap_or_default())?;
        check_key(key.as_deref())?;
        let (class, tasks) = (self.resolve(client, &class).await?, self.check(tasks).await?);
        let (due_at, slots) = (due_at.map(date).transpose()?.flatten(), Slots::first(tasks.len()));
        let new =
            Assignment { id: new_id(), class, title, instructions, due_at, hints, tasks, slots };
        let id = self.change(class, &who, ClassChange::Assign { new, key }).await?;
        self.assignment(who, id.to_string()).await
    }

    async fn check(&self, tasks: Vec<TaskRequest>) -> Result<Vec<Task>, Problem> {
        if !(1..=MOST_TASKS).contains(&tasks.len()) {
            return Err(Problem::bad_message(say!("error.task_count", most = MOST_TASKS)));
        }
        let now = self.node.clock.now();
        self.node.workers.run(move || tasks.into_iter().map(|own| task(own, now)).collect()).await?
    }

    /// With one pupil's marks.
    pub(super) async fn view_of(
        &self,
        set: Assignment,
        class: ClassSummary,
        pupil: Option<Uuid>,
    ) -> Result<AssignmentView, Problem> {
        let marks = match pupil {
            Some(own) => marks::by_task(&set, own, &self.store.marks(&set, pupil).await?),
            None => Vec::new(),
        };
        let Assignment { id, title, instructions, due_at, hints, tasks, .. } = set;
        // The teacher's own words are for the class.
        let instructions = instructions.filter(|_| class.code.is_some());
        Ok(AssignmentView { id, class, title, instructions, due_at, hints, tasks, marks })
    }

    pub async fn assignment(&self, who: Caller, named: String) -> Answer {
        let Found { assignment, class, you } = self.find(&who, &named).await?;
        let pupil = you.as_ref().map(|own| own.id);
        let view = self.view_of(assignment, view::summary(&class, who.id(), you), pupil).await?;
        Ok(Message::Assignment(Box::new(view)))
    }

    pub async fn amend_assignment(&self, who: Caller, request: ChangeAssignment) -> Answer {
        let found = self.find(&who, &request.assignment).await?;
        found.require_teacher(&who)?;
        let amendment = Amendment {
            id: found.assignment.id,
            title: request.title.as_deref().map(title).transpose()?,
            instructions: request.instructions.as_deref().map(text::instructions).transpose()?,
            due_at: request.due_at.map(date).transpose()?,
            hints: request.hints,
            tasks: OptionFuture::from(request.tasks.map(|own| self.check(own)))
                .await
                .transpose()?,
        };
        self.erase(found.class.id, &who, ClassChange::Assignment(amendment)).await?;
        self.assignment(who, request.assignment).await
    }

    pub async fn delete_assignment(&self, who: Caller, named: String) -> Result<Uuid, Problem> {
        let Assignment { id, class, .. } = self.find(&who, &named).await?.assignment;
        self.erase(class, &who, ClassChange::DeleteAssignment(id)).await
    }
}

fn date(Size(at): Size) -> Result<Option<Millis>, Problem> {
    if at > LATEST_DATE {
        return Err(Problem::bad_message(say!("error.due_date")));
    }
    Ok((at > 0).then_some(at as Millis))
}

/// The position that a match with this opening would begin from, or why there could be none.
pub(super) fn opened(game: Game, opening: Vec<Move>, now: Now) -> Result<Position, Problem> {
    let plain = Setup::new(Origin::Assignment, game, [None; 2]);
    Ok(NewMatch::new(new_id(), Setup { opening, ..plain }, now)?.state.position)
}

fn task(request: TaskRequest, now: Now) -> Result<Task, Problem> {
    let TaskRequest { game, moves, seat, bot, puzzle, lesson, steps } = request;
    let has_terms = moves.is_some() || seat.is_some() || bot.is_some();
    Ok(match (game, puzzle, lesson) {
        (Some(game), None, None) if steps.is_none() => {
            let (game, moves) = (game.chosen()?, moves.unwrap_or_default());
            // Whatever would be refused at each attempt is refused now.
            let position = opened(game, moves.clone(), now)?;
            let seat = seat.unwrap_or_else(|| solver::winner(&position));
            Task::Position { game, moves, seat, bot: bot.unwrap_or(Level::Perfect) }
        }
        (None, Some(asked), None) if !has_terms && steps.is_none() => {
            let seed = asked.seed.unwrap_or_else(rand::random);
            let Puzzle { game, moves, seat, difficulty, .. } =
                solver::puzzle(asked.kind, asked.difficulty, seed)?;
            Task::Puzzle { game, moves, seat, difficulty, seed }
        }
        (None, None, Some(lesson)) if !has_terms => {
            let (most, only) = (step_count(lesson), steps.map(BTreeSet::from_iter));
            if only.as_ref().is_some_and(|own| {
                own.is_empty() || own.iter().any(|step| !(1..=most).contains(step))
            }) {
                return Err(Problem::bad_message(say!("error.step", most = u32::from(most))));
            }
            let only = only.filter(|own| own.len() < most.into()).map(Vec::from_iter);
            Task::Lesson { lesson, steps: most, only }
        }
        _ => return Err(Problem::bad_message(say!("error.task_shape"))),
    })
}
