//! From a command to an event or a refusal.

use uuid::Uuid;

use super::{Attendance, Clocks, Event, Match, Occupant, Setup};
use crate::catalogue::{Sentence, say};
use crate::rules::{Illegal, MAX_MOVES, Move, Seat};
use crate::server::protocol::{Cause, Outcome, Reason, Status};
use crate::server::time::{Millis, Now};

/// Offers and refusals are stored, so they too need a bound.
const MAX_DECLINES: u32 = 5;

/// What somebody wants done. A `seat` is `None` when the asker holds none.
#[derive(Clone, Copy, Debug)]
pub enum Command {
    /// `swap` is a coin toss, which seats a rated match.
    Join {
        player: Uuid,
        engine: bool,
        account: bool,
        swap: bool,
        host_present: bool,
    },
    Move {
        seat: Option<Seat>,
        ply: u64,
        made: Move,
        lag: Millis,
        /// The service time at which it reached the server.
        arrived: Millis,
    },
    /// Withdraws an invitation, and never resigns.
    Cancel {
        seat: Option<Seat>,
    },
    /// Gives up on an opponent who has not come, and never resigns.
    Abort {
        seat: Option<Seat>,
    },
    Decline {
        player: Uuid,
    },
    /// Ends a match whose player can never come back. A free seat is the challenged player's.
    Remove {
        seat: Seat,
    },
    /// Begins or ends a wait for a player, if one is due.
    Attend(Attendance),
    Resign {
        seat: Option<Seat>,
    },
    /// Resigns, and in a leg walks out of the duel.
    Forfeit {
        seat: Option<Seat>,
    },
    /// `next` becomes the new match's id, if this request completes the agreement.
    Rematch {
        seat: Option<Seat>,
        next: Uuid,
    },
    DeclineRematch {
        seat: Option<Seat>,
    },
    /// Ends the match if its deadline has come.
    Expire(Attendance),
    /// Begins a duel's second leg, whose id becomes `next`, if it is due.
    Continue {
        next: Uuid,
        attendance: Attendance,
    },
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", self.sentence())]
pub enum Refusal {
    MatchFull,
    AccountRequired,
    EngineInRated,
    NotSeated,
    NotStarted,
    MatchOver,
    StalePly { current: u32, given: u64 },
    NotYourTurn,
    Illegal(#[from] Illegal),
    MatchNotOver,
    NoOpponent,
    NoOffer,
    TooManyOffers,
    NotChallenged,
    NotHost,
    AlreadyStarted,
    OpponentGone,
    NotLastLeg,
    InTournament,
    SetTerms,
}

impl Refusal {
    pub fn sentence(&self) -> Sentence {
        match *self {
            Self::MatchFull => say!("error.match_full"),
            Self::AccountRequired => say!("error.rated_match_needs_account"),
            Self::EngineInRated => say!("error.engine_in_rated"),
            Self::NotSeated => say!("error.not_seated"),
            Self::NotStarted => say!("error.not_started"),
            Self::MatchOver => say!("error.match_over"),
            Self::NotYourTurn => say!("error.not_your_turn"),
            Self::MatchNotOver => say!("error.match_not_over"),
            Self::NoOpponent => say!("error.no_opponent"),
            Self::NoOffer => say!("error.no_offer"),
            Self::TooManyOffers => say!("error.too_many_offers"),
            Self::NotChallenged => say!("error.not_challenged"),
            Self::NotHost => say!("error.not_host"),
            Self::AlreadyStarted => say!("error.already_started"),
            Self::OpponentGone => say!("error.opponent_gone"),
            Self::NotLastLeg => say!("error.not_last_leg"),
            Self::SetTerms => say!("error.rematch_of_set_terms"),
            Self::InTournament => say!("error.rematch_in_tournament"),
            Self::StalePly { current, given } => say!("error.stale_ply", current, given),
            Self::Illegal(cause) => cause.sentence(),
        }
    }
}

/// Why opening moves cannot start a match.
#[derive(Debug)]
pub enum BadOpening {
    Illegal { index: usize, cause: Illegal },
    Ends { index: usize },
}

impl Setup {
    /// The first event of a match on these terms.
    pub fn create(self, now: Now) -> Result<Event, BadOpening> {
        let mut position = self.game.start();
        for (index, &made) in self.opening.iter().enumerate() {
            position.play(made).map_err(|cause| BadOpening::Illegal { index, cause })?;
            if position.turn().is_none() || index + 1 >= MAX_MOVES {
                return Err(BadOpening::Ends { index });
            }
        }
        let clocks = self.time_control.map(|control| Clocks::new(control, now.service));
        Ok(Event::Created { setup: Box::new(self), clocks, at: now.wall })
    }
}

impl Match {
    /// The event that the command causes, or `None` if what it asks for is already so.
    pub fn decide(&self, command: Command, now: Now) -> Result<Option<Event>, Refusal> {
        let seated = |seat: Option<Seat>| seat.ok_or(Refusal::NotSeated);
        match command {
            Command::Join { player, .. } if self.seat_of(player).is_some() => Ok(None),
            Command::Join { player, engine, account, swap, host_present } => {
                let held = self.is_secret && !host_present;
                self.seat(player, engine, account, swap, held, now).map(Some)
            }
            Command::Move { seat, ply, made, lag, arrived } => {
                let arrived = Now { service: arrived.min(now.service), ..now };
                self.play(seated(seat)?, ply, made, lag, arrived, now).map(Some)
            }
            Command::Abort { seat } => match self.resign(seated(seat)?, now)? {
                event @ Event::Ended { outcome: Outcome::ABORTED, .. } => Ok(Some(event)),
                _ => Err(Refusal::AlreadyStarted),
            },
            Command::Cancel { seat: None } => Err(Refusal::NotHost),
            Command::Cancel { .. } => self.call_off(Cause::Cancelled, now).map(Some),
            Command::Decline { player } if self.setup.challenged != Some(player) => {
                Err(Refusal::NotChallenged)
            }
            Command::Decline { .. } => self.call_off(Cause::Declined, now).map(Some),
            Command::Remove { seat } => {
                let outcome = self.left_by(seat);
                Ok(self.outcome.is_none().then(|| self.end(outcome, Some(Cause::PlayerGone), now)))
            }
            Command::Attend(attendance) => Ok(self.attend(attendance, now)),
            Command::Forfeit { seat: Some(seat) }
                if self.setup.leg.is_some() && self.has_started() =>
            {
                self.require_live(now).map(|()| Some(self.end(self.left_by(seat), None, now)))
            }
            Command::Resign { seat } | Command::Forfeit { seat } => {
                self.resign(seated(seat)?, now).map(Some)
            }
            Command::Rematch { seat, next } => self.offer_rematch(seated(seat)?, next),
            Command::DeclineRematch { seat } => seated(seat).and_then(|_| self.decline_rematch()),
            Command::Expire(Attendance { absent_since, present, .. }) => {
                // A leg is not won by someone who did not come to it either.
                let is_deserted = self.moves_played() == 0
                    && self.turn().is_some_and(|seat| !present[seat.other().index()]);
                let end = |outcome| if is_deserted { Outcome::ABORTED } else { outcome };
                Ok(self.overdue(absent_since, now).map(|due| self.end(end(due), None, now)))
            }
            Command::Continue { next, attendance } => {
                let is_due = self.next_leg_at(attendance).is_some_and(|at| at <= now.service);
                Ok(is_due.then_some(Event::Continued { next }))
            }
        }
    }

