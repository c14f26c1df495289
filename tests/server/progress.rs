//! The ladder, puzzles and lessons, as the server checks and keeps them.

use crate::support::*;

fn analyse(server: &Server, game: &Value, moves: &[Value]) -> Value {
    server.post("/api/analyse", &json!({"game": game, "moves": moves})).json()
}

/// Plays a match against a bot by the solver's hints, and returns it as it ended.
pub fn play_well(server: &Server, player: &mut Socket, id: &Value) -> Value {
    loop {
        let view = player.about("join", id);
        if view["status"] == "finished" {
            return view;
        } else if view["turn"] == view["you"] {
            let hints = &analyse(server, &view["game"], view["moves"].as_array().unwrap())["hints"];
            player.play(id, view["ply"].as_u64().unwrap(), hints["move"].clone());
        }
    }
}

/// Both sides' best moves from a puzzle's or a step's position to the end.
pub fn best_play(server: &Server, start: &Value) -> Vec<Value> {
    let mut moves = start["moves"].as_array().unwrap().clone();
    let opening = moves.len();
    while let Some(made) = analyse(server, &start["game"], &moves)["hints"].get("move") {
        moves.push(made.clone());
    }
    moves.split_off(opening)
}

/// A right answer to each step of a lesson.
pub fn solutions(server: &Server, kind: &str) -> Vec<Value> {
    let lesson = server.get(&format!("/api/lessons/{kind}")).json();
    let solution = |(number, step): (u32, &Value)| {
        let work = match step["goal"].as_str().unwrap() {
            "win" => json!({"moves": best_play(server, step)}),
            "value" => {
                let analysis = analyse(server, &step["game"], step["moves"].as_array().unwrap());
                json!({"answer": analysis["reasons"]["xor"]})
            }
            _ => json!({}),
        };
        with(json!({"type": "solve", "lesson": kind, "step": number}), work)
    };
    (1..).zip(lesson["steps"].as_array().unwrap()).map(solution).collect()
}

fn climb(kind: &str) -> Value {
    json!({"type": "climb", "game": {"kind": kind}})
}

fn rungs(player: &mut Socket) -> Value {
    let progress = player.ok(json!({"type": "progress"}));
    progress["games"].as_array().unwrap().iter().map(|game| game["rung"].clone()).collect()
}

#[test]
fn a_rung_is_climbed_by_winning_without_a_hint() {
    let mut server = Server::start();
    let mut ann = server.guest();
    ann.refused(with(climb("euclid"), json!({"rung": 2})), "not_allowed");
    let [lost, helped] = [(); 2].map(|()| ann.ok(climb("euclid"))["match"].clone());
    ann.about("resign", &lost);
    assert_eq!(ann.about("rematch", &lost)["code"], "no_rematch");
    assert_eq!(server.guest().about("hint", &helped)["code"], "not_seated");
    assert_eq!(ann.ok(json!({"type": "progress"}))["climbing"], json!([helped]));
    ann.about("hint", &helped);
    play_well(&server, &mut ann, &helped);
    assert_eq!(rungs(&mut ann), json!([0, 0]));

    let ladder = ann.ok(json!({"type": "progress"}))["ladder"].clone();
    for (rung, terms) in (1..).zip(ladder.as_array().unwrap()) {
        let made = ann.ok(climb("euclid"));
        assert_eq!(made["rung"], rung);
        assert_eq!(made["seats"][1 - made["you"].as_u64().unwrap() as usize]["bot"], terms["bot"]);
        play_well(&server, &mut ann, &made["match"]);
    }
    assert_eq!(ladder[7], json!({"bot": "perfect", "difficulty": 5}));
    assert_eq!(ann.ok(climb("euclid"))["rung"], 8);
    let again = ann.ok(with(climb("euclid"), json!({"rung": 1})))["match"].clone();
    let other = ann.ok(climb("paint_chain"))["match"].clone();

    ann.ok(json!({"type": "register", "name": "Ann", "password": Socket::PASSWORD}));
    server.restart();
    let mut ann = server.again(&ann);
    [again, other].iter().for_each(|id| drop(play_well(&server, &mut ann, id)));
    let profile = server.get("/api/players/Ann").json();
    assert_has(
        &profile["progress"],
        json!({"games": [{"rung": 1}, {"kind": "euclid", "rung": 8}]}),
    );
    ann.ok(json!({"type": "delete_account", "password": Socket::PASSWORD}));
    assert_eq!(server.database.number("SELECT count(*) FROM progress"), 0);
}

