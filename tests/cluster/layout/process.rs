//! Running a service: its folder, its user, its port and its process.

use std::fs::{self, File};
use std::net::{SocketAddr, TcpListener};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU16, Ordering::Relaxed};

use tempfile::TempDir;

use crate::support::{Server, until};

/// PostgreSQL refuses to run as root.
const NOBODY: u32 = 65_534;

/// Below the range that the kernel hands out, so that no other connection takes the port while
/// its service is down.
pub fn free_address() -> SocketAddr {
    static NEXT: LazyLock<AtomicU16> = LazyLock::new(|| rand::random_range(10_000..31_000).into());
    let candidates = std::iter::repeat_with(|| NEXT.fetch_add(1, Relaxed)).take(1_000);
    let mut free = candidates.filter_map(|port| TcpListener::bind(("127.0.0.1", port)).ok());
    free.next().expect("a port is free").local_addr().unwrap()
}

/// Debian keeps these programs off an ordinary user's path.
pub fn find(program: &str) -> PathBuf {
    let versions = fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
    let path = std::env::var_os("PATH").unwrap_or_default();
    let folders = versions.map(|version| version.path().join("bin"));
    let folders = folders.chain(std::env::split_paths(&path)).chain(["/usr/sbin".into()]);
    let found = folders.map(|folder| folder.join(program)).find(|path| path.is_file());
    found.unwrap_or_else(|| panic!("{program} is not installed"))
}

/// A folder, and the unprivileged user who owns it.
pub struct Workplace {
    folder: TempDir,
    user: Option<u32>,
}

impl Workplace {
    pub fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let user = (folder.path().metadata().unwrap().uid() == 0).then_some(NOBODY);
        chown(folder.path(), user, user).unwrap();
        Self { folder, user }
    }

    pub fn path(&self, name: &str) -> String {
        self.folder.path().join(name).display().to_string()
    }

    /// Returns the file's path.
    pub fn write(&self, name: &str, text: &str) -> String {
        let path = self.path(name);
        fs::write(&path, text).unwrap();
        fs::set_permissions(&path, fs::Permissions::from_mode(0o600)).unwrap();
        chown(&path, self.user, self.user).unwrap();
        path
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(find(program));
        command.current_dir(self.folder.path()).stdin(Stdio::null());
        if let Some(user) = self.user {
            command.uid(user).gid(user);
        }
        command
    }

    /// Runs a program to a successful end. Its arguments have spaces between.
    pub fn run(&self, program: &str, arguments: &str) {
        let output = self.command(program).args(arguments.split_whitespace()).output().unwrap();
        assert!(output.status.success(), "{program}: {}", String::from_utf8_lossy(&output.stderr));
    }

    /// `stop` is the signal at which the service ends quickly, and takes its children with it.
    pub fn spawn(&self, mut command: Command, stop: &'static str) -> Process {
        let log = PathBuf::from(self.path("log"));
        File::create(&log).unwrap();
        let file = File::options().append(true).open(&log).unwrap();
        let child = command.stdout(file.try_clone().unwrap()).stderr(file).spawn().unwrap();
        Process { child, log, stop }
    }
}

/// Stopped when dropped.
pub struct Process {
    child: Child,
    log: PathBuf,
    stop: &'static str,
}

impl Process {
    pub fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(&self.log).unwrap()).into()
    }

    /// Waits until the log satisfies `is_ready`.
    pub fn until_ready(&mut self, is_ready: impl Fn(&str) -> bool) {
        until("a service is ready", || {
            assert!(self.child.try_wait().unwrap().is_none(), "it stopped:\n{}", self.log());
            is_ready(&self.log())
        });
    }

    /// Sends a signal to the process and its children.
    pub fn signal(&self, name: &str) {
        signal(name, self.family());
    }

    pub fn freeze(&self) {
        // First the parent, so that it has no more children.
        signal("STOP", [self.child.id()]);
        self.signal("STOP");
    }

    /// Like a power cut: no process sees another die.
    pub fn kill(&mut self) {
        self.freeze();
        let family = self.family();
        self.signal("KILL");
        self.child.wait().unwrap();
        let is_dead = |&pid: &u32| stat(pid).is_none_or(|fields| fields[0] == "Z");
        until("the service is dead", || family.iter().all(is_dead));
    }

    /// Seconds used by the process and its children, living or not.
    pub fn cpu(&self) -> f64 {
        let ticks = self.family().into_iter().filter_map(stat).map(|fields| {
            fields[11..15].iter().map(|ticks| ticks.parse::<f64>().unwrap()).sum::<f64>()
        });
        ticks.sum::<f64>() / 100.0
    }

    fn family(&self) -> Vec<u32> {
        let (own, entries) = (self.child.id(), fs::read_dir("/proc").unwrap().flatten());
        let pids = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
        let is_child = |&pid: &u32| stat(pid).is_some_and(|fields| fields[1] == own.to_string());
        pids.filter(is_child).chain([own]).collect()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            self.signal("CONT");
            signal(self.stop, [self.child.id()]);
            let _ = self.child.wait();
        }
    }
}

/// Returns once every thread has stopped, which on a busy machine is well after the signal.
pub fn freeze(node: &Server) {
    node.signal("STOP");
    until("the node is frozen", || {
        let threads = fs::read_dir(format!("/proc/{}/task", node.pid())).unwrap().flatten();
        let ids = threads.filter_map(|thread| thread.file_name().to_str()?.parse().ok());
        ids.filter_map(stat).all(|fields| fields[0] == "T")
    });
}

/// The fields of `/proc/PID/stat` that follow the name: state, parent and so on.
fn stat(pid: u32) -> Option<Vec<String>> {
    let text = fs::read_to_string(Path::new("/proc").join(pid.to_string()).join("stat")).ok()?;
    Some(text.rsplit_once(") ")?.1.split(' ').map(String::from).collect())
}

/// A child may have ended by itself meanwhile, which is no failure.
fn signal(name: &str, pids: impl IntoIterator<Item = u32>) {
    let pids = Vec::from_iter(pids.into_iter().map(|pid| pid.to_string())).join(" ");
    Command::new("sh").args(["-c", &format!("kill -{name} {pids}")]).output().unwrap();
}
