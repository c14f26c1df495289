//! The rings on which a judge's solutions go wrong.

use std::num::NonZeroUsize;

use super::{Grundy, RingReasons};
use crate::catalogue::{english, say};
use crate::rules::paint_chain::Ring;
use crate::rules::{Game, Seat};
use crate::solver::Analysis;
use crate::solver::cases::Case;
use crate::solver::dice::Dice;
use crate::solver::games::{Reasons, Setter};

impl Setter for Ring {
    const SMALL: u64 = 30;
    const MEDIUM: u64 = 200;
    const RANDOM: usize = 60;

    fn traps(top: u64, dice: &mut Dice) -> Vec<Case> {
        let paints = [1, 2, 3, top / 3, top / 2, top / 2 + 1, top - 1, top];
        let rings = [1, top - 1, top].into_iter();
        let mut traps: Vec<_> = rings.flat_map(|beads| paints.map(|m| [beads, m])).collect();
        // Wins are rare on large rings, so chance alone would pass a solution that never finds one.
        // These are the rings on both sides of a change of winner.
        for paint in (2..=8).chain([10, 13, 16, 25, 32, 64, 100]) {
            let mut grundy = Grundy::new(NonZeroUsize::new(paint).expect("it is above 1"));
            let mut wins = |beads: u64| grundy.first_player_wins(beads as usize);
            let changes: Vec<_> = (1..top).filter(|&n| wins(n) != wins(n + 1)).collect();
            if let Some(last) = changes.last() {
                let chosen = [last, dice.pick(&changes), dice.pick(&changes)];
                let rings = chosen.into_iter().flat_map(|&beads| [beads, beads + 1]);
                traps.extend(rings.map(|beads| [beads, paint as u64]));
            }
        }
        traps
    }

    fn any(top: u64, dice: &mut Dice) -> Case {
        [dice.up_to(top), dice.of_any_scale(top)]
    }

    /// It may clear large arrays and work out every row again for each case, even in Python.
    fn weight([beads, paint]: Case) -> f64 {
        (20_000 + beads.saturating_sub(paint).pow(2)) as f64 / 4e6
    }

    fn without_a_move([beads, paint]: Case) -> Option<Analysis> {
        let ring = Game::paint_chain(beads, beads).ok().filter(|_| paint > beads)?;
        let sentences = vec![say!("explain.ring.too_small", paint, beads)];
        Some(Analysis {
            position: ring.start(),
            turn: None,
            winner: Seat::Second,
            winning_moves: Vec::new(),
            choices: 0,
            reasons: Reasons::PaintChain(RingReasons::default()),
            explanation: english(&sentences),
            sentences,
            hints: None,
            review: Vec::new(),
            last_giveaway: None,
        })
    }
}
