//! One node fails its players while the others keep the clocks running.

use std::time::{Duration, Instant};

use crate::layout::*;
use crate::support::*;

fn left(view: &Value) -> u64 {
    view["clock"]["remaining_ms"][0].as_u64().unwrap()
}

/// A timed match across the first two nodes, each of which knows of the other's player.
fn running(nodes: &[Server], initial_ms: u64) -> Table {
    let mut table = table_across(nodes, marathon(), json!({"clock": clock(initial_ms, 0)}));
    for player in &mut table.players {
        until("both are present", || {
            player.about("watch", &table.id)["presence"]["seats"] == json!([true, true])
        });
    }
    table.take_one();
    table.take_one();
    table
}

/// The player on turn has less time than the outage takes, and comes back through the proxy.
fn cut_one_node_off(how: &str, silent: bool, with_bus: bool) {
    let mut cluster = Cluster::start(2);
    let relay = Relay::to(cluster.postgres.address, silent);
    let location = (cluster.database.location)
        .replace(&cluster.postgres.address.to_string(), &relay.address.to_string());
    let bus = ["--nats", &cluster.nats.url()];
    let flags = if with_bus { &bus[..] } else { &[] };
    cluster.nodes.insert(0, node(&Database { location, ..cluster.database.clone() }, flags));
    let proxy = Proxy::before(&cluster.nodes);
    let Table { id, players: [mut stranded, mut opponent], .. } = running(&cluster.nodes, 30_000);
    let asked = Instant::now();
    cluster.database.pass_time(20_000);
    let before = eventually("time has passed", || {
        Some(left(&stranded.about("watch", &id))).filter(|&left| left <= 10_000)
    });

    relay.set_up(false);
    let (slack, cut) = (asked.elapsed().as_millis() as u64, Instant::now());
    let step = json!({"type": "move", "match": id, "ply": 2, "move": {"multiple": 1}});
    stranded.send(&step);
    assert_eq!(stranded.closed(), Some(1012));
    assert!(Socket::try_connect(cluster.nodes[0].address).is_none());
    let mut back = Socket::connect(proxy.address).hello(json!({"token": stranded.token}));
    println!(
        "timed: node cut off {how}: its player is on another: {} ms",
        cut.elapsed().as_millis()
    );
    // More than the player had left.
    cluster.database.pass_time(5_000);
    let charged = before.saturating_sub(left(&back.ok(step)));
    println!("timed: node cut off {how}: its player is charged: {charged} ms");
    assert!(charged <= 1_000 + slack, "{charged} ms");
    opponent.expect(json!({"type": "state", "ply": 3}));

    relay.set_up(true);
    let mut again =
        eventually("it takes sockets", || Socket::try_connect(cluster.nodes[0].address));
    assert_has(&again.about("watch", &id), json!({"ply": 3, "status": "playing"}));
}

with_services! {
    fn a_node_is_cut_off_from_postgres_in_silence() {
        cut_one_node_off("in silence", true, true);
    }

    fn a_node_is_refused_by_postgres() {
        cut_one_node_off("by refusal", false, true);
    }

    fn a_node_is_cut_off_and_has_no_bus_to_ask() {
        cut_one_node_off("with no bus", true, false);
    }

    fn a_flag_does_not_fall_on_a_player_whose_node_has_just_frozen() {
        let cluster = Cluster::start(2);
        let mut table = running(&cluster.nodes, 10_000);
        until("little time is left", || left(&table.players[0].about("watch", &table.id)) < 1_400);
        freeze(&cluster.nodes[0]);
        table.players[1].expect(json!({"type": "match", "ply": 2, "clock": {"running": null}}));
        std::thread::sleep(Duration::from_secs(1));
        let moved = cluster.nodes[1].again(&table.players[0]).play(&table.id, 2, json!({"multiple": 1}));
        assert_has(&moved, json!({"ply": 3, "result": null}));
        cluster.nodes[0].signal("CONT");
    }

    fn a_node_that_was_frozen_gives_the_time_back_although_no_other_looked() {
        let cluster = Cluster::start(2);
        let mut table = Table::new(&cluster.nodes[0], marathon(), json!({"clock": clock(600_000, 0)}));
        table.take_one();
        let began = Instant::now();
        table.take_one();
        freeze(&cluster.nodes[0]);
        std::thread::sleep(Duration::from_secs(4));
        cluster.nodes[0].signal("CONT");
        table.players[0].expect(json!({"type": "match", "ply": 2, "clock": {"running": 0}}));
        let charged = 600_000 - left(&table.take_one());
        assert!(u128::from(charged) + 3_000 < began.elapsed().as_millis(), "{charged} ms");
    }

        fn a_turn_reaches_the_inbox_of_a_player_whom_its_node_still_takes_to_be_there() {
        let mut cluster = Cluster::start(3);
        cluster.nats.process.kill();
        for comes_back in [false, true] {
            let mut table = running(&cluster.nodes, 600_000);
            let mut elsewhere = cluster.nodes[2].again(&table.players[1]);
            elsewhere.inbox();
            table.players[1].inbox();
            table.players[1].about("unwatch", &table.id);
            table.players[0].play(&table.id, 2, json!({"multiple": 1}));
            if comes_back {
                // The match comes into memory with the move in it already.
                table.players[1].about("watch", &table.id);
            }
            table.players[1].expect_inbox(&["your_turn"], &table.id);
            elsewhere.expect_inbox(&["your_turn"], &table.id);
        }
    }

    fn the_inbox_crosses_nodes_with_and_without_the_bus() {
        for with_bus in [true, false] {
            let mut cluster = Cluster::start(2);
            if !with_bus {
                cluster.nats.process.kill();
            }
            let (mut ann, mut ben) = (cluster.nodes[0].guest(), cluster.nodes[1].guest());
            let mut other_tab = cluster.nodes[0].again(&ben);
            for socket in [&mut ann, &mut ben, &mut other_tab] {
                socket.inbox();
            }
            let challenge = json!({"type": "challenge", "player": ben.id, "game": marathon(), "seat": 0});
            let id = ann.ok(challenge)["match"].clone();
            ben.expect_inbox(&["challenge"], &id);
            ann.about("unwatch", &id);
            ben.about("join", &id);
            ann.expect_inbox(&["started", "your_turn"], &id);
            ben.about("unwatch", &id);
            ann.about("join", &id);
            ann.play(&id, 0, json!({"multiple": 1}));
            let turn = ben.expect_inbox(&["your_turn"], &id);
            other_tab.expect_inbox(&["your_turn"], &id);
            other_tab.ok(json!({"type": "dismiss", "id": turn[0]["id"]}));
            ben.expect_inbox(&[], &id);
            ann.ok(json!({"type": "chat", "match": id, "text": "Your move"}));
            ann.about("resign", &id);
            ben.expect_inbox(&["chat", "ended"], &id);
            ben.about("watch", &id);
            assert_eq!(ben.about("chat_history", &id)["lines"][0]["text"], "Your move");
        }
    }
}
