//! A match, as the fold of its events.

use uuid::Uuid;

use super::{Cell, Clocks, Event, Occupant, Origin, Purpose, Setup, Wait};
use crate::rules::{Move, Position, Seat};
use crate::server::protocol::{Cause, Outcome, Status};
use crate::server::time::Millis;
use crate::solver::Level;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Match {
    /// The terms, with the seats as they now are.
    pub setup: Setup,
    /// The number of events so far.
    pub seq: u32,
    pub position: Position,
    /// Opening moves included.
    pub moves: Vec<Move>,
    pub clocks: Option<Clocks>,
    pub(super) waits: [Wait; 2],
    /// The seat of the player who waited for the other to sit down.
    pub host: Option<Seat>,
    pub outcome: Option<Outcome>,
    pub cause: Option<Cause>,
    pub created_at: Millis,
    pub active_at: Millis,
    pub rematch_offered_by: Option<Seat>,
    pub(super) rematches_declined: u32,
    /// The rematch.
    pub next: Option<Uuid>,
    pub next_leg: Option<Uuid>,
    /// Whether it is a leg that has not begun, whose start nobody may see.
    pub is_secret: bool,
}

/// Events that no referee would have produced.
#[derive(Debug, thiserror::Error)]
#[error("event {0} does not follow from those before it")]
pub struct BrokenLog(u32);

impl Match {
    /// The match after its first event.
    pub fn begin(first: &Event) -> Result<Self, BrokenLog> {
        let Event::Created { setup, clocks, at } = first else { return Err(BrokenLog(1)) };
        let mut position = setup.game.start();
        for &made in &setup.opening {
            position.play(made).map_err(|_| BrokenLog(1))?;
        }
        Ok(Self {
            setup: Setup::clone(setup),
            seq: 1,
            position,
            moves: setup.opening.clone(),
            clocks: *clocks,
            waits: Default::default(),
            host: None,
            outcome: None,
            cause: None,
            created_at: *at,
            active_at: *at,
            rematch_offered_by: None,
            rematches_declined: 0,
            next: None,
            next_leg: None,
            is_secret: setup
                .leg
                .as_ref()
                .is_some_and(|leg| leg.held || setup.seats.contains(&None)),
        })
    }

    pub fn apply(&mut self, event: &Event) -> Result<(), BrokenLog> {
        let broken = BrokenLog(self.seq + 1);
        match (self.status(), event) {
            (Status::Waiting, &Event::Seated { seats, clocks, at, held }) => {
                let waited = |seat: &Seat| self.setup.seats.contains(&Some(seats[seat.index()]));
                self.host = Seat::BOTH.into_iter().find(waited);
                self.setup.seats = seats.map(Some);
                (self.clocks, self.active_at, self.is_secret) = (clocks, at, held);
            }
            (Status::Playing, &Event::Began { clocks, at }) => {
                (self.clocks, self.active_at, self.is_secret) = (Some(clocks), at, false);
            }
            (Status::Playing, &Event::Moved { made, clocks, outcome, at }) => {
                let mover = self.turn();
                self.position.play(made).map_err(|_| broken)?;
                if let Some(wait) = mover.map(|seat| &mut self.waits[seat.index()]) {
                    // Whoever moves is back.
                    wait.until = wait.until.min(wait.since);
                }
                self.moves.push(made);
                (self.clocks, self.outcome, self.active_at) = (clocks, outcome, at);
            }
            (Status::Waiting | Status::Playing, &Event::Ended { outcome, cause, clocks, at }) => {
                (self.clocks, self.outcome, self.active_at) = (clocks, Some(outcome), at);
                self.cause = cause;
            }
            (Status::Playing, &Event::Waited { waits, clocks }) => {
                (self.waits, self.clocks) = (waits, Some(clocks));
            }
            (Status::Finished, &Event::Continued { next }) => self.next_leg = Some(next),
            (Status::Finished, &Event::RematchOffered { by }) => self.rematch_offered_by = Some(by),
            (Status::Finished, Event::RematchDeclined) => {
                self.rematch_offered_by = None;
                self.rematches_declined += 1;
            }
            (Status::Finished, &Event::RematchAgreed { offered_by, next }) => {
                (self.rematch_offered_by, self.next) = (Some(offered_by), Some(next));
            }
            _ => return Err(broken),
        }
        self.seq += 1;
        Ok(())
    }

