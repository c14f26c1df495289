//! Where a match's players are, and whom an outage has cut off. The referee decides what that does
//! to the clocks.
//!
//! Everyone is cut off when a lone server starts. A node's own players are when it loses the
//! database or sends them away, and another node's are when its lease is 1.5 s late. Until then a
//! deadline is left to the node that the player follows through, where a move may be waiting to be
//! stored.

use std::sync::Arc;

use super::MatchTask;
use super::followers::seat_of;
use crate::rules::Seat;
use crate::server::matches::referee::{Attendance, Command, Moment};
use crate::server::matches::view;
use crate::server::node::Client;
use crate::server::protocol::Presence;
use crate::server::time::{Millis, Now};

/// A player who has stayed connected through an outage is not worth an event for less than this.
const NOTICEABLE: Millis = 1_000;

/// Times are in service time, and arrays by seat.
#[derive(Default)]
pub struct Whereabouts {
    /// Who follows through other nodes.
    pub elsewhere: Presence,
    pub absent_since: [Option<Millis>; 2],
    /// When this node failed them, until the referee has been told.
    pub cut_off: [Option<Millis>; 2],
    /// When another node did, as the database has it.
    pub lost: [Option<Millis>; 2],
    /// The last of this node's lapses that `cut_off` has taken in.
    pub lapse_seen: Millis,
}

impl MatchTask {
    pub(super) fn presence(&self) -> Presence {
        self.followers.presence().and(self.whereabouts.elsewhere)
    }

    pub(super) fn is_here(&self, seat: Seat) -> bool {
        self.followers.presence().seats[seat.index()]
    }

    /// When the seat on turn left, if it has.
    pub(super) fn absence(&self) -> Option<Millis> {
        let seat = self.record.state.turn()?.index();
        self.whereabouts.absent_since[seat].filter(|_| !self.presence().seats[seat])
    }

    /// Notes that this node has failed a player since this time.
    pub(super) fn cut_off(&mut self, seat: Seat, since: Millis) {
        if self.record.state.is_on_the_clock() || self.is_between_legs() {
            self.whereabouts.cut_off[seat.index()].get_or_insert(since);
        }
    }

    /// A socket that the server sent away is not one that walked away.
    pub(super) fn note_departure(&mut self, client: &Arc<Client>) {
        if let Some(seat) = seat_of(client, &self.record.state).filter(|_| client.must_reconnect())
        {
            self.note_lapse();
            self.cut_off(seat, self.matches.node.clock.now().service);
        }
    }

    /// While this node could take no moves, nobody could play or come back through it.
    pub(super) fn note_lapse(&mut self) {
        let lapse = self.matches.node.clock.lapsed_at();
        if std::mem::replace(&mut self.whereabouts.lapse_seen, lapse) != lapse {
            for seat in Seat::BOTH {
                if !self.whereabouts.elsewhere.seats[seat.index()] {
                    self.cut_off(seat, lapse);
                }
            }
        }
    }

    pub(super) fn attendance(&self, now: Now) -> Attendance {
        let (here, Whereabouts { cut_off, lost, .. }) =
            (self.followers.presence().seats, &self.whereabouts);
        let counts = |seat: usize| {
            let own = cut_off[seat].filter(|since| !here[seat] || now.service - since > NOTICEABLE);
            own.max(lost[seat])
        };
        let present = view::presence(&self.record.state, self.presence()).seats;
        Attendance { cut_off: [0, 1].map(counts), here, present, absent_since: self.absence() }
    }

    pub(super) fn is_between_legs(&self) -> bool {
        self.record.state.next_leg_at(Attendance::default()).is_some()
    }

    /// When this node should end the match, if nobody acts. A clock is left to the node that its
    /// player follows through, which alone knows of a move that is waiting to be stored.
    pub(super) fn own_deadline(&self) -> Option<Moment> {
        let state = &self.record.state;
        let is_only_elsewhere =
            |seat: Seat| self.whereabouts.elsewhere.seats[seat.index()] && !self.is_here(seat);
        if state.clocks.is_some() && state.turn().is_some_and(is_only_elsewhere) {
            return None;
        }
        state.deadline(self.absence()).map(|deadline| deadline.at)
    }

    /// Starts the clock of a player who has just come back, so that their reply shows it running.
    pub(super) async fn end_wait(&mut self, client: &Arc<Client>) {
        let now = self.matches.node.clock.now();
        let command = Command::Attend(self.attendance(now));
        // If this fails, the task tries again by itself.
        if !self.in_doubt
            && let Ok(Some(event)) = self.record.state.decide(command, now)
            && let Ok(true) = Box::pin(self.commit(&event, now)).await
        {
            self.announce(&event, Some(client));
        }
    }

    /// Before a player who was following elsewhere is charged here, finds out if that node failed.
    pub(super) async fn meet_newcomer(&mut self, client: &Client) {
        let state = &self.record.state;
        let is_new = |seat| state.is_on_the_clock() && !self.is_here(seat);
        if self.matches.node.database.is_shared()
            && seat_of(client, state).is_some_and(is_new)
            && Box::pin(self.read_head()).await.is_err()
        {
            self.doubt();
        }
    }
}
