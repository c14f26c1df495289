use crate::support::*;

#[test]
fn a_rematch_swaps_the_seats_and_keeps_the_terms_and_the_score() {
    let server = Server::start();
    let mut table =
        Table::new(&server, ring(23, 2), json!({"clock": clock(60_000, 1_000), "private": true}));
    let (id, mut spectator) = (table.id.clone(), server.socket());
    spectator.about("watch", &id);
    assert_eq!(table.players[0].about("rematch", &id)["code"], "match_not_over");
    table.resign(1);
    let [first, second] = &mut table.players;
    assert_eq!(first.about("decline_rematch", &id)["code"], "no_rematch");

    let offered = json!({"type": "rematch", "match": id, "offered_by": 0, "next": null});
    (0..2).for_each(|_| assert_has(&first.about("rematch", &id), offered.clone()));
    second.expect(offered.clone());
    second.about("decline_rematch", &id);
    first.expect(json!({"type": "rematch", "offered_by": null, "next": null}));

    second.about("rematch", &id);
    let next = first.about("rematch", &id)["next"].clone();
    spectator.expect(json!({"type": "rematch", "offered_by": 1, "next": next}));
    assert_eq!(server.find(&id)["rematch"]["next"], next);
    let expected = json!({
        "you": 1, "status": "playing", "game": ring(23, 2), "time_control": clock(60_000, 1_000),
        "private": true, "previous": id, "score": [0, 1], "seats": [{"id": second.id}, {"id": first.id}],
    });
    assert_has(&first.about("join", &next), expected);
}

#[test]
fn two_offers_at_once_make_one_match() {
    let server = Server::start();
    for round in 1..=10 {
        let mut table = Table::new(&server, marathon(), json!({}));
        table.resign(0);
        let replies = race(&mut table.players, |player| player.about("rematch", &table.id));
        let next = server.find(&table.id)["rematch"]["next"].clone();
        for (player, reply) in table.players.iter_mut().zip(replies) {
            if reply["next"] != next {
                player.expect(json!({"type": "rematch", "next": next}));
            }
        }
        assert_eq!(server.database.number("SELECT count(*) FROM matches"), 2 * round);
    }
}

#[test]
fn a_match_that_never_began_has_no_rematch() {
    let server = Server::start();
    let mut creator = server.guest();
    let id = creator.create(marathon(), json!({}))["match"].clone();
    creator.about("resign", &id);
    assert_eq!(creator.about("rematch", &id)["code"], "no_rematch");
}
