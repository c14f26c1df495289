//! Things break under continuous play, and nothing that anyone saw is lost.

use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::layout::*;
use crate::play::{Crowd, Fault, Transcript, check};
use crate::report;
use crate::support::*;

/// Three nodes behind the proxy, with a crowd at play.
struct Scene {
    crowd: Crowd,
    proxy: Proxy,
    cluster: Cluster,
}

impl Scene {
    fn new() -> Self {
        let cluster = Cluster::start(3);
        let proxy = Proxy::before(&cluster.nodes);
        let crowd = Crowd::gather(&cluster.nodes[0], proxy.address);
        until("every node has players", || {
            cluster.nodes.iter().all(|node| node.metric("lastmove_sockets") > 0.0)
        });
        Self { crowd, proxy, cluster }
    }

    /// Plays on a little, and then kills every node.
    fn end(self) -> (Cluster, Vec<Transcript>) {
        let Self { crowd, proxy, mut cluster } = self;
        crowd.play(10);
        let sql = cluster.sql();
        until("a match is rated", || sql.number("SELECT count(*) FROM rating_changes") > 0);
        assert_eq!(cluster.total("lastmove_match_panics_total"), 0.0);
        let transcripts = crowd.disperse();
        drop(proxy);
        cluster.nodes.iter_mut().for_each(Server::kill);
        (cluster, transcripts)
    }

    fn assert_nothing_lost(self) {
        let (cluster, transcripts) = self.end();
        let verdict = check(&cluster.database, &transcripts);
        assert!(verdict.faults.is_empty(), "{:#?}", &verdict.faults[..verdict.faults.len().min(5)]);
        let moves: u64 = verdict.stored.values().map(|view| view["ply"].as_u64().unwrap()).sum();
        let (matches, views) = (verdict.stored.len(), verdict.views);
        assert!(views as u64 > moves);
        println!("checked: {views} views of {moves} moves in {matches} matches");
    }

    /// Leaves two bots and a running clock to the first node alone, breaks it, and times the others.
    fn break_first_node(&mut self, how: &str, fault: impl FnOnce(&mut Server)) {
        let (sql, node) = (self.cluster.sql(), &mut self.cluster.nodes[0]);
        let terms = json!({"clock": clock(5_000, 0), "private": true});
        let mut timed = Table::new(node, marathon(), terms);
        let mut host = node.guest();
        timed.take_one();
        timed.take_one();
        // The clock first waits for its player, whom the fault has cut off.
        let flag_falls = Instant::now() + Duration::from_secs(5 + 15);
        let exhibit =
            json!({"type": "exhibit", "game": {"kind": "paint_chain"}, "bots": ["easy", "easy"]});
        let bots = host.ok(exhibit)["match"].clone();

        fault(node);
        let (broken, seq) = (Instant::now(), sql.seq(&bots));
        let survivor = &self.cluster.nodes[1];
        let waits: [&(dyn Fn() -> Duration + Sync); 3] = [
            &|| self.crowd.play(2),
            &|| {
                let is_over = || survivor.find(&bots)["status"] == "finished";
                until("a bot moves", || sql.seq(&bots) > seq || is_over());
                broken.elapsed()
            },
            &|| {
                until("the flag falls", || survivor.find(&timed.id)["status"] == "finished");
                flag_falls.elapsed()
            },
        ];
        let took = race(waits, |wait| wait());
        assert_has(
            &survivor.find(&timed.id),
            json!({"result": {"winner": 1, "reason": "timeout"}}),
        );
        report(&format!("node {how}: every player is moving again"), took[0]);
        report(&format!("node {how}: its bots move"), took[1]);
        report(&format!("node {how}: its flag falls late by"), took[2]);
    }
}

/// The longest that one of some moves takes to reach the opponent.
fn slowest_of(moves: usize, table: &mut Table) -> Duration {
    let time = |_| {
        let began = Instant::now();
        table.take_one();
        began.elapsed()
    };
    (0..moves).map(time).max().unwrap()
}

/// Takes one, resending until the move is stored. One that got `unavailable` may have landed.
#[track_caller]
fn insist(player: &mut Socket, id: &Value, ply: usize) {
    let made = json!({"multiple": 1});
    until("the service takes a move", || {
        player.play(id, ply as u64, made.clone())["code"] != "unavailable"
    });
    let stored =
        eventually("the match is read", || player.about("watch", id)["moves"].as_array().cloned());
    assert_eq!(stored[ply..], [made]);
}

