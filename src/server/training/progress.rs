//! How far a player has got: the ladders, the lessons, the rushes and the puzzle streaks. It is
//! stored as JSON, so a field is never renamed.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::rules::Kind;
use crate::server::protocol::Streak;
use crate::server::time::Millis;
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
/// How late a puzzle that was opened as the day's may be handed in, and count for its day.
const MOST_DAYS_LATE: u32 = 30;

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
    /// What each recent day adds to its run: 1 if its puzzle was solved, and 0 if it only keeps the
    /// run going. The earliest also holds the days of its run that came before.
    calendar: BTreeMap<u32, u32>,
    /// The latest that have counted for the streak or against it, and that were solved.
    scored: Vec<String>,
    pub solved: Vec<String>,
    /// Counts changes, so that the latest is known among one pupil's players.
    pub edition: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct InGame {
    pub rung: u8,
    pub steps: BTreeSet<u8>,
    /// The best score.
    pub rush: u32,
}

#[derive(Clone, Copy)]
pub struct PuzzleId {
    pub kind: Kind,
    pub difficulty: u8,
    pub seed: u32,
}

#[derive(Clone, Copy)]
pub struct PuzzleGo {
    /// `None` while the puzzle goes on.
    pub solved: Option<bool>,
    pub helped: bool,
    /// Whether it was opened as the puzzle of the day.
    pub as_daily: bool,
}

const DAY: Millis = 86_400_000;

/// Days change at midnight UTC.
pub fn day_of(wall: Millis) -> u32 {
    (wall / DAY) as u32
}