    pub fn status(&self) -> Status {
        match (self.outcome, self.setup.seats) {
            (Some(_), _) => Status::Finished,
            (None, [Some(_), Some(_)]) => Status::Playing,
            (None, _) => Status::Waiting,
        }
    }

    /// Whether both seats were ever filled.
    pub fn has_started(&self) -> bool {
        self.setup.seats.iter().all(Option::is_some)
    }

    pub fn ended_at(&self) -> Option<Millis> {
        self.outcome.map(|_| self.active_at)
    }

    pub fn ply(&self) -> u32 {
        self.moves.len() as u32
    }

    pub fn turn(&self) -> Option<Seat> {
        self.position.turn().filter(|_| self.status() == Status::Playing && !self.is_secret)
    }

    /// The seat whose clock is running. Outside a duel, clocks start once each seat has moved.
    pub fn running(&self) -> Option<Seat> {
        self.turn().filter(|_| self.clocks.is_some() && self.runs_after(self.moves_played()))
    }

    pub(super) fn runs_after(&self, moves_played: usize) -> bool {
        self.setup.leg.is_some() || moves_played >= 2
    }

    /// Moves made in this match, which leaves out the opening that it was given.
    pub fn moves_played(&self) -> usize {
        self.moves.len() - self.setup.opening.len()
    }

    pub fn both_have_moved(&self) -> bool {
        self.moves_played() >= 2
    }

    /// Whether a match in play still lacks this seat's first move.
    pub fn awaits_first_move(&self, seat: Seat) -> bool {
        self.status() == Status::Playing && self.moves_by(seat) == 0
    }

    pub fn players(&self) -> [Option<Uuid>; 2] {
        self.setup.seats.map(|seat| seat?.player())
    }

    pub fn task(&self) -> Option<Cell> {
        match self.setup.purpose.as_deref()? {
            Purpose::Task(cell) => Some(*cell),
            Purpose::Rung(_) => None,
        }
    }

    /// Against a bot, the other seat.
    pub fn persons_seat(&self) -> Option<Seat> {
        Seat::BOTH.into_iter().find(|&seat| self.bot(seat).is_none())
    }

    /// The seat that a player may sit in. A try's is its pupil's, whichever player began it.
    pub fn seat_for(&self, player: Uuid, pupil_in: impl Fn(Uuid) -> Option<Uuid>) -> Option<Seat> {
        match self.task() {
            Some(cell) if pupil_in(cell.class) == Some(cell.pupil) => self.persons_seat(),
            _ => self.seat_of(player),
        }
    }

    pub fn seat_of(&self, player: Uuid) -> Option<Seat> {
        Seat::BOTH.into_iter().find(|seat| self.players()[seat.index()] == Some(player))
    }

    pub fn bot(&self, seat: Seat) -> Option<Level> {
        match self.setup.seats[seat.index()] {
            Some(Occupant::Bot(level)) => Some(level),
            _ => None,
        }
    }

    pub fn bot_on_turn(&self) -> Option<Level> {
        self.bot(self.turn()?)
    }

    /// How many seats built-in bots hold. Two make an exhibition.
    pub fn bots(&self) -> usize {
        Seat::BOTH.into_iter().filter_map(|seat| self.bot(seat)).count()
    }

    pub fn is_on_the_clock(&self) -> bool {
        self.clocks.is_some() && self.status() == Status::Playing
    }

    /// Who has won what the players came for: the duel, if this is a leg, or else the match.
    pub fn winner(&self) -> Option<Seat> {
        if self.setup.leg.is_some() { self.duel()?.winner } else { self.outcome?.winner }
    }

    /// The terms of the rematch of this match, whose id is `id`: the same, with seats swapped.
    /// A duel still needs new starts.
    pub fn rematch(&self, id: Uuid) -> Setup {
        let mut setup = Setup {
            origin: Origin::Rematch,
            previous: Some(id),
            challenged: None,
            ..self.setup.clone()
        };
        if let Some(winner) = self.winner() {
            setup.score[winner.index()] += 1;
        }
        setup.seats.reverse();
        setup.score.reverse();
        setup
    }
}
