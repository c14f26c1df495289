//! The solver against a search that shares none of its code or theory.

mod bots;
mod deals;
mod exhaustive;
mod lessons;
mod puzzles;
mod questions;
mod scenarios;
mod search;
mod tables;
mod wording;

use crate::rules::{Game, Move, Position};

fn after(game: Game, moves: &[Move]) -> Position {
    let mut position = game.start();
    moves.iter().for_each(|&play| position.play(play).unwrap());
    position
}
