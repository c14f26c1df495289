//! Confining a program: it reads a toolchain and its own files, writes to one folder, reaches
//! nothing else, and is stopped if it takes too much.

#[cfg_attr(
    all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")),
    path = "linux/mod.rs"
)]
mod system;

mod toolchain;

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use tokio::sync::Mutex;

pub use self::system::take_over;
pub(super) use self::system::{Warden, spawn};
pub(super) use self::toolchain::Tool;

/// So that Python's sets have the same order on every run.
pub(super) const FIXED_ENVIRONMENT: [(&str, &str); 1] = [("PYTHONHASHSEED", "0")];

/// What no program of one command may read, and the tools that they have needed.
pub struct Sandbox {
    /// The files and folders that were given, and those that engines' commands name.
    hand_ins: Vec<PathBuf>,
    /// The home folder, and the one that holds every program's temporary folder.
    private: Vec<PathBuf>,
    /// The current folder, and those of lone source files: more of the course may lie there.
    nearby: Vec<PathBuf>,
    tools: Mutex<HashMap<OsString, Option<Tool>>>,
}

/// What one program may read and run.
#[derive(Clone)]
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
pub(super) struct Access {
    /// Files, and folders with all that is below them.
    readable: Vec<PathBuf>,
    /// Its `PATH`.
    commands: Vec<PathBuf>,
    /// Its `PYTHONPATH`.
    packages: Option<PathBuf>,
}

impl Sandbox {
    /// The paths must be canonical. An error is a clause that says what this system lacks.
    pub fn new(hand_ins: Vec<PathBuf>, mut nearby: Vec<PathBuf>) -> Result<Sandbox, String> {
        system::check()?;
        let private = std::env::home_dir().into_iter().chain([std::env::temp_dir()]);
        let private = private.flat_map(|folder| folder.canonicalize()).collect();
        nearby.extend(std::env::current_dir());
        Ok(Sandbox { hand_ins, private, nearby, tools: Mutex::default() })
    }

    /// The tool of this name on the PATH, behind any shim.
    pub(super) async fn tool(&self, name: impl Into<OsString>) -> Option<Tool> {
        let (name, mut tools) = (name.into(), self.tools.lock().await);
        if !tools.contains_key(&name) {
            tools.insert(name.clone(), Tool::find(&name).await);
        }
        tools[&name].clone()
    }

    /// Whether a folder holds any hand-in but these.
    pub(super) fn has_others_in(&self, folder: &Path, own: &[PathBuf]) -> bool {
        self.hand_ins.iter().any(|path| path.starts_with(folder) && !own.contains(path))
    }

    /// The system's files and the tools', without the hand-ins that may lie among them, and `own`,
    /// whose paths must be canonical.
    pub(super) fn access(&self, tools: &[Tool], own: &[PathBuf]) -> Access {
        let mut readable = Vec::new();
        let shared = toolchain::system().iter().chain(tools.iter().flat_map(|tool| &tool.parts));
        for part in shared {
            let nearby = self.nearby.iter().filter(|folder| *folder != part);
            let hidden = self.hand_ins.iter().chain(&self.private).chain(nearby);
            grant(part, &hidden.collect::<Vec<_>>(), &mut readable);
        }
        let others = self.hand_ins.iter().filter(|path| !own.contains(path));
        let hidden: Vec<_> = others.chain(&self.private).collect();
        own.iter().for_each(|path| grant(path, &hidden, &mut readable));

        let commands = tools.iter().filter_map(|tool| tool.file.parent());
        let commands = commands.chain(toolchain::COMMANDS.map(Path::new)).map(Into::into).collect();
        Access { readable, commands, packages: tools.iter().find_map(|tool| tool.packages.clone()) }
    }
}

/// Whether a path is one of the system's commands or devices, which any engine's command may name.
pub(super) fn is_shared(path: &Path) -> bool {
    let is_command =
        toolchain::COMMANDS.iter().any(|folder| path.parent() == Some(folder.as_ref()));
    is_command || toolchain::system().iter().any(|part| part.starts_with(path))
}

/// A right to a folder holds for all below it. So a folder that has something to hide is granted
/// entry by entry.
fn grant(path: &Path, hidden: &[&PathBuf], readable: &mut Vec<PathBuf>) {
    let within: Vec<_> = hidden.iter().copied().filter(|own| own.starts_with(path)).collect();
    if within.is_empty() {
        readable.push(path.into());
    } else if within.iter().all(|own| *own != path) {
        let entries = path.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        entries.filter(|own| !own.is_symlink()).for_each(|own| grant(&own, &within, readable));
    }
}
