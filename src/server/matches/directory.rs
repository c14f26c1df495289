//! Finding the mailbox of a match that is in memory.

use std::sync::Arc;

use dashmap::{DashMap, Entry};
use uuid::Uuid;

use super::mailbox::{Mailbox, Overview};
use super::{Mail, MatchRequest, Signal};
use crate::server::node::Reply;
use crate::server::protocol::Problem;

/// Mail is left, and an idle task removed, under the map's lock, so none is left for a task that
/// has gone.
#[derive(Default)]
pub struct Directory(DashMap<Uuid, Arc<Mailbox>>);

impl Directory {
    /// Does nothing unless the match is in memory.
    pub fn deliver(&self, id: Uuid, mail: Mail) {
        if let Some(mailbox) = self.0.get(&id) {
            mailbox.deliver(mail);
        }
    }

    /// Returns the mailbox if it is a new one, which needs a task.
    pub(super) fn deliver_or_open(&self, id: Uuid, mail: Mail) -> Option<Arc<Mailbox>> {
        match self.0.entry(id) {
            Entry::Occupied(mailbox) => {
                mailbox.get().deliver(mail);
                None
            }
            Entry::Vacant(place) => {
                let mailbox = place.insert(Arc::default());
                mailbox.deliver(mail);
                Some(mailbox.clone())
            }
        }
    }

    /// Refuses a request in its turn, after the socket's earlier ones about the same match.
    pub fn refuse(&self, reply: Reply, problem: Problem) {
        match reply.about.and_then(|id| self.0.get(&id)) {
            Some(mailbox) => {
                mailbox.deliver(Mail::Request(reply, MatchRequest::Refuse(Box::new(problem))))
            }
            None => reply.send(Err(problem)),
        }
    }

    pub fn signal_each(&self, signal: Signal, wanted: impl Fn(&Overview) -> bool) {
        for mailbox in self.0.iter().filter(|mailbox| wanted(&mailbox.overview())) {
            mailbox.deliver(Mail::Signal(signal));
        }
    }

    pub fn overview(&self, id: Uuid) -> Option<Overview> {
        self.0.get(&id).map(|mailbox| mailbox.overview())
    }

    /// False if the match is not in memory. If it is, its task will find another node's move, or
    /// publish [`MOVED`](super::MOVED) again as it ends.
    pub fn rely_on(&self, id: Uuid) -> bool {
        self.0.get(&id).map(|mailbox| mailbox.rely_on()).is_some()
    }

    pub fn collect<T>(&self, pick: impl Fn(Uuid, Overview) -> Option<T>) -> Vec<T> {
        self.0.iter().filter_map(|mailbox| pick(*mailbox.key(), mailbox.overview())).collect()
    }

    /// False if there is mail to read first.
    pub(super) fn close_if_idle(&self, id: Uuid) -> bool {
        self.0.remove_if(&id, |_, mailbox| mailbox.is_empty()).is_some()
    }

    /// Removes a task that has ended, and refuses whatever mail it left unread.
    pub(super) fn evict(&self, id: Uuid, mailbox: &Arc<Mailbox>) {
        self.0.remove_if(&id, |_, listed| Arc::ptr_eq(listed, mailbox));
        while mailbox.take().is_some() {}
    }
}
