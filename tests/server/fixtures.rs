//! A database with some of everything, which becomes a release's fixture.

use crate::classes::set_tasks;
use crate::duels::{duel, paired, play_leg};
use crate::progress::{best_play, play_well, solutions};
use crate::support::*;
use crate::tournaments::{arena, round_robin};

/// Tables whose rows are gone by the time that a server stops.
const PASSING: [&str; 5] = ["seeks", "nodes", "reports", "changes", "chores"];
/// What depends on the build, the date, chance, or who is connected.
const CHANGING: [&str; 6] = ["build", "presence", "ref", "token", "daily_streak", "daily"];

struct Life {
    server: Server,
    routes: Vec<String>,
    conversations: Vec<(Value, Vec<Value>)>,
}

/// With `LASTMOVE_FIXTURES` set, this also writes this version's files in `tests/fixtures`.
#[test]
fn a_database_with_some_of_everything_opens_whole() {
    let mut life = Life { server: Server::start(), routes: Vec::new(), conversations: Vec::new() };
    let mut players = ["Heron", "Magpie"].map(|name| life.server.account(name));
    life.play_matches(&mut players);
    life.hold_tournaments(&mut players);
    life.hold_a_league();
    life.teach(&mut players[0]);
    life.learn(&mut players[1]);
    life.moderate(&mut players);
    let answers = life.answers();
    life.server.signal("TERM");
    assert!(life.server.wait().success());

    let database = life.server.database.clone();
    if !database.is_postgres() {
        let file = database.open();
        let mut tables =
            file.prepare("SELECT name FROM sqlite_schema WHERE type = 'table'").unwrap();
        for table in tables.query_map([], |row| row.get::<_, String>(0)).unwrap().flatten() {
            let rows = database.number(&format!("SELECT count(*) FROM {table}"));
            assert!(rows > 0 || PASSING.contains(&&*table), "nothing is in {table}");
        }
    }
    let fixture = Fixture { database, answers };
    if std::env::var_os("LASTMOVE_FIXTURES").is_some() {
        fixture.save(env!("CARGO_PKG_VERSION"));
    }
    fixture.assert_whole(&Server::on(fixture.database.clone(), &[]));
}

fn lasting(mut answer: Value) -> Value {
    match &mut answer {
        Value::Object(fields) => {
            fields.retain(|name, _| !CHANGING.contains(&name.as_str()));
            fields.values_mut().for_each(|field| *field = lasting(field.take()));
        }
        Value::Array(items) => items.iter_mut().for_each(|item| *item = lasting(item.take())),
        _ => {}
    }
    answer
}

impl Life {
    fn keep(&mut self, subjects: &str, id: &Value) {
        self.routes.push(format!("/api/{subjects}/{}", id.as_str().unwrap()));
    }

    fn keep_asking(&mut self, player: &Socket, requests: impl Into<Vec<Value>>) {
        self.conversations.push((player.token.clone(), requests.into()));
    }

    /// Only about what never expires, so that they hold at any later date.
    fn answers(&self) -> Value {
        let get = |route: &String| {
            let response = self.server.get(route);
            assert_eq!(response.status, 200, "{route}");
            (route.clone(), lasting(response.json()))
        };
        let converse = |(token, requests): &(Value, Vec<Value>)| -> Value {
            let mut socket = self.server.socket();
            let hello = json!({"type": "hello", "token": token});
            let exchange = |request: &Value| json!([request, lasting(socket.ok(request.clone()))]);
            [&hello].into_iter().chain(requests).map(exchange).collect()
        };
        json!({
            "routes": Value::from_iter(self.routes.iter().map(get)),
            "sockets": Value::from_iter(self.conversations.iter().map(converse)),
        })
    }

