//! The one way in. Whoever wants a match says why, and [`make`] deals it, seats it and records its
//! origin. The store then writes it in the same transaction as whatever caused it.

use uuid::Uuid;

use crate::referee::{BadOpening, Match, Now, Occupant, Origin, Setup, TimeControl};
use crate::rules::{Kind, Move, Seat, StartChoice};
use crate::solver::{self, Difficulty, Level, Scenario};
use crate::store::{NewMatch, SeekTerms, new_id};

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
        terms: SeekTerms,
    },
    /// `next` is the id that the players' agreement names.
    Rematch {
        previous: Uuid,
        played: &'a Match,
        next: Uuid,
    },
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
    pub group: Option<String>,
}

/// Only opening moves that a host chose can be refused.
pub fn make(plan: Plan, now: Now) -> Result<NewMatch, BadOpening> {
    let deal = |kind, difficulty| solver::deal_at(kind, difficulty, &mut rand::rng());
    let dealt = |origin, kind, difficulty, seats| {
        let Scenario { game, moves, .. } = deal(kind, difficulty);
        Setup { opening: moves, ..Setup::new(origin, game, seats) }
    };
    let toss = || Seat::BOTH[rand::random_range(0..2)];
    let hosted = |origin, host, bot: Option<Level>, terms| {
        let HostTerms { start, difficulty, opening, seat, clock, private, rated, group } = terms;
        let (game, opening, winner) = match start {
            StartChoice::Chosen(game) => (game, opening, None),
            StartChoice::Dealt(kind) => {
                let Scenario { game, moves, position } = deal(kind, difficulty);
                // Against a bot, a dealt start should be one that the host can win.
                (game, moves, bot.map(|_| solver::winner(&position)))
            }
        };
        let mut seats = [bot.map(Occupant::Bot); 2];
        seats[seat.or(winner).unwrap_or_else(toss).index()] = Some(host);
        let plain = Setup::new(origin, game, seats);
        Setup { opening, time_control: clock, private, rated, group, ..plain }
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
        Plan::Seek { players, terms: SeekTerms { kind, difficulty, clock, rated, engine } } => {
            let mut seats = players.map(|id| Some(Occupant::Player { id, engine }));
            seats.rotate_left(toss().index());
            let plain = dealt(Origin::Seek, kind, difficulty, seats);
            (new_id(), Setup { time_control: clock, rated, ..plain })
        }
        Plan::Rematch { previous, played, next } => (next, played.rematch(previous)),
    };
    NewMatch::new(id, setup, now)
}
