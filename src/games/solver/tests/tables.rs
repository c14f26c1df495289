//! Grundy tables, beyond the sizes that can be searched.

use std::num::NonZeroUsize;

use crate::solver::paint_chain::Grundy;

fn table(paint: usize) -> Grundy {
    Grundy::new(NonZeroUsize::new(paint).unwrap())
}

fn by_definition(paint: usize, longest: usize) -> Vec<u32> {
    let mut values: Vec<u32> = Vec::new();
    for row in 0..=longest {
        let mut left = [false; 1_024];
        for before in 0..(row + 1).saturating_sub(paint) {
            left[(values[before] ^ values[row - paint - before]) as usize] = true;
        }
        values.push(left.iter().position(|&seen| !seen).unwrap() as u32);
    }
    values
}

#[test]
fn tables_follow_the_definition_however_they_are_grown() {
    let sizes = (1..=40).map(|paint| (paint, 700));
    for (paint, longest) in sizes.chain([(3, 3_000), (64, 5_000), (97, 5_000), (250, 6_000)]) {
        let expected = by_definition(paint, longest);
        for stride in [1, 37, longest] {
            let mut grundy = table(paint);
            for row in (0..=longest).step_by(stride) {
                grundy.value(row);
            }
            let values: Vec<u32> = (0..=longest).map(|row| grundy.value(row)).collect();
            assert!(values == expected, "paint {paint}, stride {stride}");
        }
    }
}

/// Paint 2 is Dawson's Kayles, whose values are known to repeat every 34 rows.
#[test]
fn paint_2_has_the_known_losing_rows() {
    let mut grundy = table(2);
    for row in 0..2_000 {
        let lost = [0, 1, 15, 35].contains(&row) || [5, 9, 21, 25, 29].contains(&(row % 34));
        assert_eq!(grundy.value(row) == 0, lost, "row {row}");
    }
}

#[test]
fn the_first_player_loses_without_a_move() {
    assert!(!table(4).first_player_wins(3));
    assert!(table(4).first_player_wins(4));
    assert_eq!(table(usize::MAX).value(10), 0);
}
