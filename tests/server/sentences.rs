//! Beside its English, the server gives each sentence's key and arguments.

use crate::support::*;

#[test]
fn refusals_and_explanations_carry_their_sentences() {
    let server = Server::start();
    let opening = json!({"type": "create", "game": euclid(25, 7), "moves": [{"multiple": 4}]});
    assert_has(
        &server.guest().ask(opening),
        json!({
            "message": "moves[0] is illegal. You can take 7 at most 3 times from 25.",
            "sentences": [
                {"key": "error.opening_illegal", "args": {"index": 0}},
                {"key": "illegal.too_many", "args": {"smaller": 7, "larger": 25, "count": 3}},
            ],
        }),
    );
    assert_has(&server.get("/nowhere").json(), json!({"sentences": [{"key": "error.not_found"}]}));

    let line = json!({"game": euclid(25, 7), "moves": [{"multiple": 2}]});
    let analysis = server.post("/api/analyse", &line).json();
    assert_eq!(analysis["sentences"][0]["key"], "explain.mover_loses");
    assert_eq!(analysis["hints"]["sentences"][0][0]["key"], "hint.opponent_can_win");
    assert_has(
        &analysis["review"][0],
        json!({
            "reason": "This left 11 and 7: the only reply gives 7 and 4.",
            "sentences": [{"key": "comment.piles.kept", "args": {"left": [11, 7], "reply": [7, 4]}}],
        }),
    );
}

#[test]
fn names_that_the_server_makes_up_are_not_stored_as_english() {
    let server = Server::start();
    let players = [server.guest(), server.account("Ada")];
    let mut table = Table::between(players, marathon(), json!({"seat": 0}));
    table.players[1].ok(json!({"type": "delete_account", "password": Socket::PASSWORD}));
    assert_eq!(server.database.number("SELECT count(*) FROM players WHERE name <> ''"), 0);

    let number = server.database.number("SELECT max(guest_number) FROM players").to_string();
    assert_has(
        &server.find(&table.id)["seats"],
        json!([
            {"name": format!("Guest {number}"), "stock_name": {"key": "name.guest", "args": {"number": number}}},
            {"name": "Deleted player", "stock_name": {"key": "name.deleted"}},
        ]),
    );
    let renamed = table.players[0].ok(json!({"type": "rename", "name": "Guest 1234"}));
    assert_eq!(renamed["player"], json!({"id": table.players[0].id, "name": "Guest 1234"}));
    assert_eq!(server.find(&table.id)["seats"][0], renamed["player"]);
}