    fn play_matches(&mut self, [heron, magpie]: &mut [Socket; 2]) {
        let leg = heron.ok(with(duel("create"), json!({"rated": true})))["match"].clone();
        play_leg(&self.server, &mut [heron, magpie], &leg, 0);
        let second = paired(heron);
        assert_eq!(paired(magpie), second);
        play_leg(&self.server, &mut [heron, magpie], &second, 0);
        self.keep("duels", &leg);

        let terms = json!({"seat": 0, "moves": [{"start": 2}], "key": "k"});
        let guests = ["محمد", "小鹿"].map(|name| self.server.socket().hello(json!({"name": name})));
        let mut table = Table::between(guests, ring(30, 2), terms);
        table.play(json!({"start": 7}));
        table.players[0].ok(json!({"type": "chat", "match": table.id, "text": "Good luck"}));
        table.resign(1);
        let rematch =
            table.players.each_mut().map(|own| own.about("rematch", &table.id))[1]["next"].clone();
        table.players[0].about("resign", &rematch);
        self.keep_asking(&table.players[0], [json!({"type": "my_matches"})]);

        let challenge = json!({"type": "challenge", "player": magpie.id, "game": euclid(25, 7)});
        let declined = heron.ok(challenge)["match"].clone();
        magpie.about("decline", &declined);
        let seek =
            json!({"type": "seek", "game": {"kind": "paint_chain"}, "clock": clock(600_000, 0)});
        heron.ok(seek.clone());
        magpie.ok(seek);
        let sought = paired(heron);
        assert_eq!(paired(magpie), sought);
        play_leg(&self.server, &mut [heron, magpie], &sought, 0);
        for id in [&leg, &second, &table.id, &rematch, &declined, &sought] {
            self.keep("matches", id);
        }
        self.routes.push("/api/leaderboard/euclid".into());

        // These will have expired by the time that they are read.
        Table::new(&self.server, marathon(), json!({"clock": clock(600_000, 0)})).take_one();
        self.server.guest().create(marathon(), json!({}));
    }

    fn hold_tournaments(&mut self, [heron, magpie]: &mut [Socket; 2]) {
        let mut host = self.server.guest();
        let id = host.ok(with(round_robin(), json!({"title": "Club night"})))["tournament"].clone();
        heron.ok(json!({"type": "enter", "tournament": id}));
        magpie.ok(json!({"type": "enter", "tournament": id, "name": "Pica"}));
        host.ok(json!({"type": "begin", "tournament": id}));
        for _ in 0..2 {
            let leg = paired(heron);
            assert_eq!(paired(magpie), leg);
            play_leg(&self.server, &mut [heron, magpie], &leg, 0);
            self.keep("matches", &leg);
        }
        host.expect(json!({"type": "tournament", "status": "finished"}));
        self.keep("tournaments", &id);
        self.routes.push(format!("/api/tournaments/{}/duels", id.as_str().unwrap()));
        let waiting = host.ok(arena())["tournament"].clone();
        self.server.guest().ok(json!({"type": "enter", "tournament": waiting}));
    }

    fn hold_a_league(&mut self) {
        let mut host = self.server.guest();
        let terms = json!({"engines": true, "seed": 7});
        let id = host.ok(with(round_robin(), terms))["tournament"].clone();
        let [mut swift, mut tern] = ["Swift", "Tern"].map(|name| {
            let mut engine = self.server.socket().hello(json!({"name": name, "engine": true}));
            engine.ok(json!({"type": "enter", "tournament": id}));
            engine
        });
        let exams = json!({swift.id.as_str().unwrap(): 100, tern.id.as_str().unwrap(): 75});
        host.ok(json!({"type": "begin", "tournament": id, "exams": exams}));
        for _ in 0..2 {
            let leg = paired(&mut swift);
            assert_eq!(paired(&mut tern), leg);
            play_leg(&self.server, &mut [&mut swift, &mut tern], &leg, 0);
            self.keep("matches", &leg);
        }
        host.expect(json!({"status": "finished", "standings": [{"drawn": 1}, {"drawn": 1}]}));
        self.keep("tournaments", &id);
        self.routes.push(format!("/api/tournaments/{}/duels", id.as_str().unwrap()));
    }

