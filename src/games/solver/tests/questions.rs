use std::collections::HashSet;

use sha2::{Digest, Sha256};

use super::after;
use super::search::{Search, State};
use crate::rules::{Game, Kind, Move};
use crate::solver::{Mistake, Question, RUSH_LENGTH, Reasons, analyse, blunders, mistake, rush};

fn legal(asked: &Question) -> Vec<Move> {
    let moves = State::new(asked.game, &asked.moves).moves();
    moves.into_iter().map(|(play, _)| play).collect()
}

#[test]
fn the_answers_are_those_that_a_search_finds_and_only_the_others_are_mistakes() {
    let mut search = Search::default();
    for (&kind, seed) in Kind::ALL.iter().flat_map(|kind| (0..6).map(move |seed| (kind, seed))) {
        // Later rings are too large for the search.
        let searched = if kind == Kind::Euclid { RUSH_LENGTH } else { 30 };
        for asked in &rush(kind, seed).questions[..searched] {
            assert_eq!(after(asked.game, &asked.moves), asked.position);
            let wins = search.winning_moves(State::new(asked.game, &asked.moves));
            assert_eq!(asked.winning_moves, wins, "{asked:?}");
            for play in legal(asked) {
                assert_eq!(mistake(&asked.position, play).is_none(), wins.contains(&play));
            }
        }
    }
}

#[test]
fn every_question_is_new_and_a_real_decision() {
    for &kind in Kind::ALL {
        for seed in (0..20).chain([u32::MAX]) {
            let questions = rush(kind, seed).questions;
            let different = HashSet::<_>::from_iter(questions.iter().map(|own| &own.position));
            assert_eq!(different.len(), RUSH_LENGTH);
            for asked in questions {
                let choices = analyse(asked.game, &asked.moves).unwrap().choices;
                assert!((1..=choices / 2).contains(&(asked.winning_moves.len() as u64)));
            }
        }
    }
}

#[test]
fn no_habit_gets_far() {
    let habits: [fn(usize, usize) -> usize; 5] = [
        |_, _| 0,
        |choices, _| choices - 1,
        |choices, _| choices - 2,
        |choices, _| choices / 2,
        |choices, place| choices - 1 - place % 2,
    ];
    for &kind in Kind::ALL {
        let rushes = Vec::from_iter((0..40).map(|seed| rush(kind, seed)));
        for (name, habit) in habits.into_iter().enumerate() {
            let answer = |(place, asked): (usize, &Question)| {
                let moves = legal(asked);
                moves[habit(moves.len(), place)]
            };
            let scores = rushes.iter().map(|own| {
                own.score(&Vec::from_iter(own.questions[..30].iter().enumerate().map(answer)))
            });
            let total: u32 = scores.sum();
            assert!(total < 4 * 40, "{kind:?}, habit {name}: {total} in 40 rushes");
        }
    }
}

#[test]
fn questions_grow_harder_to_the_end() {
    for &kind in Kind::ALL {
        let effort = |asked: &Question| match analyse(asked.game, &asked.moves).unwrap().reasons {
            Reasons::Euclid(piles) => piles.forced_after_most.unwrap(),
            Reasons::PaintChain(ring) => ring.rows.iter().map(|row| row.length).sum(),
        };
        let questions = rush(kind, 7).questions;
        let stretches = questions.chunks(40).map(|own| own.iter().map(effort).sum::<usize>());
        assert!(stretches.is_sorted_by(|easier, harder| easier < harder), "{kind:?}");
    }
}

#[test]
fn the_third_wrong_answer_ends_the_score() {
    let rush = rush(Kind::Euclid, 7);
    let score = |marks: &str| {
        let answer = |(mark, asked): (char, &Question)| match mark {
            'y' => asked.winning_moves[0],
            _ => Move::Take { multiple: 0 },
        };
        rush.score(&Vec::from_iter(marks.chars().zip(&rush.questions).map(answer)))
    };
    assert_eq!(["", "yy", "ynyny", "ynynynyy", "nnny"].map(score), [0, 2, 3, 3, 0]);
    assert_eq!(score(&"y".repeat(RUSH_LENGTH)), RUSH_LENGTH as u32);
}

#[test]
fn each_kind_of_mistake_is_named() {
    let piles =
        |piles, multiple| mistake(&Game::euclid(piles).unwrap().start(), Move::Take { multiple });
    assert_eq!(piles([25, 7], 3), Some(Mistake::TookTheMost));
    assert_eq!(piles([25, 7], 1), Some(Mistake::TookTooFew));
    assert_eq!(piles([19, 4], 3), Some(Mistake::TookOneFewer));
    assert_eq!([piles([25, 7], 2), piles([11, 7], 1)], [None; 2]);

    let paint = |start| Move::Paint { start };
    let ring = |beads, opening: &[u64], start| {
        let moves = Vec::from_iter(opening.iter().copied().map(paint));
        mistake(&after(Game::paint_chain(beads, 3).unwrap(), &moves), paint(start))
    };
    assert_eq!(ring(10, &[0], 3), Some(Mistake::MissedTheEnd));
    assert_eq!(ring(14, &[0], 4), Some(Mistake::MissedTwin));
    assert_eq!(ring(20, &[0, 7], 13), Some(Mistake::MissedDisguisedTwin));
    let asked = &rush(Kind::PaintChain, 7).questions[20];
    let wrong = legal(asked).into_iter().find(|play| !asked.winning_moves.contains(play));
    assert_eq!(mistake(&asked.position, wrong.unwrap()), Some(Mistake::LeftUnbalanced));
}

#[test]
fn the_same_blunder_is_known_at_any_scale_and_never_in_an_opening() {
    let moves = [Move::Take { multiple: 3 }];
    let found = |piles, opening| blunders(Game::euclid(piles).unwrap(), &moves, opening);
    assert_eq!(found([25, 7], 0)[0].essence, found([14, 50], 0)[0].essence);
    assert!(found([25, 7], 1).is_empty());
}

/// People keep links to rushes. If this fails, mend the generator and leave the expectations.
#[test]
fn seeds_give_the_same_rush_in_every_version() {
    let digest = |&kind: &Kind| {
        let starts = (0..10).flat_map(|seed| rush(kind, seed).questions).map(|asked| {
            let moves = Vec::from_iter(asked.moves.iter().map(|play| play.number()));
            format!("{:?} {moves:?}", asked.game.numbers())
        });
        hex::encode(&Sha256::digest(starts.collect::<String>())[..8])
    };
    assert_eq!(
        Vec::from_iter(Kind::ALL.iter().map(digest)),
        ["bd2623f237486848", "00387046ea9f8492"]
    );
}
