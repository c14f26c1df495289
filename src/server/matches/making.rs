//! The one way in. Whoever wants a match says why, and [`make`] deals it, seats it and records its
//! origin. The store then writes it in the same transaction as whatever caused it. No request can
//! set the origin, so it can be trusted.

use std::time::Instant;

use uuid::Uuid;

use super::referee::BadOpening;
use super::{Cell, Match, NewMatch, Occupant, Origin, Purpose, Setup};
use crate::rules::{Game, Kind, Move, Seat, StartChoice};
use crate::server::database::new_id;
use crate::server::protocol::TimeControl;
use crate::server::time::{Millis, Now};
use crate::solver::{self, Difficulty, Level, Scenario};

/// A match that is wanted.
pub enum Plan<'a> {
    /// Against a bot if one is named, and otherwise with a seat left free.
    Create {
        host: Occupant,
        bot: Option<Level>,
        terms: HostTerms,
    },
    /// With a seat left free for one player.
    Challenge {
        host: Occupant,
        player: Uuid,
        terms: HostTerms,
    },
    Exhibition {
        kind: Kind,
        difficulty: Option<Difficulty>,
        bots: [Level; 2],
    },
    Seek {
        players: [Uuid; 2],
        terms: PairingTerms,
    },
    /// `next` is the id that the players' agreement names.
    Rematch {
        previous: Uuid,
        played: &'a Match,
        next: Uuid,
        /// Whether both players are there.
        attended: bool,
    },
    /// `setup` is what the referee makes of the first.
    SecondLeg {
        setup: Setup,
        next: Uuid,
    },
    Tournament {
        id: Uuid,
        terms: PairingTerms,
        private: bool,
        players: [Occupant; 2],
        duel: Uuid,
        /// In a league: its seed, and how often the two have met before.
        seeded: Option<(u32, u8)>,
    },

    Rung {
        player: Occupant,
        kind: Kind,
        rung: u8,
        bot: Level,
        difficulty: Option<Difficulty>,
        private: bool,
    },
    Task {
        pupil: Occupant,
        cell: Cell,
        game: Game,
        opening: Vec<Move>,
        seat: Seat,
        bot: Level,
    },
}

/// The terms on which the server pairs players. Two seekers fit when theirs are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PairingTerms {
    pub kind: Kind,
    pub difficulty: Option<Difficulty>,
    pub clock: Option<TimeControl>,
    pub rated: bool,
    pub engine: bool,
    pub duel: bool,
}

/// What a player may choose about a match of their own.
pub struct HostTerms {
    pub start: StartChoice,
    pub difficulty: Option<Difficulty>,
    pub opening: Vec<Move>,
    pub seat: Option<Seat>,
    pub clock: Option<TimeControl>,
    pub private: bool,
    pub rated: bool,
    pub duel: bool,
}

