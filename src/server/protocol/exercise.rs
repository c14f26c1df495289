//! The online judges' problems, for a solution that is run by hand.

use crate::catalogue::Sentence;
use crate::games::judges::FlawKind;
use crate::rules::{Game, Kind};

#[derive(serde::Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS, schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct CheckRequest {
    /// What a program printed for the problem's input.
    pub output: String,
}

views! {
    pub struct ExerciseList {
        pub problems: Vec<Exercise>,
    }

    /// One judge's problem.
    pub struct Exercise {
        /// As in the routes and in `lastmove judge`.
        pub name: &'static str,
        pub title: &'static str,
        pub kind: Kind,
        /// The largest number in its input.
        pub limit: u64,
        pub sample_input: String,
        pub sample_output: String,
        /// How many cases its `input.txt` has.
        pub cases: usize,
    }

    pub struct CheckedOutput {
        /// Null if every line is right.
        pub mistake: Option<OutputMistake>,
    }

    /// The first thing wrong with an output.
    pub struct OutputMistake {
        pub kind: FlawKind,
        /// Counted from 1. Null if every case has its answer, and the fault is in another line.
        pub case: Option<usize>,
        /// The case's two numbers.
        pub numbers: Option<[u64; 2]>,
        /// The case as a start. Null if no match can begin so.
        pub game: Option<Game>,
        /// The line that should have come, if any.
        pub expected: Option<String>,
        /// The line that came, if any, cut short.
        pub got: Option<String>,
        /// What is wrong, and then why the right answer is right.
        pub reason: String,
        /// The reason, for a page that has other languages.
        pub sentences: Vec<Sentence>,
    }
}
