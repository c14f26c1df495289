//! The online judges' formats: how a file lists starts, and how each is answered.

mod pairs;

use std::fmt::{self, Display};

pub use pairs::{Cases, Layout};

use crate::rules::Kind;

/// The largest ring that is solved, which is far more than a match allows.
pub const LARGEST_RING: u32 = 100_000;

/// One judge's input and output.
pub struct Format {
    pub layout: Layout,
    /// Whether an answer begins with "Case #1: ".
    numbered: bool,
    first_wins: &'static str,
    first_loses: &'static str,
}

const HDU_3980: Format = Format {
    layout: Layout { needs_count: true, limit: LARGEST_RING as u64 },
    numbered: true,
    first_wins: "aekdycoin",
    first_loses: "abcdxyzk",
};

const OPENJUDGE_27623: Format = Format {
    layout: Layout { needs_count: false, limit: u64::MAX },
    numbered: false,
    first_wins: "win",
    first_loses: "lose",
};

impl Format {
    /// The format in which a game is best known.
    pub fn of(kind: Kind) -> Format {
        match kind {
            Kind::PaintChain => HDU_3980,
            Kind::Euclid => OPENJUDGE_27623,
        }
    }

    /// The line that answers a case. Cases are counted from 1.
    pub fn answer(&self, case: usize, first_wins: bool) -> impl Display {
        let word = if first_wins { self.first_wins } else { self.first_loses };
        fmt::from_fn(move |f| match self.numbered {
            true => write!(f, "Case #{case}: {word}"),
            false => f.write_str(word),
        })
    }
}
