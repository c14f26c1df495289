//! How far a player has got: the ladders, the lessons and the puzzle streaks. It is stored as JSON,
//! so a field is never renamed.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::Millis;
use crate::rules::Kind;
use crate::solver::{self, Level};

/// Each rung's bot and difficulty. Rungs are counted from 1, and stored by that number.
pub const LADDER: [(Level, u8); 8] = [
    (Level::Easy, 1),
    (Level::Easy, 2),
    (Level::Medium, 2),
    (Level::Medium, 3),
    (Level::Hard, 3),
    (Level::Hard, 4),
    (Level::Perfect, 4),
    (Level::Perfect, 5),
];
const KEPT_PUZZLES: usize = 300;
const KEPT_CLIMBS: usize = 20;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Achievements {
    /// By the game's name, so that a game of a later version is kept.
    games: BTreeMap<String, InGame>,
    /// Ladder matches in play in which no hint has been taken.
    pub climbing: Vec<Uuid>,
    pub streak: Streak,
    days: Streak,
    last_day: u32,
    /// The latest that have counted for the streak or against it, and that were solved.
    scored: Vec<String>,
    pub solved: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct InGame {
    pub rung: u8,
    pub steps: BTreeSet<u8>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Streak {
    pub current: u32,
    pub best: u32,
}

#[derive(Clone, Copy)]
pub struct PuzzleId {
    pub kind: Kind,
    pub difficulty: u8,
    pub seed: u32,
}

/// Days change at midnight UTC.
pub fn day_of(wall: Millis) -> u32 {
    (wall / 86_400_000) as u32
}

impl Streak {
    fn set(&mut self, current: u32) {
        *self = Self { current, best: self.best.max(current) };
    }
}

fn keep<T: PartialEq>(list: &mut Vec<T>, item: T, most: usize) -> bool {
    let is_new = !list.contains(&item);
    list.extend(is_new.then_some(item));
    list.drain(..list.len().saturating_sub(most));
    is_new
}

impl PuzzleId {
    /// As in its link.
    fn name(self) -> String {
        format!("{}/{}/{}", self.kind.name(), self.difficulty, self.seed)
    }
}

impl Achievements {
    pub fn game(&self, kind: Kind) -> InGame {
        self.games.get(kind.name()).cloned().unwrap_or_default()
    }

    pub fn game_mut(&mut self, kind: Kind) -> &mut InGame {
        self.games.entry(kind.name().into()).or_default()
    }

    pub fn begin_climb(&mut self, id: Uuid) {
        keep(&mut self.climbing, id, KEPT_CLIMBS);
    }

    /// True if the match still counted.
    pub fn drop_climb(&mut self, id: Uuid) -> bool {
        self.climbing.extract_if(.., |own| *own == id).count() > 0
    }

    pub fn end_climb(&mut self, id: Uuid, kind: Kind, rung: u8, has_won: bool) {
        if self.drop_climb(id) && has_won {
            let game = self.game_mut(kind);
            game.rung = game.rung.max(rung);
        }
    }

    /// Only the first thing that happens in a puzzle moves the streak, and a hint leaves it be.
    /// `solved` is `None` while the puzzle goes on. True if the streak grew.
    pub fn score(&mut self, id: PuzzleId, solved: Option<bool>, helped: bool, today: u32) -> bool {
        let counts = keep(&mut self.scored, id.name(), KEPT_PUZZLES) && !helped;
        if counts {
            let grown = self.streak.current.saturating_add(1);
            self.streak.set(if solved == Some(true) { grown } else { 0 });
        }
        if solved != Some(true) {
            return false;
        }
        keep(&mut self.solved, id.name(), KEPT_PUZZLES);
        // Yesterday's may have been opened before midnight.
        let is_daily = [today, today.saturating_sub(1)].contains(&id.seed)
            && id.difficulty == solver::daily_difficulty(id.seed);
        if is_daily && id.seed > self.last_day {
            self.days.set(self.days(id.seed).current + 1);
            self.last_day = id.seed;
        }
        counts
    }

    /// Days in a row with a daily puzzle solved. Today's may be yet to come.
    pub fn days(&self, today: u32) -> Streak {
        Streak {
            current: if self.last_day + 1 >= today { self.days.current } else { 0 },
            ..self.days
        }
    }

    /// Takes in what a browser kept. Doing so again changes nothing.
    pub fn carry_over(&mut self, streak: Streak, scored: &[PuzzleId], solved: &[PuzzleId]) {
        let mut is_news = self.scored.is_empty();
        for id in scored.iter().chain(solved) {
            is_news |= keep(&mut self.scored, id.name(), KEPT_PUZZLES);
        }
        solved.iter().for_each(|id| _ = keep(&mut self.solved, id.name(), KEPT_PUZZLES));
        if is_news {
            self.streak.set(self.streak.current.max(streak.current));
        }
        self.streak.best = self.streak.best.max(streak.best);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn daily(kind: Kind, day: u32) -> PuzzleId {
        PuzzleId { kind, difficulty: solver::daily_difficulty(day), seed: day }
    }

    #[test]
    fn a_streak_of_days_needs_one_daily_puzzle_each_day() {
        let mut own = Achievements::default();
        let mut solve = |id, today| {
            own.score(id, Some(true), true, today);
            [today, today + 1, today + 2].map(|day| own.days(day).current)
        };
        assert_eq!(solve(daily(Kind::Euclid, 100), 100), [1, 1, 0]);
        assert_eq!(solve(daily(Kind::PaintChain, 100), 100), [1, 1, 0]);
        assert_eq!(solve(daily(Kind::PaintChain, 101), 102), [2, 0, 0], "across midnight");
        assert_eq!(solve(daily(Kind::Euclid, 103), 102), [2, 0, 0], "tomorrow's, early");
        assert_eq!(solve(PuzzleId { difficulty: 5, ..daily(Kind::Euclid, 102) }, 102), [2, 0, 0]);
        assert_eq!(solve(daily(Kind::Euclid, 102), 104), [0, 0, 0], "too late");
        assert_eq!(solve(daily(Kind::Euclid, 104), 104), [1, 1, 0]);
        assert_eq!(own.days(104).best, 2);
    }
}
