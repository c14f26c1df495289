//! The input files that a solution is given.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::Judge;
use crate::solver::cases::{self, Case};

/// Every case up to this size is in the one file that a person runs by hand.
const SMALL_BY_HAND: u64 = 12;

impl Judge {
    /// The files of each of [`cases::GROUPS`], with no number above `up_to`. Each player wins some case
    /// in every group, so a constant answer passes none.
    pub fn groups(&self, up_to: u64) -> [Vec<Vec<Case>>; 4] {
        let (kind, fits) = (self.kind, |case: &Case| case.iter().all(|&number| number <= up_to));
        let small = cases::every(cases::small_size(kind).min(up_to));
        let with_both = |mut own: Vec<Case>| {
            let winners = self.winners(&own);
            let lacking =
                small.iter().zip(self.winners(&small)).find(|own| !winners.contains(&own.1));
            own.extend(lacking.map(|own| own.0));
            self.files([own])
        };
        [
            self.files([self.sample.into_iter().filter(fits).collect(), small.clone()]),
            with_both(cases::random(kind, cases::medium_size(kind).min(up_to))),
            with_both(cases::random(kind, up_to)),
            with_both(cases::traps(kind, up_to)),
        ]
    }

    /// Each is light enough that a time limit fails only what is truly slow.
    fn files<const N: usize>(&self, groups: [Vec<Case>; N]) -> Vec<Vec<Case>> {
        let mut files: Vec<Vec<Case>> = Vec::new();
        for group in groups {
            let mut room = 0.0;
            for case in group {
                let weight = cases::weight(self.kind, case);
                if weight > room {
                    files.push(Vec::new());
                    room = 1.0;
                }
                room -= weight;
                files.last_mut().expect("a group begins a file").push(case);
            }
        }
        files
    }

    /// One file, short enough to copy and paste.
    pub fn one_file(&self) -> &'static [Case] {
        static FILES: LazyLock<HashMap<&str, Vec<Case>>> = LazyLock::new(|| {
            let file = |Judge { name, kind, limit, sample, .. }: &Judge| {
                let mut traps = cases::traps(*kind, *limit);
                traps.retain(|case| case.iter().any(|&number| number > SMALL_BY_HAND));
                (*name, [sample.to_vec(), cases::every(SMALL_BY_HAND), traps].concat())
            };
            Judge::ALL.iter().map(file).collect()
        });
        &FILES[self.name]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::judges::Cases;

    #[test]
    fn files_keep_within_the_limit_and_hold_every_small_case() {
        for judge in Judge::ALL {
            for up_to in [1, 2, 3, 29, 300, judge.limit] {
                let groups = judge.groups(up_to);
                assert_eq!(groups, judge.groups(up_to));
                for winners in groups.iter().map(|own| judge.winners(&own.concat())) {
                    assert!(up_to < 3 || (winners.contains(&true) && winners.contains(&false)));
                }
                let files = groups.concat();
                let all = files.concat();
                assert!(all.as_flattened().iter().all(|number| (1..=up_to).contains(number)));
                assert!(cases::every(up_to.min(20)).iter().all(|case| all.contains(case)));
                assert!([[up_to, 1], [1, up_to], [up_to; 2]].iter().all(|case| all.contains(case)));
                for file in files {
                    let read = Cases::parse(&judge.input(&file), judge.layout()).unwrap();
                    assert!(!file.is_empty() && read.pairs == file);
                }
            }
        }
    }

    #[test]
    fn each_player_wins_a_good_share_of_the_large_cases() {
        for judge in Judge::ALL {
            let mut large = judge.groups(judge.limit).concat().concat();
            large.retain(|case| case[0] > judge.limit / 4);
            let wins = judge.winners(&large).into_iter().filter(|&wins| wins).count();
            assert!((large.len() / 8..large.len() * 7 / 8).contains(&wins), "{judge:?}: {wins}");
        }
    }
}
