//! Players who are banned, deleted or signed out, and what their opponents are left with.

use crate::support::*;

fn delete(player: &mut Socket) {
    player.ok(json!({"type": "delete_account", "password": Socket::PASSWORD}));
}

#[test]
fn everything_that_needs_a_player_who_has_gone_ends_at_no_cost_to_the_other() {
    type Leave = fn(&Server, &mut Socket);
    let ways: [(&str, Leave); 2] = [
        ("banned", |server, _| drop(server.operate(&["ban", "Leaver"]).unwrap())),
        ("deleted", |server, leaver| delete(&mut server.again(leaver))),
    ];
    for (reason, leave) in ways {
        let server = Server::start();
        let (mut leaver, mut stayer) = (server.account("Leaver"), server.account("Stayer"));
        let rated = json!({"rated": true});
        let pair = || [server.again(&leaver), server.again(&stayer)];
        let unmoved = Table::between(pair(), json!({"kind": "euclid"}), rated.clone()).id;
        let mut going = Table::between(pair(), json!({"kind": "paint_chain"}), rated);
        for _ in 0..2 {
            let moves = server.find(&going.id);
            let position = json!({"game": moves["game"], "moves": moves["moves"]});
            let winning = server.post("/api/analyse", &position).json()["winning_moves"][0].clone();
            let ring = moves["position"]["ring"].as_str().unwrap();
            let room = ".".repeat(moves["game"]["paint"].as_u64().unwrap() as usize);
            going.play(if winning.is_null() {
                json!({"start": ring.repeat(2).find(&room)})
            } else {
                winning
            });
        }
        let seat = going.players.iter().position(|player| player.id == stayer.id).unwrap();
        let going = { going }.id;
        let invitation = leaver.create(marathon(), json!({}))["match"].clone();
        let challenge = json!({"type": "challenge", "player": leaver.id, "game": marathon()});
        let challenge = stayer.ok(challenge)["match"].clone();
        leaver.about("unwatch", &invitation);
        until("only the challenge is in memory", || server.metric("lastmove_matches") == 1.0);

        leave(&server, &mut leaver);
        leaver.expect(json!({"type": "signed_out", "reason": reason}));
        until("all have ended", || server.database.number("SELECT min(status) FROM matches") > 1);
        for id in [&unmoved, &invitation, &challenge] {
            assert_has(
                &server.find(id),
                json!({"result": {"winner": null}, "cause": "player_gone"}),
            );
        }
        let won = server.find(&going);
        assert_has(
            &won,
            json!({"result": {"winner": seat, "reason": "abandoned"}, "cause": "player_gone"}),
        );
        assert_eq!([seat, 1 - seat].map(|seat| won["rating_changes"][seat].clone()), [162, -162]);
        assert_eq!(
            stayer.inbox(),
            json!([["ended", challenge], ["ended", going], ["ended", unmoved]])
        );
        assert_eq!(stayer.about("rematch", &going)["code"], "no_rematch");
    }
}

#[test]
fn a_followed_timed_match_ends_when_its_opponent_is_banned() {
    let server = Server::start();
    let mut table = super::clocks::running(&server, 600_000, 0);
    server.operate(&["ban", table.players[1].id.as_str().unwrap()]).unwrap();
    table.players[0]
        .expect(json!({"type": "state", "result": {"winner": 0}, "cause": "player_gone"}));
}

#[test]
fn a_socket_is_told_when_its_token_was_ended_elsewhere() {
    let server = Server::start();
    let mut ann = server.account("Ann");
    server.operate(&["reset-password", "Ann"]).unwrap();
    ann.expect(json!({"type": "signed_out", "reason": "token_ended"}));
}

#[test]
fn an_untimed_rated_match_says_how_long_a_move_may_take() {
    let server = Server::start();
    let players = [server.account("Ann"), server.account("Ben")];
    let table = Table::between(players, json!({"kind": "euclid"}), json!({"rated": true}));
    let view = server.find(&table.id);
    let in_days = |ms: i64| (ms + 600_000) / 86_400_000;
    assert_eq!(in_days(view["countdown"]["in_ms"].as_i64().unwrap()), 3);
    let due = server.database.number("SELECT due_wall FROM matches");
    assert_eq!(in_days(due - view["created_at"].as_i64().unwrap()), 3);
}
