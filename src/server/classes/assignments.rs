//! Setting tasks, and reading them.

use uuid::Uuid;

use super::store::{Assignment, ClassChange};
use super::{Answer, Classes, Found, marks, title, view};
use crate::catalogue::say;
use crate::rules::Size;
use crate::server::database::new_id;
use crate::server::matches::{NewMatch, Origin, Setup, check_key};
use crate::server::node::{Caller, Client};
use crate::server::protocol::{
    Assign, AssignmentView, ChangeAssignment, Message, Problem, Task, TaskRequest,
};
use crate::server::time::{Millis, Now};
use crate::server::training::step_count;
use crate::solver::{self, Level, Puzzle};

const MOST_TASKS: usize = 30;
/// The last that a browser can show as a date.
const LATEST_DATE: u64 = 8_640_000_000_000_000;

impl Classes {
    pub async fn assign(&self, client: &Client, who: Caller, request: Assign) -> Answer {
        let Assign { class, title: given, tasks, due_at, hints, key } = request;
        let (title, hints) = (title(&given)?, hints.unwrap_or(true));
        check_key(key.as_deref())?;
        if !(1..=MOST_TASKS).contains(&tasks.len()) {
            return Err(Problem::bad_message(say!("error.task_count", most = MOST_TASKS)));
        }

        let (class, now) = (self.resolve(client, &class).await?, self.node.clock.now());
        let check = move || tasks.into_iter().map(|own| task(own, now)).collect::<Result<_, _>>();
        let (tasks, due_at) = (self.node.workers.run(check).await??, date(due_at)?);
        let due_at = due_at.filter(|&at| at > 0);
        let new = Assignment { id: new_id(), class, title, due_at, hints, tasks };
        let id = self.change(class, &who, ClassChange::Assign { new, key }).await?;
        self.assignment(who, id.to_string()).await
    }

    pub async fn assignment(&self, who: Caller, named: String) -> Answer {
        let Found { assignment, class, you } = self.find(&who, &named).await?;
        let marks = match you.as_ref().map(|pupil| pupil.id) {
            Some(pupil) => {
                let own = self.store.marks(class.id, assignment.id, pupil).await?;
                marks::by_task(&assignment, pupil, &own)
            }
            None => Vec::new(),
        };
        let (Assignment { id, title, due_at, hints, tasks, .. }, class) =
            (assignment, view::summary(&class, who.id(), you));
        let view = AssignmentView { id, class, title, due_at, hints, tasks, marks };
        Ok(Message::Assignment(Box::new(view)))
    }

    pub async fn amend_assignment(&self, who: Caller, request: ChangeAssignment) -> Answer {
        let Assignment { id, class, .. } = self.find(&who, &request.assignment).await?.assignment;
        let title = request.title.as_deref().map(title).transpose()?;
        let (due_at, hints) = (date(request.due_at)?, request.hints);
        self.change(class, &who, ClassChange::Assignment { id, title, due_at, hints }).await?;
        self.assignment(who, request.assignment).await
    }

    pub async fn delete_assignment(&self, who: Caller, named: String) -> Result<Uuid, Problem> {
        let Assignment { id, class, .. } = self.find(&who, &named).await?.assignment;
        self.erase(class, &who, ClassChange::DeleteAssignment(id)).await
    }
}

fn date(given: Option<Size>) -> Result<Option<Millis>, Problem> {
    match given {
        Some(Size(at)) if at > LATEST_DATE => Err(Problem::bad_message(say!("error.due_date"))),
        given => Ok(given.map(|at| at.0 as Millis)),
    }
}

fn task(request: TaskRequest, now: Now) -> Result<Task, Problem> {
    let TaskRequest { game, moves, seat, bot, puzzle, lesson } = request;
    let has_terms = moves.is_some() || seat.is_some() || bot.is_some();
    Ok(match (game, puzzle, lesson) {
        (Some(game), None, None) => {
            let (game, moves) = (game.chosen()?, moves.unwrap_or_default());
            // Whatever would be refused at each attempt is refused now.
            let plain = Setup::new(Origin::Assignment, game, [None; 2]);
            let trial = NewMatch::new(new_id(), Setup { opening: moves.clone(), ..plain }, now)?;
            let seat = seat.unwrap_or_else(|| solver::winner(&trial.state.position));
            Task::Position { game, moves, seat, bot: bot.unwrap_or(Level::Perfect) }
        }
        (None, Some(asked), None) if !has_terms => {
            let seed = asked.seed.unwrap_or_else(rand::random);
            let Puzzle { game, moves, seat, difficulty, .. } =
                solver::puzzle(asked.kind, asked.difficulty, seed)?;
            Task::Puzzle { game, moves, seat, difficulty, seed }
        }
        (None, None, Some(lesson)) if !has_terms => {
            Task::Lesson { lesson, steps: step_count(lesson) }
        }
        _ => return Err(Problem::bad_message(say!("error.task_shape"))),
    })
}
