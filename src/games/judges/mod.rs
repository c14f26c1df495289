//! The online judges' problems: how a file lists cases, and how each is answered.

mod heading;
mod marking;
mod pairs;
mod reading;
mod suite;

use std::fmt::{self, Display};

pub use self::marking::{Flaw, FlawKind};
pub use self::pairs::{Cases, Layout};
use crate::rules::Kind;
use crate::solver;
use crate::solver::cases::Case;

/// The largest ring that is solved, which is far more than a match allows.
pub const LARGEST_RING: u32 = 100_000;

/// One problem, as its judge sets it.
#[derive(Debug)]
pub struct Judge {
    /// In commands and routes.
    pub name: &'static str,
    pub title: &'static str,
    pub kind: Kind,
    /// The largest number in its input.
    pub limit: u64,
    pub sample: [Case; 2],
    /// Whether the input begins with a count. If not, it ends with `0 0`.
    counted: bool,
    /// Whether an answer begins with "Case #1: ".
    numbered: bool,
    first_wins: &'static str,
    first_loses: &'static str,
}

const HDU_3980: Judge = Judge {
    name: "hdu3980",
    title: "HDU 3980",
    kind: Kind::PaintChain,
    limit: 1_000,
    sample: [[3, 1], [4, 2]],
    counted: true,
    numbered: true,
    first_wins: "aekdycoin",
    first_loses: "abcdxyzk",
};

const OPENJUDGE_27623: Judge = Judge {
    name: "openjudge27623",
    title: "OpenJudge 27623",
    kind: Kind::Euclid,
    limit: 1_000_000_000,
    sample: [[34, 12], [15, 24]],
    counted: false,
    numbered: false,
    first_wins: "win",
    first_loses: "lose",
};

/// It states no limit. Kattis's copy keeps below 2^31.
const POJ_2348: Judge = Judge {
    name: "poj2348",
    title: "POJ 2348",
    limit: i32::MAX as u64,
    first_wins: "Stan wins",
    first_loses: "Ollie wins",
    ..OPENJUDGE_27623
};

const LUOGU_P1290: Judge = Judge {
    name: "luogu-p1290",
    title: "Luogu P1290",
    sample: [[25, 7], [24, 15]],
    counted: true,
    ..POJ_2348
};

impl Judge {
    /// Each game's best-known problem comes before its others.
    pub const ALL: &[Judge] = &[HDU_3980, OPENJUDGE_27623, POJ_2348, LUOGU_P1290];

    pub fn named(name: &str) -> Option<&'static Judge> {
        Judge::ALL.iter().find(|judge| judge.name.eq_ignore_ascii_case(name))
    }

    /// Whether a line is an answer to any of the problems.
    pub fn is_an_answer(line: &str) -> bool {
        let mut answers =
            Judge::ALL.iter().flat_map(|j| [true, false].map(|wins| j.answer(1, wins)));
        answers.any(|answer| answer.to_string() == line.trim())
    }

    /// What `solve` reads, which goes far past the problem's limit.
    pub fn layout(&self) -> Layout {
        let limit = match self.kind {
            Kind::PaintChain => LARGEST_RING.into(),
            Kind::Euclid => u64::MAX,
        };
        Layout { needs_count: self.counted, is_ring: self.kind == Kind::PaintChain, limit }
    }

    /// A whole input file.
    pub fn input(&self, cases: &[Case]) -> String {
        let pairs: String = cases.iter().map(|[a, b]| format!("{a} {b}\n")).collect();
        if self.counted { format!("{}\n{pairs}", cases.len()) } else { format!("{pairs}0 0\n") }
    }

    /// The whole of the right output.
    pub fn output(&self, cases: &[Case]) -> String {
        let answers = (1..).zip(self.winners(cases));
        answers.map(|(number, wins)| format!("{}\n", self.answer(number, wins))).collect()
    }

    /// The line that answers a case. Cases are counted from 1.
    pub fn answer(&self, number: usize, first_wins: bool) -> impl Display {
        let words = if first_wins { self.first_wins } else { self.first_loses };
        fmt::from_fn(move |f| match self.numbered {
            true => write!(f, "Case #{number}: {words}"),
            false => f.write_str(words),
        })
    }

    fn winners(&self, cases: &[Case]) -> Vec<bool> {
        solver::first_player_wins(self.kind, cases, |_, _| ())
    }
}
