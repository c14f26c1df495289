//! A duel: two legs, with the seat that can win going to each player once.
//!
//! A duel has no log of its own. The first leg holds the second's start and ends with the event
//! that begins it, and the second holds the first's score. So a duel's result follows from the
//! leg that ends it.

use uuid::Uuid;

use super::wait::{AFTER_OUTAGE, FOR_HOST};
use super::{Attendance, Event, Match, Occupant, Origin, Setup};
use crate::rules::{Game, Move, Seat};
use crate::server::protocol::{Reason, Status, WonBy};
use crate::server::time::{Millis, Now};
use crate::solver::{self, Difficulty, Level, Scenario};

/// For people. Two engines go straight on.
const BETWEEN_LEGS: Millis = 3_000;

/// What makes a match a leg.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Leg {
    pub difficulty: Option<Difficulty>,
    pub tournament: Option<Uuid>,
    /// The seat that can win by force.
    pub favourite: Seat,
    /// Whether it was made with a player away, and so begins only when both are there.
    pub held: bool,
    pub place: Place,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Place {
    /// With the second leg's start.
    First { game: Game, opening: Vec<Move>, favourite: Seat },
    /// With the first leg, which names the duel, and its score by this leg's seats.
    /// One leg each is a draw between engines, except in the duels that format 2 stored.
    Second { first: Uuid, score: Score, may_draw: bool },
}

/// How one leg went, by seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Score {
    pub winner: Option<Seat>,
    pub thought: [Millis; 2],
    /// Moves that gave a won position away.
    pub thrown: [u32; 2],
}

/// How a duel went, by the seats of the leg that ended it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Duel {
    /// `None` for a void duel or a draw.
    pub winner: Option<Seat>,
    pub by: WonBy,
    pub sides: [Showing; 2],
}

/// What one player did in a duel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Showing {
    /// Those that were not forfeited, and one that was if they had moved in it.
    pub legs_played: u32,
    /// On the board, and not by forfeit.
    pub legs_won: u32,
    /// False for someone who only resigned, or never came.
    pub has_moved: bool,
    pub thought: Millis,
    pub thrown: u32,
    /// Whether they failed to come, or left.
    pub missing: bool,
}

impl Score {
    pub fn winning_time(&self) -> Option<Millis> {
        self.winner.map(|seat| self.thought[seat.index()])
    }

    fn swapped(mut self) -> Self {
        self.thought.reverse();
        self.thrown.reverse();
        Self { winner: self.winner.map(Seat::other), ..self }
    }
}

impl Duel {
    pub fn swapped(self) -> Self {
        let sides = [self.sides[1], self.sides[0]];
        Self { winner: self.winner.map(Seat::other), sides, ..self }
    }
}

impl Setup {
    /// These terms, as the first leg of a duel on these two starts.
    pub fn duel(self, [first, second]: [Scenario; 2], difficulty: Option<Difficulty>) -> Self {
        let favourite = solver::winner(&second.position);
        let place = Place::First { game: second.game, opening: second.moves, favourite };
        let favourite = solver::winner(&first.position);
        let leg = Leg { difficulty, tournament: None, favourite, held: false, place };
        Self { game: first.game, opening: first.moves, leg: Some(Box::new(leg)), ..self }
    }

    pub fn tournament(&self) -> Option<Uuid> {
        self.leg.as_ref()?.tournament
    }
}

/// What a bot counts as thinking for each move. It takes no time, and would win every split duel.
fn par(level: Level) -> Millis {
    match level {
        Level::Easy => 8_000,
        Level::Medium => 6_000,
        Level::Hard => 4_000,
        Level::Perfect => 3_000,
    }
}

impl Match {
    /// The duel that this match, whose id is `id`, is a leg of.
    pub fn duel_id(&self, id: Uuid) -> Option<Uuid> {
        Some(match self.setup.leg.as_ref()?.place {
            Place::First { .. } => id,
            Place::Second { first, .. } => first,
        })
    }

    /// In a second leg: how long the first one's winner thought.
    pub fn time_to_beat(&self) -> Option<Millis> {
        let Place::Second { score, .. } = self.setup.leg.as_ref()?.place else { return None };
        score.winning_time()
    }

    pub(super) fn is_first_leg(&self) -> bool {
        self.setup.leg.as_ref().is_some_and(|leg| matches!(leg.place, Place::First { .. }))
    }

    /// Whether ending now would make its duel void.
    pub(super) fn would_be_void(&self) -> bool {
        self.is_first_leg() && self.setup.tournament().is_none() && !self.both_have_moved()
    }

    /// Moves that this seat has made, which leaves out the opening.
    pub(super) fn moves_by(&self, seat: Seat) -> usize {
        let before = |ply: usize| (ply + 1 - seat.index()) / 2;
        before(self.moves.len()) - before(self.setup.opening.len())
    }

    /// How long each seat has been charged for.
    pub fn thought(&self, now: Millis) -> [Millis; 2] {
        let (Some(clocks), Some(control)) = (self.clocks, self.setup.time_control) else {
            return [0; 2];
        };
        let left = clocks.read(self.running(), now);
        Seat::BOTH.map(|seat| {
            let moves = self.moves_by(seat) as Millis;
            let charged = control.initial_ms + moves * control.increment_ms - left[seat.index()];
            self.bot(seat).map_or(charged, |level| moves * par(level))
        })
    }

