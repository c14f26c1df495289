//! The orders and filters of lists, in every scope.

use crate::support::*;

/// Times are in milliseconds, and ids from one millisecond are in no particular order.
fn tick() {
    std::thread::sleep(std::time::Duration::from_millis(2));
}

/// Every match of a list, by following its cursor.
fn all_of(mut page: impl FnMut(Option<&str>) -> Value) -> Vec<Value> {
    let (mut ids, mut found) = (Vec::new(), page(None));
    loop {
        ids.extend(found["matches"].as_array().unwrap().iter().map(|view| view["match"].clone()));
        let Some(next) = found["next"].as_str() else { return ids };
        found = page(Some(next));
    }
}

fn listed(server: &Server, query: &str) -> Vec<Value> {
    all_of(|cursor| {
        let cursor = cursor.map(|cursor| format!("&cursor={cursor}")).unwrap_or_default();
        let page = server.get(&format!("/api/matches?limit=2&{query}{cursor}")).json();
        assert_fits("MatchPage", &page);
        page
    })
}

#[test]
fn every_list_can_be_ordered_by_ending_and_leave_out_what_never_started() {
    let server = Server::start();
    let mut player = server.guest();
    let mut create = |terms| {
        tick();
        player.create(marathon(), with(json!({"seat": 0}), terms))["match"].clone()
    };
    let [long, short, playing] = [(); 3].map(|()| create(json!({"bot": "easy"})));
    let private = create(json!({"bot": "easy", "private": true}));
    let waiting = create(json!({}));
    let cancelled = Vec::from_iter((0..25).map(|_| create(json!({}))));
    for id in [&short, &private, &long].into_iter().chain(&cancelled) {
        tick();
        player.about("resign", id);
    }
    let cancelled = Vec::from_iter(cancelled.into_iter().rev());
    let own_id = player.id.as_str().unwrap().to_owned();
    let with_cancelled =
        |rest: &[&Value]| json!(Vec::from_iter(cancelled.iter().chain(rest.iter().copied())));

    for scope in [String::new(), format!("player={own_id}&")] {
        let list = |query: &str| json!(listed(&server, &format!("{scope}{query}")));
        assert_eq!(list("status=finished&started=true&order=ended"), json!([long, short]));
        assert_eq!(list("order=ended"), with_cancelled(&[&long, &short]));
        assert_eq!(list("started=true"), json!([playing, short, long]));
        assert_eq!(list("started=false"), with_cancelled(&[&waiting]));
        assert_eq!(list("status=finished"), with_cancelled(&[&short, &long]));
    }
    let just_finished = json!([long, private, short]);
    let mut own = |fields: Value| {
        json!(all_of(|cursor| player
            .ok(with(json!({"type": "my_matches", "cursor": cursor}), fields.clone()))))
    };
    assert_eq!(own(json!({"started": true, "order": "ended"})), just_finished);
    assert_eq!(own(json!({"order": "ended"})), with_cancelled(&[&long, &private, &short]));
    assert_eq!(own(json!({"finished": true})), with_cancelled(&[&private, &short, &long]));
    assert_eq!(own(json!({})), json!([waiting, playing]));

    let ended_at = |id| server.find(id)["ended_at"].as_i64();
    assert!(ended_at(&long) > ended_at(&short) && ended_at(&playing).is_none());
}

#[test]
fn a_match_moves_from_list_to_list_for_both_of_its_players() {
    let server = Server::start();
    let mut table = Table::new(&server, euclid(1, 1), json!({}));
    let assert_only_in = |table: &Table, own: &str| {
        for player in table.players.iter().map(|player| player.id.as_str().unwrap()) {
            for status in ["waiting", "playing", "finished"] {
                let found = listed(&server, &format!("player={player}&status={status}"));
                assert_eq!(found.contains(&table.id), status == own, "{status}");
            }
        }
    };
    assert_only_in(&table, "playing");
    table.take_one();
    assert_only_in(&table, "finished");
}

#[test]
fn an_order_that_cannot_be_followed_is_refused() {
    let server = Server::start();
    let id_cursor = format!("order=ended&cursor={}", "0".repeat(32));
    for (query, says) in [
        ("order=ended&status=playing", "Only finished"),
        ("order=best", "order"),
        (&id_cursor, "`cursor`"),
    ] {
        let refusal = server.get(&format!("/api/matches?{query}")).json();
        assert!(refusal["message"].as_str().unwrap().contains(says), "{refusal}");
    }
    let unfinished = json!({"type": "my_matches", "finished": false, "order": "ended"});
    server.guest().refused(unfinished, "bad_message");
}
