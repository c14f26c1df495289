//! Every database that a release wrote opens whole.

use crate::support::*;

#[test]
fn the_database_of_every_release_opens_whole() {
    for release in RELEASES {
        let fixture = Fixture::load(release, Database::new());
        fixture.assert_whole(&Server::on(fixture.database.clone(), &[]));
    }
}

#[test]
fn the_first_releases_matches_are_given_summaries_that_agree_with_their_logs() {
    let database = Fixture::load("0.1.0", Database::new()).database;
    // Its unfinished matches would otherwise expire in the middle of the test.
    database.execute("UPDATE matches SET due_wall = NULL");
    let seats = database.number("SELECT count(*) FROM seats");
    let server = Server::on(database, &[]);
    assert_eq!(server.database.number("SELECT count(*) FROM seats"), seats);
    for scope in ["", "player=Heron&"] {
        let list = |query: &str| {
            server.get(&format!("/api/matches?{scope}{query}")).json()["matches"]
                .as_array()
                .unwrap()
                .clone()
        };
        let mut expected = list("status=finished");
        expected.sort_by_key(|view| -view["ended_at"].as_i64().unwrap());
        assert_eq!(list("order=ended"), expected);
        expected.retain(|view| !view["seats"].as_array().unwrap().contains(&Value::Null));
        assert!(!expected.is_empty());
        assert_eq!(list("order=ended&started=true"), expected);
    }
    assert_eq!(server.database.number("SELECT count(*) FROM matches WHERE status = 3"), 1);
}

#[test]
fn the_first_releases_english_names_become_facts() {
    let database = Fixture::load("0.1.0", Database::new()).database;
    let id = |n: u8| format!("{n:032}");
    let key =
        |n| if database.is_postgres() { format!("'{}'", id(n)) } else { format!("x'{}'", id(n)) };
    let cases = [
        ("Guest 1234", json!("name.guest")),
        ("Deleted player", json!("name.deleted")),
        ("Guest 0123", Value::Null),
        ("Guest 12345", Value::Null),
        // A guest who chose this name, and so has a token.
        ("Deleted player", Value::Null),
    ];
    for (n, (name, _)) in (0..).zip(&cases) {
        database.execute(&format!(
            "INSERT INTO players (id, name, seen_at) VALUES ({}, '{name}', 0)",
            key(n)
        ));
    }
    database
        .execute(&format!("INSERT INTO tokens SELECT {}, digest, 0 FROM tokens LIMIT 1", key(4)));
    let server = Server::on(database, &[]);
    for (n, (name, stock)) in (0..).zip(cases) {
        let player = &server.get(&format!("/api/players/{}", id(n))).json()["player"];
        assert_eq!((&player["name"], &player["stock_name"]["key"]), (&json!(name), &stock));
    }
}

#[test]
fn the_second_releases_standings_are_given_what_their_duels_show() {
    let database = Fixture::load("0.2.0", Database::new()).database;
    database.execute("UPDATE players SET name = 'Egret' WHERE name = 'Heron'");
    database.execute("UPDATE players SET banned = 1 WHERE name = 'Magpie'");
    let server = Server::on(database, &[]);
    let id = &server.get("/api/tournaments?status=finished").json()["tournaments"][0]["tournament"];
    assert_has(
        &crate::tournaments::get(&server, id, "").json(),
        json!({"entrants": 1, "standings": [{"player": {"name": "Egret"}, "legs_played": 2, "legs_won": 1}]}),
    );
    let agreeing = "SELECT count(*) FROM entrants
                    WHERE replace(took, ' ', '') = '{\"' || (1 - number) || '\":' || points || '}'";
    assert_eq!(server.database.number(agreeing), 2);
}

#[test]
fn a_damaged_match_does_not_stop_the_upgrade() {
    let database = Fixture::load("0.1.0", Database::new()).database;
    database
        .execute("DELETE FROM events WHERE match_id IN (SELECT id FROM matches WHERE status = 2)");
    let server = Server::on(database, &[]);
    assert_eq!(server.get("/api/matches?order=ended").status, 200);
    assert!(server.log().contains("event 1 is missing"), "{}", server.log());
}
