//! From the arguments to engines that have names, are ready to run, and have sat the exam.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use futures_util::{StreamExt, TryStreamExt, stream};
use tokio::sync::OnceCell;

use super::record::{Absence, Record};
use crate::server::players::text;
use crate::server::protocol::{Format, TimeControl};
use crate::solver::scenarios::Group;
use crate::text::printable;
use crate::tools::cli::runtime::cores;
use crate::tools::cli::{note, progress};
use crate::tools::programs::Program;
use crate::tools::programs::building::{Built, Language, Setback, Workshop};
use crate::tools::programs::command::CommandLine;
use crate::tools::programs::engine::{FaultKind, Memory};
use crate::tools::programs::exam::Transcript;
use crate::tools::programs::hand_ins::{Class, HandIn, Project};

/// Leaves room for a number within the length of a name.
const NAME_CHARACTERS: usize = 21;
/// What shells and runtimes say of a file that they cannot reach.
const LACKS_A_FILE: [&str; 5] = [
    "Permission denied",
    "No such file",
    "No module named",
    "Cannot find module",
    "ClassNotFoundException",
];
const OWN_FILES: &str = "A command runs in a temporary folder, in a sandbox that lets it read only \
    the files that it names.";

pub(super) struct Named {
    name: String,
    origin: Origin,
}

enum Origin {
    HandIn(HandIn),
    Command(CommandLine),
}

pub(super) struct Entrant {
    /// Unlike any other's.
    pub name: String,
    /// The file or the command.
    pub given: String,
    /// None if it cannot be built or started, as its record says. Identical engines share one.
    pub sitter: Option<Rc<Sitter>>,
    pub record: RefCell<Record>,
}

/// An engine that has sat the exam.
pub(super) struct Sitter {
    pub memory: Rc<Memory>,
    pub transcript: Transcript,
    built: Option<Built>,
    /// Which of its hand-in's programs it is.
    choice: usize,
}

type Outcome = Result<Rc<Sitter>, Absence>;

/// Where engines are built and examined.
pub(super) struct Hall<'a> {
    pub workshop: &'a Workshop,
    pub exam: &'a [Group],
    pub limit: Duration,
    pub clock: TimeControl,
    /// By a project's identity, or a command.
    pub sat: RefCell<HashMap<Vec<u8>, Rc<OnceCell<Outcome>>>>,
}

impl Named {
    /// What no other engine may read.
    pub fn paths(&self) -> Vec<PathBuf> {
        match &self.origin {
            Origin::HandIn(_) => Vec::new(),
            Origin::Command(command) => command.files(),
        }
    }
}

impl Sitter {
    /// What it said on standard error, as if it had run from the files that were given.
    pub fn own_words(&self, said: &str) -> String {
        self.built.as_ref().map_or(said.into(), |built| built.in_own_names(said))
    }

    /// Sentences, if what it said shows that it was kept from a file.
    pub fn refusal(&self, said: &str) -> &'static str {
        let is_lacking = LACKS_A_FILE.iter().any(|words| said.contains(words));
        match &self.built {
            Some(built) => built.refusal(said),
            None if is_lacking && self.memory.program.is_confined() => OWN_FILES,
            None => "",
        }
    }
}

/// `class` keeps whatever has been unpacked.
pub(super) fn name(arguments: &[OsString], class: &mut Class) -> anyhow::Result<Vec<Named>> {
    let mut origins = Vec::new();
    for argument in arguments {
        let path = Path::new(argument);
        if path.exists() {
            class.add(path, path, arguments.len() > 1)?;
            origins.extend(class.hand_ins.drain(..).map(Origin::HandIn));
        } else {
            origins.push(command(&argument.to_string_lossy())?);
        }
    }
    class.notes.iter().for_each(|own| note(own));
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
        let base = text::name(&format!("{:.NAME_CHARACTERS$}", origin.short_name(is_common)));
        let base = base.map_or_else(|_| "Engine".into(), |own| own.name);
        let mut names = [base.clone()].into_iter().chain((2..).map(|n| format!("{base} {n}")));
        let name = names.find(|name| taken.insert(text::skeleton(name))).expect("they never end");
        Named { name, origin }
    });
    Ok(named.collect())
}

fn command(text: &str) -> anyhow::Result<Origin> {
    let shown = printable(text);
    // A backslash that parts a path is no escape.
    let text = if std::path::is_separator('\\') { text.replace('\\', "/") } else { text.into() };
    let words =
        shlex::split(&text).with_context(|| format!("a quote is not closed in: {shown}"))?;
    match words.first() {
        Some(first) if Program::new([first]).exists() => Ok(Origin::Command(CommandLine(words))),
        _ => bail!("{shown:?} is not a file, a folder or a command"),
    }
}

