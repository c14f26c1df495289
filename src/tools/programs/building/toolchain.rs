//! The compilers and interpreters of one run. Each is tried on a program of ours before it is given
//! a student's, so that a fault of this machine is never held against anybody.

use std::path::PathBuf;

use anyhow::anyhow;
use tokio::sync::OnceCell;

use super::language::LANGUAGES;
use super::{Family, Language, Setback};
use crate::text::excerpt;
use crate::tools::programs::Program;
use crate::tools::programs::hand_ins::Project;
use crate::tools::programs::limits::Limits;
use crate::tools::programs::process::temporary_folder;
use crate::tools::programs::run::{Ending, run};
use crate::tools::programs::sandbox::{Sandbox, Tool};
use crate::tools::programs::start::locate;

/// What a teacher has said of a language, such as `cpp=-std=gnu++20`.
#[derive(Clone)]
pub struct Choice {
    pub language: &'static Language,
    pub value: String,
}

pub struct Workshop {
    pub sandbox: Option<Sandbox>,
    pub limits: Limits,
    tools: Vec<Choice>,
    flags: Vec<Choice>,
    tried: [OnceCell<Result<Toolchain, String>>; LANGUAGES.len()],
}

pub struct Toolchain {
    pub language: &'static Language,
    /// The first line of what it says of itself.
    pub version: String,
    pub flags: Vec<String>,
    pub(super) tool: PathBuf,
    pub(super) partner: Option<PathBuf>,
    /// What the sandbox must let them read.
    pub(super) installed: Vec<Tool>,
}

impl Workshop {
    pub fn new(
        sandbox: Option<Sandbox>,
        limits: Limits,
        tools: &[Choice],
        flags: &[Choice],
    ) -> Self {
        Self {
            sandbox,
            limits,
            tools: tools.into(),
            flags: flags.into(),
            tried: Default::default(),
        }
    }

    /// Those that some hand-in has needed.
    pub fn toolchains(&self) -> impl Iterator<Item = &Toolchain> {
        self.tried.iter().filter_map(|own| own.get()?.as_ref().ok())
    }

    pub(super) async fn toolchain(
        &self,
        language: &'static Language,
    ) -> anyhow::Result<&Toolchain> {
        let place = LANGUAGES.iter().position(|own| own.key == language.key).unwrap_or_default();
        let found = self.tried[place].get_or_init(|| self.find(language)).await;
        found.as_ref().map_err(|cause| {
            let (name, key) = (language.name, language.key);
            anyhow!(
                "{name} does not work on this machine, so nothing was marked: {cause}\nInstall or \
                 mend it, or name another with --tool {key}=COMMAND."
            )
        })
    }

    async fn find(&self, language: &'static Language) -> Result<Toolchain, String> {
        let is_its = |own: &&Choice| own.language.key == language.key;
        let chosen = self.tools.iter().rfind(is_its).map(|own| vec![&*own.value]);
        let added = self.flags.iter().filter(is_its).flat_map(|own| shlex::split(&own.value));
        let mut flags = Vec::from_iter(language.flags.iter().map(|&own| String::from(own)));
        for flag in added.flatten() {
            // The standard is stated once, and `rustc` refuses a second.
            let name = flag.split('=').next().filter(|own| ["-std", "--edition"].contains(own));
            flags.retain(|own| name.is_none_or(|name| !own.starts_with(name)));
            flags.push(flag);
        }
        let (names, mut first_fault) = (chosen.unwrap_or(language.tools.into()), None);
        for name in &names {
            let mut installed = Vec::new();
            let Some(tool) = self.locate(name, &mut installed).await else { continue };
            let mut partner = None;
            if let Some(other) = language.partner {
                // A `java` on the PATH may be older than the `javac` that was chosen.
                let real = dunce::canonicalize(&tool).unwrap_or_default().with_file_name(other);
                let beside = locate(real).filter(|_| language.family == Family::Java);
                let other = beside.as_ref().and_then(|own| own.to_str()).unwrap_or(other);
                partner = self.locate(other, &mut installed).await;
            }
            let (version, flags) = (String::new(), flags.clone());
            let mut found = Toolchain { language, version, flags, tool, partner, installed };
            match self.try_out(&found).await {
                Ok(version) => found.version = version,
                Err(cause) => {
                    first_fault
                        .get_or_insert(format!("{name} failed on a program of ours. {cause}"));
                    continue;
                }
            }
            return Ok(found);
        }
        Err(first_fault.unwrap_or_else(|| format!("there is no {} on the PATH.", names[0])))
    }

    async fn locate(&self, name: &str, installed: &mut Vec<Tool>) -> Option<PathBuf> {
        let is_path = name.contains(std::path::is_separator);
        let name = if is_path { std::path::absolute(name).ok()? } else { name.into() };
        let Some(sandbox) = &self.sandbox else { return locate(name) };
        let tool = sandbox.tool(name).await?;
        installed.push(tool.clone());
        Some(tool.file)
    }

    /// Returns its version.
    async fn try_out(&self, chain: &Toolchain) -> Result<String, Setback> {
        let (language, limit) = (chain.language, self.limits.for_compilers().build_time());
        let project = Project::of_text(&format!("Main.{}", language.endings[0]), language.trial)?;
        let ran = self.compile(&project, &project.programs[0], chain).await?.run("", limit).await?;
        if ran.out.trim() != "ok" {
            let reason = match ran.ending {
                Ending::Stopped(excess) => format!("It {excess}."),
                _ => "It does not run.".into(),
            };
            return Err(Setback::Theirs { reason, said: ran.err + &ran.out });
        }
        let flag = if language.family == Family::Java { "-version" } else { "--version" };
        let asking = Program::new([chain.tool.clone(), flag.into()]);
        let asking = asking.within(self, &chain.installed, &[], self.limits.for_compilers());
        let said = run(&asking, temporary_folder()?.path(), "", limit).await?;
        Ok(excerpt((said.out + &said.err).lines().next().unwrap_or_default()))
    }
}
