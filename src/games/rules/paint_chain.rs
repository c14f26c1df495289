//! Paint Chain: paint a fixed number of neighbouring unpainted beads on a ring. Whoever cannot
//! move loses.
//!
//! The first move opens the ring into a [`Row`], and later moves shorten rows or split them.
//!
//! ```
//! use lastmove::rules::{Board, Game, Move, Seat};
//!
//! let mut position = Game::paint_chain(12, 2)?.start();
//! position.play(Move::Paint { start: 2 })?;
//! position.play(Move::Paint { start: 7 })?;
//!
//! let Board::Ring(ring) = position.board() else { unreachable!() };
//! assert_eq!(ring.painter(8), Some(Seat::Second));
//! let rows: Vec<_> = ring.rows().map(|row| (row.start(), row.length())).collect();
//! assert_eq!(rows, [(4, 3), (9, 5)]); // The second row wraps past bead 0.
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use super::games::{Foul, Rules, Shape};
use super::{BadGame, Board, Game, Kind, Move, Seat};
use crate::catalogue::{Sentence, say};

/// The largest ring in a match.
pub const MAX_BEADS: u64 = 1_000;

const UNPAINTED: u8 = b'.';
const PAINTED_BY: [u8; 2] = *b"01";

impl Game {
    /// Paint Chain on a ring of `beads`, where a move paints `paint` of them.
    ///
    /// # Errors
    ///
    /// Unless 1 ≤ `paint` ≤ `beads` ≤ [`MAX_BEADS`].
    pub fn paint_chain(beads: u64, paint: u64) -> Result<Game, BadGame> {
        Game::from_numbers(Kind::PaintChain, [beads, paint])
    }
}

/// The ring of beads.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Ring {
    /// Kept as the text that clients are sent, so that sending it builds nothing.
    cells: Box<[u8]>,
    paint: u16,
    room: u16,
}

/// A run of unpainted beads that cannot be extended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Row {
    start: usize,
    length: usize,
}

impl Row {
    pub(crate) fn new(start: usize, length: usize) -> Row {
        Row { start, length }
    }

    /// The first bead. The row goes upwards from it and may wrap past bead 0.
    pub fn start(self) -> usize {
        self.start
    }

    /// The number of beads.
    pub fn length(self) -> usize {
        self.length
    }
}

impl Ring {
    /// The number of beads, painted or not.
    pub fn beads(&self) -> usize {
        self.cells.len()
    }

    /// How many beads a move paints.
    pub fn paint(&self) -> usize {
        self.paint.into()
    }

    /// The seat that painted a bead, if the bead exists and is painted.
    pub fn painter(&self, bead: usize) -> Option<Seat> {
        let cell = *self.cells.get(bead)?;
        Seat::BOTH.into_iter().find(|seat| PAINTED_BY[seat.index()] == cell)
    }

    /// Whether no bead is painted yet, so that the ring has no ends.
    pub fn is_untouched(&self) -> bool {
        self.cells.iter().all(|&cell| cell == UNPAINTED)
    }

    /// The rows, in the order of their first beads, also those too short to paint. The untouched
    /// ring has none.
    pub fn rows(&self) -> impl Iterator<Item = Row> {
        let last = self.beads() - 1;
        (0..=last)
            .filter(move |&bead| {
                self.is_free(bead) && !self.is_free(bead.checked_sub(1).unwrap_or(last))
            })
            .map(|start| Row { start, length: self.free_from(start) })
    }

    /// The most moves that the game can still last.
    pub(crate) fn room(&self) -> usize {
        self.room.into()
    }

    /// A character for each bead: `.` if unpainted, otherwise the seat that painted it.
    pub(crate) fn as_str(&self) -> &str {
        str::from_utf8(&self.cells).expect("cells are ASCII")
    }

    fn covered(&self, start: usize) -> impl Iterator<Item = usize> + use<> {
        (start..self.beads()).chain(0..start).take(self.paint())
    }

    fn is_free(&self, bead: usize) -> bool {
        self.cells[bead] == UNPAINTED
    }

    fn round_from(&self, bead: usize) -> impl DoubleEndedIterator<Item = &u8> {
        let (before, from) = self.cells.split_at(bead);
        from.iter().chain(before)
    }

    fn free_from(&self, bead: usize) -> usize {
        self.round_from(bead).position(|&cell| cell != UNPAINTED).unwrap_or(self.beads())
    }

    fn free_before(&self, bead: usize) -> usize {
        self.round_from(bead).rev().position(|&cell| cell != UNPAINTED).unwrap_or(self.beads())
    }
}

impl Rules for Ring {
    fn check_start([beads, paint]: [u64; 2]) -> Result<(), BadGame> {
        if !(1..=MAX_BEADS).contains(&beads) {
            return Err(BadGame::Beads);
        }
        if (1..=beads).contains(&paint) { Ok(()) } else { Err(BadGame::Paint { beads }) }
    }

    fn start([beads, paint]: [u64; 2]) -> Board {
        let cells = vec![UNPAINTED; beads as usize].into();
        Board::Ring(Ring { cells, paint: paint as u16, room: (beads / paint) as u16 })
    }

    fn is_over(&self) -> bool {
        self.room == 0
    }

    fn longest(&self) -> u64 {
        self.room.into()
    }

    fn check(&self, play: Move) -> Result<(), Foul> {
        let Move::Paint { start } = play else { return Err(Foul::Ring(RingFoul::OtherGame)) };
        if start >= self.beads() as u64 {
            return Err(Foul::Ring(RingFoul::NoSuchBead { start, last: self.beads() - 1 }));
        }
        match self.covered(start as usize).find(|&bead| !self.is_free(bead)) {
            Some(bead) => Err(Foul::Ring(RingFoul::Painted { bead })),
            None => Ok(()),
        }
    }

    fn play(&mut self, start: u64, seat: Seat) {
        let (start, paint) = (start as usize, self.paint());
        let ahead = self.free_from(start);
        let behind = if ahead == self.beads() { 0 } else { self.free_before(start) };
        let used = (behind + ahead) / paint - behind / paint - (ahead - paint) / paint;
        self.room -= used as u16;
        for bead in self.covered(start) {
            self.cells[bead] = PAINTED_BY[seat.index()];
        }
    }

    fn shape(&self) -> Shape<'_> {
        Shape::Ring { ring: self.as_str() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum RingFoul {
    OtherGame,
    NoSuchBead { start: u64, last: usize },
    Painted { bead: usize },
}

impl RingFoul {
    pub(super) fn sentence(self) -> Sentence {
        match self {
            Self::OtherGame => say!("illegal.expected_paint"),
            Self::NoSuchBead { start, last } => say!("illegal.no_such_bead", start, last),
            Self::Painted { bead } => say!("illegal.painted", bead),
        }
    }
}
