//! Everything that works on one node works between nodes.

use std::collections::HashMap;

use crate::layout::*;
use crate::support::*;

with_services! {
    fn players_and_a_spectator_on_three_nodes_share_a_match() {
        let cluster = Cluster::start(3);
        let mut table = cluster.table(euclid(25, 7), json!({}));
        let mut spectator = cluster.nodes[2].socket().hello(json!({"name": "Wanda"}));
        spectator.about("watch", &table.id);
        let everyone = json!({"type": "presence", "seats": [true, true], "spectators": 1});
        table.players.iter_mut().for_each(|player| drop(player.expect(everyone.clone())));
        await_bus(&mut table);

        for multiple in [2, 1, 1, 1, 3] {
            table.play(json!({"multiple": multiple}));
            spectator.expect(json!({"type": "state", "ply": table.ply, "move": {"multiple": multiple}}));
        }
        for node in &cluster.nodes {
            assert_eq!(node.find(&table.id)["result"], json!({"winner": 0, "reason": "last_move"}));
        }
        spectator.ok(json!({"type": "chat", "match": table.id, "text": "Well played"}));
        table.players[0].expect(json!({"type": "chat", "text": "Well played", "from": {"name": "Wanda"}}));

        let [mut stayer, leaver] = table.players;
        stayer.unread.clear();
        drop(leaver);
        stayer.expect(json!({"type": "presence", "seats": [true, false]}));
    }

    fn a_player_on_a_dead_node_is_absent_and_forfeits() {
        let mut cluster = Cluster::start(2);
        let mut table = cluster.table(marathon(), json!({"clock": clock(600_000, 0)}));
        table.take_one();
        table.take_one();
        until("both are present", || {
            table.players[1].about("watch", &table.id)["presence"]["seats"] == json!([true, true])
        });
        table.players[1].unread.clear();
        cluster.nodes[0].kill();
        let countdown = json!({"reason": "abandoned", "seat": 0});
        table.players[1].expect(json!({"type": "presence", "seats": [false, true], "countdown": countdown}));
        cluster.database.pass_time(15_000 + 300_000);
        table.players[1].expect(json!({"result": {"winner": 1, "reason": "abandoned"}}));
    }

    fn bots_and_clocks_act_once_however_many_nodes_follow() {
        let cluster = Cluster::start(3);
        let mut player = cluster.nodes[0].guest();
        let terms = json!({"bot": "perfect", "seat": 0, "clock": clock(600_000, 0)});
        let id = player.create(ring(41, 1), terms)["match"].clone();
        let mut sockets = Vec::from_iter(cluster.nodes.iter().map(|node| node.again(&player)));
        let mut ring = sockets.iter_mut().map(|socket| socket.about("join", &id)).last().unwrap();
        for turn in 0..12 {
            let start = ring["position"]["ring"].as_str().unwrap().find('.');
            assert_eq!(sockets[turn as usize % 3].play(&id, 2 * turn, json!({"start": start}))["type"], "state");
            let answer = json!({"type": "state", "ply": 2 * turn + 2});
            let seen = Vec::from_iter(sockets.iter_mut().map(|socket| socket.expect(answer.clone())));
            assert!(seen.iter().all(|state| state["move"] == seen[0]["move"]));
            ring = seen[0].clone();
        }
        cluster.database.pass_time(602_000);
        for socket in &mut sockets {
            socket.expect(json!({"seq": 26, "result": {"winner": 1, "reason": "timeout"}}));
        }
        assert_eq!(cluster.sql().seq(&id), 26);
    }

    fn races_through_different_nodes_have_one_winner() {
        let cluster = Cluster::start(3);
        let (sql, mut host) = (cluster.sql(), cluster.nodes[0].guest());
        let mut rivals = Vec::from_iter(cluster.nodes.iter().cycle().take(6).map(Server::guest));
        let mut tabs = Vec::from_iter(cluster.nodes.iter().map(|node| node.again(&host)));
        let count = |replies: &[Value], key, value| replies.iter().filter(|r| r[key] == value).count();
        for round in 0..10 {
            let terms = json!({"seat": 0, "key": format!("round {round}")});
            let made = race(&mut tabs, |tab| tab.create(marathon(), terms.clone())["match"].clone());
            let id = &made[0];
            assert!(made.iter().all(|other| other == id), "one key made {made:?}");

            let joins = race(&mut rivals, |rival| rival.about("join", id));
            assert_eq!((count(&joins, "type", "match"), count(&joins, "code", "match_full")), (1, 5));
            let opponent = &mut rivals[joins.iter().position(|reply| reply["you"] == 1).unwrap()];

            let moves = race(tabs.iter_mut().zip(1..), |(tab, n)| tab.play(id, 0, json!({"multiple": n})));
            assert_eq!((count(&moves, "type", "state"), count(&moves, "code", "stale_ply")), (1, 2));

            let ends = race([&mut tabs[round % 3], opponent], |seat| seat.about("resign", id));
            assert_eq!((count(&ends, "type", "state"), count(&ends, "code", "match_over")), (1, 1));

            let next = race([&mut tabs[round % 3], opponent], |seat| {
                let offer = seat.about("rematch", id);
                seat.unread.push_front(offer);
                let agreed = json!({"type": "rematch", "match": id});
                eventually("a rematch", || seat.expect(agreed.clone())["next"].as_str().map(Value::from))
            });
            assert_eq!(next[0], next[1]);
            assert_has(&host.about("join", &next[0]), json!({"you": 1, "previous": id}));
            assert_eq!(sql.number("SELECT count(*) FROM matches"), 2 * (round as i64 + 1));
        }
    }

    fn seekers_on_every_node_are_paired_once_each() {
        let cluster = Cluster::start(3);
        let seekers = Vec::from_iter(cluster.nodes.iter().cycle().take(24).map(Server::guest));
        let seats = race(seekers, |mut seeker| {
            seeker.ok(json!({"type": "seek", "game": {"kind": "euclid"}}));
            let id = seeker.expect(json!({"type": "paired"}))["match"].clone();
            (seeker.about("join", &id)["you"].as_u64().unwrap(), id)
        });
        let mut matches = HashMap::<Value, [u32; 2]>::new();
        for (seat, id) in seats {
            matches.entry(id).or_default()[seat as usize] += 1;
        }
        assert!(matches.values().all(|seats| *seats == [1, 1]), "{matches:?}");
        assert_eq!(cluster.database.number("SELECT count(*) FROM matches"), 12);
        until("no seek is left", || cluster.database.number("SELECT count(*) FROM seeks") == 0);
    }

    fn the_lobby_shows_other_nodes_while_they_live() {
        let mut cluster = Cluster::start(3);
        let mut visitor = cluster.nodes[2].socket();
        visitor.ok(json!({"type": "lobby"}));
        let (mut host, mut seeker) = (cluster.nodes[0].guest(), cluster.nodes[0].guest());
        let open = host.create(marathon(), json!({}))["match"].clone();
        seeker.ok(json!({"type": "seek", "game": {"kind": "euclid"}}));
        let mut engine = cluster.nodes[0].socket().hello(json!({"engine": true, "name": "Robby"}));
        engine.ok(json!({"type": "reside", "game": {"kind": "euclid"}}));
        let engines = json!([{"player": {"id": engine.id, "name": "Robby"}, "kind": "euclid"}]);
        let mut table = cluster.table(marathon(), json!({}));
        table.take_one();
        let live = json!([{"match": table.id, "ply": 1}]);
        visitor.expect(json!({"open": [{"match": open}], "live": live, "seeks": [{"players": 1}], "engines": engines}));

        visitor.unread.clear();
        cluster.nodes[0].kill();
        visitor.expect(json!({"open": [], "live": live, "seeks": [], "engines": []}));
        let mut late = cluster.nodes[1].guest();
        late.ok(json!({"type": "seek", "game": {"kind": "euclid"}}));
        assert_eq!(cluster.database.number("SELECT count(*) FROM matches"), 2);
    }

    fn an_account_is_the_same_on_every_node() {
        let cluster = Cluster::start(3);
        let credentials = json!({"name": "Ada", "password": Socket::PASSWORD});
        let register = with(json!({"type": "register"}), credentials.clone());
        let claims = race(&cluster.nodes, |node| node.guest().ask(register.clone()));
        assert_eq!(claims.iter().filter(|reply| reply["type"] == "welcome").count(), 1);

        let sign_in = |node: &Server| {
            let reply = node.socket().ok(with(json!({"type": "sign_in"}), credentials.clone()));
            node.socket().hello(json!({"token": reply["token"]}))
        };
        let [mut first, mut second, mut third] = [0, 1, 2].map(|n| sign_in(&cluster.nodes[n]));
        first.ok(json!({"type": "rename", "name": "Augusta"}));
        second.expect(json!({"type": "welcome", "player": {"id": first.id, "name": "Augusta"}}));

        third.ok(json!({"type": "sign_out", "everywhere": true}));
        for socket in [&mut first, &mut second] {
            socket.expect(json!({"type": "signed_out"}));
            assert_eq!(socket.closed(), Some(1000));
        }
        cluster.nodes[1].socket().refused(json!({"type": "hello", "token": first.token}), "bad_token");
    }

    fn matches_that_end_together_on_different_nodes_are_each_rated() {
        let cluster = Cluster::start(3);
        let accounts = [cluster.nodes[0].account("Ada"), cluster.nodes[1].account("Bea")];
        let tables = (0..6).map(|n| {
            let players = [0, 1].map(|who| cluster.nodes[(n + who) % 3].again(&accounts[who]));
            let mut table = Table::between(players, json!({"kind": "euclid"}), json!({"rated": true}));
            table.take_one();
            table.take_one();
            table
        });
        race(Vec::from_iter(tables), |mut table| {
            let end = table.resign(0);
            assert!(end["rating_changes"][0].as_i64().unwrap() < 0, "{end}");
            table.players[1].expect(json!({"type": "state", "rating_changes": end["rating_changes"]}));
        });
        for node in &cluster.nodes {
            let leaders = json!({"leaders": [{"matches": 6}, {"matches": 6}]});
            assert_has(&node.get("/api/leaderboard/euclid").json(), leaders);
        }
    }

    fn a_node_hears_only_of_the_matches_that_it_follows() {
        let cluster = Cluster::start(3);
        let heard = || cluster.nodes[2].metric("lastmove_bus_received_total");
        let mut bystanders = Table::new(&cluster.nodes[2], marathon(), json!({}));
        let mut table = cluster.table(marathon(), json!({}));
        let play = |table: &mut Table| (0..20).for_each(|_| drop(table.take_one()));
        await_bus(&mut table);
        // Every node is told of a player who is wanted and not known to be there.
        table.players.iter_mut().for_each(|player| until("both are known to be there", || {
            player.about("watch", &table.id)["presence"]["seats"] == json!([true, true])
        }));
        let at_first = heard();
        play(&mut table);
        bystanders.take_one();
        assert_eq!(heard(), at_first);

        bystanders.players[0].about("watch", &table.id);
        until("the node hears of moves", || {
            play(&mut table);
            heard() >= 20.0
        });
        bystanders.players[0].about("unwatch", &table.id);
        until("the node hears no more", || {
            let before = heard();
            play(&mut table);
            heard() == before
        });
    }

    fn without_nats_nodes_warn_and_still_work_together() {
        const WARNING: &str = "2 nodes share this database, and this one has no NATS";
        let postgres = Postgres::start(None);
        let (database, other) = (postgres.database(), postgres.database());
        let (first, neighbour) = (node(&database, &[]), node(&other, &[]));
        let nodes = [first, node(&database, &[])];
        // Both warn, though nobody has connected, and finding out takes no write.
        let sql = Sql::connect(&database.location);
        until("both warn", || nodes[0].log().matches(WARNING).count() == 2);
        until("idle nodes write nothing", || {
            let before = sql.writes();
            std::thread::sleep(std::time::Duration::from_millis(5_500));
            sql.writes() == before
        });
        assert!(!neighbour.log().contains("NATS"), "{}", neighbour.log());

        let mut seekers = nodes.each_ref().map(Server::guest);
        race(&mut seekers, |seeker| {
            seeker.ok(json!({"type": "seek", "game": {"kind": "euclid"}}));
            seeker.expect(json!({"type": "paired"}));
        });
        let mut table = table_across(&nodes, marathon(), json!({}));
        table.take_one();
        table.take_one();
        let mut tab = nodes[1].again(&table.players[0]);
        table.players[0].ok(json!({"type": "sign_out"}));
        tab.expect(json!({"type": "signed_out"}));
        assert_eq!(nodes[0].log().matches(WARNING).count(), 2);
    }
}
