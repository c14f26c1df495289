//! Seats, moves, spectators and the bot.

use crate::support::*;

#[test]
fn two_players_finish_euclid_before_a_spectator() {
    let server = Server::start();
    let mut table = Table::new(&server, euclid(25, 7), json!({}));
    let mut spectator = server.socket();
    let seen = spectator.about("watch", &table.id);
    assert_has(
        &seen,
        json!({"you": null, "turn": 0, "presence": {"seats": [true, true], "spectators": 1}}),
    );

    for (multiple, piles) in [(2, [11, 7]), (1, [4, 7]), (1, [4, 3]), (1, [1, 3]), (3, [1, 0])] {
        let made = json!({"multiple": multiple});
        table.play(made.clone());
        spectator.expect(
            json!({"type": "state", "ply": table.ply, "move": made, "position": {"piles": piles}}),
        );
    }
    let result = json!({"winner": 0, "reason": "last_move"});
    assert_has(
        &server.find(&table.id),
        json!({"status": "finished", "turn": null, "ply": 5, "result": result}),
    );
    assert_has(&table.players[1].about("join", &table.id), json!({"you": 1, "result": result}));
}

#[test]
fn paint_wraps_round_the_ring() {
    let server = Server::start();
    let mut table = Table::new(&server, ring(8, 3), json!({}));
    assert_eq!(table.play(json!({"start": 7}))["position"]["ring"], "00.....0");
    let end = table.play(json!({"start": 3}));
    assert_has(&end, json!({"position": {"ring": "00.111.0"}, "result": {"winner": 1}}));
}

#[test]
fn a_move_is_checked_in_the_documented_order() {
    let server = Server::start();
    let (mut first, mut second) = (server.guest(), server.guest());
    let id = first.create(euclid(25, 7), json!({"seat": 0}))["match"].clone();
    let code =
        |player: &mut Socket, ply| player.play(&id, ply, json!({"multiple": 9}))["code"].clone();

    assert_eq!(code(&mut second, 5), "not_seated");
    assert_eq!(code(&mut first, 5), "not_started");
    second.about("join", &id);
    assert_eq!(code(&mut second, 5), "stale_ply");
    assert_eq!(code(&mut second, 0), "not_your_turn");
    for made in [
        json!({"multiple": 4}),
        json!({"multiple": 0}),
        json!({"multiple": u64::MAX}),
        json!({"start": 1}),
    ] {
        assert_has(&first.play(&id, 0, made), json!({"code": "illegal_move", "match": id}));
    }
    assert_has(&server.find(&id), json!({"seq": 2, "ply": 0}));
    first.about("resign", &id);
    assert_eq!(code(&mut second, 5), "match_over");
}

#[test]
fn a_spectator_can_change_nothing() {
    let server = Server::start();
    let mut table = Table::new(&server, marathon(), json!({}));
    let mut spectator = server.guest();
    spectator.about("watch", &table.id);
    assert_eq!(spectator.about("join", &table.id)["code"], "match_full");
    assert_eq!(spectator.play(&table.id, 0, json!({"multiple": 1}))["code"], "not_seated");
    assert_eq!(spectator.about("resign", &table.id)["code"], "not_seated");
    table.resign(0);
    spectator.expect(
        json!({"type": "state", "move": null, "result": {"winner": 1, "reason": "resigned"}}),
    );
    assert_eq!(spectator.about("rematch", &table.id)["code"], "not_seated");
    assert_eq!(spectator.about("decline_rematch", &table.id)["code"], "not_seated");
}

#[test]
fn resigning_a_waiting_match_aborts_it() {
    let server = Server::start();
    let mut creator = server.guest();
    let created = creator.create(ring(9, 2), json!({"seat": 1}));
    assert_has(
        &created,
        json!({"seq": 1, "status": "waiting", "turn": null, "you": 1, "seats": [null, {}]}),
    );
    let aborted = creator.about("resign", &created["match"]);
    assert_eq!(aborted["result"], json!({"winner": null, "reason": "aborted"}));
    assert_eq!(server.guest().about("join", &created["match"])["code"], "match_over");
}

#[test]
fn one_of_many_gets_the_last_seat() {
    let server = Server::start();
    for _ in 0..10 {
        let id = server.guest().create(marathon(), json!({}))["match"].clone();
        let replies = race((0..6).map(|_| server.guest()), |mut guest| guest.about("join", &id));
        let refused = replies.iter().filter(|reply| reply["code"] == "match_full").count();
        assert_eq!((refused, &server.find(&id)["seq"]), (5, &json!(2)));
    }
}

