//! Paint Chain in plain characters.

use std::fmt::{self, Display, Formatter};

use super::RingReasons;
use crate::rules::Move;
use crate::rules::paint_chain::Ring;
use crate::solver::games::Terminal;

const BEADS_ON_A_LINE: usize = 20;

impl Terminal for Ring {
    const EXAMPLE_MOVE: u64 = 7;

    fn title([beads, paint]: [u64; 2]) -> String {
        format!("Paint Chain: a ring of {beads}, painting {paint} a move")
    }

    fn action(start: u64) -> String {
        format!("paint from {start}")
    }

    fn line(&self) -> String {
        format!("Ring: {}", self.as_str())
    }

    /// The beads under their numbers, then those that the engine painted and those that win.
    fn draw(&self, f: &mut Formatter, played: Move, winning: &[Move]) -> fmt::Result {
        let (beads, cells) = (self.beads(), self.as_str());
        let width = beads.to_string().len() + 1;
        let first_played = played.number() as usize;
        let is_played = |bead: usize| (bead + beads - first_played) % beads < self.paint();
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
            write!(f, "\n{}", lines.concat())?;
        }
        Ok(())
    }
}

/// The rows' values, one under another.
impl Display for RingReasons {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let Some(all_bits) = self.rows.iter().map(|row| row.value).reduce(|a, b| a | b) else {
            return Ok(());
        };
        let bits = format!("{all_bits:b}").len();
        writeln!(f, "\nFrom bead  Length  Value  Binary")?;
        for row in &self.rows {
            let value = row.value;
            writeln!(f, "{:>9}  {:>6}  {value:>5}  {value:0bits$b}", row.start, row.length)?;
        }
        writeln!(f, "{:>17}  {xor:>5}  {xor:0bits$b}", "xor", xor = self.xor)
    }
}
