//! The solver's speed: `cargo bench --bench solver`.

use std::hint::black_box;
use std::num::NonZeroUsize;
use std::time::Duration;

use criterion::{Criterion, SamplingMode};
use lastmove::rules::{Game, Move};
use lastmove::solver::paint_chain::Grundy;
use lastmove::solver::{analyse, winning_moves};

fn table(paint: usize) -> Grundy {
    Grundy::new(NonZeroUsize::new(paint).unwrap())
}

/// The judge's whole range: all 1,000,000 cases with beads and paint up to 1,000.
fn million_cases(criterion: &mut Criterion) {
    let with_shared_tables = || {
        let wins = (1..=1_000).map(|paint| {
            // As `lastmove solve` does, build up to the longest row first.
            let mut grundy = table(paint);
            grundy.value(1_000 - paint);
            (1..=1_000).filter(|&beads| grundy.first_player_wins(black_box(beads))).count()
        });
        wins.sum::<usize>()
    };
    let with_a_table_each = || {
        let cases = (1..=1_000).flat_map(|paint| (1..=1_000).map(move |beads| (beads, paint)));
        cases.filter(|&(beads, paint)| table(paint).first_player_wins(black_box(beads))).count()
    };
    let mut group = criterion.benchmark_group("million cases");
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    group.bench_function("a table for each paint", |bencher| bencher.iter(with_shared_tables));
    group.bench_function("a table for each case", |bencher| bencher.iter(with_a_table_each));
}

fn tables(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("table");
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    for (paint, rows) in [(3, 1_000), (3, 100_000), (1_000, 100_000)] {
        let name = format!("paint {paint} up to {rows}");
        group.bench_function(name, |bencher| bencher.iter(|| table(paint).value(black_box(rows))));
    }
}

/// A whole game on the largest ring. A stride of 1 keeps one long row, and 617 makes many rows.
fn whole_game(paint: u64, stride: u64) -> (Game, Vec<Move>) {
    let game = Game::paint_chain(1_000, paint).unwrap();
    let mut position = game.start();
    let candidates = (0..1_000).map(|step| Move::Paint { start: step * stride % 1_000 });
    (game, candidates.filter(|&play| position.play(play).is_ok()).collect())
}

/// The costliest position for a bot or a hint: lost, with a very long row to set a trap in.
fn lost_with_long_row() -> (Game, Vec<Move>) {
    let mut rings = (1..=1_000).rev().map(|beads| Game::paint_chain(beads, 2).unwrap());
    let game = rings.find(|game| !winning_moves(&game.start()).is_empty()).unwrap();
    (game, vec![Move::Paint { start: 0 }])
}

fn analyses(criterion: &mut Criterion) {
    let piles = Game::euclid([1_000_000_000_000_000, 400_000_000_001]).unwrap();
    let cases = [
        ("paint 1, many rows", whole_game(1, 617)),
        ("paint 2, many rows", whole_game(2, 617)),
        ("paint 2, one long row", whole_game(2, 1)),
        ("paint 3, one long row", whole_game(3, 1)),
        ("longest lost row", lost_with_long_row()),
        ("Euclid, 2000 moves", (piles, vec![Move::Take { multiple: 1 }; 2_000])),
    ];
    let mut group = criterion.benchmark_group("analysis as JSON");
    for (name, (game, moves)) in cases {
        group.bench_function(name, |bencher| {
            bencher
                .iter(|| serde_json::to_vec(&analyse(game, black_box(&moves)).unwrap()).unwrap());
        });
    }
}

fn main() {
    let mut criterion = Criterion::default()
        .warm_up_time(Duration::from_millis(500))
        .measurement_time(Duration::from_secs(2))
        .configure_from_args();
    million_cases(&mut criterion);
    tables(&mut criterion);
    analyses(&mut criterion);
    criterion.final_summary();
}