#[test]
fn two_tabs_make_one_move_and_both_stay_current() {
    let server = Server::start();
    let mut table = Table::new(&server, marathon(), json!({}));
    let mut tabs = [server.again(&table.players[0]), server.again(&table.players[0])];
    tabs.iter_mut().for_each(|tab| assert_eq!(tab.about("watch", &table.id)["you"], 0));
    for _ in 0..10 {
        let replies = race(&mut tabs, |tab| tab.play(&table.id, table.ply, json!({"multiple": 1})));
        assert_eq!(replies.iter().filter(|reply| reply["code"] == "stale_ply").count(), 1);
        table.ply += 1;
        table.take_one();
        tabs.iter_mut()
            .for_each(|tab| drop(tab.expect(json!({"type": "state", "ply": table.ply}))));
    }
}

#[test]
fn a_key_makes_create_safe_to_repeat() {
    let server = Server::start();
    let first = server.guest();
    let create = |mut tab: Socket| {
        tab.create(json!({"kind": "euclid"}), json!({"key": "k\u{0}"}))["match"].clone()
    };
    let ids = race((0..5).map(|_| server.again(&first)), create);
    assert!(ids.iter().all(|id| *id == ids[0]));
    assert_ne!(create(server.guest()), ids[0]);
    assert_eq!(server.database.number("SELECT count(*) FROM matches"), 2);
}

#[test]
fn a_player_is_away_only_when_their_last_socket_on_the_match_leaves() {
    let server = Server::start();
    let Table { id, players: [mut first, second], .. } = Table::new(&server, marathon(), json!({}));
    let (mut returned, _in_the_lobby) = (server.again(&second), server.again(&second));
    returned.about("join", &id);
    drop(second);
    let mut spectator = server.socket();
    spectator.about("watch", &id);
    first.expect(json!({"type": "presence", "seats": [true, true], "spectators": 1}));
    assert!(!first.unread.iter().any(|message| message["seats"] == json!([true, false])));

    assert_eq!(returned.about("unwatch", &id)["type"], "unwatched");
    first.expect(json!({"type": "presence", "seats": [true, false], "spectators": 1}));
    first.play(&id, 0, json!({"multiple": 1}));
    // The seat is kept, and its holder hears only the reply.
    assert_eq!(returned.play(&id, 1, json!({"multiple": 1}))["ply"], 2);
    assert!(!returned.unread.iter().any(|message| message["type"] == "state"));
}

#[test]
fn a_crowd_arriving_is_announced_once_a_second() {
    let server = Server::start();
    let mut table = Table::new(&server, marathon(), json!({}));
    let began = std::time::Instant::now();
    let mut crowd: Vec<_> = (0..40).map(|_| server.socket()).collect();
    crowd.iter_mut().for_each(|spectator| drop(spectator.about("watch", &table.id)));
    table.players[0].expect(json!({"type": "presence", "spectators": 40}));
    assert!(table.players[0].unread.len() as u64 <= began.elapsed().as_secs() + 1);
}

#[test]
fn a_watcher_who_says_hello_takes_up_their_seat() {
    let server = Server::start();
    let Table { id, players: [mut first, second], .. } = Table::new(&server, marathon(), json!({}));
    let token = second.token.clone();
    drop(second);
    let mut watcher = server.socket();
    watcher.about("watch", &id);
    first.expect(json!({"type": "presence", "seats": [true, false], "spectators": 1}));
    let _player = watcher.hello(json!({"token": token}));
    first.expect(json!({"type": "presence", "seats": [true, true], "spectators": 0}));
}

/// Plays a match against a bot to its end, and returns the winner.
fn play_out(
    player: &mut Socket,
    created: &Value,
    mut choose: impl FnMut(&[Value]) -> Value,
) -> Value {
    let (id, mut state) = (&created["match"], created.clone());
    let mut moves = created["moves"].as_array().unwrap().clone();
    while state["result"].is_null() {
        state = match state["turn"] == created["you"] {
            true => player.play(id, moves.len() as u64, choose(&moves)),
            false => player.expect(json!({"type": "state", "match": id, "ply": moves.len() + 1})),
        };
        assert_eq!(state["type"], "state", "{state}");
        moves.push(state["move"].clone());
    }
    state["result"]["winner"].clone()
}

