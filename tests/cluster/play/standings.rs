//! Works out a finished tournament of Euclid from its stored legs alone: their seats, moves, clocks
//! and winners. Whatever the server says of its duels and standings is held against that.

use std::cmp::{Ordering, Reverse};
use std::collections::{HashMap, HashSet};

use super::checker::{Fault, Transcript, Verdict, items};
use super::tournament;
use crate::support::*;

/// A duel's legs, in order.
type Duel = Vec<Value>;

const FIGURES: [&str; 7] =
    ["points", "won", "lost", "legs_played", "legs_won", "thrown", "time_ms"];

fn number(value: &Value) -> i64 {
    value.as_i64().unwrap_or_else(|| panic!("not a number: {value}"))
}

fn players(leg: &Value) -> [&Value; 2] {
    [0, 1].map(|seat| &leg["seats"][seat]["id"])
}

fn seat(leg: &Value, player: &Value) -> usize {
    usize::from(players(leg)[1] == player)
}

/// The player in the seat that a result names, or null.
fn named<'a>(leg: &'a Value, result: &Value) -> &'a Value {
    result["winner"].as_u64().map_or(&Value::Null, |seat| players(leg)[seat as usize])
}

fn leg_winner(leg: &Value) -> &Value {
    named(leg, &leg["result"])
}

/// The clocks have no increment.
fn thought(leg: &Value, player: &Value) -> i64 {
    let left = &leg["clock"]["remaining_ms"][seat(leg, player)];
    number(&leg["time_control"]["initial_ms"]) - number(left)
}

fn mover_wins([a, b]: [i64; 2]) -> bool {
    let (large, small) = (a.max(b), a.min(b));
    small > 0 && (large == small || large >= 2 * small || !mover_wins([large - small, small]))
}

fn thrown(leg: &Value, player: &Value) -> i64 {
    let (mut piles, mut thrown) = ([0, 1].map(|pile| number(&leg["game"]["piles"][pile])), 0);
    for (ply, made) in items(&leg["moves"]).iter().enumerate() {
        let had_it = ply % 2 == seat(leg, player) && mover_wins(piles);
        piles.sort();
        piles[1] -= piles[0] * number(&made["multiple"]);
        thrown += i64::from(had_it && mover_wins(piles));
    }
    thrown
}

fn stored_winner(duel: &Duel) -> &Value {
    let last = duel.last().unwrap();
    named(last, &last["duel"]["result"])
}

fn winner(duel: &Duel) -> &Value {
    let (first, last) = (&duel[0], duel.last().unwrap());
    if last["result"]["reason"] == "abandoned" || leg_winner(first) == leg_winner(last) {
        return leg_winner(last);
    }
    match thought(first, leg_winner(first)).cmp(&thought(last, leg_winner(last))) {
        Ordering::Less => leg_winner(first),
        Ordering::Greater => leg_winner(last),
        // It was drawn by lot.
        Ordering::Equal => stored_winner(duel),
    }
}

fn is_played_out(leg: &Value) -> bool {
    leg["result"]["reason"] != "abandoned"
}

fn has_moved(leg: &Value, player: &Value) -> bool {
    (0..items(&leg["moves"]).len()).any(|ply| ply % 2 == seat(leg, player))
}

/// Of a first leg, the server keeps only who won it and who threw it away.
fn has_tried(duel: &Duel, player: &Value) -> bool {
    let (last, before) = duel.split_last().unwrap();
    has_moved(last, player)
        || before.iter().any(|leg| leg_winner(leg) == player || thrown(leg, player) > 0)
}

/// What these duels give a player, in the order of `FIGURES`.
fn add_up(duels: &[&Duel], player: &Value) -> [i64; 7] {
    duels.iter().fold([0; 7], |sum, duel| {
        let won = i64::from(winner(duel) == player);
        let count = |is: &dyn Fn(&Value) -> bool| duel.iter().filter(|leg| is(leg)).count() as i64;
        let played = count(&|leg| is_played_out(leg) || has_moved(leg, player));
        let legs = count(&|leg| is_played_out(leg) && leg_winner(leg) == player);
        let [thrown, time] =
            [thrown, thought].map(|of| duel.iter().map(|leg| of(leg, player)).sum());
        let more = [if won == 1 { 3 } else { legs }, won, 1 - won, played, legs, thrown, time];
        std::array::from_fn(|figure| sum[figure] + more[figure])
    })
}

