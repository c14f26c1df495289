//! A class is seen only by the class.

use crate::classes::{attempt, come_back, enrol, of_class, of_set, set_tasks};
use crate::support::*;
use crate::tournaments::{about, arena, walk_over};

const NAMES: [&str; 2] = ["Aisha", "Benedikt"];

/// Each has their real name as their own too.
fn pupils(server: &Server, set: &Value) -> [Socket; 2] {
    NAMES.map(|name| {
        let mut pupil = server.socket().hello(json!({"name": name}));
        pupil.ok(enrol(set, name));
        pupil
    })
}

#[track_caller]
fn assert_tells_nothing(shown: &str, set: &Value) {
    let ways_in = [&set["class"]["class"], &set["class"]["code"], &set["assignment"]];
    for secret in ways_in.map(|own| own.as_str().unwrap()).iter().chain(&NAMES).chain(&["Year 9"]) {
        assert!(!shown.contains(secret), "{secret} is in {shown}");
    }
}

#[test]
fn the_links_of_an_arena_and_its_legs_show_outsiders_no_name_and_no_way_in() {
    let server = Server::start();
    let mut teacher = server.guest();
    let set = set_tasks(&mut teacher, json!({}));
    let [mut ann, mut ben] = pupils(&server, &set);
    let terms = json!({"class": set["class"]["class"], "title": "Year 9"});
    let id = &teacher.ok(with(arena(), terms))["tournament"];
    let mut outsiders = [server.socket(), server.guest()];
    outsiders.iter_mut().for_each(|own| own.send(&about("follow", id)));
    ann.ok(about("enter", id));
    ben.ok(about("enter", id));
    let leg = teacher.ok(about("begin", id))["boards"][0].clone();
    for outsider in &mut outsiders {
        let seats = outsider.about("watch", &leg)["seats"].to_string();
        assert!(seats.contains("Pupil 1") && seats.contains("Pupil 2"), "{seats}");
    }
    assert!(teacher.about("watch", &leg)["seats"].to_string().contains("Aisha"));
    let chat = |text| json!({"type": "chat", "match": leg, "text": text});
    teacher.ok(chat("Well done, Aisha"));
    outsiders[1].refused(chat("Hello"), "not_allowed");
    assert_eq!(outsiders[1].about("chat_history", &leg)["lines"], json!([]));
    teacher.ok(about("end", id));
    walk_over(&mut ann, &mut ben);

    let end = json!({"type": "tournament", "status": "finished", "for_class": true});
    assert_has(
        &ben.expect(end.clone()),
        json!({"class": set["class"]["class"], "title": "Year 9"}),
    );
    for outsider in &mut outsiders {
        let last = outsider.expect(end.clone());
        assert_has(&last, json!({"standings": [{"player": {"name": "Pupil 1"}, "points": 3}, {}]}));
        assert_tells_nothing(&json!([last, outsider.unread]).to_string(), &set);
    }
    let [id, leg] = [id, &leg].map(|own| own.as_str().unwrap());
    let routes =
        ["", "/duels", "/standings.csv"].map(|rest| format!("/api/tournaments/{id}{rest}"));
    let read_by = |reader: &Socket, route: &str| {
        server.request("GET", route, &[("lastmove-token", reader.token.as_str().unwrap())], &[])
    };
    for route in routes.into_iter().chain([format!("/api/matches/{leg}")]) {
        for response in [server.get(&route), read_by(&outsiders[1], &route)] {
            assert_eq!(response.status, 200);
            assert_tells_nothing(response.text(), &set);
        }
        for reader in [&teacher, &ben] {
            assert!(read_by(reader, &route).text().contains("Aisha"), "{route}");
        }
    }
    // No id leads to a profile, and those that are shown still serve to pick duels.
    let duels = format!("/api/tournaments/{id}/duels");
    let shown = server.get(&format!("/api/tournaments/{id}")).json();
    let first = shown["standings"][0]["player"]["id"].as_str().unwrap();
    assert_eq!(server.get(&format!("/api/players/{first}")).status, 404);
    let own = server.get(&format!("{duels}?player={first}")).json();
    assert_has(&own, json!({"duels": [{"result": {"winner": first}}]}));
    let others = [duels, format!("/api/duels/{leg}"), format!("/api/matches/{leg}")];
    let all = json!([shown, own, others.map(|route| server.get(&route).json())]).to_string();
    assert!([&ann, &ben].iter().all(|own| !all.contains(own.id.as_str().unwrap())), "{all}");
    for preview in [format!("/t/{id}"), format!("/m/{leg}")] {
        assert_tells_nothing(server.get(&preview).text(), &set);
    }
    let mut moderator = server.moderator("Owl");
    ann.ok(json!({"type": "rename", "name": "Someone"}));
    assert_eq!(moderator.ok(json!({"type": "players", "name": "Aisha"}))["players"], json!([]));
    assert_tells_nothing(
        &moderator.ok(json!({"type": "players", "name": "Someone"})).to_string(),
        &set,
    );
}

