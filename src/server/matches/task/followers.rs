//! A match's followers on this node.

use std::sync::Arc;

use tokio::time::Instant;
use uuid::Uuid;

use crate::rules::Seat;
use crate::server::matches::referee::Match;
use crate::server::matches::store::Record;
use crate::server::matches::view::Reader;
use crate::server::node::Client;
use crate::server::protocol::{Presence, Text};

struct Follower {
    client: Arc<Client>,
    seat: Option<Seat>,
    /// It has missed news, and gets no more until it has had the whole match.
    behind: bool,
}

#[derive(Default)]
pub struct Followers {
    list: Vec<Follower>,
    /// Followers in seat 0, in seat 1, and in neither.
    counts: [u32; 3],
    /// Whether some follower has not been told who is here now.
    pub presence_changed: bool,
    pub presence_sent: Option<Instant>,
}

fn role(seat: Option<Seat>) -> usize {
    seat.map_or(2, Seat::index)
}

pub fn seat_of(client: &Client, state: &Match) -> Option<Seat> {
    state.seat_for(client.player_id()?, |class| client.pupil_in(class))
}

pub fn reader(client: &Client, record: &Record) -> Reader {
    Reader { seat: seat_of(client, &record.state), is_inside: client.may_see(record.class()) }
}

impl Followers {
    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    pub fn presence(&self) -> Presence {
        let [first, second, spectators] = self.counts;
        Presence { seats: [first > 0, second > 0], spectators }
    }

    pub fn clients(&self) -> impl Iterator<Item = &Arc<Client>> {
        self.list.iter().map(|follower| &follower.client)
    }

    pub fn players(&self) -> impl Iterator<Item = &Arc<Client>> {
        self.list.iter().filter(|follower| follower.seat.is_some()).map(|own| &own.client)
    }

    pub fn includes(&self, client: &Arc<Client>) -> bool {
        self.position(client).is_some()
    }

    /// Adds a follower, who is about to be sent the whole match.
    pub fn add(&mut self, client: &Arc<Client>, seat: Option<Seat>) {
        let (before, changed) = (self.presence(), self.presence_changed);
        self.remove(client);
        self.counts[role(seat)] += 1;
        self.list.push(Follower { client: client.clone(), seat, behind: false });
        self.presence_changed = self.list.len() > 1 && (changed || self.presence() != before);
    }

    pub fn remove(&mut self, client: &Arc<Client>) {
        if let Some(index) = self.position(client) {
            let before = self.presence();
            self.counts[role(self.list.swap_remove(index).seat)] -= 1;
            self.presence_changed |= self.presence() != before;
        }
    }

    /// Works out again who holds a seat.
    pub fn reseat(&mut self, state: &Match) {
        let before = self.presence();
        self.counts = [0; 3];
        for follower in &mut self.list {
            follower.seat = seat_of(&follower.client, state);
            self.counts[role(follower.seat)] += 1;
        }
        self.presence_changed |= self.presence() != before;
    }

    /// Sends news to all but `except`, who gets it as a reply.
    pub fn send(&mut self, id: Uuid, text: &Text, except: Option<&Arc<Client>>) {
        for follower in self.listeners(except) {
            follower.behind = !follower.client.offer_news(id, text);
        }
    }

    /// Sends the whole match, serialised once for each kind of reader.
    pub fn send_whole(
        &mut self,
        record: &Record,
        except: Option<&Arc<Client>>,
        whole: impl Fn(Reader) -> Text,
    ) {
        let mut texts: [[Option<Text>; 2]; 3] = Default::default();
        for Follower { client, seat, behind } in self.listeners(except) {
            let reader = Reader { seat: *seat, is_inside: client.may_see(record.class()) };
            let text = &mut texts[role(*seat)][usize::from(reader.is_inside)];
            *behind = !client.offer_news(record.id, text.get_or_insert_with(|| whole(reader)));
        }
    }

    /// Sends something that may be missed, to the followers who pass `may_read`.
    pub fn send_aside(
        &self,
        text: &Text,
        except: Option<&Arc<Client>>,
        may_read: impl Fn(&Client, Option<Seat>) -> bool,
    ) {
        for follower in self.list.iter().filter(|f| !f.is(except) && may_read(&f.client, f.seat)) {
            follower.client.offer(text);
        }
    }

    /// Offers the whole match to a follower that has missed news.
    pub fn catch_up(&mut self, id: Uuid, client: &Arc<Client>, whole: impl Fn() -> Text) {
        if let Some(follower) = self.find_behind(client) {
            follower.behind = !client.offer_news(id, &whole());
        }
    }

    /// Whether this follower has missed news. If so, the caller must send it the whole match.
    pub fn take_behind(&mut self, client: &Arc<Client>) -> bool {
        self.find_behind(client).map(|follower| follower.behind = false).is_some()
    }

    fn find_behind(&mut self, client: &Arc<Client>) -> Option<&mut Follower> {
        self.list.iter_mut().find(|follower| follower.behind && follower.is(Some(client)))
    }

    fn listeners(&mut self, except: Option<&Arc<Client>>) -> impl Iterator<Item = &mut Follower> {
        self.list.iter_mut().filter(move |follower| !follower.behind && !follower.is(except))
    }

    fn position(&self, client: &Arc<Client>) -> Option<usize> {
        self.list.iter().position(|follower| follower.is(Some(client)))
    }
}

impl Follower {
    fn is(&self, client: Option<&Arc<Client>>) -> bool {
        client.is_some_and(|client| Arc::ptr_eq(client, &self.client))
    }
}
