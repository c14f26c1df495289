//! Players, reports and the record of moderation, for a terminal.

use std::time::{Duration, UNIX_EPOCH};

use crate::server::moderation::Found;
use crate::server::protocol::{ActionTaken, PlayerRecord, Report};
use crate::text::printable;
use crate::tools::cli::results::table;

pub(super) fn players(Found { players, next }: &Found, with_reports: bool) -> String {
    if players.is_empty() {
        return "Nobody.\n".into();
    }
    let mut text =
        table(&["id", "name", "since", "open reports", "is", "also"], players.iter().map(row));
    if next.is_some() {
        text += "There are more; raise --limit to see them.\n";
    }
    for record in players.iter().filter(|_| with_reports) {
        text.extend(record.reports.iter().map(|own| report(record, own)));
    }
    text
}

fn row(own: &PlayerRecord) -> [String; 6] {
    let PlayerRecord { player, names, banned, muted, moderator, created_at, open_reports, .. } =
        own;
    let kind = if player.account { "account" } else { "guest" };
    let marks = [(true, kind), (*moderator, "moderator"), (*banned, "banned"), (*muted, "muted")];
    let marks = Vec::from_iter(marks.into_iter().filter_map(|(is, mark)| is.then_some(mark)));
    let others =
        Vec::from_iter(names.iter().map(String::as_str).filter(|&name| name != &*player.name));
    [
        player.id.to_string(),
        player.name.to_string(),
        time(*created_at),
        open_reports.to_string(),
        marks.join(", "),
        others.join(", "),
    ]
}

fn report(PlayerRecord { player, .. }: &PlayerRecord, own: &Report) -> String {
    let Report { at, reporter, closed, evidence, .. } = own;
    let state = if *closed { "closed" } else { "open" };
    let mut lines =
        vec![format!("{} reported {} at {} ({state})", reporter.name, player.id, time(*at))];
    lines.extend(evidence.names.iter().map(|name| format!("  name: {name}")));
    lines.extend(evidence.lines.iter().map(|line| {
        let speaker = match line.player {
            id if id == player.id => "they",
            id if id == reporter.id => "the reporter",
            _ => "another",
        };
        format!("{} {speaker} said: {}", if line.reported { '>' } else { ' ' }, line.text)
    }));
    lines.extend(evidence.note.iter().map(|note| format!("  the reporter's note: {note}")));
    lines.iter().fold("\n".into(), |text, line| text + &printable(line) + "\n")
}

pub(super) fn record(actions: &[ActionTaken]) -> String {
    let row = |own: &ActionTaken| {
        [
            time(own.at),
            own.moderator.as_ref().map_or("(operator)".into(), |by| by.name.to_string()),
            own.action.name(),
            own.player.name.to_string(),
            own.player.id.to_string(),
            own.name.clone().unwrap_or_default(),
            own.reason.clone().unwrap_or_default(),
        ]
    };
    table(&["when", "by", "action", "player", "id", "name", "reason"], actions.iter().map(row))
}

fn time(at: i64) -> String {
    // A damaged row may give a year that cannot be written.
    let at = Duration::from_millis(at.clamp(0, 250_000_000_000_000) as u64);
    httpdate::fmt_http_date(UNIX_EPOCH + at)["Mon, ".len()..].into()
}
