//! Paint Chain, solved by the Sprague–Grundy theorem.
//!
//! Each row has a value, and the player to move wins exactly when the xor of the values is not 0.
//! [`Grundy`] gives the values, also for rows far longer than a match allows.

mod analysis;
mod batch;
mod cases;
mod deals;
mod grundy;
mod lesson;
mod puzzle;
pub(super) mod rows;
mod rush;
mod scenarios;
mod sets;
mod shape;
mod starts;
mod terminal;

use rand::Rng;
use rand::seq::{IndexedRandom, IteratorRandom};

pub(super) use self::analysis::RingReasons;
pub(crate) use self::batch::grundy_up_to;
pub use self::grundy::Grundy;
use self::rows::{Cut, Rows};
use super::games::{Strategy, Teacher};
use super::{Level, Mistake};
use crate::rules::Move;
use crate::rules::paint_chain::Ring;

impl Strategy for Ring {
    fn mover_wins(&self) -> bool {
        Rows::of(self).mover_wins()
    }

    fn winning_moves(&self) -> Vec<Move> {
        Cut::in_order(Rows::of(self).winning_cuts())
    }

    fn mistake(&self, play: Move) -> Option<Mistake> {
        let rows = Rows::of(self);
        let mut after = rows.clone();
        after.paint_from(play.number() as usize);
        let win = after.mover_wins().then(|| rows.clearest_win())??;
        Some(match (rows.ends_game(win), rows.pairs(win)) {
            (true, _) => Mistake::MissedTheEnd,
            (false, true) if rows.pairing_cuts().any(|cut| rows.pairs_exactly(cut)) => {
                Mistake::MissedTwin
            }
            (false, true) => Mistake::MissedDisguisedTwin,
            (false, false) => Mistake::LeftUnbalanced,
        })
    }

    fn choose(&self, level: Level, rng: &mut impl Rng) -> Move {
        let rows = Rows::of(self);
        let preferred: Vec<Cut> = match (self.room() <= sight(level), level) {
            (true, _) if rows.mover_wins() => rows.winning_cuts().collect(),
            (_, Level::Perfect) => rows.hardest_traps(),
            (false, Level::Medium | Level::Hard) => rows.pairing_cuts().collect(),
            _ => Vec::new(),
        };
        let cut = preferred.choose(rng).copied().or_else(|| rows.cuts().choose(rng));
        cut.expect("the game is not over").play()
    }

    fn first_player_wins(starts: &[[u64; 2]], progress: impl FnMut(u64, u64)) -> Vec<bool> {
        batch::first_player_wins(starts, progress)
    }

    fn teacher(&self) -> impl Teacher {
        Rows::of(self)
    }
}

/// A bot plays perfectly once the game can last at most this many more moves.
fn sight(level: Level) -> usize {
    match level {
        Level::Easy => 3,
        Level::Medium => 5,
        Level::Hard => 8,
        Level::Perfect => usize::MAX,
    }
}
