//! The sockets that follow a class or its marks. A job compares each class's counters with what its
//! followers were sent, so it sees every node's changes and needs no bus.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::Notify;
use uuid::Uuid;

use super::{Classes, view};
use crate::node::Client;
use crate::protocol::{Message, Problem, Text};
use crate::store::{self, Class, Roll};

/// After a round that sent something, so that a busy class's changes share the next.
const PACE: Duration = Duration::from_millis(250);
/// Classes in one visit to the database.
const CHUNK: usize = 200;

#[derive(Clone, Copy, PartialEq)]
pub enum Subject {
    Class,
    /// Of this assignment.
    Marks(Uuid),
}

#[derive(Clone)]
struct Follower {
    client: Arc<Client>,
    class: Uuid,
    subject: Subject,
    /// The counters at which it was last brought up to date, and a hash of what it was sent.
    seqs: [i64; 2],
    shown: u64,
}

/// The client's address in memory, and whether marks are followed.
type Key = (usize, bool);

#[derive(Default)]
pub struct Followers {
    list: Mutex<HashMap<Key, Follower>>,
    pub changed: Arc<Notify>,
}

impl Follower {
    fn key(&self) -> Key {
        (Arc::as_ptr(&self.client).addr(), self.subject != Subject::Class)
    }

    fn is_behind(&self, seqs: Option<&[i64; 2]>) -> bool {
        let compared = if self.subject == Subject::Class { 1 } else { 2 };
        seqs.is_none_or(|seqs| seqs[..compared] != self.seqs[..compared])
    }
}

impl Followers {
    /// Adds a socket that has just been sent `text`, which was read after `class` was.
    pub fn add(&self, client: &Arc<Client>, subject: Subject, class: &Class, text: &Text) {
        let (client, shown) = (client.clone(), hash(text));
        let follower = Follower { client, class: class.id, subject, seqs: class.seqs, shown };
        self.list.lock().insert(follower.key(), follower);
    }

    /// `None` if it may no longer follow. It may have asked for something else meanwhile.
    fn send(&self, to: &Follower, seqs: [i64; 2], text: Option<Text>) {
        let mut list = self.list.lock();
        let is_same = |own: &&mut Follower| {
            (own.class, own.subject, own.seqs) == (to.class, to.subject, to.seqs)
        };
        let Some(own) = list.get_mut(&to.key()).filter(is_same) else { return };
        match text {
            Some(text) if hash(&text) == own.shown || own.client.offer(&text) => {
                (own.seqs, own.shown) = (seqs, hash(&text));
            }
            Some(_) => {}
            None => {
                own.client.tell(&Message::ClassUnfollowed);
                list.remove(&to.key());
            }
        }
    }
}

impl Classes {
    pub fn unfollow(&self, client: &Arc<Client>) {
        let (mut list, address) = (self.followers.list.lock(), Arc::as_ptr(client).addr());
        [false, true].into_iter().for_each(|marks| drop(list.remove(&(address, marks))));
    }

    pub(super) async fn push(self: Arc<Self>) -> store::Result<()> {
        let mut by_class: HashMap<_, Vec<_>> = HashMap::new();
        self.followers.list.lock().retain(|_, own| {
            by_class.entry(own.class).or_default().push(own.clone());
            !own.client.is_gone()
        });
        let mut was_busy = false;
        for ids in Vec::from_iter(by_class.keys().copied()).chunks(CHUNK) {
            let seqs = self.store.class_seqs(ids.to_vec()).await?;
            for id in ids {
                let behind = by_class[id].iter().filter(|own| own.is_behind(seqs.get(id)));
                let behind = Vec::from_iter(behind);
                if !behind.is_empty() {
                    was_busy = true;
                    // One that fails is still behind in the next round.
                    let _ = self.catch_up(*id, behind).await;
                }
            }
        }
        if was_busy {
            tokio::time::sleep(PACE).await;
        }
        Ok(())
    }

    async fn catch_up(&self, id: Uuid, behind: Vec<&Follower>) -> Result<(), Problem> {
        let roll = self.store.roll(id).await?;
        for follower in behind {
            let (seqs, message) = match &roll {
                Some(roll) => (roll.class.seqs, self.news(roll, follower).await?),
                None => (follower.seqs, None),
            };
            self.followers.send(follower, seqs, message.map(|own| own.encode()));
        }
        Ok(())
    }

    async fn news(&self, roll: &Roll, follower: &Follower) -> Result<Option<Message>, Problem> {
        let reader = follower.client.player_id().unwrap_or_default();
        Ok(match follower.subject {
            _ if !view::is_inside(roll, reader) => None,
            Subject::Class => Some(Message::Class(self.view(roll, reader).await?)),
            Subject::Marks(id) => match roll.assignments.iter().find(|own| own.id == id) {
                Some(set) => Some(Message::Marks(self.grid(roll, set).await?)),
                None => None,
            },
        })
    }
}

fn hash(text: &Text) -> u64 {
    let mut hasher = DefaultHasher::new();
    text.as_str().hash(&mut hasher);
    hasher.finish()
}
