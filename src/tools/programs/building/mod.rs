//! Making a hand-in ready to run. It is built from a copy, which is all of the class that it can read.

mod commands;
mod copy;
mod language;
mod toolchain;

use std::collections::BTreeSet;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::OptionFuture;

use self::commands::{EXECUTABLE, Job, WINDOWS_WORDS};
pub use self::copy::notebook;
pub use self::language::{Family, LANGUAGES, Language};
pub use self::toolchain::{Choice, Toolchain, Workshop};
use super::command::interpreter;
use super::hand_ins::{File, Project, Source};
use super::process::{Home, Program, temporary_folder};
use super::run::{Ending, Run, run};
use super::start::{SpawnError, head, is_executable, is_program};

/// Files that a program finds in the folder where it runs.
const MOST_DATA_FILES: usize = 200;
const MOST_DATA_BYTES: u64 = 128 << 20;
const MOST_FOLDERS_SEARCHED: usize = 50;
const REFUSAL: &str = " It ran in a sandbox, where it may read only its own hand-in, write only in \
    the folder where it runs, and use no network.";
const WITHHELD: &str = " It lay among other people's files, and may read only its own hand-in. A \
    hand-in of several files needs a folder or a zip of its own.";
const UNREAD: &str = " Text that is not UTF-8 was read as question marks: if they are the cause, \
    save it as UTF-8.";

/// Why a hand-in is not ready to run.
#[derive(Debug, thiserror::Error)]
pub enum Setback {
    /// In sentences, with what the compiler said.
    #[error("{reason}\n{}", said.trim_end())]
    Theirs { reason: String, said: String },
    /// A fault of this machine, which stops the whole run.
    #[error("{0:#}")]
    Ours(#[from] anyhow::Error),
}

impl Setback {
    pub(super) fn because(reason: impl Into<String>) -> Setback {
        Setback::Theirs { reason: reason.into(), said: String::new() }
    }
}

impl From<io::Error> for Setback {
    fn from(cause: io::Error) -> Setback {
        Setback::Ours(anyhow::Error::new(cause).context("cannot use a temporary folder"))
    }
}

impl From<SpawnError> for Setback {
    fn from(cause: SpawnError) -> Setback {
        if cause.is_ours {
            Setback::Ours(cause.into())
        } else {
            Setback::because(cause.sentences())
        }
    }
}

/// A program, whose copy goes when the last use of it does.
pub struct Built {
    pub program: Program,
    /// What the copy's paths stand for, the longest first.
    names: Vec<[String; 2]>,
    /// The program's own source, and then the rest.
    sources: Vec<Source>,
    neighbours: Arc<[PathBuf]>,
}

impl Workshop {
    /// Any `program` that is not source is taken to be built already.
    pub async fn build(&self, project: &Project, program: &File) -> Result<Built, Setback> {
        match Language::of(&program.name) {
            Some(_) if head(&program.path).trim_ascii().is_empty() && is_short(program) => {
                Err(Setback::because("The file is empty."))
            }
            Some(language) => self.compile(project, program, self.toolchain(language).await?).await,
            None => self.take_as_it_is(project, program).await,
        }
    }

    async fn take_as_it_is(&self, project: &Project, program: &File) -> Result<Built, Setback> {
        let root = temporary_folder()?;
        let copies = root.path().join("hand-in");
        copy::write(project, &copies, false)?;
        let mut file = copies.join(&program.name);
        // An archive or an upload loses the permission.
        if is_program(&head(&file)) || is_executable(&program.path) {
            let_run(&file)?;
        }
        if self.sandbox.is_none()
            && is_executable(&program.path)
            && program.path.ends_with(&program.shown)
        {
            file = std::path::absolute(&program.path)?;
        }
        let sandbox = self.sandbox.as_ref();
        let tool = OptionFuture::from(sandbox.map(|own| interpreter(&file, own))).await.flatten();
        let ready =
            Program::new([file]).within(self, tool.as_slice(), &[root.path().into()], self.limits);
        let home = Home { data: data(project, program, &copies), _copy: Some(root) };
        Ok(Built::new(ready, home, project, program, &copies))
    }

