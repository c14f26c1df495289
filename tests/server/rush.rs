//! Rushes, as the server sets, marks and keeps them.

use crate::support::*;

fn hand_in(kind: &str, answers: Value) -> Value {
    json!({"type": "rush", "game": {"kind": kind}, "seed": 7, "answers": answers})
}

#[test]
fn a_seed_gives_its_questions_and_only_the_best_score_is_kept() {
    let mut server = Server::start();
    let mut player = server.guest();
    for (kind, wrong) in
        [("paint_chain", json!({"start": 999})), ("euclid", json!({"multiple": 9}))]
    {
        let rush = server.get(&format!("/api/rush/{kind}?seed=7")).json();
        assert_fits("Rush", &rush);
        let drawn = server.get(&format!("/api/rush/{kind}")).json();
        assert_eq!(server.get(&format!("/api/rush/{kind}?seed={}", drawn["seed"])).json(), drawn);
        assert_ne!(drawn["questions"], rush["questions"]);
        let questions = rush["questions"].as_array().unwrap();
        for asked in [&questions[0], &questions[199]] {
            let line = json!({"game": asked["game"], "moves": asked["moves"]});
            let analysis = server.post("/api/analyse", &line).json();
            assert_has(
                &analysis,
                json!({"position": asked["position"], "winning_moves": asked["winning_moves"]}),
            );
        }
        let answers = |marks: &str| {
            let answer = |(mark, asked): (char, &Value)| match mark {
                'y' => asked["winning_moves"][0].clone(),
                _ => wrong.clone(),
            };
            hand_in(kind, marks.chars().zip(questions).map(answer).collect())
        };
        for (marks, score) in [("", 0), ("yynynyyny", 5), ("yynynyyny", 5), ("y", 1)] {
            assert_has(&player.ok(answers(marks)), json!({"type": "rush", "score": score}));
        }
        assert_eq!(server.guest().ok(answers(&"y".repeat(200)))["score"], 200);
    }
    server.restart();
    let best = json!([{"kind": "paint_chain", "best": 5}, {"kind": "euclid", "best": 5}]);
    assert_eq!(server.again(&player).ok(json!({"type": "progress"}))["rushes"], best);
    let profile = server.get(&format!("/api/players/{}", player.id.as_str().unwrap()));
    assert!(!profile.text().contains("rush"), "there is no public table");
}

#[test]
fn a_bad_rush_is_refused_with_its_cause() {
    let server = Server::start();
    for path in ["chess", "euclid?seed=-1", "euclid?seed=4294967296"] {
        assert_eq!(server.get(&format!("/api/rush/{path}")).status, 400, "{path}");
    }
    let mut player = server.guest();
    let too_many = hand_in("euclid", json!(vec![json!({"multiple": 1}); 201]));
    assert_eq!(player.refused(too_many, "bad_message"), "A rush has only 200 questions.");
    let unseeded = json!({"type": "rush", "game": {"kind": "euclid"}, "answers": []});
    assert!(player.refused(unseeded, "bad_message").contains("seed"));
}
