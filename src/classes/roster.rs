//! A class itself, and who is in it.

use std::sync::Arc;

use uuid::Uuid;

use super::followers::Subject;
use super::{Answer, Classes, title, view};
use crate::catalogue::say;
use crate::matches::check_key;
use crate::node::{Caller, Client, Reply, WHEN_FULL};
use crate::players::{names, text};
use crate::protocol::{AboutPupil, ChangeClass, ChangePupil, ClassView, Enrol, Message, OpenClass};
use crate::protocol::{Problem, ReadClass, Recognise};
use crate::store::{ClassChange, ClassRefusal, MOST_CLASSES, Roll, new_id};

/// As many as one device may know.
const MOST_RECOGNISED: usize = 100;

impl Classes {
    pub async fn open(&self, client: &Client, who: Caller, request: OpenClass) -> Answer {
        let title = title(&request.title)?;
        check_key(request.key.as_deref())?;
        self.made.check(client.address)?;
        let id = self.store.open_class(new_id(), who.id(), title, request.key).await?;
        let reason = say!("limit.classes_per_teacher", most = MOST_CLASSES);
        let id = id.ok_or_else(|| Problem::limited("classes_per_teacher", reason, WHEN_FULL))?;
        self.announce_members(&who).await?;
        self.show(id, &who).await.map(Message::Class)
    }

    pub async fn read(self: Arc<Self>, who: Caller, request: ReadClass, reply: Reply) {
        let client = reply.client.clone();
        let read = async {
            let roll = self.roll(self.resolve(&client, &request.class).await?).await?;
            let mut view = self.view(&roll, who.id()).await?;
            if request.class.parse::<Uuid>().is_err() {
                view.summary.code = Some(roll.class.code.clone());
            }
            Ok((view, roll))
        };
        match read.await {
            Ok((view, roll)) => {
                let text = Message::Class(view).encode();
                reply.send(Ok(text.clone()));
                if request.follow == Some(true) && view::is_inside(&roll, who.id()) {
                    self.followers.add(&client, Subject::Class, &roll.class, &text);
                }
            }
            Err(problem) => reply.send(Err(problem)),
        }
    }

    pub async fn list(&self, who: Caller) -> Answer {
        let found = self.store.classes_of(who.id()).await?.into_iter();
        let classes = found.map(|(class, you)| view::summary(&class, who.id(), you)).collect();
        Ok(Message::Classes { classes })
    }

    pub async fn amend(&self, client: &Client, who: Caller, request: ChangeClass) -> Answer {
        let title = request.title.as_deref().map(title).transpose()?;
        let change =
            ClassChange::Class { title, is_open: request.open, archived: request.archived };
        self.change_and_show(client, &who, &request.class, change).await.map(Message::Class)
    }

    pub async fn delete(&self, client: &Client, who: Caller, named: String) -> Answer {
        self.change(self.resolve(client, &named).await?, &who, ClassChange::Delete).await?;
        self.list(who).await
    }

    pub async fn amend_pupil(&self, client: &Client, who: Caller, request: ChangePupil) -> Answer {
        let name = request.name.as_deref().map(text::name).transpose()?;
        let new_code = request.new_code.unwrap_or(false);
        let change = ClassChange::Pupil { id: request.pupil, name, new_code };
        self.change_and_show(client, &who, &request.class, change).await.map(Message::Class)
    }

    pub async fn remove_pupil(&self, client: &Client, who: Caller, request: AboutPupil) -> Answer {
        let change = ClassChange::RemovePupil(request.pupil);
        self.change_and_show(client, &who, &request.class, change).await.map(Message::Class)
    }

    pub async fn enrol(&self, client: &Client, who: Caller, request: Enrol) -> Answer {
        check_key(request.key.as_deref())?;
        let name = text::name(&request.name)?;
        names::check(&self.store, &name).await?;
        let id = match request.code.parse() {
            Ok(id) => who.classes.may_see(Some(id)).then_some(id),
            Err(_) => self.codes.look_up(&request.code, client.address, Some(who.id())).await?,
        };
        let id = id.ok_or(ClassRefusal::NoSuchClass)?;
        self.change(id, &who, ClassChange::Enrol(name)).await?;
        self.show(id, &who).await.map(Message::Enrolled)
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
        let pupil = self.codes.look_up(&code, client.address, Some(who.id())).await?;
        let pupil = pupil.ok_or(ClassRefusal::NoSuchPupil)?;
        let id = self.store.class_of_pupil(pupil).await?.ok_or(ClassRefusal::NoSuchPupil)?;
        self.change(id, &who, ClassChange::ComeBack { pupil }).await?;
        self.show(id, &who).await.map(Message::Enrolled)
    }

    async fn change_and_show(
        &self,
        client: &Client,
        who: &Caller,
        named: &str,
        change: ClassChange,
    ) -> Result<Box<ClassView>, Problem> {
        let id = self.resolve(client, named).await?;
        self.change(id, who, change).await?;
        self.show(id, who).await
    }

    pub(super) async fn show(&self, id: Uuid, who: &Caller) -> Result<Box<ClassView>, Problem> {
        self.view(&self.roll(id).await?, who.id()).await
    }

    pub(super) async fn view(&self, roll: &Roll, reader: Uuid) -> Result<Box<ClassView>, Problem> {
        let solved = match roll.members.get(&reader) {
            Some(&pupil) => self.store.solved_by(roll.class.id, pupil).await?,
            None => Default::default(),
        };
        Ok(Box::new(view::class(roll, reader, &solved)))
    }
}
