//! PostgreSQL as it is found: with several hosts, behind a pooler, and with other defaults.

use std::net::{SocketAddr, TcpListener};
use std::time::Instant;

use crate::layout::*;
use crate::report;
use crate::starting::assert_refuses;
use crate::support::*;

/// The same database, by way of these hosts.
fn through(hosts: &[SocketAddr], database: &Database, query: &str) -> Database {
    let hosts = Vec::from_iter(hosts.iter().map(ToString::to_string)).join(",");
    let name = database.location.rsplit('/').next().unwrap();
    Database { location: format!("postgres://postgres@{hosts}/{name}?{query}"), ..database.clone() }
}

fn encoded(postgres: &Postgres, encoding: &str) -> Database {
    let (other, name) = (postgres.database(), encoding.to_lowercase());
    other.execute(&format!("CREATE DATABASE {name} ENCODING {encoding} TEMPLATE template0"));
    Database { location: format!("postgres://postgres@{}/{name}", postgres.address), ..other }
}

/// Seeks take turns under one lock, so each must see what the last one stored.
fn assert_seeks_pair(server: &Server) {
    let seekers = Vec::from_iter((0..20).map(|_| server.guest()));
    race(seekers, |mut seeker| {
        seeker.ok(json!({"type": "seek", "game": {"kind": "euclid"}}));
        seeker.expect(json!({"type": "paired"}));
    });
}

/// What a node's session has for a setting, as the database sees it when a guest is stored.
fn setting(server: &Server, database: &Database, name: &str) -> String {
    let sql = Sql::connect(&database.location);
    sql.run(&format!("ALTER TABLE players ADD seen TEXT DEFAULT current_setting('{name}')"));
    server.guest();
    let seen = sql.run("SELECT seen FROM players ORDER BY seen_at DESC LIMIT 1").unwrap();
    sql.run("ALTER TABLE players DROP seen");
    seen
}