impl Origin {
    /// A student's name, or a file's without its ending, or else its folder's. A command is named from
    /// its script on.
    fn short_name(&self, by_folder: bool) -> String {
        let of_file = |file: &Path| {
            let folder = file.parent().and_then(Path::file_name).filter(|_| by_folder);
            let stem = Path::new(file.file_stem().unwrap_or_default());
            let stem =
                if Language::of(stem).is_some() { stem.with_extension("") } else { stem.into() };
            folder.unwrap_or(stem.as_os_str()).to_string_lossy().into_owned()
        };
        match self {
            Origin::HandIn(own) => own.lone_file().map_or(own.student.clone(), of_file),
            Origin::Command(CommandLine(words)) => {
                let script = words.iter().skip(1).position(|word| Path::new(word).is_file());
                let (first, rest) =
                    words[script.map_or(0, |at| at + 1)..].split_first().expect("it has one");
                [&[of_file(first.as_ref())], rest].concat().join(" ")
            }
        }
    }
}

impl Hall<'_> {
    /// An error is a fault of this machine.
    pub async fn admit(&self, named: Vec<Named>) -> anyhow::Result<Vec<Entrant>> {
        let bar = progress::bar("Examining {wide_bar} {pos} of {len}");
        bar.set_length(named.len() as u64);
        bar.enable_steady_tick(Duration::from_millis(250));
        let each = stream::iter(named.into_iter().enumerate());
        let each = each.map(async |(place, own)| anyhow::Ok((place, self.admit_one(own).await?)));
        let mut all: Vec<_> =
            each.buffer_unordered(cores()).inspect(|_| bar.inc(1)).try_collect().await?;
        all.sort_by_key(|own| own.0);
        Ok(all.into_iter().map(|own| own.1).collect())
    }

    async fn admit_one(&self, Named { name, origin }: Named) -> anyhow::Result<Entrant> {
        let cell = |key: &[u8]| self.sat.borrow_mut().entry(key.into()).or_default().clone();
        let (given, outcome) = match origin {
            Origin::Command(command) => {
                let given =
                    shlex::try_join(command.0.iter().map(AsRef::as_ref)).unwrap_or_default();
                let sit = async || self.sit(command.program(self.workshop).await, None, 0).await;
                let outcome = cell(given.as_bytes()).get_or_try_init(sit).await?.clone();
                (given, outcome)
            }
            Origin::HandIn(hand_in) => match Project::open(&hand_in) {
                Ok(project) => {
                    let outcome = cell(&project.identity())
                        .get_or_try_init(|| self.best_of(&project))
                        .await?
                        .clone();
                    let choice = project.programs.get(outcome.as_ref().map_or(0, |own| own.choice));
                    (choice.map_or(&hand_in.shown, |own| &own.shown).display().to_string(), outcome)
                }
                Err(setback) => {
                    (hand_in.shown.display().to_string(), absent("no program", setback)?)
                }
            },
        };
        let record = Record { absence: outcome.clone().err(), ..Record::default() };
        Ok(Entrant { name, given, sitter: outcome.ok(), record: record.into() })
    }

    async fn best_of(&self, project: &Project) -> anyhow::Result<Outcome> {
        let score = |own: &Outcome| own.as_ref().ok().map(|own| own.transcript.score());
        let mut all = Vec::new();
        for (choice, program) in project.programs.iter().enumerate() {
            all.push(match self.workshop.build(project, program).await {
                Ok(built) => self.sit(built.program.clone(), Some(built), choice).await?,
                Err(setback) => absent("not built", setback)?,
            });
            if all.last().and_then(score) == Some(100) {
                break;
            }
        }
        let best = all.into_iter().min_by_key(|own| std::cmp::Reverse(score(own)));
        Ok(best.expect("a project has a program"))
    }

    async fn sit(
        &self,
        program: Program,
        built: Option<Built>,
        choice: usize,
    ) -> anyhow::Result<Outcome> {
        let transcript = Transcript::sit(&program, self.exam, self.limit).await?;
        if let Some(FaultKind::Missing { cause, .. }) = transcript.fault().map(|own| &own.kind) {
            return Ok(Err(Absence {
                summary: "does not start",
                reason: cause.sentences(),
                said: String::new(),
            }));
        }
        let memory = Memory::new(program, self.limit, self.clock).into();
        Ok(Ok(Sitter { memory, transcript, built, choice }.into()))
    }
}

fn absent(summary: &'static str, setback: Setback) -> anyhow::Result<Outcome> {
    match setback {
        Setback::Theirs { reason, said } => Ok(Err(Absence { summary, reason, said })),
        Setback::Ours(cause) => Err(cause),
    }
}