impl Verdict {
    pub(super) fn audit_tournament(&mut self, id: &Value, reader: &Server, seen: &[Transcript]) {
        let duels = self.duels(id);
        let mut careers: HashMap<_, Vec<_>> = HashMap::new();
        for duel in &duels {
            for player in players(&duel[0]) {
                let career = careers.entry(player).or_default();
                let last_leg = career.last().and_then(|&before: &&Duel| before.last());
                let is_free = last_leg
                    .is_none_or(|leg| number(&leg["ended_at"]) <= number(&duel[0]["created_at"]));
                self.require(is_free, Fault::TwoDuelsAtOnce, || format!("{last_leg:?}, {duel:?}"));
                career.push(duel);
            }
        }
        let career = |player: &Value| careers.get(player).map_or(&[][..], Vec::as_slice);

        // At every moment a standing is the sum of that player's first so many duels.
        let end = tournament(reader, id);
        let shown = seen.iter().flat_map(|transcript| &transcript.shown);
        for view in shown.filter(|view| view["tournament"] == *id).chain([&end]) {
            let mut order = Vec::new();
            for (place, standing) in (1..).zip(items(&view["standings"])) {
                let figures = FIGURES.map(|name| number(&standing[name]));
                let ([points, won, lost, played, legs, thrown, time], player) =
                    (figures, &standing["player"]["id"]);
                let counted = match view["status"] == "finished" {
                    true => Some(career(player)),
                    false => career(player).get(..(won + lost) as usize),
                };
                let due = counted.map(|duels| add_up(duels, player));
                let for_each_leg = |total: i64| (total << 20).checked_div(played).unwrap_or(0);
                let moved = counted.into_iter().flatten().any(|duel| has_tried(duel, player));
                let merit = Reverse((points, played > 0, legs, moved));
                let key = (merit, for_each_leg(thrown), for_each_leg(time));
                let level = order.iter().position(|other| *other == key);
                let rank = level.filter(|_| view["status"] != "waiting").map_or(place, |at| at + 1);
                let fits = due == Some(figures) && standing["rank"] == rank;
                self.require(fits, Fault::WrongStanding, || format!("{standing}, but {due:?}"));
                order.push(key);
            }
            self.require(order.is_sorted(), Fault::WrongStanding, || format!("unsorted: {view}"));
        }
        let ranked = Vec::from_iter(items(&end["standings"]).iter().map(|s| &s["player"]["id"]));
        let is_whole = end["status"] == "finished" && careers.keys().all(|p| ranked.contains(p));
        self.require(is_whole, Fault::WrongStanding, || format!("incomplete: {end}"));

        let page = reader.get(&format!("/api/tournaments/{}/duels", id.as_str().unwrap())).json();
        let listed = items(&page["duels"]).iter();
        let listed = listed.map(|duel| json!([duel["legs"], duel["result"]["winner"]]));
        let played = duels.iter().map(|duel| {
            json!([Value::from_iter(duel.iter().map(|leg| leg["match"].clone())), winner(duel)])
        });
        let (listed, played): (HashSet<_>, HashSet<_>) = (listed.collect(), played.collect());
        for odd in listed.symmetric_difference(&played) {
            self.faults.push((Fault::WrongDuel, format!("listed or played, but not both: {odd}")));
        }
    }

    /// The tournament's duels that have ended, the oldest first.
    fn duels(&mut self, tournament: &Value) -> Vec<Duel> {
        let mut by_id: HashMap<_, Duel> = HashMap::new();
        for leg in self.stored.values().filter(|view| view["duel"]["tournament"] == *tournament) {
            by_id.entry(leg["duel"]["id"].clone()).or_default().push(leg.clone());
        }
        let mut duels = Vec::from_iter(by_id.into_values());
        duels.retain_mut(|duel| {
            duel.sort_by_key(|leg| number(&leg["duel"]["leg"]));
            let is_whole = match &duel[..] {
                [only] => only["duel"]["leg"] == 1 && only["result"]["reason"] == "abandoned",
                [first, second] => {
                    first["duel"]["next"] == second["match"]
                        && second["result"].is_object()
                        && players(first).iter().all(|own| players(second).contains(own))
                }
                _ => false,
            };
            let fits = is_whole && winner(duel) == stored_winner(duel);
            self.require(fits, Fault::WrongDuel, || json!(duel).to_string());
            is_whole
        });
        duels.sort_by_key(|duel| number(&duel[0]["created_at"]));
        duels
    }
}
