//! Starts that are worth playing.

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt, SeedableRng};

use super::games::Dealer;
use super::{Difficulty, Scenario, winner};
use crate::rules::{Game, Kind, Seat, for_kind, on_board};

/// Starts, filed under the seat that wins them.
pub(super) struct Deck([Vec<Game>; 2]);

impl FromIterator<Game> for Deck {
    fn from_iter<I: IntoIterator<Item = Game>>(starts: I) -> Deck {
        Deck(starts.into_iter().partition(|game| winner(&game.start()) == Seat::First).into())
    }
}

/// A start with several real decisions in it, which either seat is equally likely to win.
pub(crate) fn deal(kind: Kind, rng: &mut impl Rng) -> Game {
    let Deck(by_winner) = for_kind!(kind, B => B::deck());
    *by_winner[rng.random_range(0..2)].choose(rng).expect("each seat wins some starts")
}

/// A position of this difficulty, or without one a whole start. Either seat is as likely to win it.
pub(crate) fn deal_at(kind: Kind, difficulty: Option<Difficulty>, rng: &mut impl Rng) -> Scenario {
    let Some(difficulty) = difficulty else { return Scenario::new(deal(kind, rng), Vec::new()) };
    let wanted = Seat::BOTH[rng.random_range(0..2)];
    loop {
        let (numbers, moves) = for_kind!(kind, B => B::deal(difficulty, rng));
        let game = Game::from_numbers(kind, numbers).expect("deals are far within the limits");
        let dealt = Scenario::new(game, moves);
        if winner(&dealt.position) == wanted {
            return dealt;
        }
    }
}

/// The start of both legs, for every pair that meets in a league for this time, counted from 0.
pub(crate) fn deal_seeded(
    kind: Kind,
    difficulty: Option<Difficulty>,
    seed: u32,
    meeting: u8,
) -> Scenario {
    let seed = u64::from(seed) << 8 | u64::from(meeting);
    deal_at(kind, difficulty, &mut Xoshiro256PlusPlus::seed_from_u64(seed))
}

/// What a position asks of its winner.
pub(super) struct Shape {
    /// Equal for positions that play alike.
    pub essence: Vec<u64>,
    pub decisions: u8,
    /// Moves to the end, if the winner hurries and the loser holds out.
    pub length: u8,
}

/// Two different positions that ask the same of their winners, for the legs of a duel.
pub(crate) fn deal_pair(
    kind: Kind,
    difficulty: Option<Difficulty>,
    rng: &mut impl Rng,
) -> [Scenario; 2] {
    let mut drawn: Vec<(Scenario, Shape)> = Vec::new();
    loop {
        let dealt = deal_at(kind, difficulty, rng);
        let shape = on_board!(dealt.position.board(), board => board.shape());
        // Whoever makes the last move wins, so an even gap gives both winners the same turn.
        let fits = |(_, other): &(Scenario, Shape)| {
            other.essence != shape.essence
                && other.decisions == shape.decisions
                && matches!(other.length.abs_diff(shape.length), 0 | 2)
        };
        match drawn.iter().position(fits) {
            Some(place) => return [drawn.swap_remove(place).0, dealt],
            None => drawn.push((dealt, shape)),
        }
    }
}

/// What is shown in place of a start that is still secret.
pub(crate) fn stand_in(kind: Kind) -> Game {
    Game::from_numbers(kind, for_kind!(kind, B => B::STAND_IN)).expect("it is within the limits")
}