    fn overdue(&self, absent_since: Option<Millis>, now: Now) -> Option<Outcome> {
        let deadline = self.deadline(absent_since)?;
        (deadline.at.time_left(now) == 0).then_some(deadline.outcome)
    }

    /// A match past its deadline is over, even before the event that says so is stored.
    fn require_live(&self, now: Now) -> Result<(), Refusal> {
        match self.outcome.or_else(|| self.overdue(None, now)) {
            Some(_) => Err(Refusal::MatchOver),
            None => Ok(()),
        }
    }

    fn seat(
        &self,
        id: Uuid,
        engine: bool,
        account: bool,
        swap: bool,
        held: bool,
        now: Now,
    ) -> Result<Event, Refusal> {
        if self.has_started() {
            return Err(Refusal::MatchFull);
        }
        self.require_live(now)?;
        if self.setup.challenged.is_some_and(|challenged| challenged != id) {
            return Err(Refusal::NotChallenged);
        }
        let mut seats = self.setup.seats.map(|s| s.unwrap_or(Occupant::Player { id, engine }));
        if self.setup.rated {
            if !account {
                return Err(Refusal::AccountRequired);
            }
            if engine {
                return Err(Refusal::EngineInRated);
            }
            // The start was on show while the match waited, so nobody may know their seat sooner.
            if swap {
                seats.reverse();
            }
        }
        let clocks = self.setup.time_control.map(|control| Clocks::new(control, now.service));
        Ok(Event::Seated { seats, clocks, at: now.wall, held })
    }