    /// First as it was saved. If that fails, then without the files that may be strays, and with what
    /// an editor or a Windows compiler has done to it undone.
    async fn compile(
        &self,
        project: &Project,
        program: &File,
        chain: &Toolchain,
    ) -> Result<Built, Setback> {
        let family = chain.language.family;
        let own = Vec::from_iter(project.sources.iter().filter(|own| own.family() == family));
        let is_part = |source: &&&Source| {
            let is_included = family == Family::C && own.iter().any(|it| it.refers_to(source));
            let fits =
                source.language.is_some_and(|it| it.key == chain.language.key || it.key == "c");
            matches!(family, Family::C | Family::Java)
                && fits
                && !(source.starts
                    || is_included
                    || source.is_test()
                    || source.stem() == "module-info")
                && source.file.name != program.name
        };
        let parts = Vec::from_iter(own.iter().filter(is_part).copied());
        let current = parts.iter().filter(|own| !own.is_draft_among(&parts));
        let mut choices = vec![
            Vec::from_iter(parts.iter().map(|own| &own.file)),
            current.map(|own| &own.file).collect(),
            Vec::new(),
        ];
        choices.dedup_by_key(|own| own.len());
        let is_windows =
            |own: &&Source| family == Family::C && WINDOWS_WORDS.iter().any(|it| own.uses(it.0));
        let can_be_mended = own.iter().any(|own| is_windows(own) || copy::can_be_mended(&own.file));
        let mut shown = None;
        for is_mended in [false, true].into_iter().filter(|&is_so| can_be_mended || !is_so) {
            for (place, parts) in choices.iter().enumerate() {
                match self.attempt(project, program, chain, parts, is_mended).await {
                    Err(Setback::Theirs { reason, said }) if !said.is_empty() => {
                        let is_unread =
                            is_mended && own.iter().any(|it| copy::has_unread_text(&it.file));
                        let reason = reason + if is_unread { UNREAD } else { "" };
                        if place == 0 {
                            shown = Some(Setback::Theirs { reason, said });
                        }
                    }
                    other => return other,
                }
            }
        }
        Err(shown.expect("one attempt is always made"))
    }

    async fn attempt(
        &self,
        project: &Project,
        program: &File,
        chain: &Toolchain,
        parts: &[&File],
        is_mended: bool,
    ) -> Result<Built, Setback> {
        let root = temporary_folder()?;
        let (copies, out) = (root.path().join("hand-in"), root.path().join("built"));
        fs::create_dir(&out)?;
        copy::write(project, &copies, is_mended)?;
        let copy_of = |file: &File| copies.join(copy::name_of(project, file));
        let folders = project.sources.iter().flat_map(|own| own.file.name.ancestors().skip(1));
        let folders = BTreeSet::from_iter(folders.map(|own| copies.join(own)));
        let defined = WINDOWS_WORDS.iter().filter(|_| is_mended && !cfg!(windows));
        let mut job = Job {
            chain,
            program: copy_of(program),
            parts: parts.iter().map(|own| copy_of(own)).collect(),
            folders: folders.into_iter().take(MOST_FOLDERS_SEARCHED).collect(),
            definitions: defined.map(|(word, meaning)| format!("-D{word}={meaning}")).collect(),
            edition: edition(project),
            root: package_root(project, program).map(|own| copies.join(own)),
            out: &out,
        };
        let (own, limits) = ([root.path().into()], self.limits);
        let compile = async |job: &Job<'_>| {
            let compiler = Program::new(job.build()?).within(
                self,
                &chain.installed,
                &own,
                limits.for_compilers(),
            );
            let ran = run(&compiler, &out, "", limits.build_time()).await;
            ran.map_err(|cause| {
                Setback::Ours(anyhow::Error::new(cause).context("a compiler cannot start"))
            })
        };
        let mut ran = compile(&job).await?;
        if chain.language.family == Family::Java && job.rename_as_told(&ran.err) {
            ran = compile(&job).await?;
        }
        let words = match ran.ending {
            Ending::Exited(status) if status.success() => job.run(&limits)?,
            Ending::Exited(_) => vec![chain.tool.clone().into()],
            Ending::Stopped(excess) => {
                return Err(Setback::because(format!("Its compiler {excess}.")));
            }
            Ending::Flooded(_) => {
                return Err(Setback::because("Its compiler printed without end."));
            }
            Ending::Late(_) => {
                return Err(Setback::because(format!(
                    "It was not built within {:?}.",
                    limits.build_time()
                )));
            }
        };
        let ready = Program::new(words).within(self, &chain.installed, &own, limits);
        let home = Home { data: data(project, program, &copies), _copy: Some(root) };
        let built = Built::new(ready, home, project, program, &copies);
        if !matches!(ran.ending, Ending::Exited(status) if status.success()) {
            let said = built.in_own_names(&(ran.err + &ran.out)) + "\n";
            let reason = format!("It does not compile.{}", built.refusal(&said));
            return Err(Setback::Theirs { reason, said });
        }
        // A confined linker cannot change a file's mode.
        if out.join(EXECUTABLE).exists() {
            let_run(&out.join(EXECUTABLE))?;
        }
        Ok(built)
    }
}