#[test]
fn a_try_leads_nowhere_until_its_reader_joins_the_class() {
    let server = Server::start();
    let mut teacher = server.guest();
    let set = set_tasks(&mut teacher, json!({}));
    let [mut ann, _] = pupils(&server, &set);
    let id = attempt(&mut ann, &set, 0);
    let mut outsider = server.guest();
    assert_tells_nothing(
        &json!([outsider.about("watch", &id), server.find(&id)]).to_string(),
        &set,
    );
    assert_tells_nothing(server.get(&format!("/m/{}", id.as_str().unwrap())).text(), &set);
    assert!(!server.find(&id).to_string().contains(ann.id.as_str().unwrap()));
    let task = json!({"match": id, "attempt": {"assignment": set["assignment"]}});
    assert_has(&teacher.about("watch", &id), task.clone());
    assert_has(&ann.ok(json!({"type": "my_matches"})), json!({"matches": [task]}));
    outsider.ok(enrol(&set, "Cat"));
    outsider.expect(task);
}

#[test]
fn only_a_code_leads_in() {
    let server = Server::start();
    let set = set_tasks(&mut server.guest(), json!({}));
    let (mut outsider, class) = (server.guest(), &set["class"]);
    assert_eq!(outsider.ok(of_class("class", &set, json!({})))["code"], Value::Null);
    assert_eq!(outsider.ok(of_set("assignment", &set, json!({})))["class"]["code"], Value::Null);
    outsider
        .refused(json!({"type": "enrol", "code": class["class"], "name": "Al"}), "no_such_class");
    assert_eq!(
        outsider.ok(json!({"type": "class", "class": class["code"]}))["code"],
        class["code"]
    );
    assert_eq!(outsider.ok(enrol(&set, "Al"))["code"], class["code"]);
}

#[test]
fn a_device_learns_which_of_its_pupils_are_still_there() {
    let server = Server::start();
    let mut teacher = server.guest();
    let set = set_tasks(&mut teacher, json!({}));
    let [ann, ben, cat] =
        ["Ann", "Ben", "Cat"].map(|name| server.guest().ok(enrol(&set, name))["you"].clone());
    let known = [&ann, &ben, &cat].map(|own| json!({"id": own["id"], "code": own["code"]}));
    let (mut device, question) = (server.guest(), json!({"type": "recognise", "pupils": known}));
    teacher.ok(of_class("change_pupil", &set, json!({"pupil": ann["id"], "name": "Anna"})));
    teacher.ok(of_class("change_pupil", &set, json!({"pupil": ben["id"], "new_code": true})));
    teacher.ok(of_class("remove_pupil", &set, json!({"pupil": cat["id"]})));
    assert_has(&device.ok(question.clone()), json!({"classes": [{"you": {"name": "Anna"}}]}));
    device.ok(come_back(&ann));
    teacher.ok(of_class("delete_class", &set, json!({})));
    assert_eq!(device.ok(question)["classes"], json!([]));
}
