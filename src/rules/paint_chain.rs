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

use super::moves::Cause;
use super::{Illegal, Seat};

/// The largest ring in a match.
pub const MAX_BEADS: u64 = 1_000;

const UNPAINTED: u8 = b'.';
const PAINTED_BY: [u8; 2] = *b"01";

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
    /// The caller has checked that 1 ≤ `paint` ≤ `beads` ≤ [`MAX_BEADS`].
    pub(super) fn new(beads: u64, paint: u64) -> Ring {
        let cells = vec![UNPAINTED; beads as usize].into();
        Ring { cells, paint: paint as u16, room: (beads / paint) as u16 }
    }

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

    pub(super) fn check(&self, start: u64) -> Result<(), Illegal> {
        let Some(first) = usize::try_from(start).ok().filter(|&first| first < self.beads()) else {
            return Illegal::because(Cause::NoSuchBead { start, last: self.beads() - 1 });
        };
        match self.covered(first).find(|&bead| !self.is_free(bead)) {
            Some(bead) => Illegal::because(Cause::Painted { bead }),
            None => Ok(()),
        }
    }

    /// Plays a move that [`Ring::check`] has accepted.
    pub(super) fn paint_from(&mut self, start: usize, seat: Seat) {
        let paint = self.paint();
        let ahead = self.free_from(start);
        let behind = if ahead == self.beads() { 0 } else { self.free_before(start) };
        let used = (behind + ahead) / paint - behind / paint - (ahead - paint) / paint;
        self.room -= used as u16;
        for bead in self.covered(start) {
            self.cells[bead] = PAINTED_BY[seat.index()];
        }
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
