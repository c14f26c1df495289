use serde::{Serialize, Serializer};

use super::euclid::Piles;
use super::moves::Cause;
use super::paint_chain::Ring;
use super::{Illegal, Move, Seat};

/// What lies between the players.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Board {
    /// The ring of Paint Chain.
    Ring(Ring),
    /// The piles of Euclid.
    Piles(Piles),
}

/// A board and whose turn it is. Its JSON shows the board alone.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema))]
#[cfg_attr(test, ts(as = "Shape<'static>"), schemars(with = "Shape<'static>"))]
pub struct Position {
    board: Board,
    mover: Seat,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema), schemars(inline))]
#[serde(untagged)]
enum Shape<'a> {
    Ring {
        /// A character for each bead: `.` if unpainted, otherwise the seat that painted it.
        ring: &'a str,
    },
    Piles {
        /// The two piles, in the places where they started.
        piles: [u64; 2],
    },
}

impl Position {
    pub(super) fn new(board: Board) -> Position {
        Position { board, mover: Seat::First }
    }

    /// The ring or the piles.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The seat to move, or `None` once the game is over.
    pub fn turn(&self) -> Option<Seat> {
        (!self.is_over()).then_some(self.mover)
    }

    /// The seat that made the last move, or `None` while the game goes on.
    pub fn winner(&self) -> Option<Seat> {
        self.is_over().then_some(self.mover.other())
    }

    /// Whether the seat to move may play this.
    ///
    /// # Errors
    ///
    /// If the game is over, or the move breaks the rules or belongs to the other game.
    pub fn check(&self, play: Move) -> Result<(), Illegal> {
        if self.is_over() {
            return Illegal::because(Cause::GameOver);
        }
        match (&self.board, play) {
            (Board::Ring(ring), Move::Paint { start }) => ring.check(start),
            (Board::Piles(piles), Move::Take { multiple }) => piles.check(multiple),
            (Board::Ring(_), _) => Illegal::because(Cause::ExpectedPaint),
            (Board::Piles(_), _) => Illegal::because(Cause::ExpectedTake),
        }
    }

    /// Plays a move for the seat to move.
    ///
    /// # Errors
    ///
    /// As [`Position::check`]. The position is then unchanged.
    pub fn play(&mut self, play: Move) -> Result<(), Illegal> {
        self.check(play)?;
        match &mut self.board {
            Board::Ring(ring) => ring.paint_from(play.number() as usize, self.mover),
            Board::Piles(piles) => *piles = piles.after(play.number()),
        }
        self.mover = self.mover.other();
        Ok(())
    }

    /// The seat that did not make the latest move, also after the end.
    pub(crate) fn mover(&self) -> Seat {
        self.mover
    }

    fn is_over(&self) -> bool {
        match &self.board {
            Board::Ring(ring) => ring.room() == 0,
            Board::Piles(piles) => piles.smaller() == 0,
        }
    }
}

impl Serialize for Position {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let shape = match &self.board {
            Board::Ring(ring) => Shape::Ring { ring: ring.as_str() },
            Board::Piles(piles) => Shape::Piles { piles: piles.sizes() },
        };
        shape.serialize(serializer)
    }
}