    fn play(
        &self,
        seat: Seat,
        ply: u64,
        made: Move,
        lag: Millis,
        arrived: Now,
        now: Now,
    ) -> Result<Event, Refusal> {
        if self.status() == Status::Waiting || self.held_until().is_some() {
            return Err(Refusal::NotStarted);
        }
        self.require_live(arrived)?;
        if ply != u64::from(self.ply()) {
            return Err(Refusal::StalePly { current: self.ply(), given: ply });
        }
        if self.turn() != Some(seat) {
            return Err(Refusal::NotYourTurn);
        }
        let mut after = self.position.clone();
        after.play(made)?;
        let outcome = match after.winner() {
            Some(winner) => Some(Outcome { winner: Some(winner), reason: Reason::LastMove }),
            None => (self.moves.len() + 1 >= MAX_MOVES).then_some(Outcome::ABORTED),
        };
        let gain = self.setup.time_control.map_or(0, |control| control.increment_ms);
        let clocks = self.clocks.map(|clocks| match self.running() {
            Some(_) => clocks.pressed(seat, lag, gain, arrived.service),
            None => clocks.passed(seat, lag),
        });
        let next_turn = now.service.max(self.waits[seat.other().index()].until);
        let clocks = clocks.map(|clocks| clocks.beginning(next_turn));
        Ok(Event::Moved { made, clocks, outcome, at: now.wall })
    }

    fn resign(&self, seat: Seat, now: Now) -> Result<Event, Refusal> {
        self.require_live(now)?;
        if self.status() == Status::Waiting {
            return self.call_off(Cause::Cancelled, now);
        }
        // Nobody has to sit out the wait for an opponent who never came.
        let is_stood_up = self.turn() == Some(seat.other())
            && self.running().is_none()
            && self.waiting_until(now.service).is_some();
        let is_void = is_stood_up || self.would_be_void();
        let outcome =
            if is_void { Outcome::ABORTED } else { Outcome::lost(seat, Reason::Resigned) };
        Ok(self.end(outcome, None, now))
    }

    fn call_off(&self, cause: Cause, now: Now) -> Result<Event, Refusal> {
        if self.has_started() {
            return Err(Refusal::AlreadyStarted);
        }
        self.require_live(now).map(|()| self.end(Outcome::ABORTED, Some(cause), now))
    }

    fn end(&self, outcome: Outcome, cause: Option<Cause>, now: Now) -> Event {
        let clocks = self.clocks.map(|clocks| clocks.stopped(self.running(), now.service));
        Event::Ended { outcome, cause, clocks, at: now.wall }
    }

    fn offer_rematch(&self, seat: Seat, next: Uuid) -> Result<Option<Event>, Refusal> {
        if self.status() != Status::Finished {
            return Err(Refusal::MatchNotOver);
        }
        if self.has_second_leg() {
            return Err(Refusal::NotLastLeg);
        } else if self.setup.tournament().is_some() {
            return Err(Refusal::InTournament);
        } else if self.setup.purpose.is_some() {
            return Err(Refusal::SetTerms);
        }
        let opponent = self.setup.seats[seat.other().index()];
        let opponent =
            opponent.filter(|_| self.setup.origin.allows_rematch()).ok_or(Refusal::NoOpponent)?;
        Ok(match (self.rematch_offered_by, opponent) {
            _ if self.next.is_some() => None,
            (Some(by), _) if by == seat => None,
            (Some(offered_by), _) => Some(Event::RematchAgreed { offered_by, next }),
            (None, Occupant::Bot(_)) => Some(Event::RematchAgreed { offered_by: seat, next }),
            _ if self.rematches_declined >= MAX_DECLINES => return Err(Refusal::TooManyOffers),
            (None, Occupant::Player { .. }) => Some(Event::RematchOffered { by: seat }),
        })
    }

    fn decline_rematch(&self) -> Result<Option<Event>, Refusal> {
        match (self.status(), self.rematch_offered_by, self.next) {
            (Status::Finished, Some(_), None) => Ok(Some(Event::RematchDeclined)),
            (Status::Finished, ..) => Err(Refusal::NoOffer),
            _ => Err(Refusal::MatchNotOver),
        }
    }
}
