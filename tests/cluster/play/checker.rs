//! Compares all that clients sent and were shown with what the database holds.

use std::collections::{HashMap, HashSet};

use crate::layout::{Sql, node};
use crate::support::*;

/// What one client sent and was shown, over all its sockets.
#[derive(Clone, Default)]
pub struct Transcript {
    pub sent: Vec<Value>,
    pub shown: Vec<Value>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    /// A match, seat, rematch or second leg that was shown is not stored.
    LostMatch,
    /// A move that was shown is not stored at its ply.
    LostMove,
    /// A person's stored move is not one that they sent for that ply, as when one lands twice.
    UnsentMove,
    /// A result that was shown is not the stored one, or the row and the log disagree on it.
    TwoResults,
    /// A rating was changed too often, too seldom, or by other than was shown.
    WrongRating,
    /// The log has a gap, or the server cannot read it.
    BrokenLog,
    /// A duel has a leg too many or too few, or a result that does not follow from its legs.
    WrongDuel,
    /// A player's duel began before their last one had ended.
    TwoDuelsAtOnce,
    /// A standing, shown or final, is not what the stored legs add up to.
    WrongStanding,
}

#[derive(Default)]
pub struct Verdict {
    pub faults: Vec<(Fault, String)>,
    /// Every match, as the database has it.
    pub stored: HashMap<Value, Value>,
    /// How many shown views of a match were compared with it.
    pub views: usize,
}

/// Call it when no node is running, so that the database holds still.
pub fn check(database: &Database, transcripts: &[Transcript]) -> Verdict {
    // A node with nothing in memory reads the logs. It has nothing to sweep, so it adds to none.
    let sql = Sql::connect(&database.location);
    sql.run("UPDATE matches SET due_wall = NULL, due_service = NULL");
    let reader = node(database, &["--no-rate-limits"]);
    let mut verdict = Verdict::default();
    verdict.read_logs(&sql, &reader);
    for message in transcripts.iter().flat_map(|transcript| &transcript.shown) {
        let lists = ["matches", "open", "live"].iter().filter_map(|list| message[list].as_array());
        lists.flatten().chain([message]).for_each(|view| verdict.compare(view));
    }
    verdict.trace_moves(transcripts);
    verdict.audit_ratings(&sql);
    for row in sql.rows("SELECT id FROM tournaments") {
        verdict.audit_tournament(&row["id"], &reader, transcripts);
    }
    verdict
}

pub(super) fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

impl Verdict {
    pub(super) fn require(&mut self, holds: bool, fault: Fault, evidence: impl FnOnce() -> String) {
        if !holds {
            self.faults.push((fault, evidence()));
        }
    }

    fn read_logs(&mut self, sql: &Sql, reader: &Server) {
        let query = "SELECT id, status, count(body) AS events, max(events.seq) AS last
                     FROM matches FULL JOIN events ON id = match_id GROUP BY id";
        for row in sql.rows(query) {
            let view = reader.find(&row["id"]);
            let evidence = || format!("the row {row}, and the match {view}");
            let is_whole = row["events"] == row["last"] && row["last"] == view["seq"];
            self.require(is_whole, Fault::BrokenLog, evidence);
            let agree = (row["status"] == 2 || row["status"] == 3) == view["result"].is_object();
            self.require(agree, Fault::TwoResults, evidence);
            self.stored.insert(row["id"].clone(), view);
        }
    }