pub fn rest_of_day(wall: Millis) -> Millis {
    DAY - wall % DAY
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
    /// True if the streak grew.
    pub fn score(&mut self, id: PuzzleId, go: PuzzleGo, today: u32) -> bool {
        let PuzzleGo { solved, helped, as_daily } = go;
        let counts = keep(&mut self.scored, id.name(), KEPT_PUZZLES) && !helped;
        if counts {
            let grown = self.streak.current.saturating_add(1);
            self.streak.set(if solved == Some(true) { grown } else { 0 });
        }
        if solved != Some(true) {
            return false;
        }
        let is_new = keep(&mut self.solved, id.name(), KEPT_PUZZLES);
        // Yesterday's may have been opened before midnight, also by its link.
        let earliest = today.saturating_sub(if as_daily { MOST_DAYS_LATE } else { 1 });
        if (earliest..=today).contains(&id.seed)
            && id.difficulty == solver::daily_difficulty(id.seed)
        {
            self.count_day(id.seed, is_new && id.seed + 1 == today);
        }
        counts
    }

    /// Days may come in any order, since a device can hand its work in late. A puzzle that ran past
    /// midnight keeps the run going through the next day too.
    fn count_day(&mut self, day: u32, ran_past_midnight: bool) {
        self.fill_calendar();
        let worth = self.calendar.entry(day).or_default();
        *worth = 1.max(*worth);
        if ran_past_midnight {
            self.calendar.entry(day + 1).or_default();
        }
        self.count_days();
    }

    /// Format 2 stored only the latest run.
    fn fill_calendar(&mut self) {
        if self.calendar.is_empty() {
            let run = (0..=self.last_day).rev().take(self.days.current as usize);
            self.calendar.extend(run.map(|day| (day, 1)));
        }
    }

    fn count_days(&mut self) {
        while self.calendar.len() > MOST_DAYS_LATE as usize + 2
            && let Some((earliest, worth)) = self.calendar.pop_first()
        {
            self.calendar.entry(earliest + 1).and_modify(|next| *next += worth);
        }
        self.days.current = 0;
        for (&day, &worth) in &self.calendar {
            self.days.set(worth + if day == self.last_day + 1 { self.days.current } else { 0 });
            self.last_day = day;
        }
    }

    /// Days in a row with a daily puzzle solved. Today's may be yet to come.
    pub fn days(&self, today: u32) -> Streak {
        Streak {
            current: if self.last_day + 1 >= today { self.days.current } else { 0 },
            ..self.days
        }
    }

    /// Takes in what the same person has done as another player. Doing so again changes nothing.
    pub fn absorb(&mut self, mut other: Self) {
        if (other.edition, other.streak.current) > (self.edition, self.streak.current) {
            // A climb stays with the player whose match it is.
            std::mem::swap(&mut self.climbing, &mut other.climbing);
            std::mem::swap(self, &mut other);
        }
        self.streak.best = self.streak.best.max(other.streak.best);
        self.days.best = self.days.best.max(other.days.best);

        self.fill_calendar();
        other.fill_calendar();
        for (day, worth) in other.calendar {
            self.calendar.entry(day).and_modify(|own| *own = worth.max(*own)).or_insert(worth);
        }
        // A day that holds its run's earlier ones must not have them counted again.
        if let Some((&holder, _)) = self.calendar.iter().rfind(|own| *own.1 > 1) {
            self.calendar = self.calendar.split_off(&holder);
        }
        self.count_days();

        for (name, theirs) in other.games {
            let own = self.games.entry(name).or_default();
            (own.rung, own.rush) = (own.rung.max(theirs.rung), own.rush.max(theirs.rush));
            own.steps.extend(theirs.steps);
        }
        for (own, mut earlier) in
            [(&mut self.scored, other.scored), (&mut self.solved, other.solved)]
        {
            let known = BTreeSet::from_iter(own.iter());
            earlier.retain(|id| !known.contains(id));
            own.splice(..0, earlier);
            own.drain(..own.len().saturating_sub(KEPT_PUZZLES));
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

    const BY_LINK: PuzzleGo = PuzzleGo { solved: Some(true), helped: true, as_daily: false };

    /// The run on each day of handing in, after that day's puzzle is.
    fn runs(own: &mut Achievements, goes: &[(u32, u32)]) -> Vec<u32> {
        let hand_in = |&(day, today): &(u32, u32)| {
            own.score(daily(Kind::Euclid, day), PuzzleGo { as_daily: true, ..BY_LINK }, today);
            own.days(today).current
        };
        goes.iter().map(hand_in).collect()
    }

    #[test]
    fn neither_midnight_nor_late_news_breaks_a_run() {
        let fresh = |goes: &[(u32, u32)]| runs(&mut Achievements::default(), goes);
        assert_eq!(fresh(&[(100, 101), (101, 101), (102, 102)]), [1, 2, 3]);
        assert_eq!(fresh(&[(100, 101), (102, 102)]), [1, 2], "back a day after finishing");
        assert_eq!(fresh(&[(100, 100), (100, 101), (102, 102)]), [1, 1, 1], "a repeat");
        assert_eq!(fresh(&[(100, 103), (101, 103), (102, 103)]), [0, 0, 3], "offline");
        assert_eq!(fresh(&[(100, 100), (102, 102), (101, 103)]), [1, 1, 3], "two devices");
        assert_eq!(fresh(&[(101, 101), (102, 102), (100, 102)]), [1, 2, 3]);
    }

    #[test]
    fn a_long_run_from_an_earlier_release_goes_on_in_little_room() {
        let stored = r#"{"days":{"current":400,"best":400},"last_day":1000}"#;
        let mut own = serde_json::from_str(stored).unwrap();
        let goes = [(999, 1000), (1002, 1002), (1001, 1003), (973, 1003), (900, 1003)];
        assert_eq!(runs(&mut own, &goes), [400, 1, 402, 402, 402]);
        assert_eq!((own.days(1003).best, own.calendar.len()), (402, 32));
    }

    #[test]
    fn a_run_goes_on_from_one_device_to_another_and_is_never_counted_twice() {
        let mut devices = [Achievements::default(), Achievements::default()];
        for (day, count) in (100..200).zip(1..) {
            let used = usize::from(day % 7 < 2 || (140..180).contains(&day));
            let other = devices[1 - used].clone();
            let own = &mut devices[used];
            own.absorb(other.clone());
            own.absorb(other);
            own.score(daily(Kind::Euclid, day), PuzzleGo { helped: false, ..BY_LINK }, day);
            own.edition += 1;
            assert_eq!((own.days(day).current, own.streak.current), (count, count));
        }
        let [mut idle, mut used] = devices;
        let miss = PuzzleGo { solved: Some(false), helped: false, as_daily: false };
        used.absorb(idle.clone());
        used.score(daily(Kind::PaintChain, 1), miss, 200);
        used.edition += 1;
        idle.absorb(used);
        assert_eq!(idle.streak, Streak { current: 0, best: 100 });
    }

    fn daily(kind: Kind, day: u32) -> PuzzleId {
        PuzzleId { kind, difficulty: solver::daily_difficulty(day), seed: day }
    }

    #[test]
    fn a_streak_of_days_needs_one_daily_puzzle_each_day() {
        let mut own = Achievements::default();
        let mut solve = |id, today| {
            own.score(id, BY_LINK, today);
            [today, today + 1, today + 2].map(|day| own.days(day).current)
        };
        assert_eq!(solve(daily(Kind::Euclid, 100), 100), [1, 1, 0]);
        assert_eq!(solve(daily(Kind::PaintChain, 100), 100), [1, 1, 0]);
        assert_eq!(solve(daily(Kind::PaintChain, 101), 102), [2, 2, 0], "across midnight");
        assert_eq!(solve(daily(Kind::Euclid, 103), 102), [2, 2, 0], "tomorrow's, early");
        assert_eq!(solve(PuzzleId { difficulty: 5, ..daily(Kind::Euclid, 102) }, 102), [2, 2, 0]);
        assert_eq!(solve(daily(Kind::Euclid, 102), 104), [0, 0, 0], "too late");
        assert_eq!(solve(daily(Kind::Euclid, 104), 104), [1, 1, 0]);
        assert_eq!(own.days(104).best, 2);
    }
}
