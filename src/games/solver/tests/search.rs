//! Both games again, as plain game trees. It knows no Grundy values and no golden ratio.

use std::collections::HashMap;

use crate::rules::{Game, Kind, Move};

/// Up to this size every ring is searched bead by bead.
pub const SMALL_RING: u64 = 14;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum State {
    /// `painted` has a bit for each bead.
    Ring {
        beads: u64,
        paint: u64,
        painted: u64,
    },
    Piles([u64; 2]),
}

impl State {
    pub fn new(game: Game, moves: &[Move]) -> State {
        let start = match (game.kind(), game.numbers()) {
            (Kind::PaintChain, [beads, paint]) => State::Ring { beads, paint, painted: 0 },
            (Kind::Euclid, piles) => State::Piles(piles),
        };
        moves.iter().fold(start, |state, &play| state.after(play))
    }

    pub fn after(self, play: Move) -> State {
        self.moves().into_iter().find(|&(legal, _)| legal == play).expect("a legal move").1
    }

    pub fn moves(self) -> Vec<(Move, State)> {
        match self {
            State::Ring { beads, paint, painted } => (0..beads)
                .filter_map(|start| {
                    let brush =
                        (start..start + paint).fold(0, |all, bead| all | 1 << (bead % beads));
                    let next = State::Ring { beads, paint, painted: painted | brush };
                    (painted & brush == 0).then_some((Move::Paint { start }, next))
                })
                .collect(),
            State::Piles([0, _] | [_, 0]) => Vec::new(),
            State::Piles([a, b]) => (1..)
                .map_while(|multiple: u64| {
                    let taken = multiple.checked_mul(a.min(b))?;
                    let left = a.max(b).checked_sub(taken)?;
                    let next = if a >= b { [left, b] } else { [a, left] };
                    Some((Move::Take { multiple }, State::Piles(next)))
                })
                .collect(),
        }
    }

    /// A state that plays the same. Large rings have too many states to search them all, so their
    /// gaps are sorted and those too short to paint are filled.
    fn standard(self) -> State {
        let State::Ring { beads, paint, painted } = self else { return self };
        if beads <= SMALL_RING || painted == 0 {
            return self;
        }
        let first = u64::from(painted.trailing_zeros());
        let cells: Vec<bool> =
            (0..beads).map(|i| painted >> ((first + i) % beads) & 1 == 1).collect();
        let mut gaps: Vec<u64> = cells.split(|&cell| cell).map(|gap| gap.len() as u64).collect();
        gaps.retain(|&gap| gap >= paint);
        gaps.sort_unstable();
        let free = gaps.iter().fold(0, |free: u64, gap| (free << 1 << gap) | ((1 << gap) - 1));
        let beads = u64::from(free.max(1).ilog2() + 2).max(SMALL_RING + 1);
        State::Ring { beads, paint, painted: !free & ((1 << beads) - 1) }
    }
}

#[derive(Default)]
pub struct Search {
    wins: HashMap<State, bool>,
    decisions: HashMap<State, u8>,
    lengths: HashMap<State, u8>,
}

impl Search {
    /// Whether the player to move wins.
    pub fn wins(&mut self, state: State) -> bool {
        let state = state.standard();
        if let Some(&known) = self.wins.get(&state) {
            return known;
        }
        let wins = state.moves().into_iter().any(|(_, next)| !self.wins(next));
        self.wins.insert(state, wins);
        wins
    }

    pub fn winning_moves(&mut self, state: State) -> Vec<Move> {
        let moves = state.moves().into_iter();
        moves.filter(|&(_, next)| !self.wins(next)).map(|(play, _)| play).collect()
    }

    /// Moves to the end, if the winner hurries and the loser holds out.
    pub fn length(&mut self, state: State) -> u8 {
        let state = state.standard();
        if let Some(&known) = self.lengths.get(&state) {
            return known;
        }
        let nexts = state.moves().into_iter().map(|(_, next)| next);
        let (losing, winning): (Vec<_>, Vec<_>) = nexts.partition(|&next| self.wins(next));
        let soonest = winning.into_iter().map(|next| 1 + self.length(next)).min();
        let length = soonest.or_else(|| losing.into_iter().map(|next| 1 + self.length(next)).max());
        *self.lengths.entry(state).or_insert(length.unwrap_or(0))
    }

    /// The turns with both winning and losing moves, other than emptying a pile, that the best
    /// defence can force on the winner.
    pub fn decisions(&mut self, state: State) -> u8 {
        let state = state.standard();
        if let Some(&known) = self.decisions.get(&state) {
            return known;
        }
        let nexts = state.moves().into_iter().map(|(_, next)| next);
        let (losing, winning): (Vec<_>, Vec<_>) = nexts.partition(|&next| self.wins(next));
        let empties = winning.iter().any(|next| matches!(next, State::Piles([0, _] | [_, 0])));
        let decisions = match winning.iter().map(|&next| self.decisions(next)).min() {
            Some(onwards) => onwards + u8::from(!losing.is_empty() && !empties),
            None => losing.iter().map(|&next| self.decisions(next)).max().unwrap_or(0),
        };
        self.decisions.insert(state, decisions);
        decisions
    }
}
