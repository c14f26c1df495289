//! The positions of each game's lesson, and checking a learner's play. The words are the page's.

use serde::Serialize;

use super::games::Dealer;
use super::{IllegalAt, Scenario, analyse, winner};
use crate::rules::{Game, Kind, Move, Seat, for_kind};

/// A game's lesson. Its steps are counted from 1.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema))]
pub(crate) struct Lesson {
    pub steps: Vec<LessonStep>,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema))]
#[serde(tag = "goal", rename_all = "snake_case")]
pub(crate) enum LessonStep {
    /// To be played to the end from the seat that wins.
    Win {
        game: Game,
        moves: Vec<Move>,
    },
    /// To be answered with what the position is worth.
    Value {
        game: Game,
        moves: Vec<Move>,
        #[serde(skip)]
        value: u64,
    },
    Read,
}

pub(crate) fn lesson(kind: Kind) -> Lesson {
    Lesson { steps: for_kind!(kind, B => B::lesson()) }
}

/// How far a learner has got with a position that they could win.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PlayedOut {
    Won,
    /// Their last move gave the win away.
    Slipped,
    Unfinished,
    /// The other side did not defend as the solver does, or play went on after a slip.
    Irregular,
}

/// `played` are both sides' moves after `opening`, which is legal.
pub(crate) fn play_out(
    game: Game,
    opening: &[Move],
    played: &[Move],
) -> Result<PlayedOut, IllegalAt> {
    let mut position = Scenario::new(game, opening.to_vec()).position;
    let learner = winner(&position);
    for (index, &made) in played.iter().enumerate() {
        let is_regular = winner(&position) == learner
            && (position.mover() == learner
                || defence(game, &[opening, &played[..index]].concat()) == Some(made));
        position.play(made).map_err(|cause| IllegalAt { index, cause })?;
        if !is_regular {
            return Ok(PlayedOut::Irregular);
        }
    }
    Ok(match position.turn() {
        _ if winner(&position) != learner => PlayedOut::Slipped,
        None => PlayedOut::Won,
        Some(_) => PlayedOut::Unfinished,
    })
}

/// The move that an analysis hints at, which can depend on how the position was reached.
fn defence(game: Game, moves: &[Move]) -> Option<Move> {
    analyse(game, moves).ok()?.hints.map(|hints| hints.play)
}

/// The ply at which `seat` first gave a won position away, from ply `from` on. The moves are legal.
pub(crate) fn first_slip(game: Game, moves: &[Move], from: usize, seat: Seat) -> Option<usize> {
    let mut position = game.start();
    moves.iter().enumerate().position(|(ply, &made)| {
        let had_it = ply >= from && position.mover() == seat && winner(&position) == seat;
        position.play(made).is_ok() && had_it && winner(&position) != seat
    })
}