#[test]
fn the_perfect_bot_wins_every_match_that_it_can() {
    use lastmove::rules::{Game, Move, Seat};
    use rand::{SeedableRng, rngs::StdRng, seq::IndexedRandom};

    let server = Server::unlimited();
    let (mut player, rng) = (server.guest(), &mut StdRng::seed_from_u64(1));
    let dealt = ["euclid", "paint_chain"].repeat(30).into_iter();
    let starts = dealt.map(|kind| server.get(&format!("/api/deal/{kind}")).json()["game"].clone());
    for start in
        starts.chain([ring(1_000, 37), ring(1, 1), euclid(10u64.pow(15), 618_033_988_749_894)])
    {
        let game: Game = serde_json::from_value(start.clone()).unwrap();
        let winner: Seat = lastmove::solver::winner(&game.start());
        let created = player.create(start, json!({"bot": "perfect", "seat": winner.other()}));
        let at_random = |moves: &[Value]| {
            let mut position = game.start();
            moves.iter().for_each(|made| {
                position.play(serde_json::from_value(made.clone()).unwrap()).unwrap()
            });
            let all =
                (0..1_000).flat_map(|n| [Move::Paint { start: n }, Move::Take { multiple: n }]);
            json!(all.filter(|&made| position.check(made).is_ok()).collect::<Vec<_>>().choose(rng))
        };
        assert_eq!(play_out(&mut player, &created, at_random), json!(winner), "{created}");
    }
}

#[test]
fn a_player_dealt_a_start_against_a_bot_can_win() {
    let server = Server::start();
    let mut player = server.guest();
    for kind in ["euclid", "paint_chain"].repeat(8) {
        let created = player.create(json!({"kind": kind}), json!({"bot": "perfect"}));
        let bot = &created["seats"][1 - created["you"].as_u64().unwrap() as usize];
        assert_eq!(*bot, json!({"name": "Perfect bot", "bot": "perfect"}));
        let as_advised = |moves: &[Value]| {
            let analysis =
                server.post("/api/analyse", &json!({"game": created["game"], "moves": moves}));
            analysis.json()["winning_moves"][0].clone()
        };
        assert_eq!(play_out(&mut player, &created, as_advised), created["you"]);
    }
}

#[test]
fn opening_moves_count_and_a_rematch_repeats_them() {
    let server = Server::start();
    let mut player = server.guest();
    let opening = json!([{"multiple": 2}]);
    let created = player.create(euclid(25, 7), json!({"moves": opening, "bot": "easy", "seat": 1}));
    assert_has(
        &created,
        json!({"ply": 1, "turn": 1, "opening": 1, "position": {"piles": [11, 7]}}),
    );
    player.about("resign", &created["match"]);
    let next = player.about("rematch", &created["match"])["next"].clone();
    let again = player.about("join", &next);
    assert_has(&again, json!({"you": 0, "opening": 1, "score": [0, 1]}));
    assert_eq!(again["moves"][0], opening[0]);

    for (moves, index) in
        [(json!([{"multiple": 1}, {"multiple": 9}]), 1), (json!([{"multiple": 4}]), 0)]
    {
        let reply = player.ask(json!({"type": "create", "game": euclid(28, 7), "moves": moves}));
        assert_has(&reply, json!({"code": "illegal_move", "index": index}));
    }
}

#[test]
fn exhibitions_play_themselves_and_are_limited_in_number() {
    let server = Server::unlimited();
    let exhibit =
        json!({"type": "exhibit", "game": {"kind": "euclid"}, "bots": ["perfect", "easy"]});
    let replies = race((0..8).map(|_| server.guest()), |mut guest| guest.ask(exhibit.clone()));
    assert_eq!(replies.iter().filter(|reply| reply["limit"] == "exhibitions").count(), 2);

    let started = replies.iter().find(|reply| reply["type"] == "match").unwrap();
    assert_has(
        started,
        json!({"you": null, "ply": 0, "seats": [{"bot": "perfect"}, {"bot": "easy"}]}),
    );
    until("the bots finish unwatched", || {
        server.find(&started["match"])["result"]["reason"] == "last_move"
    });
    until("there is room for another", || server.guest().ask(exhibit.clone())["type"] == "match");
}