fn outlast_the_database(how: &str, stop: fn(&mut Postgres), resume: fn(&mut Postgres)) {
    const OUTAGE: Duration = Duration::from_secs(6);
    let mut scene = Scene::new();
    let Scene { cluster, proxy, .. } = &mut scene;
    let mut table = cluster.table(marathon(), json!({"clock": clock(600_000, 0)}));
    table.take_one();
    let clock_started = Instant::now();
    table.take_one();

    stop(&mut cluster.postgres);
    let stopped = Instant::now();
    assert_eq!(table.players[0].play(&table.id, 2, json!({"multiple": 1}))["code"], "unavailable");
    report(&format!("PostgreSQL {how}: a move gets unavailable"), stopped.elapsed());
    until("no node is ready", || cluster.nodes.iter().all(|n| n.get("/readyz").status == 503));
    report(&format!("PostgreSQL {how}: every /readyz fails"), stopped.elapsed());
    table.players[1].expect(json!({"type": "match", "ply": 2, "clock": {"running": null}}));
    assert_eq!(status(proxy.address, "/api/matches"), Some(503));
    assert_eq!(status(proxy.address, "/"), Some(200));
    sleep(OUTAGE.saturating_sub(stopped.elapsed()));

    let outage = stopped.elapsed();
    resume(&mut cluster.postgres);
    let resumed = Instant::now();
    until("every node is ready", || cluster.nodes.iter().all(|n| n.get("/readyz").status == 200));
    report(&format!("PostgreSQL {how}: every /readyz passes again"), resumed.elapsed());
    insist(&mut table.players[0], &table.id, 2);
    let state = table.players[1].expect(json!({"match": table.id, "ply": 3}));
    let charged =
        Duration::from_millis(600_000 - state["clock"]["remaining_ms"][0].as_u64().unwrap());
    // One step of service time, of at most 600 ms, spans the outage; a queued one may follow it.
    let in_service = clock_started.elapsed() - outage;
    assert!(charged < in_service + Duration::from_millis(1_500), "{charged:?} of {in_service:?}");
    report(
        &format!("PostgreSQL {how}: the outage cost the clock"),
        charged.saturating_sub(in_service),
    );
    scene.crowd.play(2);
    report(&format!("PostgreSQL {how}: every player is moving again"), resumed.elapsed());
    scene.assert_nothing_lost();
}

