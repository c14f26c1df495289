//! From the arguments to engines that have names and are ready to run.

use std::cell::RefCell;
use std::collections::HashSet;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use futures_util::{StreamExt, stream};

use super::record::Record;
use crate::rules::Kind;
use crate::server::players::text;
use crate::server::protocol::Format;
use crate::solver::scenarios;
use crate::text::printable;
use crate::tools::cli::runtime::cores;
use crate::tools::cli::{hand_ins, progress};
use crate::tools::programs::Program;
use crate::tools::programs::engine::{Engine, Fault, Question};
use crate::tools::programs::hand_in::{CommandLine, HandIn};
use crate::tools::programs::sandbox::Sandbox;
use crate::tools::programs::source::{Built, Language, Unbuilt};

/// Leaves room for a number within the length of a name.
const NAME_CHARACTERS: usize = 21;

pub(super) struct Named {
    name: String,
    origin: Origin,
}

enum Origin {
    /// With the name of the student's folder, if it is the only program there.
    File(HandIn, Option<String>),
    Command(CommandLine),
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

impl Named {
    /// What no other engine may read.
    pub fn paths(&self) -> Vec<PathBuf> {
        match &self.origin {
            Origin::File(hand_in, _) => vec![hand_in.file.clone()],
            Origin::Command(command) => command.files(),
        }
    }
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
            let named = |file: &PathBuf| {
                Origin::File(
                    HandIn::new(file, argument.as_ref(), &files),
                    owner(file, argument, &files),
                )
            };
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
        Some(first) if Program::new([first]).exists() => Ok(Origin::Command(CommandLine(words))),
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
            Origin::File(own, owner) => owner.clone().unwrap_or_else(|| of_file(&own.file)),
            Origin::Command(CommandLine(words)) => {
                let script = words.iter().skip(1).position(|word| Path::new(word).is_file());
                let (first, rest) =
                    words[script.map_or(0, |at| at + 1)..].split_first().expect("it has one");
                [&[of_file(first.as_ref())], rest].concat().join(" ")
            }
        }
    }
}

/// Builds each, and tries whether it starts.
pub(super) async fn prepare(named: Vec<Named>, sandbox: Option<&Sandbox>) -> Vec<Entrant> {
    let bar = progress::bar("Building {wide_bar} {pos} of {len}");
    bar.set_length(named.len() as u64);
    bar.enable_steady_tick(Duration::from_millis(250));
    let preparing = stream::iter(named).map(|named| prepare_one(named, sandbox));
    preparing.buffered(cores()).inspect(|_| bar.inc(1)).collect().await
}

async fn prepare_one(Named { name, origin }: Named, sandbox: Option<&Sandbox>) -> Entrant {
    let mut record = Record::default();
    let (given, built, program) = match origin {
        Origin::Command(command) => {
            let given = shlex::try_join(command.0.iter().map(AsRef::as_ref)).unwrap_or_default();
            (given, None, Some(command.program(sandbox).await))
        }
        Origin::File(hand_in, _) => {
            let built = Built::new(&hand_in, sandbox).await;
            let built = built.map_err(|unbuilt: Unbuilt| record.unbuilt(unbuilt)).ok();
            let program = built.as_ref().map(|built| built.program.clone());
            (hand_in.file.display().to_string(), built, program)
        }
    };
    let program = program.map(Program::in_a_league).transpose();
    let program =
        program.map_err(|cause| record.unbuilt(cause.into())).ok().flatten().filter(|program| {
            let fault = Engine::start(program).err();
            fault.inspect(|fault| record.unstarted(fault)).is_none()
        });
    Entrant { name, given, program, built, record: record.into() }
}
