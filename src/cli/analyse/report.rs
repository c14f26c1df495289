//! An analysis as text.

use std::io::{self, Write};

use super::MatchFile;
use crate::programs::text::printable;
use crate::rules::{Board, Game, Kind, Move, Seat, times};
use crate::solver::{Analysis, Reasons, Verdict};

pub(super) fn write(
    out: &mut impl Write,
    played: &MatchFile,
    analysis: &Analysis,
) -> io::Result<()> {
    heading(out, played)?;
    review(out, analysis)?;
    position(out, analysis)?;
    reasons(out, analysis)?;
    writeln!(out, "\n{}", analysis.explanation)?;
    if let Some(hints) = &analysis.hints {
        writeln!(out, "\nHints")?;
        for (number, step) in (1..).zip(&hints.steps) {
            writeln!(out, "  {number}. {step}")?;
        }
    }
    Ok(())
}

pub fn title(game: Game) -> String {
    match (game.kind(), game.numbers()) {
        (Kind::PaintChain, [beads, paint]) => {
            format!("Paint Chain: a ring of {beads}, painting {paint} a move")
        }
        (Kind::Euclid, [first, second]) => format!("Euclid: piles of {first} and {second}"),
    }
}

fn heading(out: &mut impl Write, played: &MatchFile) -> io::Result<()> {
    writeln!(out, "{}", title(played.game))?;
    for (seat, player) in played.seats.iter().enumerate() {
        if let Some(player) = player {
            writeln!(out, "Seat {seat}: {}", printable(&player.name))?;
        }
    }
    if let Some(result) = &played.result {
        let winner = result.winner.map_or("nobody".into(), |seat| format!("seat {}", seat.index()));
        writeln!(out, "Result: {winner} won ({})", result.how())?;
    }
    Ok(())
}

fn review(out: &mut impl Write, analysis: &Analysis) -> io::Result<()> {
    let Some(width) = analysis.review.iter().map(|entry| action(entry.play).len()).max() else {
        return Ok(());
    };
    writeln!(out, "\nMove  Seat  {:width$}  Verdict       Why", "Played")?;
    for (number, entry) in (1..).zip(&analysis.review) {
        let verdict = match entry.verdict {
            Verdict::Forced => "forced",
            Verdict::KeptTheWin => "kept the win",
            Verdict::GaveItAway => "GAVE IT AWAY",
            Verdict::AlreadyLost => "already lost",
        };
        let (seat, played) = (entry.seat.index(), action(entry.play));
        writeln!(out, "{number:>4}  {seat:>4}  {played:width$}  {verdict:12}  {}", entry.reason)?;
    }
    Ok(())
}

fn position(out: &mut impl Write, analysis: &Analysis) -> io::Result<()> {
    match analysis.position.board() {
        Board::Ring(ring) => writeln!(out, "\nRing: {}", ring.as_str())?,
        Board::Piles(piles) => {
            writeln!(out, "\nPiles: {} and {}", piles.sizes()[0], piles.sizes()[1])?
        }
    }
    let winner = analysis.winner.index();
    match analysis.turn.map(Seat::index) {
        None => writeln!(out, "Seat {winner} made the last move and won."),
        Some(turn) => {
            writeln!(out, "Seat {turn} is to move. Seat {winner} wins with perfect play.")?;
            writeln!(out, "Winning moves: {}", summary(&analysis.winning_moves))
        }
    }
}

pub fn reasons(out: &mut impl Write, analysis: &Analysis) -> io::Result<()> {
    match &analysis.reasons {
        Reasons::PaintChain(ring) => {
            let Some(all_bits) = ring.rows.iter().map(|row| row.value).reduce(|a, b| a | b) else {
                return Ok(());
            };
            let bits = format!("{all_bits:b}").len();
            writeln!(out, "\nFrom bead  Length  Value  Binary")?;
            for row in &ring.rows {
                let value = row.value;
                writeln!(out, "{:>9}  {:>6}  {value:>5}  {value:0bits$b}", row.start, row.length)?;
            }
            writeln!(out, "{:>17}  {xor:>5}  {xor:0bits$b}", "xor", xor = ring.xor)
        }
        Reasons::Euclid(piles) => {
            let (Some(ratio), Some(controller)) = (piles.ratio, piles.controller) else {
                return Ok(());
            };
            let side = if piles.above_golden_ratio { "above" } else { "below" };
            writeln!(out, "\nRatio: {ratio:.3}, {side} the golden ratio")?;
            writeln!(
                out,
                "Forced moves until seat {} takes control: {}",
                controller.index(),
                piles.forced_run
            )
        }
    }
}

pub fn action(play: Move) -> String {
    match play {
        Move::Paint { start } => format!("paint from {start}"),
        Move::Take { multiple } => format!("take {}", times(multiple)),
    }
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
