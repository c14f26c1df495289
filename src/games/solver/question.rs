//! Questions: won positions with a real decision, and the kinds of wrong answer to them.

use serde::Serialize;

use super::games::{Dealer, Strategy};
use super::{Scenario, winning_moves};
use crate::rules::{Game, Move, Position, Seat, on_board};

/// A won position in which some moves lose.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema))]
pub(crate) struct Question {
    pub game: Game,
    /// The opening moves that reach it. There may be none.
    pub moves: Vec<Move>,
    /// The position after them.
    pub position: Position,
    /// The right answers, in ascending order.
    pub winning_moves: Vec<Move>,
}

impl From<Scenario> for Question {
    fn from(Scenario { game, moves, position }: Scenario) -> Self {
        Self { game, moves, winning_moves: winning_moves(&position), position }
    }
}

/// How a move gave the win away. Later versions may add kinds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Mistake {
    /// In Euclid, where one fewer wins.
    TookTheMost,
    /// In Euclid, where the most wins.
    TookOneFewer,
    /// In Euclid, neither of the two moves that can ever win.
    TookTooFew,
    /// In Paint Chain, a move would have left no room to paint.
    MissedTheEnd,
    /// In Paint Chain, a move would have given every row a twin.
    MissedTwin,
    /// In Paint Chain, the same, but some twins differ in length and have room for one move each.
    MissedDisguisedTwin,
    /// In Paint Chain, only the rows' values showed the way.
    LeftUnbalanced,
}

/// What is wrong with a legal move, if it gives a won position away.
pub(crate) fn mistake(position: &Position, play: Move) -> Option<Mistake> {
    on_board!(position.board(), board => board.mistake(play))
}

/// A move of a match that gave the win away.
pub(crate) struct Blunder {
    /// How many moves came before it.
    pub ply: usize,
    pub seat: Seat,
    pub mistake: Mistake,
    /// Equal for positions that play alike.
    pub essence: Vec<u64>,
}

/// Those among the legal `moves` of a dealt start, after the first `opening`.
pub(crate) fn blunders(game: Game, moves: &[Move], opening: usize) -> Vec<Blunder> {
    let (mut position, mut found) = (game.start(), Vec::new());
    for (ply, &play) in moves.iter().enumerate() {
        if let Some(mistake) = mistake(&position, play).filter(|_| ply >= opening) {
            let essence = on_board!(position.board(), board => board.shape()).essence;
            found.push(Blunder { ply, seat: position.mover(), mistake, essence });
        }
        position.play(play).expect("the moves are legal");
    }
    found
}
