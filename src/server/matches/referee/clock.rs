//! The two clocks of a timed match.

use std::ops::RangeInclusive;

use crate::catalogue::{Sentence, say};
use crate::rules::Seat;
use crate::server::protocol::TimeControl;
use crate::server::time::Millis;

const INITIAL: RangeInclusive<u64> = 5_000..=3 * 3_600_000;
const MAX_INCREMENT: u64 = 600_000;

const OPENING_MOVE: Millis = 30_000;

const MAX_REFUND: Millis = 1_000;
/// A seat's allowance for lag starts full, and regains a little with each move.
const MAX_ALLOWANCE: Millis = 2_000;
const ALLOWANCE_PER_MOVE: Millis = 100;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", self.sentence())]
pub enum BadClock {
    Initial,
    Increment,
}

impl BadClock {
    pub fn sentence(&self) -> Sentence {
        match *self {
            Self::Initial => say!("error.clock_initial"),
            Self::Increment => say!("error.clock_increment"),
        }
    }
}

impl TimeControl {
    pub fn new(initial_ms: u64, increment_ms: u64) -> Result<Self, BadClock> {
        if !INITIAL.contains(&initial_ms) {
            return Err(BadClock::Initial);
        }
        if increment_ms > MAX_INCREMENT {
            return Err(BadClock::Increment);
        }
        Ok(Self { initial_ms: initial_ms as Millis, increment_ms: increment_ms as Millis })
    }
}

/// Both clocks, as they stood when the current turn began.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clocks {
    pub remaining: [Millis; 2],
    /// In service time. It is in the future while the clock waits for its player.
    pub turn_began: Millis,
    /// The lag that each seat can still have refunded.
    pub allowance: [Millis; 2],
    /// How long each flag waits for a move in flight: the refund that its last lag would earn.
    pub grace: [Millis; 2],
}

impl Clocks {
    pub(super) fn new(control: TimeControl, now: Millis) -> Self {
        Self {
            remaining: [control.initial_ms; 2],
            turn_began: now,
            allowance: [MAX_ALLOWANCE; 2],
            grace: [0; 2],
        }
    }

    /// What each seat has left.
    pub fn read(&self, running: Option<Seat>, now: Millis) -> [Millis; 2] {
        let mut remaining = self.remaining;
        if let Some(seat) = running {
            let left = &mut remaining[seat.index()];
            *left = (*left - self.elapsed(now)).max(0);
        }
        remaining
    }

    pub(super) fn flag_falls_at(&self, seat: Seat) -> Millis {
        self.turn_began + self.remaining[seat.index()] + self.grace[seat.index()]
    }

    pub(super) fn opening_ends_at(&self) -> Millis {
        self.turn_began + OPENING_MOVE
    }

    pub(super) fn beginning(self, turn_began: Millis) -> Self {
        Self { turn_began, ..self }
    }

    /// The clocks after an opening move, which costs and earns nothing.
    pub(super) fn passed(mut self, seat: Seat, lag: Millis) -> Self {
        self.grace[seat.index()] = self.refund(seat, lag);
        self
    }

    /// The clocks after a move made on the clock.
    pub(super) fn pressed(mut self, seat: Seat, lag: Millis, gain: Millis, now: Millis) -> Self {
        let own = seat.index();
        let elapsed = self.elapsed(now);
        // A move inside the grace has used it, however small its lag is now.
        let overdraft = (elapsed - self.remaining[own]).max(0);
        let refund = self.refund(seat, lag).min(elapsed).max(overdraft);
        self.remaining[own] += refund - elapsed + gain;
        self.allowance[own] =
            (self.allowance[own] - refund + ALLOWANCE_PER_MOVE).min(MAX_ALLOWANCE);
        self.passed(seat, lag)
    }

    pub(super) fn stopped(self, running: Option<Seat>, now: Millis) -> Self {
        Self { remaining: self.read(running, now), turn_began: now, ..self }
    }

    fn refund(&self, seat: Seat, lag: Millis) -> Millis {
        lag.min(MAX_REFUND).min(self.allowance[seat.index()]).max(0)
    }

    /// Never negative, though the turn may have yet to begin.
    fn elapsed(&self, now: Millis) -> Millis {
        (now - self.turn_began).max(0)
    }
}
