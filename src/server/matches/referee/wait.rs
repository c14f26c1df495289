//! A player is charged only for time in which they could have moved.
//!
//! A clock waits by having its turn begin in the future. Only what the player cannot bring about
//! starts a wait on a running clock, so cutting one's own link gains nothing.

use super::{Event, Match};
use crate::rules::Seat;
use crate::server::protocol::Status;
use crate::server::time::{Millis, Now};

/// How long a clock waits for a player whom an outage has cut off.
pub const AFTER_OUTAGE: Millis = 15_000;
/// How long a first move waits for a host, who may still be sending the link to a friend.
pub const FOR_HOST: Millis = 300_000;
/// A host who is only changing pages needs no wait.
const HOST_IS_LATE: Millis = 2_000;

/// The last stretch of service time for which a seat was excused. It is empty once they are back.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Wait {
    pub since: Millis,
    pub until: Millis,
    /// Whether the seat has had a host's wait, which it gets once.
    pub as_host: bool,
}

/// What a node knows of the players' whereabouts, in service time.
#[derive(Clone, Copy, Debug, Default)]
pub struct Attendance {
    /// By seat: when an outage cut them off. Repeating one changes nothing.
    pub cut_off: [Option<Millis>; 2],
    /// By seat: whether they can move through this node now.
    pub here: [bool; 2],
    /// By seat: whether they follow through any node.
    pub present: [bool; 2],
    /// When the seat on turn left, if it has.
    pub absent_since: Option<Millis>,
}

impl Match {
    /// When the wait for the seat on turn will end, if there is one.
    pub fn waiting_until(&self, now: Millis) -> Option<Millis> {
        Some(self.waits[self.turn()?.index()].until).filter(|&until| until > now)
    }

    /// Whether the last wait for the seat on turn ran out before they came.
    pub fn has_waited_in_vain(&self, now: Millis) -> bool {
        let wait = self.turn().map(|seat| self.waits[seat.index()]);
        wait.is_some_and(|Wait { since, until, .. }| since < until && until <= now)
    }

    /// When the seat on turn starts to be waited for, if it is a host who has yet to come.
    pub fn host_is_late_at(&self, absent_since: Option<Millis>) -> Option<Millis> {
        let (seat, clocks) = (self.turn()?, self.clocks?);
        let is_host = self.setup.origin.waits_for_host()
            && self.bots() == 0
            && self.host.is_none_or(|host| host == seat);
        let is_due = is_host && self.running().is_none() && !self.waits[seat.index()].as_host;
        Some((absent_since.filter(|_| is_due)? + HOST_IS_LATE).min(clocks.opening_ends_at()))
    }

    /// Begins the turn when its player is shown it, which may be well after it was decided. The
    /// next event records the effect.
    pub fn shown(&mut self, now: Millis) {
        if let (Status::Playing, Some(clocks)) = (self.status(), &mut self.clocks) {
            clocks.turn_began = now.clamp(clocks.turn_began, clocks.turn_began + AFTER_OUTAGE);
        }
    }

    /// Begins and ends waits.
    pub(super) fn attend(&self, attendance: Attendance, now: Now) -> Option<Event> {
        if self.is_secret {
            return self.release(attendance, now);
        }
        let (turn, before) = (self.turn()?, self.clocks?);
        let (mut clocks, mut waits) = (before, self.waits);
        let last_chance = self.deadline(None)?.at;
        for seat in Seat::BOTH.into_iter().filter(|&seat| self.bot(seat).is_none()) {
            let (wait, is_on_turn) = (&mut waits[seat.index()], seat == turn);
            let counts = |&since: &Millis| {
                let too_late = last_chance.time_left(Now { service: since, ..now }) == 0;
                let matters_from = if is_on_turn { clocks.turn_began } else { now.service };
                since > wait.since && since + AFTER_OUTAGE > matters_from && !too_late
            };
            let cut_off = attendance.cut_off[seat.index()].filter(counts);
            if let Some(since) = cut_off {
                (wait.since, wait.until) = (since, wait.until.max(since + AFTER_OUTAGE));
                if is_on_turn {
                    clocks = clocks.stopped(self.running(), since).beginning(wait.until);
                }
            }
            let is_late = |at| is_on_turn && at <= now.service;
            if self.host_is_late_at(attendance.absent_since).is_some_and(is_late) {
                *wait = Wait { since: now.service, until: now.service + FOR_HOST, as_host: true };
                clocks = clocks.beginning(wait.until);
            }
            if attendance.here[seat.index()] && wait.until > now.service {
                let back = now.service.max(wait.since);
                (wait.since, wait.until) = (back, now.service);
                if is_on_turn {
                    clocks = clocks.beginning(now.service);
                }
            }
        }
        (waits != self.waits).then_some(Event::Waited { waits, clocks })
    }
}
