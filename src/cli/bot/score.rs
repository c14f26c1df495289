//! The results, as they are printed.

use std::fmt::Arguments;
use std::io::{self, Write};

use super::table::Table;
use crate::cli::printable;

#[derive(Default)]
pub(super) struct Score {
    won: u64,
    lost: u64,
    aborted: u64,
}

impl Score {
    /// Counts and prints a match's result, if it has one.
    pub fn count(&mut self, table: &Table) {
        let Some(result) = &table.result else { return };
        let (tally, verb) = match result.winner {
            Some(winner) if winner == table.seat => (&mut self.won, "Won against"),
            Some(_) => (&mut self.lost, "Lost to"),
            None => {
                self.aborted += 1;
                return say(format_args!("  Aborted"));
            }
        };
        *tally += 1;
        let opponent = table.opponent.as_deref().unwrap_or_default();
        say(format_args!("  {verb} {opponent} ({})", printable(&result.reason).replace('_', " ")));
    }

    pub fn announce(&self) {
        match *self {
            Score { won: 0, lost: 0, aborted: 0 } => {}
            Score { won, lost, aborted: 0 } => say(format_args!("Score: {won} won, {lost} lost")),
            Score { won, lost, aborted } => {
                say(format_args!("Score: {won} won, {lost} lost, {aborted} aborted"));
            }
        }
    }
}

/// Whether anyone reads this is no reason to walk out of a match.
pub(super) fn say(line: Arguments) {
    let _ = writeln!(io::stdout(), "{line}");
}