with_services! {
    fn a_node_starts_on_the_first_host_that_can_write() {
        let primary = Postgres::hasty(None, "");
        let (database, standby) = (primary.database(), primary.standby());
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let (silent, dead) = (listener.local_addr().unwrap(), free_address());
        let hosts = [dead, silent, standby.address, primary.address];

        let server = node(&through(&hosts, &database, "connect_timeout=2"), &[]);
        assert_eq!(Table::new(&server, marathon(), json!({})).take_one()["ply"], 1);
        let asked = "target_session_attrs=read-write";
        node(&through(&hosts[2..], &database, asked), &[]).guest();

        assert_refuses(&through(&[standby.address], &database, asked).location, &[], &["standby"]);
        let none = through(&hosts[..3], &database, "connect_timeout=1").location;
        let causes = ["refused", ": the database did not answer", ": it is a standby"];
        assert_refuses(&none, &[], &causes);
    }

    fn play_goes_on_when_a_standby_takes_over() {
        for how in ["killed", "frozen"] {
            let mut primary = Postgres::hasty(None, "");
            let (database, standby) = (primary.database(), primary.standby());
            let server = node(&through(&[primary.address, standby.address], &database, ""), &[]);
            // Fills the node's pool with sessions on the first host.
            assert_seeks_pair(&server);
            let mut table = Table::new(&server, marathon(), json!({}));
            table.take_one();
            let second = Sql::connect(&through(&[standby.address], &database, "").location);
            let events = database.number("SELECT count(*) FROM events");
            let replayed = "SELECT count(*) FROM pg_tables WHERE tablename = 'events'";
            until("the standby has the move", || {
                second.number(replayed) == 1
                    && second.number("SELECT count(*) FROM events") == events
            });

            if how == "killed" { primary.process.kill() } else { primary.process.freeze() }
            let stopped = Instant::now();
            second.run("SELECT pg_promote()");
            until("the node has moved", || server.log().contains("now using the database at"));
            until("it is ready", || server.get("/readyz").status == 200);
            until("a move is taken", || {
                table.players[1].play(&table.id, 1, json!({"multiple": 1}))["code"] != "unavailable"
            });
            report(&format!("primary {how}: the second host stores a move"), stopped.elapsed());

            // The old primary returns, and would take writes.
            if how == "killed" { primary.revive() } else { primary.process.signal("CONT") }
            let players = || second.number("SELECT count(*) FROM players");
            let (before, seq) = (players(), second.seq(&table.id));
            assert_seeks_pair(&server);
            assert_eq!(table.players[0].play(&table.id, 2, json!({"multiple": 1}))["ply"], 3);
            assert_eq!((players(), second.seq(&table.id)), (before + 20, seq + 1));
            assert_eq!(database.number("SELECT count(*) FROM events"), events);
        }
    }

    fn a_pooler_works_in_session_mode_and_is_refused_in_the_others() {
        let postgres = Postgres::hasty(None, "");
        let (database, pooler) = (postgres.database(), Pooler::start(&postgres, "session"));
        let server = node(&through(&[pooler.address], &database, ""), &[]);
        assert_seeks_pair(&server);
        assert_eq!(Table::new(&server, marathon(), json!({})).take_one()["ply"], 1);
        assert_eq!(setting(&server, &database, "lock_timeout"), "1800ms");
        for mode in ["transaction", "statement"] {
            let pooler = Pooler::start(&postgres, mode);
            let pooled = through(&[pooler.address], &database, "");
            assert_refuses(&pooled.location, &[], &["pooler", "session mode"]);
        }
    }

    fn the_servers_defaults_make_no_difference() {
        let defaults =
            "default_transaction_isolation = 'repeatable read'\nsynchronous_commit = off";
        let postgres = Postgres::hasty(None, defaults);
        let options = "options=-c default_transaction_isolation=serializable -c lock_timeout=1900";
        for (query, lock_timeout) in [("", "1800ms"), (options, "1900ms")] {
            let database = postgres.database();
            let server = node(&through(&[postgres.address], &database, query), &[]);
            assert_seeks_pair(&server);
            assert_eq!(setting(&server, &database, "transaction_isolation"), "read committed");
            assert_eq!(setting(&server, &database, "synchronous_commit"), "on");
            assert_eq!(setting(&server, &database, "lock_timeout"), lock_timeout);
        }
    }

    fn a_narrow_encoding_is_refused_unless_the_database_is_already_ours() {
        let postgres = Postgres::hasty(None, "");
        let server = node(&encoded(&postgres, "SQL_ASCII"), &[]);
        let guest = server.socket().hello(json!({"name": "小明"}));
        let token = json!({"type": "hello", "token": guest.token});
        assert_eq!(server.socket().ok(token)["player"]["name"], "小明");

        let latin = encoded(&postgres, "LATIN1");
        assert_refuses(&latin.location, &[], &["LATIN1", "UTF8"]);
        latin.execute(include_str!("../../migrations/postgres/0001_start.sql"));
        latin.execute("CREATE TABLE lastmove_migrations AS SELECT CAST(1 AS BIGINT) AS version");
        for (id, name) in [(1, "Chloë"), (2, "Bob")] {
            let id = format!("00000000-0000-7000-8000-00000000000{id}");
            let now = "extract(epoch FROM now()) * 1000";
            latin.execute(&format!("INSERT INTO players (id, name, seen_at) VALUES ('{id}', '{name}', {now})"));
        }
        let server = node(&latin, &[]);
        assert!(server.log().contains("encoding is LATIN1"));
        until("the other old guest has a skeleton", || latin.number("SELECT count(skeleton) FROM players") == 1);
        assert_eq!(server.guest().ok(json!({"type": "rename", "name": "Søren"}))["player"]["name"], "Søren");
        let names = ["Zoë", "Ann", "小明"].repeat(20);
        race(names.into_iter().map(|name| (name, server.socket())), |(name, mut socket)| {
            let answer = socket.ask(json!({"type": "hello", "name": name}));
            assert_eq!(answer["type"] == "error", name == "小明", "{name}: {answer}");
        });
        assert_eq!(server.metric("lastmove_commit_failures_total"), 0.0);
    }
}
