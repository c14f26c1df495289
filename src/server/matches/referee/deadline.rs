//! When a match ends by itself.

use super::{Attendance, Clocks, Event, Match};
use crate::rules::Seat;
use crate::server::protocol::{Outcome, Reason, Status};
use crate::server::time::{Millis, Now};

const DAY: Millis = 24 * 3_600_000;
const WAITING_LIFE: Millis = 7 * DAY;
const UNTIMED_LIFE: Millis = 30 * DAY;
const RATED_MOVE: Millis = 3 * DAY;
const LEAST_ABSENCE: Millis = 30_000;
const MOST_ABSENCE: Millis = 300_000;
/// A whole room may be waiting.
const MOST_ABSENCE_IN_TOURNAMENT: Millis = 60_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    Wall(Millis),
    Service(Millis),
    /// On the wall, but no sooner than a day after a long outage.
    Days(Millis),
}

impl Moment {
    /// Zero once the moment has come.
    pub fn time_left(self, now: Now) -> Millis {
        match self.as_of(now) {
            Self::Wall(at) | Self::Days(at) => at - now.wall,
            Self::Service(at) => at - now.service,
        }
        .max(0)
    }

    /// Allows for the last long outage.
    pub fn as_of(self, now: Now) -> Self {
        match self {
            // The bound is for a server that is switched off every night.
            Self::Days(at) => {
                Self::Wall((now.resumed + DAY).clamp(at, at + UNTIMED_LIFE - RATED_MOVE))
            }
            other => other,
        }
    }
}

/// What happens, and when, if nobody acts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Deadline {
    pub at: Moment,
    pub outcome: Outcome,
}

impl Match {
    /// `absent_since` is the service time at which the seat on turn left, if it has.
    pub fn deadline(&self, absent_since: Option<Millis>) -> Option<Deadline> {
        let abort = |at| Some(Deadline { at, outcome: Outcome::ABORTED });
        let clocks = match (self.status(), self.clocks) {
            (Status::Finished, _) => return None,
            (Status::Waiting, _) => return abort(Moment::Wall(self.active_at + WAITING_LIFE)),
            (Status::Playing, None) if self.setup.rated => {
                let at = Moment::Days(self.active_at + RATED_MOVE);
                return Some(Deadline { at, outcome: self.left_by(self.turn()?) });
            }
            (Status::Playing, None) => return abort(Moment::Wall(self.active_at + UNTIMED_LIFE)),
            (Status::Playing, Some(clocks)) => clocks,
        };
        let Some(seat) = self.running() else {
            return abort(Moment::Service(self.held_until().unwrap_or(clocks.opening_ends_at())));
        };
        let (at, reason) = self.runs_out(clocks, seat, absent_since);
        // Only in a leg can a clock run out before its first move. That is not turning up.
        let is_missing = self.moves_by(seat) == 0;
        let outcome = if is_missing { self.left_by(seat) } else { Outcome::lost(seat, reason) };
        Some(Deadline { at: Moment::Service(at), outcome })
    }

    /// Walking away loses a match, unless it had not got going.
    pub(super) fn left_by(&self, seat: Seat) -> Outcome {
        if self.both_have_moved() || (self.setup.leg.is_some() && !self.would_be_void()) {
            Outcome::lost(seat, Reason::Abandoned)
        } else {
            Outcome::ABORTED
        }
    }

    /// The earliest that this match can need the server to act unprompted, given that the seat on
    /// turn was last known to be present at `present_at`.
    pub fn due(&self, present_at: Millis) -> Option<Moment> {
        if let Some(at) = self.next_leg_at(Attendance::default()) {
            return Some(Moment::Service(at));
        }
        match (self.bot_on_turn(), self.clocks) {
            (Some(_), None) => Some(Moment::Wall(self.active_at)),
            (Some(_), Some(clocks)) => Some(Moment::Service(clocks.turn_began)),
            (None, _) => self.deadline(Some(present_at)).map(|deadline| deadline.at),
        }
    }

    /// Whether the event is a move that leaves any due time, worked out before it, early enough. A
    /// bot's turn is due at once, so that would stay so.
    pub fn keeps_due_time_after(&self, event: &Event) -> bool {
        let (&Event::Moved { clocks, outcome: None, .. }, Some(mover), 0) =
            (event, self.turn(), self.bots())
        else {
            return false;
        };
        let Some(clocks) = clocks else { return true };
        let new = match self.runs_after(self.moves_played() + 1) {
            true => self.runs_out(clocks, mover.other(), Some(0)).0,
            false => clocks.opening_ends_at(),
        };
        matches!(self.due(clocks.turn_began), Some(Moment::Service(old)) if old <= new)
    }

    /// How long a seat may be away on its turn: half of its time, since a link that drops should
    /// not cost a match with minutes on the clock. Nobody waits that long for one who never came.
    pub fn may_be_away(&self, clocks: Clocks, seat: Seat) -> Millis {
        if self.is_first_leg() && self.moves_by(seat) == 0 {
            return LEAST_ABSENCE;
        }
        let most = self.setup.tournament().map_or(MOST_ABSENCE, |_| MOST_ABSENCE_IN_TOURNAMENT);
        ((clocks.flag_falls_at(seat) - clocks.turn_began) / 2).clamp(LEAST_ABSENCE, most)
    }

    /// When a seat whose clock is running loses, and why.
    fn runs_out(
        &self,
        clocks: Clocks,
        seat: Seat,
        absent_since: Option<Millis>,
    ) -> (Millis, Reason) {
        let (flag, allowed) = (clocks.flag_falls_at(seat), self.may_be_away(clocks, seat));
        match absent_since.map(|since| since.max(clocks.turn_began) + allowed) {
            Some(forfeit) if forfeit < flag => (forfeit, Reason::Abandoned),
            _ => (flag, Reason::Timeout),
        }
    }
}