/// Only opening moves that a host chose can be refused.
pub fn make(plan: Plan, now: Now) -> Result<NewMatch, BadOpening> {
    let began = Instant::now();
    let deal = |kind, difficulty| solver::deal_at(kind, difficulty, &mut rand::rng());
    let dealt = |origin, kind, difficulty, seats| {
        let Scenario { game, moves, .. } = deal(kind, difficulty);
        Setup { opening: moves, ..Setup::new(origin, game, seats) }
    };
    let as_duel = |setup: Setup, difficulty| {
        let starts = solver::deal_pair(setup.game.kind(), difficulty, &mut rand::rng());
        setup.duel(starts, difficulty)
    };
    let toss = || Seat::BOTH[rand::random_range(0..2)];
    let hosted = |origin, host, bot: Option<Level>, terms| {
        let HostTerms { start, difficulty, opening, seat, clock, private, rated, duel } = terms;
        let (game, opening, winner) = match start {
            StartChoice::Chosen(game) => (game, opening, None),
            StartChoice::Dealt(kind) if duel => (solver::stand_in(kind), opening, None),
            StartChoice::Dealt(kind) => {
                let Scenario { game, moves, position } = deal(kind, difficulty);
                // Against a bot, a dealt start should be one that the host can win.
                (game, moves, bot.map(|_| solver::winner(&position)))
            }
        };
        let mut seats = [bot.map(Occupant::Bot); 2];
        seats[seat.or(winner).unwrap_or_else(toss).index()] = Some(host);
        let plain = Setup::new(origin, game, seats);
        let setup = Setup { opening, time_control: clock, private, rated, ..plain };
        if duel { as_duel(setup, difficulty) } else { setup }
    };
    let (id, setup) = match plan {
        Plan::Create { host, bot, terms } => {
            let origin = if bot.is_some() { Origin::AgainstBot } else { Origin::Invitation };
            (new_id(), hosted(origin, host, bot, terms))
        }
        Plan::Challenge { host, player, terms } => {
            let open = hosted(Origin::Challenge, host, None, terms);
            (new_id(), Setup { challenged: Some(player), ..open })
        }
        Plan::Exhibition { kind, difficulty, bots } => {
            let seats = bots.map(|level| Some(Occupant::Bot(level)));
            (new_id(), dealt(Origin::Exhibition, kind, difficulty, seats))
        }
        Plan::Seek {
            players,
            terms: PairingTerms { kind, difficulty, clock, rated, engine, duel },
        } => {
            let mut seats = players.map(|id| Some(Occupant::Player { id, engine }));
            seats.rotate_left(toss().index());
            let plain = match duel {
                true => {
                    as_duel(Setup::new(Origin::Seek, solver::stand_in(kind), seats), difficulty)
                }
                false => dealt(Origin::Seek, kind, difficulty, seats),
            };
            (new_id(), Setup { time_control: clock, rated, ..plain })
        }
        Plan::Rematch { previous, played, next, attended } => {
            let mut setup = played.rematch(previous);
            if let Some(leg) = setup.leg.take() {
                setup = as_duel(setup, leg.difficulty);
                setup.leg.iter_mut().for_each(|leg| leg.held = !attended);
            }
            (next, setup)
        }
        Plan::SecondLeg { setup, next } => (next, setup),
        Plan::Tournament { id, terms, private, players, duel, seeded } => {
            let PairingTerms { kind, difficulty, clock, rated, .. } = terms;
            let mut seats = players.map(Some);
            seats.rotate_left(toss().index());
            let plain = Setup::new(Origin::Tournament, solver::stand_in(kind), seats);
            let plain = Setup { time_control: clock, private, rated, ..plain };
            let mut setup = match seeded {
                Some((seed, meeting)) => {
                    let start = || solver::deal_seeded(kind, difficulty, seed, meeting);
                    plain.duel([start(), start()], difficulty)
                }
                None => as_duel(plain, difficulty),
            };
            setup.leg.iter_mut().for_each(|leg| leg.tournament = Some(id));
            (duel, setup)
        }
        Plan::Rung { player, kind, rung, bot, difficulty, private } => {
            let Scenario { game, moves, position } = deal(kind, difficulty);
            let plain =
                Setup::new(Origin::Ladder, game, against(bot, player, solver::winner(&position)));
            let purpose = Some(Box::new(Purpose::Rung(rung)));
            (new_id(), Setup { opening: moves, private, purpose, ..plain })
        }
        Plan::Task { pupil, cell, game, opening, seat, bot } => {
            let plain = Setup::new(Origin::Assignment, game, against(bot, pupil, seat));
            let purpose = Some(Box::new(Purpose::Task(cell)));
            (new_id(), Setup { opening, private: true, purpose, ..plain })
        }
    };
    // A node's first deal takes a while, which no clock should pay for.
    let now = Now { service: now.service + began.elapsed().as_millis() as Millis, ..now };
    NewMatch::new(id, setup, now)
}

fn against(bot: Level, player: Occupant, seat: Seat) -> [Option<Occupant>; 2] {
    Seat::BOTH.map(|own| Some(if own == seat { player } else { Occupant::Bot(bot) }))
}
