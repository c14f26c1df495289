//! Following a class, and an assignment's marks.

use std::sync::Arc;
use std::time::Duration;

use uuid::Uuid;

use super::store::{Asking, ClassRefusal, Grid, Roll, Solved};
use super::{ClassStore, Classes, no_such_assignment, view};
use crate::server::database;
use crate::server::node::{Caller, Changed, Client, Feed, Following, Reply, Source, View};
use crate::server::protocol::{MarksView, Message, Problem, ReadClass, ReadMarks};

const PACE: Duration = Duration::from_millis(250);

/// What only one reader knows of a class.
#[derive(Clone, Default, PartialEq)]
pub struct Reading {
    pub solved: Solved,
    /// Whether they asked by its code, and so may be told that.
    pub has_code: bool,
}

impl Source for ClassStore {
    type View = Roll;

    async fn read(&self, id: Uuid, old: Option<Arc<Roll>>) -> Result<Arc<Roll>, Problem> {
        if let Some(old) = old
            && self.class(id).await?.is_some_and(|now| now.seq == old.class.seq)
        {
            return Ok(old);
        }
        Ok(self.roll(id).await?.ok_or(ClassRefusal::NoSuchClass)?.into())
    }

    /// It costs only a look at the class's counter.
    fn may_be_behind(&self) -> bool {
        true
    }
}

impl View for Roll {
    type Options = Reading;
    type Cut = (Uuid, Reading);

    const NAME: &'static str = "class";
    const PACE: Duration = PACE;

    fn cut(&self, client: &Client, reading: &Reading, is_news: bool) -> Result<Self::Cut, Problem> {
        let reader = client.player_id().unwrap_or_default();
        if is_news && !view::is_inside(self, reader) {
            return Err(ClassRefusal::NoSuchClass.into());
        }
        Ok((reader, reading.clone()))
    }

    fn whole(&self, (reader, Reading { solved, has_code }): &Self::Cut) -> Message {
        let mut view = view::class(self, *reader, solved);
        view.summary.code = view.summary.code.or(has_code.then(|| self.class.code.clone()));
        Message::Class(view.into())
    }

    fn lost() -> Option<Message> {
        Some(Message::ClassUnfollowed)
    }

    fn is_large(&self) -> bool {
        self.pupils.len() * (1 + self.assignments.len()) > 2_000
    }
}

/// Tells these pupils' own sockets how much they have now solved.
pub async fn show_solved(rolls: Arc<Feed<ClassStore>>, pupils: Changed) -> database::Result<()> {
    for pupil in pupils.ids {
        let members = rolls.source.members_of(pupil).await?;
        let Some(&(class, player)) = members.first().filter(|own| rolls.is_followed(own.0)) else {
            continue;
        };
        let solved = rolls.source.solved_by(class, player).await?;
        rolls.revise(class, move |client, reading| {
            if members.iter().any(|own| Some(own.1) == client.player_id()) {
                reading.solved.clone_from(&solved);
            }
        });
    }
    Ok(())
}

pub struct Grids(pub ClassStore);

impl Source for Grids {
    type View = Grid;

    async fn read(&self, assignment: Uuid, old: Option<Arc<Grid>>) -> Result<Arc<Grid>, Problem> {
        if let Some(old) = old
            && self.0.class(old.class.id).await?.as_ref() == Some(&old.class)
        {
            return Ok(old);
        }
        Ok(self.0.grid(assignment).await?.ok_or_else(no_such_assignment)?.into())
    }

    fn may_be_behind(&self) -> bool {
        true
    }
}

impl View for Grid {
    type Options = ();
    type Cut = ();

    const NAME: &'static str = "marks";
    const PACE: Duration = PACE;

    fn cut(&self, client: &Client, (): &(), _: bool) -> Result<(), Problem> {
        let is_teacher = client.player_id() == Some(self.class.teacher);
        Ok(is_teacher.then_some(()).ok_or(ClassRefusal::NotTeacher)?)
    }

    fn whole(&self, (): &()) -> Message {
        Message::Marks(MarksView { assignment: self.assignment.id, pupils: self.rows().collect() })
    }

    fn lost() -> Option<Message> {
        Some(Message::ClassUnfollowed)
    }

    fn is_large(&self) -> bool {
        self.pupils.len() * self.assignment.tasks.len() > 500
    }
}

impl Classes {
    /// Answers with a class. A socket that follows it is sent the changes from there.
    pub async fn show(&self, id: Uuid, reply: Reply, how: Following, has_code: bool) {
        match self.store.solved_by(id, reply.client.player_id().unwrap_or_default()).await {
            Ok(solved) => self.rolls.ask(id, reply, how, Some(Reading { solved, has_code })).await,
            Err(cause) => reply.send(Err(cause.into())),
        }
    }

    pub async fn read(&self, ReadClass { class, follow, changes }: ReadClass, reply: Reply) {
        match self.resolve(&reply.client, &class).await {
            Ok(id) => {
                let (client, how) = (reply.client.clone(), following(follow, changes));
                self.show(id, reply, how, class.parse::<Uuid>().is_err()).await;
                if how != Following::AsBefore {
                    self.follow_question(id, client).await;
                }
            }
            Err(problem) => reply.send(Err(problem)),
        }
    }

    pub async fn marks(
        &self,
        who: Caller,
        ReadMarks { assignment, follow, changes }: ReadMarks,
        reply: Reply,
    ) {
        let found = self.find(&who, &assignment).await;
        match found.and_then(|found| found.require_teacher(&who).map(|()| found.assignment.id)) {
            Ok(id) => self.grids.ask(id, reply, following(follow, changes), None).await,
            Err(problem) => reply.send(Err(problem)),
        }
    }

    pub fn unfollow(&self, client: &Client) {
        [Roll::NAME, Grid::NAME, Asking::NAME]
            .iter()
            .for_each(|name| client.unsubscribe(name, None));
    }
}

fn following(follow: Option<bool>, changes: Option<bool>) -> Following {
    if follow.or(changes) == Some(true) { Following::asked(changes) } else { Following::AsBefore }
}