with_services! {
    fn a_node_is_killed() {
        let mut scene = Scene::new();
        scene.break_first_node("killed", Server::kill);
        // The last node serves everyone alone.
        scene.cluster.nodes[1].kill();
        scene.crowd.play(5);
        scene.cluster.nodes[..2].iter_mut().for_each(Server::restart);
        scene.assert_nothing_lost();
    }

    fn a_node_is_frozen_and_woken() {
        let mut scene = Scene::new();
        let mut table = scene.cluster.table(marathon(), json!({}));
        scene.break_first_node("frozen", |node| freeze(node));

        // One move waits in the frozen node's socket while its player makes another elsewhere.
        let stale = json!({"type": "move", "match": table.id, "ply": 0, "move": {"multiple": 7}});
        table.players[0].send(&with(stale, json!({"ref": "stale"})));
        let mut elsewhere = scene.cluster.nodes[2].again(&table.players[0]);
        insist(&mut elsewhere, &table.id, 0);
        scene.cluster.nodes[0].signal("CONT");
        assert_eq!(table.players[0].expect(json!({"ref": "stale"}))["type"], "error");
        table.players[0].expect(json!({"type": "state", "ply": 1, "move": {"multiple": 1}}));
        assert_eq!(scene.cluster.nodes[0].find(&table.id)["moves"], json!([{"multiple": 1}]));
        scene.assert_nothing_lost();
    }

    fn a_node_freezes_while_holding_locks() {
        let scene = Scene::new();
        let (sql, nodes) = (scene.cluster.sql(), &scene.cluster.nodes);
        let mut table = scene.cluster.table(marathon(), json!({}));
        let mut elsewhere = nodes[2].again(&table.players[0]);

        // The node's insert waits behind this one, and goes ahead when the node is already frozen.
        sql.run(&format!("BEGIN; INSERT INTO events VALUES ({}, 3, '')", literal(&table.id)));
        let waiting = "SELECT count(*) FROM pg_locks
                       WHERE NOT granted AND transactionid = xid(pg_current_xact_id())";
        let request = json!({"type": "move", "match": table.id, "ply": 0, "move": {"multiple": 7}});
        table.players[0].send(&with(request, json!({"ref": "held"})));
        until("the node waits for the lock", || sql.number(waiting) > 0);
        freeze(&nodes[0]);
        sql.run("ROLLBACK");

        let frozen = Instant::now();
        insist(&mut elsewhere, &table.id, 0);
        report("node frozen with locks: its match is free", frozen.elapsed());
        nodes[0].signal("CONT");
        assert_eq!(table.players[0].expect(json!({"ref": "held"}))["type"], "error");
        for player in &mut table.players {
            player.expect(json!({"type": "state", "ply": 1, "move": {"multiple": 1}}));
        }
        // Brief freezes catch the nodes at other points of their work.
        for node in nodes.iter().cycle().take(6) {
            freeze(node);
            sleep(Duration::from_millis(rand::random_range(50..1_500)));
            node.signal("CONT");
        }
        scene.assert_nothing_lost();
    }

    fn nats_goes_down_and_returns() {
        let mut scene = Scene::new();
        let mut table = scene.cluster.table(marathon(), json!({}));
        await_bus(&mut table);
        report("NATS up: slowest move", slowest_of(10, &mut table));

        scene.cluster.nats.process.kill();
        report("NATS down: slowest move", slowest_of(6, &mut table));
        scene.crowd.play(2);
        assert!(scene.cluster.nodes.iter().all(|node| node.get("/readyz").status == 200));
        assert!(scene.cluster.nodes[0].log().contains("lost NATS"));

        scene.cluster.nats.revive();
        let revived = Instant::now();
        await_bus(&mut table);
        report("NATS back: news crosses again", revived.elapsed());
        report("NATS back: slowest move", slowest_of(10, &mut table));
        scene.assert_nothing_lost();
    }

    fn postgres_is_killed_and_restarted() {
        outlast_the_database("killed", |postgres| postgres.process.kill(), Postgres::revive);
    }

    fn postgres_is_frozen_and_woken() {
        let wake = |postgres: &mut Postgres| postgres.process.signal("CONT");
        outlast_the_database("frozen", |postgres| postgres.process.freeze(), wake);
    }

    fn the_nodes_restart_in_turn() {
        let mut scene = Scene::new();
        let mut seen_draining = 0;
        for node in &mut scene.cluster.nodes {
            let mut client = node.guest();
            node.signal("TERM");
            assert_eq!(client.closed(), Some(1012));
            // On a slow machine the node may already have stopped listening.
            let readiness = status(node.address, "/readyz");
            assert!(matches!(readiness, Some(503) | None), "{readiness:?}");
            seen_draining += usize::from(readiness.is_some());
            report("node stopping: every player is moving again", scene.crowd.play(2));
            drop(client);
            assert!(node.wait().success());
            assert_eq!(status(scene.proxy.address, "/api/matches"), Some(200));
            node.restart();
        }
        assert!(seen_draining > 0);
        scene.assert_nothing_lost();
    }

    fn the_checker_finds_each_kind_of_damage() {
        let scene = Scene::new();
        scene.crowd.play(15);
        let (cluster, mut transcripts) = scene.end();
        let (sql, clean) = (cluster.sql(), check(&cluster.database, &transcripts));
        assert_eq!(clean.faults, []);
        let is_won = |view: &&Value| view["result"]["reason"] == "last_move";
        let mut won = Vec::from_iter(transcripts.iter().flat_map(|t| &t.shown).filter(is_won));
        won.sort_by_key(|view| view["match"].as_str());
        won.dedup_by_key(|view| view["match"].as_str());
        let [cut, beheaded, erased, forged] = [0, 1, 2, 3].map(|n| won[n].clone());

        let delete = |view: &Value, which: &str| {
            let id = literal(&view["match"]);
            sql.run(&format!("DELETE FROM events WHERE match_id = {id} AND {which}"));
        };
        delete(&cut, &format!("seq >= {}", cut["seq"]));
        delete(&beheaded, "seq = 1");
        delete(&erased, "true");
        sql.run(&format!("DELETE FROM matches WHERE id = {}", literal(&erased["match"])));
        sql.run("UPDATE ratings SET matches = matches + 1, value = value + 20");
        let timeout = json!({"result": {"winner": 0, "reason": "timeout"}});
        transcripts[0].shown.push(with(forged.clone(), timeout));
        // As if the server had applied a move at a ply that it was not sent for.
        transcripts[0].sent.retain(|request| request["ply"].as_u64().is_none_or(|ply| ply > 1));

        let faults = check(&cluster.database, &transcripts).faults;
        for (fault, view) in [
            (Fault::LostMove, cut),
            (Fault::BrokenLog, beheaded),
            (Fault::LostMatch, erased),
            (Fault::TwoResults, forged),
            (Fault::WrongRating, Value::Null),
            (Fault::UnsentMove, Value::Null),
        ] {
            let id = view["match"].as_str().unwrap_or_default();
            let is_found = faults.iter().any(|found| found.0 == fault && found.1.contains(id));
            assert!(is_found, "no {fault:?} in {id}");
        }
    }
}
