//! Clocks, absence and expiry, as the running server drives them.

use crate::support::*;

/// A match whose clocks are running, with seat 0 on turn.
pub fn running(server: &Server, initial_ms: u64, increment_ms: u64) -> Table {
    let mut table =
        Table::new(server, marathon(), json!({"clock": clock(initial_ms, increment_ms)}));
    let first = table.take_one();
    assert_has(
        &first,
        json!({"clock": {"running": null}, "countdown": {"reason": "aborted", "seat": 1}}),
    );
    let second = table.take_one();
    assert_has(&second, json!({"clock": {"running": 0}}));
    assert_eq!(second["clock"]["remaining_ms"][1], initial_ms);
    table
}

pub fn remaining(state: &Value, seat: usize) -> u64 {
    state["clock"]["remaining_ms"][seat].as_u64().unwrap()
}

fn result_of(server: &Server, id: &Value) -> Value {
    eventually("the match ends", || {
        Some(server.find(id)["result"].clone()).filter(Value::is_object)
    })
}

#[test]
fn a_move_is_charged_its_time_and_earns_the_increment() {
    let server = Server::start();
    let mut table = running(&server, 600_000, 2_000);
    server.database.pass_time(100_000);
    until("the server notices", || remaining(&server.find(&table.id), 0) <= 500_000);
    let state = table.take_one();
    assert!((470_000..=503_000).contains(&remaining(&state, 0)), "{state}");
    assert_eq!(state["clock"]["running"], 1);
}

#[test]
fn the_flag_falls_with_nobody_connected() {
    let server = Server::start();
    let id = running(&server, 5_000, 0).id;
    assert_eq!(result_of(&server, &id), json!({"winner": 1, "reason": "timeout"}));
    assert_eq!(server.find(&id)["clock"], json!({"remaining_ms": [0, 5_000], "running": null}));
    until("the match leaves memory", || server.metric("lastmove_matches") == 0.0);
}

#[test]
fn a_move_at_the_deadline_counts_or_loses_and_everyone_agrees() {
    let server = Server::start();
    race(0..12u64, |index| {
        let mut table = running(&server, 5_000, 60_000);
        let mut spectator = server.socket();
        let left = remaining(&spectator.about("watch", &table.id), 0);
        std::thread::sleep(std::time::Duration::from_millis((left + 3 * index).saturating_sub(24)));
        let reply = table.players[0].play(&table.id, 2, json!({"multiple": 1}));
        let outcome = match reply["code"].as_str() {
            None => json!({"ply": 3, "result": null, "clock": {"running": 1}}),
            Some("match_over") => json!({"ply": 2, "result": {"winner": 1, "reason": "timeout"}}),
            Some(_) => panic!("{reply}"),
        };
        assert_has(&spectator.expect(json!({"type": "state"})), outcome.clone());
        assert_has(&table.players[1].expect(json!({"type": "state"})), outcome.clone());
        assert_has(&server.find(&table.id), outcome);
    });
}

#[test]
fn an_overdue_opening_move_aborts_the_match() {
    let server = Server::start();
    let mut table = Table::new(&server, marathon(), json!({"clock": clock(60_000, 0)}));
    table.take_one();
    server.database.pass_time(32_000);
    table.players[0]
        .expect(json!({"type": "state", "result": {"winner": null, "reason": "aborted"}}));
}

#[test]
fn absence_on_ones_turn_is_counted_down_and_loses() {
    let server = Server::start();
    let Table { id, players: [mut first, mut second], .. } = running(&server, 900_000, 0);
    let counting = json!({"type": "presence", "seats": [false, true], "countdown": {"reason": "abandoned", "seat": 0}});
    first.about("unwatch", &id);
    let allowed = second.expect(counting.clone())["countdown"]["in_ms"].as_u64().unwrap();
    assert!((200_000..=300_000).contains(&allowed), "{allowed}");

    // Coming back ends the countdown, and a long think is no absence.
    first.about("join", &id);
    assert_eq!(
        second.expect(json!({"type": "presence", "seats": [true, true]})).get("countdown"),
        None
    );
    let due = || server.database.number("SELECT due_service FROM matches");
    let first_due = due();
    server.database.pass_time(310_000);
    until("the sweep has looked at the match", || due() > first_due);
    assert_eq!(server.find(&id)["status"], "playing");

    drop(first);
    second.expect(counting);
    server.database.pass_time(305_000);
    second.expect(json!({"type": "state", "result": {"winner": 1, "reason": "abandoned"}}));
}

#[test]
fn a_restart_is_charged_to_nobody() {
    let mut server = Server::start();
    let table = running(&server, 120_000, 0);
    server.kill();
    // As if the server had been down for an hour.
    server.database.execute("UPDATE service SET advanced_at = advanced_at - 3600000");
    server.restart();
    let resumed = server.again(&table.players[0]).about("join", &table.id);
    assert_has(&resumed, json!({"status": "playing", "clock": {"running": 0}}));
    assert!(remaining(&resumed, 0) > 90_000, "{resumed}");
    server.database.pass_time(130_000);
    assert_eq!(result_of(&server, &table.id)["winner"], 1);
}

#[test]
fn an_idle_server_keeps_no_time() {
    let server = Server::start();
    let mut table = running(&server, 60_000, 0);
    let time = || server.database.number("SELECT advanced_at FROM service");
    let began = time();
    until("service time advances", || time() > began);
    table.resign(0);
    until("it stands still", || {
        let before = time();
        std::thread::sleep(std::time::Duration::from_secs(1));
        time() == before
    });
}

#[test]
fn clocks_stand_still_while_only_the_log_refuses_writes() {
    let server = Server::start();
    let mut table = running(&server, 600_000, 0);
    server.database.refuse_events("true");
    assert_eq!(table.players[0].play(&table.id, 2, json!({"multiple": 1}))["code"], "unavailable");
    table.players[1].expect(json!({"type": "match", "clock": {"running": null}}));
    assert_eq!(server.get("/readyz").status, 503);
    server.database.accept_events();
    table.players[1].expect(json!({"type": "match", "ply": 2, "clock": {"running": 0}}));
    table.take_one();
}

#[test]
fn an_untimed_match_outlives_its_invitations_expiry() {
    let server = Server::start();
    let mut table = Table::new(&server, marathon(), json!({}));
    let due = || server.database.number("SELECT due_wall FROM matches");
    let invitation_expires = due();
    server.database.execute("UPDATE matches SET due_wall = 0");
    until("the sweep has put the due time off", || due() > invitation_expires);
    assert_eq!(table.take_one()["status"], "playing");
}
