//! An engine that is given as a command, and the files that it may read.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Program;
use super::building::Workshop;
use super::hand_ins::{self, is_runnable};
use super::process::Home;
use super::sandbox::{self, Sandbox, Tool};
use super::start::interpreter_of;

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
    pub async fn program(&self, workshop: &Workshop) -> Program {
        let Some(sandbox) = &workshop.sandbox else {
            return Program::new(&self.0).within(workshop, &[], &[], workshop.limits);
        };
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
        let folders = Vec::from_iter(folders);
        let data = folders.iter().flat_map(|folder| hand_ins::data_in(folder)).collect();
        own.extend(folders);
        let ready =
            Program::new(words).within(workshop, &Vec::from_iter(tools), &own, workshop.limits);
        Program { home: Some(Arc::new(Home { data, _copy: None })), ..ready }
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
    dunce::canonicalize(path).ok().filter(|_| !path.components().as_path().is_symlink())
}

/// Whether no other program lies beside it. What it was built into or from, and what it imports, is
/// the same program.
fn is_alone(file: &Path) -> bool {
    let parts = hand_ins::parts_of(file);
    let entries = file.with_file_name(".").read_dir().into_iter().flatten().flatten();
    let mut others = entries.map(|entry| file.with_file_name(entry.file_name()));
    !others.any(|own| {
        own.file_stem() != file.file_stem() && !parts.contains(&own) && is_runnable(&own)
    })
}