    fn compare(&mut self, shown: &Value) {
        if shown["match"].is_null() {
            return;
        }
        let Some(stored) = self.stored.get(&shown["match"]).cloned() else {
            return self.faults.push((Fault::LostMatch, shown.to_string()));
        };
        let evidence = || format!("shown {shown}, but stored {stored}");
        let is_kept = |shown: &Value, stored: &Value| shown.is_null() || shown == stored;
        let mut seats = items(&shown["seats"]).iter().zip(items(&stored["seats"]));
        let seated = seats.all(|(shown, stored)| is_kept(&shown["id"], &stored["id"]));
        let sequel = if shown["type"] == "next_leg" { "duel" } else { "rematch" };
        let goes_on = is_kept(&shown["next"], &stored[sequel]["next"])
            && ["duel", "rematch"]
                .iter()
                .all(|by| is_kept(&shown[by]["next"], &stored[by]["next"]));
        self.require(seated && goes_on, Fault::LostMatch, evidence);

        let Some(ply) = shown["ply"].as_u64().map(|ply| ply as usize) else { return };
        self.views += 1;
        let moves = items(&stored["moves"]);
        let kept = ply <= moves.len()
            && moves.starts_with(items(&shown["moves"]))
            && (ply == 0 || is_kept(&shown["move"], &moves[ply - 1]))
            && (ply < moves.len() || shown["position"] == stored["position"]);
        self.require(kept, Fault::LostMove, evidence);
        let is_final = shown["result"] == stored["result"] && ply == moves.len();
        self.require(shown["result"].is_null() || is_final, Fault::TwoResults, evidence);
        let duel = is_kept(&shown["duel"]["result"], &stored["duel"]["result"]);
        self.require(duel, Fault::TwoResults, evidence);
        let changes = is_kept(&shown["rating_changes"], &stored["rating_changes"]);
        self.require(changes, Fault::WrongRating, evidence);
    }

    /// Every stored move of a player who left a transcript must be in it.
    fn trace_moves(&mut self, transcripts: &[Transcript]) {
        for Transcript { sent, shown } in transcripts {
            let Some(welcome) = shown.iter().find(|message| message["type"] == "welcome") else {
                continue;
            };
            let sent = sent.iter().map(|sent| json!([sent["match"], sent["ply"], sent["move"]]));
            let sent: HashSet<_> = sent.collect();
            for (id, view) in &self.stored {
                for (ply, made) in items(&view["moves"]).iter().enumerate() {
                    let is_theirs = view["seats"][ply % 2]["id"] == welcome["player"]["id"];
                    if is_theirs && !sent.contains(&json!([id, ply, made])) {
                        self.faults.push((Fault::UnsentMove, format!("ply {ply} of {view}")));
                    }
                }
            }
        }
    }

    fn audit_ratings(&mut self, sql: &Sql) {
        let decided = |view: &&Value| {
            // A duel is rated once, by the leg that ends it.
            let contest = view.get("duel").unwrap_or(view);
            view["rated"] == true && contest["result"]["winner"].is_u64()
        };
        let due = self.stored.values().filter(decided).flat_map(|view| {
            [0, 1]
                .map(|seat| json!({"player": view["seats"][seat]["id"], "match_id": view["match"]}))
        });
        let due: HashSet<_> = due.collect();
        let made = HashSet::from_iter(sql.rows("SELECT player, match_id FROM rating_changes"));
        for odd in due.symmetric_difference(&made) {
            self.faults.push((Fault::WrongRating, format!("due or made, but not both: {odd}")));
        }
        // Each change starts where the one before ended, and the last ends at the rating.
        let unchained = "
            SELECT * FROM (
                SELECT *, row_number() OVER career AS place,
                       lag(new_value, 1, old_value) OVER career AS previous
                FROM rating_changes WINDOW career AS (PARTITION BY player, kind ORDER BY number)
            ) AS change WHERE number <> place OR old_value <> previous";
        let unexplained = "
            SELECT * FROM ratings FULL JOIN (
                SELECT DISTINCT ON (player, kind) player, kind, number, new_value
                FROM rating_changes ORDER BY player, kind, number DESC
            ) AS last USING (player, kind)
            WHERE (matches = number AND abs(value - new_value) <= 0.5) IS NOT TRUE";
        for row in [unchained, unexplained].into_iter().flat_map(|query| sql.rows(query)) {
            self.faults.push((Fault::WrongRating, row.to_string()));
        }
    }
}
