//! What must hold of the file readers, whatever their input.

use super::analyse::MatchFile;
use super::input::read_text;
use crate::games::judges::{Cases, Layout};
use crate::solver;

/// A judge's file gives pairs within its limits, or an error that names a line.
pub fn case_file(input: &[u8]) {
    let Ok(text) = read_text(input) else { return };
    for (needs_count, limit) in [(true, 100_000), (false, u64::MAX)] {
        match Cases::parse(&text, Layout { needs_count, is_ring: needs_count, limit }) {
            Ok(cases) => {
                assert!(cases.pairs.as_flattened().iter().all(|n| (1..=limit).contains(n)))
            }
            Err(error) => {
                let message = error.to_string();
                assert!(message.starts_with("line ") && !message.contains(char::is_control));
            }
        }
    }
}

/// A downloaded match is refused, or analysed exactly when its moves are legal.
pub fn match_file(input: &[u8]) {
    let file = read_text(input).and_then(|text| MatchFile::parse(&text));
    if let Ok(MatchFile { game, moves, .. }) = file {
        let mut position = game.start();
        let is_legal = moves.iter().all(|&made| position.play(made).is_ok());
        assert_eq!(solver::analyse(game, &moves).is_ok(), is_legal && moves.len() <= 2_000);
    }
}
