//! A load test's figures, for people.

use std::fmt;

use crate::tools::remote::load::{Counts, Hop, Latency, Report};

pub(super) fn text(f: &mut fmt::Formatter, report: &Report) -> fmt::Result {
    let Report { sockets, seconds, moves, moves_per_second, matches_finished, .. } = report;
    writeln!(f, "Sockets    {sockets}")?;
    writeln!(f, "Moves      {moves_per_second:.1} a second: {moves} in {seconds:.1} s")?;
    writeln!(f, "Matches    {matches_finished} finished")?;
    if let Some(bytes) = report.follower_bytes_per_second {
        writeln!(f, "Arena      {bytes} bytes a second to each follower")?;
    }
    let states = if report.wrong_state.is_some() { "then a WRONG one" } else { "all right" };
    writeln!(f, "States     {} checked, {states}", report.states_checked)?;
    if report.abandoned.total() > 0 {
        write_counts(f, "Abandoned", &report.abandoned)?;
    }
    write_counts(f, "Refusals", &report.refusals)?;
    write_counts(f, "Dropped", &report.dropped)?;
    writeln!(f, "Stalled    {}", report.stalled)?;
    if !report.latency_ms.is_empty() {
        writeln!(f, "\nLatency in ms          count      p50      p90      p99    p99.9      max")?;
    }
    for (hop, Latency { count, p50, p90, p99, p99_9, max }) in &report.latency_ms {
        let label = match hop {
            Hop::Opponent => "Move to opponent",
            Hop::Spectator => "Move to spectator",
            Hop::Bot => "Move to bot's move",
            Hop::Pairing => "Free to paired",
            Hop::Generator => "Generator's timers",
        };
        writeln!(f, "{label:18} {count:9} {p50:8.2} {p90:8.2} {p99:8.2} {p99_9:8.2} {max:8.2}")?;
    }
    Ok(())
}

fn write_counts(f: &mut fmt::Formatter, heading: &str, counts: &Counts) -> fmt::Result {
    writeln!(f, "{heading:10} {}", counts.total())?;
    counts.0.iter().try_for_each(|(label, count)| writeln!(f, "{:10}   {count} {label}", ""))
}
