//! The arguments that `bot` and `examine` share.

use std::ffi::OsString;
use std::time::Duration;

use crate::rules::Kind;

#[derive(clap::Args)]
pub struct Program {
    /// The engine's program and its arguments
    #[arg(last = true, required = true, value_name = "ENGINE")]
    pub(super) words: Vec<OsString>,
}

impl Program {
    pub(super) fn name(&self) -> String {
        self.words[0].to_string_lossy().into()
    }

    /// A shell command that gives the engine one of its input lines.
    pub fn fed(&self, line: &str) -> String {
        let words: Vec<_> = self.words.iter().map(|word| word.to_string_lossy()).collect();
        let quoted = shlex::try_join(words.iter().map(AsRef::as_ref));
        format!("echo '{line}' | {}", quoted.expect("an argument holds no NUL"))
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum GameName {
    #[value(alias = "paint_chain")]
    PaintChain,
    Euclid,
}

impl From<GameName> for Kind {
    fn from(name: GameName) -> Kind {
        match name {
            GameName::PaintChain => Kind::PaintChain,
            GameName::Euclid => Kind::Euclid,
        }
    }
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=86_400.0).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("it must be from 0.001 to 86400 seconds")
}