    /// Of a leg that has ended.
    pub fn score(&self) -> Option<Score> {
        let (winner, mut position, mut thrown) =
            (self.outcome?.winner, self.setup.game.start(), [0; 2]);
        for (ply, &made) in self.moves.iter().enumerate() {
            let mover = position.turn()?;
            let had_it = ply >= self.setup.opening.len() && solver::winner(&position) == mover;
            position.play(made).ok()?;
            thrown[mover.index()] += u32::from(had_it && solver::winner(&position) != mover);
        }
        Some(Score { winner, thought: self.thought(0), thrown })
    }

    /// Whether this is a first leg that was played out, and so has a second.
    pub(super) fn has_second_leg(&self) -> bool {
        let is_played = |reason| !matches!(reason, Reason::Aborted | Reason::Abandoned);
        self.is_first_leg() && self.outcome.is_some_and(|outcome| is_played(outcome.reason))
    }

    /// The duel's result, if this leg has ended it.
    pub fn duel(&self) -> Option<Duel> {
        let (leg, outcome) = (self.setup.leg.as_ref()?, self.outcome?);
        let last = self.score().filter(|_| !self.has_second_leg())?;
        let (first, lot) = match leg.place {
            Place::First { .. } => (None, Seat::First),
            // An id's last bit is random.
            Place::Second { first, score, .. } => {
                (Some(score), Seat::BOTH[first.as_u128() as usize % 2])
            }
        };
        let is_forfeit = matches!(outcome.reason, Reason::Aborted | Reason::Abandoned);
        let may_draw = matches!(leg.place, Place::Second { may_draw: true, .. });
        let (winner, by) = match first {
            // If neither comes back for the second leg, the first decides.
            _ if is_forfeit => (last.winner.or(first.and_then(|own| own.winner)), WonBy::Forfeit),
            Some(first) if first.winner != last.winner && may_draw => (None, WonBy::Draw),
            Some(first) if first.winner != last.winner => {
                let order = first.winning_time().cmp(&last.winning_time());
                let faster = if order.is_lt() { first.winner } else { last.winner };
                (if order.is_eq() { Some(lot) } else { faster }, WonBy::Time)
            }
            _ => (last.winner, WonBy::Wins),
        };
        let legs = || first.into_iter().chain([last]);
        let played_out = || legs().take(legs().count() - usize::from(is_forfeit));
        let showing = |seat: Seat| {
            let moved_here = self.moves_by(seat) > 0;
            // A first leg's score has no moves, but whoever had its winning seat won it or threw it away.
            let moved_before =
                first.is_some_and(|leg| leg.winner == Some(seat) || leg.thrown[seat.index()] > 0);
            Showing {
                legs_played: played_out().count() as u32 + u32::from(is_forfeit && moved_here),
                legs_won: played_out().filter(|leg| leg.winner == Some(seat)).count() as u32,
                has_moved: moved_here || moved_before,
                thought: legs().map(|leg| leg.thought[seat.index()]).sum(),
                thrown: legs().map(|leg| leg.thrown[seat.index()]).sum(),
                missing: is_forfeit && last.winner != Some(seat),
            }
        };
        Some(Duel { winner, by, sides: Seat::BOTH.map(showing) })
    }

    /// Between a duel's legs: when the second begins. It waits for whoever an outage has cut off.
    pub fn next_leg_at(&self, attendance: Attendance) -> Option<Millis> {
        let ended = self.clocks.filter(|_| self.has_second_leg() && self.next_leg.is_none())?;
        let awaited = |seat: Seat| {
            let since = attendance.cut_off[seat.index()].filter(|_| self.bot(seat).is_none())?;
            (!attendance.present[seat.index()]).then_some(since + AFTER_OUTAGE)
        };
        let pause = if self.is_between_engines() { 0 } else { BETWEEN_LEGS };
        Seat::BOTH.into_iter().filter_map(awaited).chain([ended.turn_began + pause]).max()
    }

    fn is_between_engines(&self) -> bool {
        self.setup
            .seats
            .iter()
            .all(|seat| matches!(seat, Some(Occupant::Player { engine: true, .. })))
    }

    /// The terms of the leg after this one, whose id is `id`.
    pub fn second_leg(&self, id: Uuid) -> Option<Setup> {
        let leg = self.setup.leg.as_deref()?;
        let Place::First { game, ref opening, favourite } = leg.place else { return None };
        let (mut setup, mut score) = (self.setup.clone(), self.score()?);
        if favourite == leg.favourite {
            setup.seats.reverse();
            setup.score.reverse();
            score = score.swapped();
        }
        let place = Place::Second { first: id, score, may_draw: self.is_between_engines() };
        let leg = Leg { favourite, held: false, place, ..*leg };
        let (origin, opening, leg) = (Origin::SecondLeg, opening.clone(), Some(Box::new(leg)));
        Some(Setup { origin, game, opening, leg, challenged: None, ..setup })
    }

    /// When a leg that waits for both its players gives up on them.
    pub fn held_until(&self) -> Option<Millis> {
        let clocks = self.clocks.filter(|_| self.is_secret && self.status() == Status::Playing)?;
        Some(clocks.turn_began + FOR_HOST)
    }

    pub(super) fn release(&self, attendance: Attendance, now: Now) -> Option<Event> {
        let is_time = attendance.present == [true; 2] && now.service < self.held_until()?;
        let clocks = self.clocks?.beginning(now.service);
        is_time.then_some(Event::Began { clocks, at: now.wall })
    }
}
