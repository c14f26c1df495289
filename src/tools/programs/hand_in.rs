//! Which files belong to a program, and so may be read by it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::Program;
use super::folder::{is_header, is_runnable};
use super::sandbox::{self, Sandbox, Tool};
use super::source::{imported, reads_input};
use super::start::interpreter_of;

/// A program's file, and where it was found.
#[derive(Clone)]
pub struct HandIn {
    pub file: PathBuf,
    place: Place,
}

#[derive(Clone)]
enum Place {
    /// In this folder, which holds no other program.
    OwnFolder(PathBuf),
    /// In a student's folder, beside other programs.
    SharedFolder,
    /// Directly in the folder that was given, or named by itself.
    Loose,
}

impl HandIn {
    /// `all` are the programs that were found in `given`, which may be the file itself.
    pub fn new(file: &Path, given: &Path, all: &[PathBuf]) -> HandIn {
        let folders = file.ancestors().skip(1);
        let mut below =
            folders.take_while(|own| own.starts_with(given) && *own != given).peekable();
        let shared = if below.peek().is_some() { Place::SharedFolder } else { Place::Loose };
        let is_own = |folder: &&Path| all.iter().all(|own| own == file || !own.starts_with(folder));
        let own = below.take_while(is_own).last();
        HandIn { file: file.into(), place: own.map_or(shared, |own| Place::OwnFolder(own.into())) }
    }

    /// The file, and its folder or else the headers and modules beside it that can only be its own.
    pub(super) fn own(&self) -> Vec<PathBuf> {
        let more = match &self.place {
            Place::OwnFolder(folder) => vec![folder.clone()],
            Place::SharedFolder => helpers(&self.file),
            Place::Loose if is_alone(&self.file) => helpers(&self.file),
            Place::Loose => ["h", "hpp"].map(|end| self.file.with_extension(end)).into(),
        };
        [&self.file].into_iter().chain(&more).filter_map(|path| unlinked(path)).collect()
    }
}

/// An engine that is given as a command.
pub struct CommandLine(pub Vec<String>);

impl CommandLine {
    /// The files and folders that its words name, other than tools.
    pub fn files(&self) -> Vec<PathBuf> {
        let is_own = |path: &PathBuf| !Tool::is_interpreter(path) && !sandbox::is_shared(path);
        self.named().into_iter().filter(is_own).collect()
    }

    fn named(&self) -> Vec<PathBuf> {
        (0..self.0.len()).filter_map(|at| unlinked(self.path_at(at)?.1)).collect()
    }

    /// It may read what it names, and a folder below the current one that holds a file of its and no
    /// other program. It runs in a temporary folder, so its paths are made absolute.
    pub async fn program(&self, sandbox: Option<&Sandbox>) -> Program {
        let Some(sandbox) = sandbox else { return Program::new(&self.0) };
        let mut words = Vec::from_iter(self.0.iter().map(OsString::from));
        for (at, word) in words.iter_mut().enumerate() {
            if let Some((flag, path)) = self.path_at(at) {
                *word = flag.into();
                word.push(std::path::absolute(path).unwrap_or(path.into()));
            }
        }
        let tool = match self.path_at(0) {
            Some((_, file)) => Tool::interpreter_at(file),
            None => sandbox.tool(&self.0[0]).await,
        };
        if let Some(tool) = &tool {
            words[0] = tool.file.clone().into();
        }
        let tools = tool.into_iter().chain(interpreter(words[0].as_ref(), sandbox).await);

        let (mut own, here) = (self.named(), std::env::current_dir().unwrap_or_default());
        let is_own = |folder: &&Path| {
            folder.starts_with(&here) && *folder != here && !sandbox.has_others_in(folder, &own)
        };
        let files = own.iter().filter(|file| file.is_file() && is_alone(file));
        let folders = files.filter_map(|file| file.parent().filter(is_own).map(PathBuf::from));
        own.extend(Vec::from_iter(folders));
        Program::new(words).confined(Some(sandbox.access(&Vec::from_iter(tools), &own)))
    }

    /// The path in a word such as `bot.js` or `--book=book.txt`, after what comes before it.
    fn path_at(&self, at: usize) -> Option<(&str, &Path)> {
        let word = &self.0[at];
        let flag = word.find('=').filter(|_| word.starts_with('-'));
        let (flag, path) = word.split_at(flag.map_or(0, |end| end + 1));
        let is_on_path = at == 0 && !word.contains(std::path::is_separator);
        Some((flag, Path::new(path))).filter(|(_, path)| !is_on_path && path.exists())
    }
}

/// The interpreter on the PATH that a script asks for.
pub(super) async fn interpreter(file: &Path, sandbox: &Sandbox) -> Option<Tool> {
    sandbox.tool(interpreter_of(file).filter(|name| Tool::is_interpreter(name.as_ref()))?).await
}

/// The canonical path, unless it is a link, which a student could have aimed anywhere.
pub fn unlinked(path: &Path) -> Option<PathBuf> {
    path.canonicalize().ok().filter(|_| !path.components().as_path().is_symlink())
}

fn neighbours(file: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = file.with_file_name(".").read_dir().into_iter().flatten().flatten();
    entries.map(|entry| file.with_file_name(entry.file_name()))
}

/// Whether no other program lies beside it. What it was built into, or from, is the same program.
fn is_alone(file: &Path) -> bool {
    let modules = modules(file);
    let is_other = |own: &PathBuf| own.file_stem() != file.file_stem() && !modules.contains(own);
    !neighbours(file).filter(is_other).any(|own| is_runnable(&own))
}

fn helpers(file: &Path) -> Vec<PathBuf> {
    neighbours(file).filter(|own| is_header(own)).chain(modules(file)).collect()
}

/// What a script imports from beside it, at any remove. One that reads the input is a solution.
fn modules(file: &Path) -> Vec<PathBuf> {
    let (mut found, mut unread) = (Vec::new(), vec![file.to_owned()]);
    while let Some(next) = unread.pop() {
        for module in imported(&next) {
            if module != file && !found.contains(&module) && !reads_input(&module) {
                found.push(module.clone());
                unread.push(module);
            }
        }
    }
    found
}
