//! An analysis as text.

use std::io::{self, Write};

use super::MatchFile;
use crate::rules::Seat;
use crate::solver::terminal::{action, line, summary, title};
use crate::solver::{Analysis, Verdict};
use crate::text::printable;

pub(super) fn write(
    out: &mut impl Write,
    played: &MatchFile,
    analysis: &Analysis,
) -> io::Result<()> {
    heading(out, played)?;
    review(out, analysis)?;
    position(out, analysis)?;
    write!(out, "{}", analysis.reasons)?;
    writeln!(out, "\n{}", analysis.explanation)?;
    if let Some(hints) = &analysis.hints {
        writeln!(out, "\nHints")?;
        for (number, step) in (1..).zip(&hints.steps) {
            writeln!(out, "  {number}. {step}")?;
        }
    }
    Ok(())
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
    writeln!(out, "\n{}", line(&analysis.position))?;
    let winner = analysis.winner.index();
    match analysis.turn.map(Seat::index) {
        None => writeln!(out, "Seat {winner} made the last move and won."),
        Some(turn) => {
            writeln!(out, "Seat {turn} is to move. Seat {winner} wins with perfect play.")?;
            writeln!(out, "Winning moves: {}", summary(&analysis.winning_moves))
        }
    }
}