impl Built {
    fn new(ready: Program, home: Home, project: &Project, program: &File, copies: &Path) -> Built {
        let text = |path: &Path| path.display().to_string();
        let renamed = project.sources.iter().map(|own| {
            [text(&copies.join(copy::name_of(project, &own.file))), text(&own.file.name)]
        });
        let names = renamed.chain([[text(&copies.join("")), String::new()]]).collect();
        let mut sources = project.sources.clone();
        sources.sort_by_key(|own| own.file.name != program.name);
        sources.retain(|own| own.file.name == program.name || !own.starts);
        let program = Program { home: Some(Arc::new(home)), ..ready };
        Built { program, names, sources, neighbours: project.neighbours.clone() }
    }

    /// Each run has a new folder, so none can change the next.
    pub(super) async fn run(&self, input: &str, limit: Duration) -> Result<Run, SpawnError> {
        let folder = self.program.new_folder()?.expect("it has a home");
        run(&self.program, folder.path(), input, limit).await
    }

    /// Sentences to add to a reason, if what was said shows that it was kept from something.
    pub fn refusal(&self, said: &str) -> &'static str {
        let signs = ["No module named", "Cannot find module", "No such file"];
        let names = |line: &str, own: &PathBuf| {
            let stem = own.file_stem().unwrap_or_default().to_string_lossy();
            let name = own.display();
            [format!("'{stem}'"), format!("/{stem}'"), format!("{name}: No"), format!("{name}'")]
                .iter()
                .any(|own| line.contains(own))
        };
        let mut lines = said.lines().filter(|line| signs.iter().any(|own| line.contains(own)));
        if lines.any(|line| self.neighbours.iter().any(|own| names(line, own))) {
            return WITHHELD;
        }
        if self.program.is_confined() && said.contains("Permission denied") { REFUSAL } else { "" }
    }

    /// Sentences, if a run shows that it has used a file in place of its input or its output.
    pub(super) fn redirection(&self, run: &Run) -> Option<String> {
        let find = |is_for_output| {
            self.sources.iter().find_map(|own| {
                let (number, line) = own.line_that_opens(is_for_output)?;
                Some(format!(
                    "{}, line {number}: {}",
                    own.file.name.display(),
                    crate::text::excerpt(line)
                ))
            })
        };
        let reading = (!run.has_read).then(|| find(false)).flatten();
        let reading = reading
            .map(|own| format!("It reads a file, and never its standard input. Take out {own}"));
        let writing = run.out.trim().is_empty().then(|| find(true)).flatten();
        reading.or(writing.map(|own| {
            format!("It writes to a file, and not to its standard output. Take out {own}")
        }))
    }

    /// What a compiler or a crash said, as if of the files that were handed in.
    pub fn in_own_names(&self, said: &str) -> String {
        self.names.iter().fold(said.into(), |said, [copy, own]| said.replace(copy, own))
    }
}

fn is_short(file: &File) -> bool {
    file.path.metadata().is_ok_and(|about| about.len() < 256)
}

/// Each file that is no source, with where the program looks for it: beside itself, or else from the
/// top of its project.
fn data(project: &Project, program: &File, copies: &Path) -> Vec<[PathBuf; 2]> {
    let files = project.files.iter().filter(|own| own.name != program.name);
    let place = |own: &File| {
        let near =
            program.name.ancestors().skip(1).find_map(|folder| own.name.strip_prefix(folder).ok());
        [copies.join(&own.name), near.unwrap_or(&own.name).into()]
    };
    bounded_data(files).map(place).collect()
}

pub(super) fn bounded_data<'a>(
    files: impl Iterator<Item = &'a File>,
) -> impl Iterator<Item = &'a File> {
    let mut room = MOST_DATA_BYTES;
    let fits = move |own: &&File| {
        let size = own.path.metadata().map_or(0, |about| about.len());
        room.checked_sub(size).inspect(|&left| room = left).is_some()
    };
    files.filter(|own| own.is_data()).filter(fits).take(MOST_DATA_FILES)
}

/// The folder around the outermost one that the program is in and also imports from.
fn package_root<'a>(project: &Project, program: &'a File) -> Option<&'a Path> {
    let source = project.sources.iter().find(|own| own.file.name == program.name)?;
    let is_imported =
        |own: &&Path| own.file_name().is_some_and(|name| source.imports(&name.to_string_lossy()));
    program.name.ancestors().skip(1).filter(is_imported).last()?.parent()
}

fn edition(project: &Project) -> Option<String> {
    let manifest = project.files.iter().find(|own| own.name.ends_with("Cargo.toml"))?;
    let text = fs::read_to_string(&manifest.path).ok()?;
    let line = text.lines().find(|line| line.starts_with("edition"))?;
    Some(line.matches(|c: char| c.is_ascii_digit()).collect()).filter(|own: &String| own.len() == 4)
}

#[cfg(unix)]
fn let_run(file: &Path) -> io::Result<()> {
    fs::set_permissions(file, std::os::unix::fs::PermissionsExt::from_mode(0o700))
}

#[cfg(not(unix))]
fn let_run(_: &Path) -> io::Result<()> {
    Ok(())
}
