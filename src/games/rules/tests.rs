use serde_json::{from_value, json, to_value};

use super::euclid::MAX_PILE;
use super::*;

fn refusal(position: &mut Position, play: Move) -> String {
    let before = position.clone();
    let refusal = position.play(play).unwrap_err();
    assert_eq!(*position, before);
    assert_eq!(position.check(play), Err(refusal));
    refusal.to_string()
}

#[test]
fn starts_are_valid_exactly_within_the_limits() {
    for [beads, paint] in [[1, 1], [1_000, 1], [1_000, 1_000]] {
        assert_eq!(Game::paint_chain(beads, paint).unwrap().numbers(), [beads, paint]);
    }
    for [beads, paint] in [[0, 0], [5, 0], [5, 6], [1_001, 1], [u64::MAX, u64::MAX]] {
        assert!(Game::paint_chain(beads, paint).is_err(), "{beads} {paint}");
    }
    assert_eq!(Game::euclid([1, MAX_PILE]).unwrap().numbers(), [1, MAX_PILE]);
    for piles in [[0, 1], [1, 0], [MAX_PILE + 1, 1], [1, u64::MAX]] {
        assert_eq!(Game::euclid(piles), Err(BadGame::Pile));
    }
}

#[test]
fn json_has_the_documented_shapes() {
    let games = [
        (json!({"kind": "paint_chain", "beads": 8, "paint": 3}), json!({"start": 7})),
        (json!({"kind": "euclid", "piles": [25, 7]}), json!({"multiple": 2})),
    ];
    let positions = [json!({"ring": "00.....0"}), json!({"piles": [11, 7]})];
    for ((game_json, move_json), position_json) in games.into_iter().zip(positions) {
        let game: Game = from_value(game_json.clone()).unwrap();
        let play: Move = from_value(move_json.clone()).unwrap();
        let mut position = game.start();
        position.play(play).unwrap();
        assert_eq!(
            to_value((game, play, position)).unwrap(),
            json!([game_json, move_json, position_json])
        );
        assert_eq!(game_json["kind"], game.kind().name());
        assert_eq!(game.kind().name().parse(), Ok(game.kind()));
        assert_eq!(Game::from_numbers(game.kind(), game.numbers()), Ok(game));
        assert_eq!(Move::from_number(game.kind(), play.number()), play);
    }
    assert_eq!(to_value(Seat::BOTH).unwrap(), json!([0, 1]));
    assert_eq!(from_value::<[Seat; 2]>(json!([0, 1])).unwrap(), Seat::BOTH);
}

#[test]
fn bad_json_is_refused_with_its_cause() {
    let game = |json| from_value::<Game>(json).unwrap_err().to_string();
    let play = |json| from_value::<Move>(json).unwrap_err().to_string();
    assert!(game(json!({"kind": "euclid", "piles": [1, 2], "beads": 3})).contains("`beads`"));
    assert!(game(json!({"kind": "euclid", "piles": [0, 2]})).starts_with("Each pile must"));
    assert!(game(json!({"kind": "nim"})).contains("`nim`"));
    assert!(play(json!({"start": 1, "colour": "red"})).contains("`colour`"));
    assert!(play(json!({"start": 1, "multiple": 1})).contains("either"));
    assert!(play(json!({})).contains("either"));
    assert!(play(json!({"start": -1})).contains("-1"));
    assert!(from_value::<Seat>(json!(2)).unwrap_err().to_string().contains("seat 0 or 1"));
}

#[test]
fn illegal_painting_is_explained_and_changes_nothing() {
    let ring = &mut Game::paint_chain(8, 3).unwrap().start();
    ring.play(Move::Paint { start: 0 }).unwrap();
    assert_eq!(refusal(ring, Move::Paint { start: 6 }), "Bead 0 is already painted.");
    assert_eq!(
        refusal(ring, Move::Paint { start: 8 }),
        "There is no bead 8: the beads are numbered from 0 to 7."
    );
    assert!(refusal(ring, Move::Paint { start: u64::MAX }).starts_with("There is no bead"));
    assert!(refusal(ring, Move::Take { multiple: 3 }).starts_with("This is Paint Chain"));
    ring.play(Move::Paint { start: 4 }).unwrap();
    assert_eq!(refusal(ring, Move::Paint { start: 3 }), "The game is over.");
}

#[test]
fn illegal_taking_is_explained_and_changes_nothing() {
    let piles = &mut Game::euclid([7, 25]).unwrap().start();
    for multiple in [4, u64::MAX] {
        assert_eq!(
            refusal(piles, Move::Take { multiple }),
            "You can take 7 at most 3 times from 25."
        );
    }
    assert!(refusal(piles, Move::Take { multiple: 0 }).contains("at least once"));
    assert!(refusal(piles, Move::Paint { start: 1 }).starts_with("This is Euclid"));
    piles.play(Move::Take { multiple: 2 }).unwrap();
    assert_eq!(refusal(piles, Move::Take { multiple: 2 }), "You can take 7 at most once from 11.");
}

#[test]
fn equal_piles_are_taken_from_the_first() {
    let mut position = Game::euclid([5, 5]).unwrap().start();
    position.play(Move::Take { multiple: 1 }).unwrap();
    assert_eq!(to_value(&position).unwrap(), json!({"piles": [0, 5]}));
    assert_eq!((position.turn(), position.winner()), (None, Some(Seat::First)));
}