#[test]
fn only_the_first_thing_that_happens_in_a_puzzle_moves_the_streak() {
    let server = Server::start();
    let mut ann = server.guest();
    let mut hand_in = |path: &str, work: &dyn Fn(&Value) -> Value| {
        let set = server.get(&format!("/api/puzzles/euclid{path}")).json();
        let puzzle =
            json!({"kind": "euclid", "difficulty": set["difficulty"], "seed": set["seed"]});
        let checked = ann.ok(with(json!({"type": "solve", "puzzle": puzzle}), work(&set)));
        let progress = &checked["progress"];
        json!([
            checked["solved"],
            checked["counted"],
            progress["streak"]["current"],
            progress["days"]["current"]
        ])
    };
    let right = |set: &Value| json!({"moves": best_play(&server, set)});
    let wrong = |set: &Value| json!({"moves": [{"multiple": if best_play(&server, set)[0]["multiple"] == 1 { 2 } else { 1 }}]});
    let numbered = |seed| format!("?difficulty=3&seed={seed}");
    assert_eq!(hand_in(&numbered(1), &|_| json!({})), json!([null, false, 0, 0]));
    assert_eq!(hand_in(&numbered(1), &right), json!([true, true, 1, 0]));
    assert_eq!(hand_in(&numbered(1), &right), json!([true, false, 1, 0]));
    assert_eq!(hand_in("/daily", &right), json!([true, true, 2, 1]));
    assert_eq!(hand_in(&numbered(2), &|_| json!({"hints": [0]})), json!([null, false, 2, 1]));
    assert_eq!(hand_in(&numbered(2), &wrong), json!([false, false, 2, 1]));
    assert_eq!(hand_in(&numbered(3), &wrong), json!([false, false, 0, 1]));
    assert_eq!(hand_in(&numbered(3), &right), json!([true, false, 0, 1]));
    let progress = ann.ok(json!({"type": "progress"}));
    assert_eq!(
        (&progress["streak"]["best"], &progress["solved"][0]),
        (&json!(2), &json!("euclid/3/1"))
    );
}

#[test]
fn every_step_of_each_lesson_is_checked() {
    let server = Server::start();
    let mut ann = server.guest();
    let step =
        |step, work| with(json!({"type": "solve", "lesson": "paint_chain", "step": step}), work);
    assert_eq!(ann.ok(step(5, json!({"answer": 1})))["solved"], false);
    assert_eq!(ann.ok(step(1, json!({"moves": [{"start": 2}]})))["solved"], false);
    // In the second step the bot begins, and does not help.
    let defence = solutions(&server, "paint_chain")[1]["moves"][0]["start"].clone();
    let other = if defence == 2 { 3 } else { 2 };
    ann.refused(step(2, json!({"moves": [{"start": other}]})), "bad_message");
    ann.refused(step(1, json!({"moves": [{"start": 99}]})), "illegal_move");
    ann.refused(step(11, json!({})), "bad_message");
    assert_has(
        &ann.ok(json!({"type": "progress"})),
        json!({"games": [{"steps": []}, {"steps": []}]}),
    );

    for kind in ["paint_chain", "euclid"] {
        solutions(&server, kind).into_iter().for_each(|go| assert_eq!(ann.ok(go)["solved"], true));
    }
    let done = |count| json!({"steps": Vec::from_iter(1..=count), "step_count": count});
    assert_has(&ann.ok(json!({"type": "progress"})), json!({"games": [done(10), done(9)]}));
}

#[test]
fn what_a_browser_kept_is_carried_over_once() {
    let server = Server::start();
    let mut ann = server.guest();
    let puzzle =
        |difficulty, seed| json!({"kind": "euclid", "difficulty": difficulty, "seed": seed});
    let kept = json!({
        "type": "carry_over", "streak": {"current": 4, "best": 9},
        "solved": [puzzle(3, 1), puzzle(77, 1)], "lessons": [{"kind": "euclid", "steps": [2, 0, 1, 40]}],
    });
    let carried = json!({"streak": {"current": 4, "best": 9}, "solved": ["euclid/3/1"], "games": [{}, {"steps": [1, 2]}]});
    assert_has(&ann.ok(kept.clone()), carried);
    let set = server.get("/api/puzzles/euclid?difficulty=3&seed=2").json();
    let slip =
        json!({"multiple": if best_play(&server, &set)[0]["multiple"] == 1 { 2 } else { 1 }});
    ann.ok(json!({"type": "solve", "puzzle": puzzle(3, 2), "moves": [slip]}));
    assert_eq!(ann.ok(kept)["streak"], json!({"current": 0, "best": 9}));
}
