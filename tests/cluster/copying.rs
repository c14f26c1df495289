//! Moving up from SQLite, and restoring PostgreSQL.

use crate::layout::*;
use crate::play::{host_arena, tournament};
use crate::support::*;

/// Standard output if the copy succeeds, or else standard error.
fn copy(from: &Database, to: &Database) -> Result<String, String> {
    let arguments = ["copy", "--from", &from.location, "--to", &to.location];
    let output = lastmove().args(arguments).output().unwrap();
    let [said, complaint] =
        [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    if output.status.success() { Ok(said + &complaint) } else { Err(complaint) }
}

fn tables(database: &Database) -> i64 {
    database.number("SELECT count(*) FROM pg_tables WHERE schemaname = 'public'")
}

/// A server with accounts, a rated result, and a timed match in play.
fn lived_in() -> (Server, Table) {
    let mut server = Server::on(Database::sqlite(), &[]);
    // Service time must be copied too. The restart makes the server see the jump at once.
    server.database.pass_time(86_400_000);
    server.restart();
    let accounts = [server.account("Ada"), server.account("Zoë")];
    let mut rated = Table::between(accounts, json!({"kind": "euclid"}), json!({"rated": true}));
    rated.take_one();
    rated.take_one();
    rated.resign(0);
    let mut timed = Table::between(rated.players, marathon(), json!({"clock": clock(600_000, 0)}));
    timed.take_one();
    timed.take_one();
    (server, timed)
}

fn assert_carries_on(database: &Database, table: &Table, leaders: &Value) {
    let server = node(database, &[]);
    assert_eq!(&server.get("/api/leaderboard/euclid").json(), leaders);
    server.socket().ok(json!({"type": "sign_in", "name": "Zoë", "password": Socket::PASSWORD}));
    let mut player = server.again(&table.players[0]);
    let state = player.play(&table.id, 2, json!({"multiple": 1}));
    assert_has(&state, json!({"ply": 3, "position": {"piles": [999_997, 1]}}));
    let left = state["clock"]["remaining_ms"][0].as_u64().unwrap();
    assert!((500_000..600_000).contains(&left), "{state}");
}

with_services! {
    fn play_carries_on_after_a_copy_and_after_a_restore() {
        let postgres = Postgres::start(None);
        let (mut old, table) = lived_in();
        let leaders = old.get("/api/leaderboard/euclid").json();
        assert_has(&leaders, json!({"leaders": [{"matches": 1}, {"matches": 1}]}));
        // More rows than are ever in flight.
        old.database.execute(
            "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 10000)
             INSERT INTO players (id, name, seen_at) SELECT randomblob(16), 'Guest ' || i, i FROM n",
        );
        let trial = copy(&old.database, &postgres.database()).unwrap();
        assert!(trial.contains("a server is running"), "{trial}");

        old.kill();
        let [new, restored] = [(); 2].map(|()| postgres.database());
        // A database on which a node has only ever started is still empty.
        drop(node(&new, &[]));
        let report = copy(&old.database, &new).unwrap();
        assert!(report.starts_with("Copied and verified 100") && !report.contains("warning"), "{report}");
        assert_eq!(new.number("SELECT count(*) FROM players"), 10_002);

        postgres.run("pg_dump", &format!("--format custom --file dump {}", new.location));
        postgres.run("pg_restore", &format!("--single-transaction --dbname {} dump", restored.location));
        assert_carries_on(&new, &table, &leaders);
        assert_carries_on(&restored, &table, &leaders);
    }

    fn a_tournament_in_play_is_copied_and_goes_on() {
        let (postgres, mut old) = (Postgres::start(None), Server::on(Database::sqlite(), &[]));
        let (host, id) = host_arena(&old, json!({}));
        let code = tournament(&old, &id)["code"].clone();
        let mut players = [(); 2].map(|()| old.guest());
        for player in &mut players {
            player.ok(json!({"type": "enter", "tournament": id}));
        }
        old.again(&host).ok(json!({"type": "begin", "tournament": id}));
        let join_leg = |player: &mut Socket| {
            let leg = player.expect(json!({"type": "paired"}))["match"].clone();
            player.ok(json!({"type": "join", "match": leg}));
            leg
        };
        let lose_leg = |player: &mut Socket| {
            let leg = join_leg(player);
            player.ok(json!({"type": "resign", "match": leg}));
        };
        // One duel is counted, and the next is in its second leg.
        (0..3).for_each(|_| lose_leg(&mut players[0]));
        let leg = join_leg(&mut players[0]);
        until("the tournament knows of the leg", || tournament(&old, &id)["boards"] == json!([leg]));
        let before = tournament(&old, &id);
        old.kill();

        let target = postgres.database();
        copy(&old.database, &target).unwrap();
        let new = node(&target, &[]);
        let after = tournament(&new, &code);
        assert_eq!(after["standings"], before["standings"]);
        let left = [&before, &after].map(|view| view["remaining_ms"].as_i64().unwrap());
        assert!(left[1] > left[0] - 30_000 && left[1] <= left[0] + 1_000, "{left:?}");

        let mut players = players.map(|player| new.again(&player));
        for player in &mut players {
            player.ok(json!({"type": "follow", "tournament": id}));
        }
        lose_leg(&mut players[0]);
        let standings = json!([
            {"player": {"id": players[1].id}, "points": 6, "won": 2, "legs_won": 4},
            {"player": {"id": players[0].id}, "points": 0, "lost": 2},
        ]);
        players[1].expect(json!({"type": "tournament", "standings": standings}));
        assert_ne!(join_leg(&mut players[0]), leg);
    }

    fn a_file_from_any_release_is_copied_as_it_is() {
        let postgres = Postgres::start(None);
        for release in RELEASES {
            let (fixture, target) = (Fixture::load(release, Database::sqlite()), postgres.database());
            let bytes = || std::fs::read(&fixture.database.location).unwrap();
            let before = bytes();
            copy(&fixture.database, &target).unwrap();
            assert!(bytes() == before);
            fixture.assert_whole(&node(&target, &[]));
        }
    }

    fn a_copy_that_cannot_be_whole_changes_nothing() {
        let postgres = Postgres::start(None);
        let source = lived_in().0.database.clone();
        let refuses = |target: &Database, words: &str| {
            let complaint = copy(&source, target).unwrap_err();
            assert!(complaint.contains(words), "{complaint}");
        };
        let [used, foreign, meddling, empty] = [(); 4].map(|()| postgres.database());

        node(&used, &[]).guest();
        refuses(&used, "not empty");
        assert_eq!(used.number("SELECT count(*) FROM players"), 1);
        foreign.execute("CREATE TABLE invoices (total INT)");
        refuses(&foreign, "invoices");
        assert_eq!(tables(&foreign), 1);

        drop(node(&meddling, &[]));
        meddling.execute(
            "CREATE FUNCTION meddle() RETURNS trigger LANGUAGE plpgsql
                 AS 'BEGIN NEW.value = NEW.value + 1e-9; RETURN NEW; END';
             CREATE TRIGGER meddle BEFORE INSERT ON ratings FOR EACH ROW EXECUTE FUNCTION meddle()",
        );
        refuses(&meddling, "\"ratings\" differs from the original");
        assert_eq!(meddling.number("SELECT count(*) FROM events"), 0);

        source.execute("INSERT INTO seats VALUES (x'00', 0, 0, x'00', NULL, NULL)");
        refuses(&empty, "cannot use the database");
        source.execute("INSERT INTO lastmove_migrations VALUES (1000)");
        refuses(&empty, "a newer version");
        assert_eq!(tables(&empty), 0);
    }
}
