//! Games, moves and positions in plain characters.

use std::fmt::{self, Display};

use super::games::Terminal;
use crate::rules::{Game, Kind, Move, Position, for_kind, on_board};

/// The game's name and its start.
pub fn title(game: Game) -> String {
    title_of(game.kind(), game.numbers())
}

/// As [`title`], also for a start that no match allows.
pub fn title_of(kind: Kind, start: [u64; 2]) -> String {
    for_kind!(kind, B => B::title(start))
}

/// The board on one line.
pub fn line(position: &Position) -> String {
    on_board!(position.board(), board => board.line())
}

/// The board at full size after a blank line, to show why a move was not among those that win.
pub fn drawing(position: &Position, played: Move, winning: &[Move]) -> impl Display {
    fmt::from_fn(move |f| on_board!(position.board(), board => board.draw(f, played, winning)))
}

/// A move with which to show how moves are written.
pub fn example_move(kind: Kind) -> Move {
    Move::from_number(kind, for_kind!(kind, B => B::EXAMPLE_MOVE))
}

/// A move in a few words.
pub fn action(play: Move) -> String {
    for_kind!(play.kind(), B => B::action(play.number()))
}

/// Ascending moves with neighbours joined, as in "paint from 2, 7-9".
pub fn summary(moves: &[Move]) -> String {
    let runs =
        moves.chunk_by(|a, b| a.number() + 1 == b.number()).enumerate().map(|(place, run)| {
            let first = if place == 0 { action(run[0]) } else { run[0].number().to_string() };
            match run {
                [_, .., last] => format!("{first}-{}", last.number()),
                _ => first,
            }
        });
    if moves.is_empty() { "none".into() } else { runs.collect::<Vec<_>>().join(", ") }
}
