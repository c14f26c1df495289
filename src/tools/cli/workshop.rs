//! How `judge` and `league` build and run programs: the toolchains, the limits and the sandbox.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{anyhow, bail};
use serde_json::{Map, Value, json};

use crate::text::printable;
use crate::tools::programs::TIME_IS;
use crate::tools::programs::building::{Choice, LANGUAGES, Language, Toolchain, Workshop};
use crate::tools::programs::command::unlinked;
use crate::tools::programs::limits::{Limits, Setting};
use crate::tools::programs::sandbox::Sandbox;

#[derive(clap::Args)]
pub(super) struct WorkshopArgs {
    /// Add to a compiler's or an interpreter's flags, as in cpp=-std=gnu++20. The languages are c,
    /// cpp, java, js, python and rust
    #[arg(long, value_name = "LANGUAGE=FLAGS", value_parser = choice)]
    flags: Vec<Choice>,
    /// Use another compiler or interpreter, as in python=pypy3
    #[arg(long, value_name = "LANGUAGE=COMMAND", value_parser = choice)]
    tool: Vec<Choice>,
    /// Change a limit: memory, stack, disk or output in MiB, build in seconds, processes, threads or
    /// files
    #[arg(long, value_name = "NAME=NUMBER")]
    limit: Vec<Setting>,
    /// Run the programs as you, with your files and your network
    #[arg(long)]
    no_sandbox: bool,
}

fn choice(text: &str) -> Result<Choice, String> {
    let (key, value) = text.split_once('=').unwrap_or((text, ""));
    let key = if key == "c++" { "cpp" } else { key };
    let keys = LANGUAGES.each_ref().map(|own| own.key).join(", ");
    let language =
        LANGUAGES.iter().find(|own| own.key.eq_ignore_ascii_case(key) && !value.is_empty());
    let language = language.ok_or(format!("begin with one of {keys}, and then = and the value"))?;
    shlex::split(value).ok_or("a quote is not closed")?;
    Ok(Choice { language, value: value.into() })
}

/// All else that a verdict can depend on, in lines. The `time` is for `each` of something.
pub(super) fn conditions(
    workshop: &Workshop,
    time: Duration,
    each: &str,
    is_wanted: impl Fn(&Language) -> bool,
) -> String {
    let limits =
        workshop.limits.listed().map(|(name, value, unit)| format!(", {name} {value}{unit}"));
    let limits =
        format!("Limits: {time:?} of {TIME_IS} for each {each}{}.", String::from_iter(limits));
    let unconfined = workshop
        .sandbox
        .is_none()
        .then(|| "There was no sandbox, so not every limit was kept.".into());
    let chains = workshop.toolchains().filter(|own| is_wanted(own.language));
    let chains = chains.map(|Toolchain { language, version, flags, .. }| {
        let flags =
            if flags.is_empty() { String::new() } else { format!(", with {}", flags.join(" ")) };
        format!("{}: {version}{flags}", language.name)
    });
    [limits].into_iter().chain(unconfined).chain(chains).map(|line| line + "\n").collect()
}

pub(super) fn conditions_json(workshop: &Workshop, time: Duration) -> Value {
    let limits = workshop.limits.listed().map(|(name, value, _)| (name.into(), value.into()));
    let chains = workshop
        .toolchains()
        .map(|own| (own.language.key.into(), json!({"version": own.version, "flags": own.flags})));
    json!({
        "timeout": time.as_secs_f64(),
        "time": TIME_IS,
        "sandbox": workshop.sandbox.is_some(),
        "limits": Map::from_iter(limits),
        "languages": Map::from_iter(chains),
    })
}

impl WorkshopArgs {
    /// `given` are the paths on the command line, and `named` those in engines' commands. `call` is
    /// how the command begins, such as "judge poj2348".
    pub fn open(
        &self,
        call: &str,
        given: &[PathBuf],
        named: &[PathBuf],
    ) -> anyhow::Result<Workshop> {
        // A Mac allows 256 unless asked, and each running engine takes several. If this fails, running
        // out stops the command.
        let _ = rlimit::increase_nofile_limit(4_096);
        let sandbox = self.sandbox(call, given, named)?;
        Ok(Workshop::new(sandbox, Limits::new(&self.limit), &self.tool, &self.flags))
    }

    fn sandbox(
        &self,
        call: &str,
        given: &[PathBuf],
        named: &[PathBuf],
    ) -> anyhow::Result<Option<Sandbox>> {
        if self.no_sandbox {
            return Ok(None);
        }
        if let Some(link) = stray_link(given) {
            let link = printable(&link.display().to_string());
            bail!("{link} is a link, which may lead to someone else's work; name its real path");
        }
        let folders = given.iter().filter(|path| path.is_dir()).flat_map(dunce::canonicalize);
        let hand_ins = given.iter().chain(named).filter_map(|path| unlinked(path)).chain(folders);
        let sources = given.iter().filter(|path| Language::of(path).is_some());
        let nearby = sources.filter_map(|file| Some(unlinked(file)?.parent()?.into()));
        let sandbox = Sandbox::new(hand_ins.collect(), nearby.collect());
        sandbox.map(Some).map_err(|lack| refusal(&lack, call, given))
    }
}

/// A pattern such as `hand-ins/*/src` also matches a link that a student made. The part that all the
/// paths share was typed.
fn stray_link(given: &[PathBuf]) -> Option<&Path> {
    let is_typed = |folder: &Path| {
        folder.parent() == Some("/".as_ref()) || given.iter().all(|own| own.starts_with(folder))
    };
    let folders = given.iter().flat_map(|path| path.ancestors());
    folders.filter(|own| !is_typed(own)).find(|own| own.is_dir() && unlinked(own).is_none())
}

fn refusal(lack: &str, call: &str, given: &[PathBuf]) -> anyhow::Error {
    let folder = match given {
        [folder] if folder.is_dir() => folder,
        _ => Path::new("hand-ins"),
    };
    let folder = std::path::absolute(folder).unwrap_or(folder.into());
    let folder = printable(&folder.display().to_string());
    anyhow!(
        "the programs cannot be confined here, so none was run: {lack}.

A container keeps them from your files and your network. With the programs in {folder}, run these \
in the folder of Lastmove's source:

  docker build --target course --tag lastmove-course .
  docker run --rm --init --network none --pids-limit 2048 --memory 4g \
--volume \"{folder}:/hand-ins:ro\" lastmove-course {call} --no-sandbox /hand-ins

Or, if you trust every program, add --no-sandbox to run them as you."
    )
}
