//! Following by changes: the copy comes to equal the whole, and the news stays small.

use crate::classes::{attempt, come_back, of_class, of_set, pupil, set_tasks};
use crate::duels::paired;
use crate::progress::play_well;
use crate::support::*;
use crate::tournaments::{about, arena, entrants, walk_over};

/// What the same player is told on a new socket.
fn whole(server: &Server, feed: &Feed, request: Value) -> Value {
    Feed::follow(server.again(&feed.socket), request).view
}

#[test]
fn what_a_teacher_is_sent_does_not_grow_with_the_class() {
    let server = Server::start();
    let [few, many] = [3, 300].map(|size| {
        let mut teacher = server.guest();
        let set = set_tasks(&mut teacher, json!({}));
        let mut pupils = Vec::from_iter((0..size).map(|n| pupil(&server, &set, &format!("P {n}"))));
        let requests = [of_set("marks", &set, json!({})), of_class("class", &set, json!({}))];
        let mut feeds = requests.clone().map(|own| Feed::follow(server.again(&teacher), own));
        let (player, you) = &mut pupils[1];
        let tried = attempt(player, &set, 0);
        feeds[0].until(|marks| marks.to_string().contains(tried.as_str().unwrap()));
        teacher.ok(of_class("change_pupil", &set, json!({"pupil": you["id"], "name": "Zoe"})));
        teacher.ok(of_class("remove_pupil", &set, json!({"pupil": pupils[2].1["id"]})));
        pupil(&server, &set, "Abe");
        for (feed, request) in feeds.iter_mut().zip(requests) {
            let now = whole(&server, feed, request);
            feed.until(|copy| *copy == now);
        }
        feeds.iter().flat_map(|feed| &feed.sizes).sum::<usize>()
    });
    assert!(few < 4_000 && many < 4_000, "{few} and {many} bytes");
}

#[test]
fn what_a_pupil_solves_shows_on_their_other_devices_alone() {
    let server = Server::start();
    let mut teacher = server.guest();
    let set = set_tasks(&mut teacher, json!({}));
    let [(mut ann, her), (ben, _)] = ["Ann", "Ben"].map(|name| pupil(&server, &set, name));
    let mut tablet = server.guest();
    tablet.ok(come_back(&her));
    let [mut tablet, mut ben] =
        [tablet, ben].map(|own| Feed::follow(own, of_class("class", &set, json!({}))));
    let tried = attempt(&mut ann, &set, 0);
    play_well(&server, &mut ann, &tried);
    tablet.expect(json!({"assignments": [{"solved": 1}]}));
    teacher.ok(of_class("change_class", &set, json!({"title": "Year 10"})));
    tablet.expect(json!({"title": "Year 10", "assignments": [{"solved": 1}]}));
    ben.expect(json!({"title": "Year 10", "assignments": [{"solved": 0}]}));
}

#[test]
fn a_tournaments_changes_add_up_to_it_with_ones_own_standing() {
    let server = Server::start();
    let mut host = server.guest();
    let id = host.ok(arena())["tournament"].clone();
    let [mut ann, mut ben] = entrants(&server, &id, ["Ann", "Ben"]);
    let request = with(about("follow", &id), json!({"top": 1}));
    let mut feed = Feed::follow(server.again(&ben), request.clone());
    host.ok(about("begin", &id));
    feed.expect(json!({"status": "playing", "playing": 1}));
    walk_over(&mut ann, &mut ben);
    feed.expect(json!({"standings": [{"player": {"name": "Ann"}, "won": 1}], "you": {"lost": 1}}));
    paired(&mut ann);
    host.ok(about("call_off", &id));
    until("it ends", || host.ok(about("follow", &id))["status"] == "finished");
    let end = whole(&server, &feed, request);
    feed.until(|copy| *copy == end);
}

#[test]
fn an_inbox_by_changes_is_told_of_a_turn_only_where_its_socket_is_not_looking() {
    let server = Server::start();
    let mut table = Table::new(&server, marathon(), json!({}));
    (0..3).for_each(|_| drop(table.take_one()));
    let inbox = || Feed::follow(server.again(&table.players[0]), json!({"type": "inbox"}));
    let (mut elsewhere, mut looking) = (inbox(), inbox());
    looking.socket.about("watch", &table.id);
    let turn = json!({"items": [{"kind": "your_turn", "match": table.id}]});
    for _ in 0..3 {
        table.take_one();
        elsewhere.expect(turn.clone());
        table.take_one();
        elsewhere.expect(json!({"items": []}));
    }
    table.take_one();
    elsewhere.expect(turn.clone());
    looking.socket.expect(json!({"type": "state", "ply": table.ply}));
    looking.socket.about("unwatch", &table.id);
    looking.expect(turn);
    assert_eq!((looking.sizes.len(), &looking.view), (1, &elsewhere.view));
}
