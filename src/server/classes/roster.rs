//! A class itself, and who is in it.

use uuid::Uuid;

use super::store::{ClassChange, ClassRefusal, MOST_CLASSES, MOST_PUPILS};
use super::{Answer, Classes, title, view};
use crate::catalogue::say;
use crate::server::database::new_id;
use crate::server::matches::check_key;
use crate::server::node::{Caller, Client, WHEN_FULL};
use crate::server::players::{names, text};
use crate::server::protocol::{
    AboutPupil, AddPupils, ChangeClass, ChangePupil, Enrol, Message, OpenClass, Problem, Recognise,
};

/// As many as one device may know.
const MOST_RECOGNISED: usize = 100;

/// The class that has changed, which is then the answer.
type Changing = Result<Uuid, Problem>;

impl Classes {
    pub async fn open(&self, who: Caller, request: OpenClass) -> Changing {
        let title = title(&request.title)?;
        check_key(request.key.as_deref())?;

        let id = self.store.open_class(new_id(), who.id(), title, request.key).await?;
        let id = id.ok_or_else(too_many_classes)?;
        self.online.refresh_player(who.id()).await?;
        Ok(id)
    }

    pub async fn list(&self, who: Caller) -> Answer {
        let found = self.store.classes_of(who.id()).await?.into_iter();
        let classes = found.map(|(class, you)| view::summary(&class, who.id(), you)).collect();
        Ok(Message::Classes { classes })
    }

    pub async fn amend(&self, client: &Client, who: Caller, request: ChangeClass) -> Changing {
        let title = request.title.as_deref().map(title).transpose()?;
        let change =
            ClassChange::Class { title, is_open: request.open, archived: request.archived };
        self.change(self.resolve(client, &request.class).await?, &who, change).await
    }

    pub async fn delete(&self, client: &Client, who: Caller, named: String) -> Answer {
        self.erase(self.resolve(client, &named).await?, &who, ClassChange::Delete).await?;
        self.list(who).await
    }

    pub async fn add_pupils(&self, client: &Client, who: Caller, request: AddPupils) -> Changing {
        let AddPupils { class, names, key } = request;
        check_key(key.as_deref())?;
        let class = self.taught(client, &who, &class).await?.id;
        if names.is_empty() {
            return Err(Problem::bad_message(say!("error.roster_empty")));
        } else if names.len() > MOST_PUPILS as usize {
            return Err(ClassRefusal::TooManyPupils(MOST_PUPILS).into());
        }
        let check = |(name, index): (&String, u32)| {
            text::listed_name(name).map_err(|problem| Problem { index: Some(index), ..problem })
        };
        let names = names.iter().zip(0..).map(check).collect::<Result<_, _>>()?;
        self.change(class, &who, ClassChange::AddPupils { names, key }).await
    }

    pub async fn amend_pupil(
        &self,
        client: &Client,
        who: Caller,
        request: ChangePupil,
    ) -> Changing {
        let name = request.name.as_deref().map(text::listed_name).transpose()?;
        let new_code = request.new_code.unwrap_or(false);
        let change = ClassChange::Pupil { id: request.pupil, name, new_code };
        self.change(self.resolve(client, &request.class).await?, &who, change).await
    }

    pub async fn remove_pupil(
        &self,
        client: &Client,
        who: Caller,
        request: AboutPupil,
    ) -> Changing {
        let id = self.resolve(client, &request.class).await?;
        self.erase(id, &who, ClassChange::RemovePupil(request.pupil)).await
    }

    pub async fn enrol(&self, client: &Client, who: Caller, request: Enrol) -> Answer {
        check_key(request.key.as_deref())?;
        let name = text::name(&request.name)?;
        names::check(&self.matches.players, &name).await?;
        let id = match request.code.parse() {
            Ok(id) => who.classes.may_see(Some(id)).then_some(id),
            Err(_) => self.node.look_up(&request.code, &client.payer).await?,
        };
        let id = id.ok_or(ClassRefusal::NoSuchClass)?;
        self.change(id, &who, ClassChange::Enrol(text::in_class(name.name))).await?;
        self.enrolled(id, &who).await
    }

    /// A pupil's id cannot be guessed, so asking with one tries no code.
    pub async fn recognise(&self, who: Caller, request: Recognise) -> Answer {
        if request.pupils.len() > MOST_RECOGNISED {
            return Err(Problem::bad_message(say!("error.recognise", most = MOST_RECOGNISED)));
        }
        let known = request.pupils.into_iter().map(|own| (own.id, own.code)).collect();
        let found = self.store.recognise(known).await?.into_iter();
        let classes = found.map(|(class, you)| view::summary(&class, who.id(), Some(you)));
        Ok(Message::Classes { classes: classes.collect() })
    }

    pub async fn come_back(&self, client: &Client, who: Caller, code: String) -> Answer {
        let pupil = self.node.look_up(&code, &client.payer).await?;
        let pupil = pupil.ok_or(ClassRefusal::NoSuchPupil)?;
        let id = self.store.class_of_pupil(pupil).await?.ok_or(ClassRefusal::NoSuchPupil)?;
        self.change(id, &who, ClassChange::ComeBack { pupil }).await?;
        self.enrolled(id, &who).await
    }

    /// What it deletes is hidden at once, and most often erased by the time that this returns.
    pub(super) async fn erase(&self, id: Uuid, who: &Caller, change: ClassChange) -> Changing {
        self.change(id, who, change).await?;
        self.node.chores.hurry(id).await;
        Ok(id)
    }

    async fn enrolled(&self, id: Uuid, who: &Caller) -> Answer {
        let (roll, solved) = (self.roll(id).await?, self.store.solved_by(id, who.id()).await?);
        Ok(Message::Enrolled(view::class(&roll, who.id(), &solved).into()))
    }
}

pub(super) fn too_many_classes() -> Problem {
    Problem::limited(
        "classes_per_teacher",
        say!("limit.classes_per_teacher", most = MOST_CLASSES),
        WHEN_FULL,
    )
}
