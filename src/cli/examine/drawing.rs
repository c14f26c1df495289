//! A position in plain characters.

use std::io::{self, Write};

use crate::rules::euclid::Piles;
use crate::rules::paint_chain::Ring;
use crate::rules::{Board, Move, Position};

const BEADS_ON_A_LINE: usize = 20;
const MOST_BLOCKS_DRAWN: u64 = 6;

pub(super) fn draw(
    out: &mut dyn Write,
    position: &Position,
    played: Move,
    winning: &[Move],
) -> io::Result<()> {
    match position.board() {
        Board::Ring(ring) => draw_ring(out, ring, played.number() as usize, winning),
        Board::Piles(piles) => draw_piles(out, *piles),
    }
}

/// The beads under their numbers, then those that the engine painted and those that start a win.
fn draw_ring(out: &mut dyn Write, ring: &Ring, played: usize, winning: &[Move]) -> io::Result<()> {
    let (beads, cells) = (ring.beads(), ring.as_str());
    let width = beads.to_string().len() + 1;
    let is_played = |bead: usize| (bead + beads - played) % beads < ring.paint();
    let wins = |bead: usize| winning.contains(&Move::Paint { start: bead as u64 });
    for first in (0..beads).step_by(BEADS_ON_A_LINE) {
        let line = |label: &str, cell: &dyn Fn(usize) -> String| {
            let shown = (first..beads).take(BEADS_ON_A_LINE);
            let cells: String = shown.map(|bead| format!("{:>width$}", cell(bead))).collect();
            let is_blank = cells.trim().is_empty();
            if is_blank { String::new() } else { format!("  {label:9}{}\n", cells.trim_end()) }
        };
        let lines = [
            line("bead", &|bead| bead.to_string()),
            line("ring", &|bead| cells[bead..=bead].into()),
            line("engine", &|bead| if is_played(bead) { "x" } else { "" }.into()),
            line("wins from", &|bead| if wins(bead) { "^" } else { "" }.into()),
        ];
        write!(out, "\n{}", lines.concat())?;
    }
    Ok(())
}

/// Each pile as copies of the smaller, and what is left over.
fn draw_piles(out: &mut dyn Write, piles: Piles) -> io::Result<()> {
    let (smaller, width) = (piles.smaller(), piles.larger().to_string().len());
    writeln!(out)?;
    for pile in piles.sizes() {
        let blocks = match pile / smaller {
            count @ ..=MOST_BLOCKS_DRAWN => format!("[ {smaller} ]").repeat(count as usize),
            count => format!("{count} × [ {smaller} ]"),
        };
        match pile % smaller {
            0 => writeln!(out, "  {pile:>width$} = {blocks}")?,
            rest => writeln!(out, "  {pile:>width$} = {blocks} + {rest}")?,
        }
    }
    Ok(())
}
