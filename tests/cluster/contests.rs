//! Duels and tournaments, across nodes and through faults.

use std::collections::HashMap;
use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::layout::*;
use crate::play::{Crowd, Fault, check, host_arena, tournament};
use crate::report;
use crate::support::*;

const OUTAGE: Duration = Duration::from_secs(6);

/// Plays on until another duel of every entrant is counted.
#[track_caller]
fn play_a_round(crowd: &Crowd, node: &Server, id: &Value) {
    let played = || -> HashMap<Value, u64> {
        let view = tournament(node, id);
        let duels = |own: &Value| own["won"].as_u64().unwrap() + own["lost"].as_u64().unwrap();
        let standings = view["standings"].as_array().unwrap().iter();
        standings.map(|own| (own["player"]["id"].clone(), duels(own))).collect()
    };
    let before = played();
    while played().iter().any(|(player, duels)| before[player] == *duels) {
        crowd.play(1);
        assert!(played().values().sum::<u64>() < 200, "an entrant's duels are not counted");
    }
}

fn time_left(node: &Server, id: &Value) -> Duration {
    Duration::from_millis(tournament(node, id)["remaining_ms"].as_u64().unwrap())
}

with_services! {
    fn a_duel_across_two_nodes_has_one_second_leg() {
        let cluster = Cluster::start(2);
        let players = [cluster.nodes[0].account("Ada"), cluster.nodes[1].account("Bea")];
        let terms = json!({"duel": true, "rated": true, "clock": clock(60_000, 0)});
        let mut first = Table::between(players, json!({"kind": "euclid"}), terms);
        until("it begins", || cluster.nodes[0].find(&first.id)["duel"]["secret"] == false);
        first.take_one();
        first.take_one();
        first.resign(0);

        // Both nodes have the first leg in memory, and each tries to begin the second.
        let second = first.players.each_mut().map(|player| {
            let id = player.expect(json!({"type": "paired"}))["match"].clone();
            player.expect(json!({"type": "next_leg", "match": first.id, "next": id}));
            assert_has(&player.about("join", &id), json!({"duel": {"id": first.id, "leg": 2}}));
            id
        });
        assert_eq!(second[0], second[1]);
        first.players[0].send(&json!({"type": "resign", "match": second[0]}));
        for player in &mut first.players {
            player.expect(json!({"match": second[0], "duel": {"result": {"by": "wins"}}}));
            player.ok(json!({"type": "ping"}));
            let is_repeat = |message: &&Value| message["type"] == "paired" || message["type"] == "next_leg";
            assert_eq!(player.unread.iter().find(is_repeat), None);
        }
        for node in &cluster.nodes {
            let duel = node.get(&format!("/api/duels/{}", first.id.as_str().unwrap())).json();
            let result = json!({"winner": first.players[1].id});
            assert_has(&duel, json!({"legs": [first.id, second[0]], "result": result}));
        }
        assert_eq!(cluster.database.number("SELECT count(*) FROM matches"), 2);
        assert_eq!(cluster.database.number("SELECT count(*) FROM rating_changes"), 2);
    }

    fn an_arena_outlasts_a_node_the_bus_and_the_database() {
        let mut cluster = Cluster::start(3);
        let proxy = Proxy::before(&cluster.nodes);
        let (mut host, id) = host_arena(&cluster.nodes[2], json!({"rated": true}));
        let crowd = Crowd::enter(&cluster.nodes[0], proxy.address, &id);
        host.ok(json!({"type": "begin", "tournament": id}));
        crowd.play(1);
        assert!(cluster.nodes.iter().all(|node| node.metric("lastmove_moves_total") > 0.0));

        cluster.nodes[0].kill();
        report("arena, node killed: every entrant is moving again", crowd.play(1));
        play_a_round(&crowd, &cluster.nodes[2], &id);
        cluster.nodes[0].restart();

        cluster.nats.process.kill();
        play_a_round(&crowd, &cluster.nodes[2], &id);
        cluster.nats.revive();

        let mut follower = cluster.nodes[0].socket();
        follower.ok(json!({"type": "follow", "tournament": id}));
        let (began, before) = (Instant::now(), time_left(&cluster.nodes[2], &id));
        cluster.postgres.process.kill();
        let stopped = Instant::now();
        follower.expect(json!({"type": "tournament", "outage": true}));
        sleep(OUTAGE.saturating_sub(stopped.elapsed()));
        let outage = stopped.elapsed();
        cluster.postgres.revive();
        until("every node is ready", || cluster.nodes.iter().all(|n| n.get("/readyz").status == 200));
        report("arena, PostgreSQL killed: every entrant is moving again", crowd.play(1));
        let spent = before - time_left(&cluster.nodes[2], &id);
        // One step of service time spans the outage, and a queued one may follow it.
        let in_service = began.elapsed() - outage;
        assert!(spent < in_service + Duration::from_millis(1_500), "{spent:?} of {in_service:?}");
        report("arena, PostgreSQL killed: the outage cost it", spent.saturating_sub(in_service));
        play_a_round(&crowd, &cluster.nodes[2], &id);

        cluster.nodes[0].again(&host).ok(json!({"type": "end", "tournament": id}));
        until("the arena ends", || tournament(&cluster.nodes[1], &id)["status"] == "finished");
        let transcripts = crowd.disperse();
        drop(proxy);
        assert!(!cluster.nodes[0].log().contains("panicked"));
        cluster.nodes.iter_mut().for_each(Server::kill);

        let verdict = check(&cluster.database, &transcripts);
        assert!(verdict.faults.is_empty(), "{:#?}", &verdict.faults[..verdict.faults.len().min(5)]);
        for leg in verdict.stored.values() {
            assert_eq!(leg["result"]["reason"], "last_move", "a fault decided {leg}");
        }
        assert!(verdict.stored.len() >= 24, "{} legs", verdict.stored.len());
        println!("checked: {} views of {} legs", verdict.views, verdict.stored.len());

        // The checker notices a duel that is counted twice, and one that is lost.
        cluster.database.execute(
            "UPDATE entrants SET points = points + 3, won = won + 1 WHERE number = 0;
             DELETE FROM duels WHERE id = (SELECT id FROM duels LIMIT 1)",
        );
        let faults = check(&cluster.database, &transcripts).faults;
        for fault in [Fault::WrongStanding, Fault::WrongDuel] {
            assert!(faults.iter().any(|found| found.0 == fault), "no {fault:?}");
        }
    }
}
