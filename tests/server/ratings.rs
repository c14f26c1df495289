use crate::support::*;

fn rated(players: [Socket; 2]) -> Table {
    Table::between(players, json!({"kind": "euclid"}), json!({"rated": true}))
}

#[test]
fn only_a_fair_match_between_two_accounts_is_rated() {
    let server = Server::start();
    let mut alice = server.account("Alice");
    let create =
        |terms| with(json!({"type": "create", "game": {"kind": "euclid"}, "rated": true}), terms);
    server.guest().refused(create(json!({})), "account_required");
    let opening = json!({"game": marathon(), "moves": [{"multiple": 1}]});
    for unfair in [json!({"seat": 0}), json!({"bot": "easy"}), json!({"game": marathon()}), opening]
    {
        alice.refused(create(unfair), "cannot_be_rated");
    }
    let id = alice.ok(create(json!({})))["match"].clone();
    assert_eq!(server.guest().about("join", &id)["code"], "account_required");
    let mut engine =
        server.socket().hello(json!({"token": server.account("Bob").token, "engine": true}));
    assert_eq!(engine.about("join", &id)["code"], "cannot_be_rated");
    alice.about("resign", &id);
    assert_eq!(server.database.number("SELECT count(*) FROM ratings"), 0);
}

#[test]
fn a_result_changes_both_ratings_and_shows_everywhere() {
    let server = Server::start();
    let mut table = rated([server.account("Alice"), server.account("Bob")]);
    let (loser, winner) = (table.players[0].id.clone(), table.players[1].id.clone());
    assert_eq!(table.resign(0)["rating_changes"], json!([-162, 162]));
    table.players[1].expect(json!({"type": "state", "rating_changes": [-162, 162]}));
    let before = json!({"rating": {"value": 1500, "provisional": true}});
    assert_has(
        &server.find(&table.id),
        json!({"seats": [before, before], "rating_changes": [-162, 162]}),
    );

    let board = server.get("/api/leaderboard/euclid").json();
    assert_fits("Leaderboard", &board);
    let leader =
        |id: &Value, value| json!({"player": {"id": id}, "rating": {"value": value}, "matches": 1});
    assert_has(&board, json!({"leaders": [leader(&winner, 1662), leader(&loser, 1338)]}));
    assert_eq!(server.get("/api/leaderboard/paint_chain").json()["leaders"], json!([]));
    let profile = server.get(&format!("/api/players/{}", winner.as_str().unwrap())).json();
    assert_fits("Profile", &profile);
    assert_has(
        &profile,
        json!({"ratings": [{"kind": "euclid", "history": [{"match": table.id, "value": 1662}]}]}),
    );
    assert_eq!(server.get("/api/players/alice").json()["player"]["name"], "Alice");

    table.players[0].about("rematch", &table.id);
    let next = table.players[1].about("rematch", &table.id)["next"].clone();
    let seats = json!([{"rating": {"value": 1662}}, {"rating": {"value": 1338}}]);
    assert_has(&server.find(&next), json!({"rated": true, "seats": seats}));
}

#[test]
fn results_that_race_are_each_applied_once() {
    let server = Server::start();
    let (alice, bob) = (server.account("Alice"), server.account("Bob"));
    let mut tables: Vec<_> =
        (0..12).map(|_| rated([server.again(&alice), server.again(&bob)])).collect();
    for table in &mut tables {
        // Whichever seats were drawn, each carries its own player's name.
        let seats = table.players[0].about("watch", &table.id)["seats"].clone();
        assert_eq!(seats, server.find(&table.id)["seats"]);
    }
    let everyone = tables
        .iter_mut()
        .flat_map(|Table { id, players, .. }| players.iter_mut().map(|p| (p, &*id)));
    let replies = race(everyone, |(player, id)| player.about("resign", id));
    assert_eq!(replies.iter().filter(|reply| reply["code"] == "match_over").count(), 12);

    let career = server.get("/api/players/Alice").json()["ratings"][0].clone();
    let change = |table: &Table| {
        let seat = usize::from(table.players[1].id == alice.id);
        server.find(&table.id)["rating_changes"][seat].as_i64().unwrap()
    };
    assert_has(
        &career,
        json!({"matches": 12, "rating": {"value": 1500 + tables.iter().map(change).sum::<i64>()}}),
    );
}

#[test]
fn a_profile_keeps_a_private_match_secret_and_a_deleted_account_unrated() {
    let server = Server::start();
    let players = [server.account("Alice"), server.account("Bob")];
    let terms = json!({"rated": true, "private": true});
    let mut table = Table::between(players, json!({"kind": "euclid"}), terms);
    table.resign(1);
    table.players[0].ok(json!({"type": "delete_account", "password": Socket::PASSWORD}));
    let past = server.find(&table.id);
    assert_eq!(
        (&past["rating_changes"], past["seats"][0].get("rating")),
        (&json!([162, -162]), None)
    );
    let ratings = |seat: usize| {
        let id = table.players[seat].id.as_str().unwrap();
        server.get(&format!("/api/players/{id}")).json()["ratings"].clone()
    };
    assert_eq!(ratings(0), json!([]));
    assert_has(&ratings(1), json!([{"history": [{"match": null, "value": 1338}]}]));
}
