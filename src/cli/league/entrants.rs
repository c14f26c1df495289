//! From the arguments to engines that have names and are ready to run.

use std::cell::RefCell;
use std::collections::HashSet;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use futures_util::{StreamExt, stream};

use super::record::Record;
use crate::cli::runtime::cores;
use crate::cli::{hand_ins, progress};
use crate::players::text;
use crate::programs::Program;
use crate::programs::engine::{Engine, Fault, Question};
use crate::programs::source::{Built, Language, Unbuilt};
use crate::referee::tournament::Format;
use crate::rules::Kind;
use crate::solver::scenarios;
use crate::text::printable;

/// Leaves room for a number within the length of a name.
const NAME_CHARACTERS: usize = 21;

pub(super) struct Named {
    name: String,
    origin: Origin,
}

enum Origin {
    /// With the name of the student's folder, if it is the only program there.
    File(PathBuf, Option<String>),
    Command(Vec<String>),
}

pub(super) struct Entrant {
    /// Unlike any other's.
    pub name: String,
    /// The file or the command.
    pub given: String,
    /// None if it cannot be built or started, as its record says.
    pub program: Option<Program>,
    built: Option<Built>,
    pub record: RefCell<Record>,
}

impl Entrant {
    /// What it said on standard error, as if it had run from the file that was given.
    pub fn own_words(&self, said: &str) -> String {
        self.built.as_ref().map_or(said.into(), |built| built.in_own_names(said))
    }

    /// If all its opponents forfeited before it had to move, one question shows whether it can.
    pub async fn try_if_unasked(&self, kind: Kind, limit: Duration) {
        let Some(program) = self.program.as_ref().filter(|_| !self.record.borrow().was_asked)
        else {
            return;
        };
        let Ok(mut engine) = Engine::start(program) else { return };
        let trial = scenarios::sample(kind, 30, 1, 0).next().expect("one was asked for");
        let answer = engine.ask(&Question::new(trial.game, &trial.position, None), limit).await;
        let said = engine.end().await;
        if let Err(fault) = answer {
            self.record.borrow_mut().first_fault = Some((Fault { said, ..fault }, None));
        }
    }
}

pub(super) fn name(arguments: &[OsString]) -> anyhow::Result<Vec<Named>> {
    let mut origins = Vec::new();
    for argument in arguments {
        if Path::new(argument).exists() {
            let files = hand_ins::files(argument.as_ref())?;
            let named = |file: &PathBuf| Origin::File(file.clone(), owner(file, argument, &files));
            origins.extend(files.iter().map(named));
        } else {
            origins.push(command(&argument.to_string_lossy())?);
        }
    }
    let (count, most) = (origins.len(), Format::RoundRobin.most_entrants());
    ensure!(
        (2..=most).contains(&count),
        "a league takes 2 to {most} engines, and this has {count}"
    );

    let short = Vec::from_iter(origins.iter().map(|origin| origin.short_name(false)));
    let mut taken = HashSet::new();
    let named = origins.into_iter().enumerate().map(|(place, origin)| {
        // Each student's folder may hold a `bot.py`.
        let is_common = short.iter().filter(|other| **other == short[place]).count() > 1;
        let base = text::name(&format!("{:.NAME_CHARACTERS$}", origin.short_name(is_common)))
            .map(|own| own.name);
        let base = base.unwrap_or_else(|_| "Engine".into());
        let mut names = [base.clone()].into_iter().chain((2..).map(|n| format!("{base} {n}")));
        let name = names.find(|name| taken.insert(text::skeleton(name))).expect("they never end");
        Named { name, origin }
    });
    Ok(named.collect())
}

fn owner(file: &Path, given: &OsStr, all: &[PathBuf]) -> Option<String> {
    let name = file.strip_prefix(given).ok()?.iter().next()?;
    let folder = Path::new(given).join(name);
    let is_alone =
        folder.is_dir() && all.iter().filter(|own| own.starts_with(&folder)).count() == 1;
    is_alone.then(|| name.to_string_lossy().into())
}

fn command(text: &str) -> anyhow::Result<Origin> {
    let shown = printable(text);
    let words = shlex::split(text).with_context(|| format!("a quote is not closed in: {shown}"))?;
    match words.first() {
        Some(first) if Program::new([first]).exists() => Ok(Origin::Command(words)),
        _ => bail!("{shown:?} is not a file, a folder or a command"),
    }
}

impl Origin {
    /// A file's name without its ending, or else its folder's. A command is named from its script on.
    fn short_name(&self, by_folder: bool) -> String {
        let of_file = |file: &Path| {
            let folder = file.parent().and_then(Path::file_name).filter(|_| by_folder);
            let stem = Path::new(file.file_stem().unwrap_or_default());
            let stem =
                if Language::of(stem).is_some() { stem.with_extension("") } else { stem.into() };
            folder.unwrap_or(stem.as_os_str()).to_string_lossy().into_owned()
        };
        match self {
            Origin::File(file, owner) => owner.clone().unwrap_or_else(|| of_file(file)),
            Origin::Command(words) => {
                let script = words.iter().skip(1).position(|word| Path::new(word).is_file());
                let (first, rest) =
                    words[script.map_or(0, |at| at + 1)..].split_first().expect("it has one");
                [&[of_file(first.as_ref())], rest].concat().join(" ")
            }
        }
    }
}

/// Builds each, and tries whether it starts.
pub(super) async fn prepare(named: Vec<Named>) -> Vec<Entrant> {
    let bar = progress::bar("Building {wide_bar} {pos} of {len}");
    bar.set_length(named.len() as u64);
    bar.enable_steady_tick(Duration::from_millis(250));
    stream::iter(named).map(prepare_one).buffered(cores()).inspect(|_| bar.inc(1)).collect().await
}

async fn prepare_one(Named { name, origin }: Named) -> Entrant {
    let mut record = Record::default();
    let (given, built, program) = match origin {
        Origin::Command(words) => {
            let given = shlex::try_join(words.iter().map(AsRef::as_ref)).unwrap_or_default();
            (given, None, Some(Program::new(words)))
        }
        Origin::File(file, _) => {
            let built = Built::from_file(&file).await;
            let built = built.map_err(|unbuilt: Unbuilt| record.unbuilt(unbuilt)).ok();
            let program = built.as_ref().map(|built| built.program.clone());
            (file.display().to_string(), built, program)
        }
    };
    let program = program.map(Program::confined).filter(|program| {
        let fault = Engine::start(program).err();
        fault.inspect(|fault| record.unstarted(fault)).is_none()
    });
    Entrant { name, given, program, built, record: record.into() }
}
