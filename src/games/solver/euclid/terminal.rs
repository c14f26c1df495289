//! Euclid in plain characters.

use std::fmt::{self, Display, Formatter};

use super::PileReasons;
use crate::rules::Move;
use crate::rules::euclid::Piles;
use crate::solver::games::Terminal;

const MOST_BLOCKS_DRAWN: u64 = 6;

impl Terminal for Piles {
    const EXAMPLE_MOVE: u64 = 2;

    fn title([first, second]: [u64; 2]) -> String {
        format!("Euclid: piles of {first} and {second}")
    }

    fn action(multiple: u64) -> String {
        match multiple {
            1 => "take once".into(),
            2 => "take twice".into(),
            _ => format!("take {multiple} times"),
        }
    }

    fn line(&self) -> String {
        let [first, second] = self.sizes();
        format!("Piles: {first} and {second}")
    }

    /// Each pile as copies of the smaller, and what is left over.
    fn draw(&self, f: &mut Formatter, _: Move, _: &[Move]) -> fmt::Result {
        let (smaller, width) = (self.smaller(), self.larger().to_string().len());
        writeln!(f)?;
        for pile in self.sizes() {
            let blocks = match pile / smaller {
                count @ ..=MOST_BLOCKS_DRAWN => format!("[ {smaller} ]").repeat(count as usize),
                count => format!("{count} × [ {smaller} ]"),
            };
            match pile % smaller {
                0 => writeln!(f, "  {pile:>width$} = {blocks}")?,
                rest => writeln!(f, "  {pile:>width$} = {blocks} + {rest}")?,
            }
        }
        Ok(())
    }
}

/// The ratio, and who takes control.
impl Display for PileReasons {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let Some((ratio, controller)) = self.ratio.zip(self.controller) else { return Ok(()) };
        let side = if self.above_golden_ratio { "above" } else { "below" };
        writeln!(f, "\nRatio: {ratio:.3}, {side} the golden ratio")?;
        let (seat, run) = (controller.index(), self.forced_run);
        writeln!(f, "Forced moves until seat {seat} takes control: {run}")
    }
}
