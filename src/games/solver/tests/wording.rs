//! What an analysis says, and how much.

use serde_json::json;

use crate::rules::{Game, Kind, Move};
use crate::solver::{Analysis, IllegalAt, analyse};

fn try_analyse(kind: Kind, start: [u64; 2], moves: &[u64]) -> Result<Analysis, IllegalAt> {
    let moves: Vec<Move> = moves.iter().map(|&number| Move::from_number(kind, number)).collect();
    analyse(Game::from_numbers(kind, start).unwrap(), &moves)
}

#[track_caller]
fn assert_says(text: &str, expected: &str) {
    assert!(text.contains(expected), "{text:?} should contain {expected:?}");
}

#[test]
fn rings_are_explained_by_the_simplest_idea_that_works() {
    let cases: [([u64; 2], &[u64], &str); 11] = [
        ([22, 3], &[0, 10, 3], "a twin (rows with room for just one move all match)"),
        ([5, 3], &[0], "the player who moved last has won"),
        ([5, 3], &[], "wins. Any first move leaves no room to paint."),
        ([9, 1], &[0], "ends after 8 more moves, an even number"),
        ([20, 3], &[], "paints its middle, leaving two equal rows"),
        ([23, 2], &[], "a row of 21. That row is worth 0"),
        ([9, 3], &[0], "paint from bead 4, which leaves no room to paint"),
        (
            [20, 3],
            &[0],
            "splits the row of 17 into 7 and 7. Then every playable row has a twin, and",
        ),
        ([20, 3], &[0, 10], "loses. Every playable row has a twin."),
        ([22, 3], &[0, 10], "The rows of 7 and 9 are worth 2 and 3."),
        (
            [22, 3],
            &[0, 10],
            "paint from bead 13, which cuts the row of 9 to 6, worth 2. That balances",
        ),
    ];
    for (start, moves, expected) in cases {
        assert_says(&try_analyse(Kind::PaintChain, start, moves).unwrap().explanation, expected);
    }
}

#[test]
fn piles_are_explained_by_their_forced_moves() {
    let cases = [
        ([21, 7], "7 fits into 21 exactly 3 times"),
        ([25, 7], "Take one fewer and leave 11 and 7: the only reply gives 7 and 4."),
        ([17, 7], "is followed by no forced moves, so the next choice would go to the opponent"),
        ([19, 7], "is followed by 1 forced move, an odd number, so the next choice comes back"),
        ([11, 7], "After 3 forced moves, an odd number, the opponent is the first"),
    ];
    for (piles, expected) in cases {
        assert_says(&try_analyse(Kind::Euclid, piles, &[]).unwrap().explanation, expected);
    }
}

#[test]
fn a_giveaway_names_the_move_that_won() {
    let piles = try_analyse(Kind::Euclid, [25, 7], &[3]).unwrap();
    assert_says(&piles.review[0].reason, "Taking 2 × 7 wins: it leaves 11 and 7");
    let ring = try_analyse(Kind::PaintChain, [22, 3], &[0, 10, 3]).unwrap();
    assert_says(&ring.review[2].reason, "The win was to paint from bead 13");
}

#[test]
fn an_illegal_move_is_named_by_its_index() {
    let illegal = try_analyse(Kind::PaintChain, [9, 2], &[0, 4, 3]).unwrap_err();
    assert_eq!(illegal.to_string(), "The move at index 2 is illegal. Bead 4 is already painted.");
}

#[test]
fn the_longest_match_has_a_bounded_analysis() {
    let piles = [1_000_000_000_000_000, 400_000_000_001];
    let longest = try_analyse(Kind::Euclid, piles, &[1; 2_000]).unwrap();
    let keyed = longest.review.iter().map(|entry| json!({"sentences": entry.sentences}));
    let keyed: usize = keyed.map(|field| field.to_string().len() - 1).sum();
    assert!(keyed < 600_000 && json!(longest).to_string().len() - keyed < 700_000);
    let illegal = try_analyse(Kind::Euclid, piles, &[1; 2_001]).unwrap_err();
    assert_says(&illegal.to_string(), "index 2000 is illegal. A match has at most 2,000 moves.");

    let scattered: Vec<u64> = (0..1_000).step_by(5).collect();
    let many_rows = try_analyse(Kind::PaintChain, [1_000, 2], &scattered[..199]).unwrap();
    assert!(many_rows.explanation.len() < 500, "{}", many_rows.explanation);
}
