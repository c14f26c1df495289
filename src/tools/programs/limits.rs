//! How much a program may take, together with all that it starts.

use std::fmt::{self, Display};
use std::str::FromStr;
use std::time::Duration;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    /// In use. A limit on addresses would stop the JVM, which reserves far more than it uses.
    Memory,
    Stack,
    Processes,
    /// Runtimes start a few for each core.
    Threads,
    Files,
    Disk,
    Output,
    Build,
}

/// Each with its name, its default, its most and its unit.
const ALL: [(Limit, &str, u32, u32, &str); 8] = [
    (Limit::Memory, "memory", 2_048, 1 << 20, " MiB"),
    (Limit::Stack, "stack", 64, 1_024, " MiB"),
    (Limit::Processes, "processes", 64, 4_096, ""),
    (Limit::Threads, "threads", 512, 16_384, ""),
    (Limit::Files, "files", 1_000, 100_000, ""),
    (Limit::Disk, "disk", 256, 1 << 20, " MiB"),
    (Limit::Output, "output", 1, 256, " MiB"),
    (Limit::Build, "build", 60, 86_400, " s"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits([u32; ALL.len()]);

/// Such as `memory=256`.
#[derive(Clone, Copy)]
pub struct Setting(Limit, u32);

/// Why a program was stopped: the limit, and what it was set to. It reads as words that follow "it".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Excess(Limit, u32);

impl Limits {
    pub fn new(settings: &[Setting]) -> Limits {
        let mut values = ALL.map(|(_, _, default, ..)| default);
        settings.iter().for_each(|&Setting(limit, value)| values[limit as usize] = value);
        Limits(values)
    }

    pub fn get(&self, limit: Limit) -> u32 {
        self.0[limit as usize]
    }

    pub fn bytes(&self, limit: Limit) -> u64 {
        u64::from(self.get(limit)) << 20
    }

    pub fn build_time(&self) -> Duration {
        Duration::from_secs(self.get(Limit::Build).into())
    }

    /// A compiler is not held to what a teacher has lowered for the programs.
    pub(super) fn for_compilers(self) -> Limits {
        Limits(ALL.map(|(limit, _, default, ..)| default.max(self.get(limit))))
    }

    pub(super) fn excess(&self, limit: Limit) -> Excess {
        Excess(limit, self.get(limit))
    }

    /// Each name, value and unit.
    pub fn listed(&self) -> impl Iterator<Item = (&'static str, u32, &'static str)> {
        ALL.map(|(limit, name, .., unit)| (name, self.get(limit), unit)).into_iter()
    }
}

#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
impl Limits {
    /// As one argument, for a process of our own.
    pub(super) fn to_word(self) -> String {
        serde_json::json!(self.0).to_string()
    }

    pub(super) fn from_word(word: &std::ffi::OsStr) -> Option<Limits> {
        serde_json::from_str(word.to_str()?).ok().map(Limits)
    }

    pub(super) fn excess_numbered(&self, number: u8) -> Option<Excess> {
        ALL.get(usize::from(number)).map(|&(limit, ..)| self.excess(limit))
    }
}

impl FromStr for Setting {
    type Err = String;

    fn from_str(text: &str) -> Result<Setting, String> {
        let (name, value) = text.split_once('=').unwrap_or((text, ""));
        let Some(&(limit, _, default, most, unit)) = ALL.iter().find(|own| own.1 == name) else {
            return Err(format!("the limits are {}", ALL.map(|own| own.1).join(", ")));
        };
        let value = value.parse().ok().filter(|value| (1..=most).contains(value));
        let advice =
            || format!("give a whole number from 1 to {most}{unit}, as in {name}={default}");
        value.map(|value| Setting(limit, value)).ok_or_else(advice)
    }
}

impl Display for Excess {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let &Excess(limit, most) = self;
        match limit {
            Limit::Memory | Limit::Stack => write!(f, "used more than {most} MiB of memory"),
            Limit::Processes => write!(f, "ran more than {most} processes at once"),
            Limit::Threads => write!(f, "ran more than {most} threads at once"),
            Limit::Files => write!(f, "kept more than {most} files"),
            Limit::Disk => write!(f, "kept more than {most} MiB in files"),
            Limit::Output => write!(f, "printed more than {most} MiB"),
            Limit::Build => write!(f, "took more than {most} s"),
        }?;
        f.write_str(", and was stopped")
    }
}