    fn teach(&mut self, teacher: &mut Socket) {
        let set = set_tasks(teacher, json!({"instructions": "Read page 4.\nThen play."}));
        let about = |request| json!({"type": request, "assignment": set["assignment"]});
        let mut pupil = self.server.guest();
        let you = pupil.ok(json!({"type": "enrol", "code": set["class"]["code"], "name": "Wren"}));
        let attempt = pupil.ok(with(about("attempt"), json!({"task": 0})))["match"].clone();
        pupil.about("hint", &attempt);
        play_well(&self.server, &mut pupil, &attempt);
        for step in solutions(&self.server, "paint_chain") {
            pupil.ok(with(step, json!({"assignment": set["assignment"], "task": 2})));
        }
        self.keep("matches", &attempt);
        // The first and the last task keep their work, and the last moves up.
        let position = json!({"game": euclid(25, 7), "moves": [], "seat": 0, "bot": "perfect"});
        let tasks = json!([position, {"lesson": "paint_chain", "steps": [1, 2]}]);
        teacher.ok(with(about("change_assignment"), json!({"tasks": tasks})));
        let class = json!({"type": "class", "class": set["class"]["class"]});
        let of_class =
            |request, fields| with(with(class.clone(), json!({"type": request})), fields);
        teacher.ok(of_class("add_pupils", json!({"names": ["Linnet"]})));
        let read =
            [class.clone(), about("marks"), about("mistakes"), of_class("gradebook", json!({}))];
        self.keep_asking(teacher, read);
        // A question ends by itself, so it goes to a class whose answers are not kept.
        let other = teacher.ok(json!({"type": "open_class", "title": "Club"}))["class"].clone();
        teacher.ok(json!({"type": "ask", "class": other, "game": euclid(25, 7)}));
        let come_back = json!({"type": "come_back", "code": you["you"]["code"]});
        let tries = with(about("tries"), json!({"task": 0}));
        self.keep_asking(&pupil, [come_back, about("assignment"), tries]);
    }

    fn learn(&mut self, player: &mut Socket) {
        let rung = player.ok(json!({"type": "climb", "game": {"kind": "euclid"}}))["match"].clone();
        play_well(&self.server, player, &rung);
        let set = self.server.get("/api/puzzles/euclid?difficulty=2&seed=7").json();
        let puzzle = json!({"kind": "euclid", "difficulty": 2, "seed": 7});
        player
            .ok(json!({"type": "solve", "puzzle": puzzle, "moves": best_play(&self.server, &set)}));
        let rush = self.server.get("/api/rush/euclid?seed=7").json();
        let answers = [&rush["questions"][0]["winning_moves"][0]];
        player
            .ok(json!({"type": "rush", "game": {"kind": "euclid"}, "seed": 7, "answers": answers}));
        self.keep("matches", &rung);
        self.keep("players", &player.id);
        let sign_in = json!({"type": "sign_in", "name": "Magpie", "password": Socket::PASSWORD});
        self.keep_asking(player, [json!({"type": "progress"})]);
        self.keep_asking(player, [sign_in]);
    }

    fn moderate(&mut self, [heron, _]: &mut [Socket; 2]) {
        let (mut moderator, rude) =
            (self.server.moderator("Owl"), self.server.account("Rude name"));
        heron.ok(json!({"type": "report", "player": rude.id, "note": "The name"}));
        heron.ok(json!({"type": "block", "player": rude.id}));
        let measure = |action| json!({"type": "moderate", "player": rude.id, "action": action});
        moderator.ok(with(measure("remove_name"), json!({"name": "Rude name"})));
        moderator.ok(measure("mute"));
        self.keep("players", &rude.id);
        self.keep_asking(heron, [json!({"type": "blocks"})]);
        self.keep_asking(&moderator, []);
        self.keep_asking(&rude, []);
    }
}
