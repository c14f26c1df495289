//! What the solver needs of each game. The game's board implements these, in the game's folder.
//!
//! The rest of the solver reaches them through the list in the rules, so a listed game that lacks
//! any of them does not compile.

use std::fmt::{self, Display, Formatter};

use rand::Rng;
use serde::Serialize;

use super::analysis::{Advice, Comment};
use super::cases::Case;
use super::deal::{Deck, Shape};
use super::dice::Dice;
use super::euclid::PileReasons;
use super::paint_chain::RingReasons;
use super::{Analysis, Difficulty, LessonStep, Level, Mistake, Scenario};
use crate::catalogue::Sentence;
use crate::rules::{Game, Move, Seat};

/// Perfect play, and the bots that fall short of it.
pub(super) trait Strategy {
    fn mover_wins(&self) -> bool;
    /// In ascending order.
    fn winning_moves(&self) -> Vec<Move>;
    /// See [`mistake`](super::mistake).
    fn mistake(&self, play: Move) -> Option<Mistake>;
    /// A bot's move, in a game that is not over.
    fn choose(&self, level: Level, rng: &mut impl Rng) -> Move;
    /// See [`first_player_wins`](super::first_player_wins).
    fn first_player_wins(starts: &[[u64; 2]], progress: impl FnMut(u64, u64)) -> Vec<bool>;
    fn teacher(&self) -> impl Teacher;
}

/// What a game's mathematics adds to an analysis. A teacher follows the moves as they are played.
pub(super) trait Teacher {
    /// How many legal moves there are.
    fn choices(&self) -> u64;
    /// Follows a legal move, and comments on it.
    fn follow(&mut self, play: Move) -> Comment;
    fn reasons(&self, mover: Seat) -> Reasons;
    fn explain(&self) -> Vec<Sentence>;
    /// The idea and the move, unless the game is over.
    fn advise(&self) -> Option<Advice>;
}

/// The starts that players are offered.
pub(super) trait Dealer {
    /// How far the chart goes in each number of a start.
    const CHART: [u64; 2];
    /// A start that is never dealt.
    const STAND_IN: [u64; 2];
    fn deck() -> &'static Deck;
    /// Of a dealt position. Others may be too large to search.
    fn shape(&self) -> Shape;
    /// A start, and the moves that reach a position of this difficulty, which either seat may win.
    fn deal(difficulty: Difficulty, rng: &mut impl Rng) -> ([u64; 2], Vec<Move>);
    /// A start, and the moves that reach a won position with this many decisions. Links carry the
    /// seed of the dice, so what is drawn from them, and in which order, may never change.
    fn puzzle(decisions: u8, dice: &mut Dice) -> ([u64; 2], Vec<Move>);
    /// The starts of a rush's questions, the easiest first. The dice are as for a puzzle.
    fn rush(count: usize, dice: &mut Dice) -> Vec<([u64; 2], Vec<Move>)>;
    /// At most 32 steps. Progress is stored by their places, so new ones go at the end.
    fn lesson() -> Vec<LessonStep>;
}

/// The positions on which programs are tested. A start's size is the larger of its numbers.
pub(super) trait Examiner {
    /// The largest size in a match.
    const LARGEST: u64;
    /// An exam has every position up to this size, and draws this many for each larger size.
    const EXAM_SMALL: u64;
    const EXAM_DRAWS: u32;
    /// The positions in which a start that is a trap for solutions is one for engines.
    fn around(game: Game) -> Vec<Scenario>;
    /// Every position up to a size, won or lost, smallest first.
    fn every(up_to: u64) -> impl Iterator<Item = Scenario>;
    /// About how many those are.
    fn estimate(up_to: u64) -> f64;
    /// A random start, for which [`Examiner::won_moment`] can find a position.
    fn random_start(up_to: u64, rng: &mut impl Rng) -> [u64; 2];
    fn won_moment(game: Game, rng: &mut impl Rng) -> Scenario;
}

/// The cases on which a judge's solutions are tested. No number may be above `top`.
pub(super) trait Setter {
    /// Every case up to this size is tried.
    const SMALL: u64;
    /// Up to this size nothing overflows, and nothing is too slow.
    const MEDIUM: u64;
    /// How many are drawn at random.
    const RANDOM: usize;
    /// Those with a number out of range are dropped afterwards.
    fn traps(top: u64, dice: &mut Dice) -> Vec<Case>;
    fn any(top: u64, dice: &mut Dice) -> Case;
    /// See [`weight`](super::cases::weight).
    fn weight(case: Case) -> f64;
    /// Explains a start that a judge allows and a match does not, because it has no first move.
    fn without_a_move(case: Case) -> Option<Analysis>;
}

/// The game in plain characters.
pub(super) trait Terminal {
    /// The number of a typical move.
    const EXAMPLE_MOVE: u64;
    fn title(start: [u64; 2]) -> String;
    /// A move in a few words.
    fn action(number: u64) -> String;
    /// The board on one line.
    fn line(&self) -> String;
    /// The board at full size, to show why an engine's move was not among those that win.
    fn draw(&self, f: &mut Formatter, played: Move, winning: &[Move]) -> fmt::Result;
}

/// The numbers behind a verdict, by game.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(crate) enum Reasons {
    PaintChain(RingReasons),
    Euclid(PileReasons),
}

/// For a terminal: a paragraph after a blank line, or nothing if there is nothing to show.
impl Display for Reasons {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Reasons::PaintChain(ring) => ring.fmt(f),
            Reasons::Euclid(piles) => piles.fmt(f),
        }
    }
}
