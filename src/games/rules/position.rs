use serde::{Serialize, Serializer};

#[cfg(test)]
use super::games::Shape;
use super::games::{Foul, Rules};
use super::{Board, Illegal, Move, Seat, on_board};

/// A board and whose turn it is. Its JSON shows the board alone.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema))]
#[cfg_attr(test, ts(as = "Shape<'static>"), schemars(with = "Shape<'static>"))]
pub struct Position {
    board: Board,
    mover: Seat,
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
            return Err(Illegal(Foul::GameOver));
        }
        on_board!(&self.board, board => board.check(play)).map_err(Illegal)
    }

    /// Plays a move for the seat to move.
    ///
    /// # Errors
    ///
    /// As [`Position::check`]. The position is then unchanged.
    pub fn play(&mut self, play: Move) -> Result<(), Illegal> {
        self.check(play)?;
        on_board!(&mut self.board, board => board.play(play.number(), self.mover));
        self.mover = self.mover.other();
        Ok(())
    }

    /// The seat that did not make the latest move, also after the end.
    pub(crate) fn mover(&self) -> Seat {
        self.mover
    }

    fn is_over(&self) -> bool {
        on_board!(&self.board, board => board.is_over())
    }
}

impl Serialize for Position {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        on_board!(&self.board, board => board.shape()).serialize(serializer)
    }
}
