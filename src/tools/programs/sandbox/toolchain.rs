//! Where compilers and interpreters keep their files.
//!
//! A shim such as rustup's or pyenv's reads the user's settings. So each tool is asked once,
//! outside the sandbox and away from the hand-ins, where it really is.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::LazyLock;
use std::time::Duration;

pub(super) const COMMANDS: [&str; 3] = ["/usr/local/bin", "/usr/bin", "/bin"];
/// Of an installation's folder. The rest may hold secrets, as `~/.cargo` and `~/.local` do.
const PARTS: [&str; 8] =
    ["bin", "lib", "lib32", "lib64", "libexec", "include", "conf", "pyvenv.cfg"];
const SYSTEM: [&str; 13] = [
    "/usr/share",
    "/nix/store",
    "/home/linuxbrew/.linuxbrew/Cellar",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/etc/crypto-policies",
    "/dev/zero",
    "/dev/random",
    "/dev/urandom",
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/sys/devices/system/cpu",
    "/sys/kernel/mm/transparent_hugepage",
];
/// What a hand-in may ask for by name. Any other command on the PATH could be a private script.
const INTERPRETERS: [&str; 8] = ["python", "pypy", "java", "node", "ruby", "perl", "php", "lua"];
/// Itself, what a virtual environment rests on, and where `pip install --user` puts packages.
const PYTHON_PLACES: &str = "import site, sys; print(sys.executable); \
    print(getattr(sys, 'base_prefix', sys.prefix)); \
    print(site.USER_SITE if site.ENABLE_USER_SITE else '')";
const ANSWER_TIME: Duration = Duration::from_secs(30);

/// A compiler or an interpreter.
#[derive(Clone)]
pub struct Tool {
    pub file: PathBuf,
    /// What it needs beyond the system's files.
    pub(super) parts: Vec<PathBuf>,
    /// Python's packages in the home folder, which it would not find from another.
    pub(super) packages: Option<PathBuf>,
}

/// What every program may read.
pub(super) fn system() -> &'static [PathBuf] {
    static FOUND: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
        let installed = ["/", "/usr", "/usr/local"].into_iter().flat_map(|at| parts(at.as_ref()));
        // Debian keeps parts of these languages there.
        let settings = entries("/etc".as_ref(), |name| {
            ["java", "python", "perl"].iter().any(|language| name.starts_with(language))
        });
        let others = SYSTEM.iter().flat_map(std::fs::canonicalize);
        installed.chain(settings).chain(others).collect()
    });
    &FOUND
}

impl Tool {
    /// The shims of rustup, pyenv and their like read the user's settings. So the tool is asked
    /// once, unconfined, where it really is, and from then on is run from there.
    pub(super) async fn find(name: &OsStr) -> Option<Tool> {
        // A relative entry could find a hand-in that is named like a tool.
        let path = std::env::var_os("PATH")?;
        let folders = std::env::split_paths(&path).filter(|folder| folder.is_absolute());
        let file = folders.map(|folder| folder.join(name)).find(|file| file.is_file())?;
        Some(
            behind(&file)
                .await
                .filter(|tool| tool.file.is_file())
                .unwrap_or_else(|| Tool::at(file)),
        )
    }

    /// An interpreter that is named by its path, such as a virtual environment's. It may be part of
    /// a hand-in, so it is not asked anything, and may be a link only to another interpreter.
    pub fn interpreter_at(file: &Path) -> Option<Tool> {
        let is_one = Tool::is_interpreter(file) && Tool::is_interpreter(&file.canonicalize().ok()?);
        std::path::absolute(file).ok().filter(|_| is_one).map(Tool::at)
    }

    pub fn is_interpreter(file: &Path) -> bool {
        INTERPRETERS.contains(&family(file))
    }

    fn at(file: PathBuf) -> Tool {
        let real = file.canonicalize().ok();
        let folders = [Some(&file), real.as_ref()].into_iter().flatten();
        let folders = folders.filter_map(|file| file.parent()?.canonicalize().ok());
        let homes = folders.filter(|folder| folder.ends_with("bin"));
        let parts = homes.flat_map(|bin| parts(&bin.join(".."))).chain(real.clone()).collect();
        Tool { file, parts, packages: None }
    }
}

/// A command's name without its version.
fn family(file: &Path) -> &str {
    let name = file.file_name().and_then(OsStr::to_str).unwrap_or_default();
    name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.')
}

/// The real tool behind a command, by its own account.
async fn behind(file: &Path) -> Option<Tool> {
    let in_home = |home: &str| Tool::at(Path::new(home).join("bin").join(family(file)));
    let java = |said: String| {
        said.lines().find_map(|line| line.trim().strip_prefix("java.home = ").map(in_home))
    };
    match family(file) {
        "python" | "pypy" => {
            let said = ask(file, &["-E", "-c", PYTHON_PLACES]).await?;
            let mut lines = said.lines().map(Path::new);
            let (mut tool, base) = (Tool::at(lines.next()?.into()), parts(lines.next()?));
            tool.packages = lines.next()?.canonicalize().ok();
            tool.parts.extend(base.into_iter().chain(tool.packages.clone()));
            Some(tool)
        }
        "rustc" => ask(file, &["--print", "sysroot"]).await?.lines().next().map(in_home),
        "java" => java(ask(file, &["-XshowSettings:properties", "-version"]).await?),
        "javac" => java(ask(file, &["-J-XshowSettings:properties", "-version"]).await?),
        "node" => {
            let said = ask(file, &["-p", "process.execPath"]).await?;
            Some(Tool::at(said.lines().next()?.into()))
        }
        _ => None,
    }
}

async fn ask(file: &Path, arguments: &[&str]) -> Option<String> {
    let mut command = tokio::process::Command::new(file);
    // Not in the current folder, where a hand-in's `rust-toolchain.toml` would choose what runs.
    command.args(arguments).current_dir("/").env("PWD", "/").stdin(Stdio::null());
    let asking = tokio::time::timeout(ANSWER_TIME, command.kill_on_drop(true).output());
    let said = asking.await.ok()?.ok().filter(|said| said.status.success())?;
    Some(String::from_utf8_lossy(&[said.stdout, said.stderr].concat()).into())
}

/// Of the installation in this folder. A home folder is none, even if it has a `bin`.
fn parts(folder: &Path) -> Vec<PathBuf> {
    let home = std::env::home_dir().and_then(|home| home.canonicalize().ok());
    let is_home = |folder: &PathBuf| folder.parent().is_some() && home.as_ref() == Some(folder);
    let Some(folder) = folder.canonicalize().ok().filter(|folder| !is_home(folder)) else {
        return Vec::new();
    };
    // A compiler's own libraries may be in a folder such as `x86_64-conda-linux-gnu`.
    entries(&folder, |name| PARTS.contains(&name) || name.ends_with("-linux-gnu"))
}

fn entries(folder: &Path, is_wanted: impl Fn(&str) -> bool) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let wanted = entries.filter(|entry| entry.file_name().to_str().is_some_and(&is_wanted));
    wanted.map(|entry| entry.path()).filter(|path| !path.is_symlink()).collect()
}
