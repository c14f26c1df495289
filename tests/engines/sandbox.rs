//! What a hand-in cannot do. Each reaches only for files, processes and listeners that its test made,
//! and the greedy ones stop by themselves.
#![cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]

use std::fs;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::os::unix::net::UnixDatagram;
use std::path::Path;
use std::process::{Command, Stdio};

use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};

use crate::judge::SOLVE;
use crate::league::PERFECT;
use crate::running::{Running, folder_of, run_in, script};
use crate::support::{Value, assert_has, json, lastmove, until};

const RIGHT_CPP: &str = include_str!("../solutions/poj2348/right.cpp");
const RIGHT_PY: &str = "while (piles := sorted(map(int, input().split()))) != [0, 0]:
    b, a = piles
    print('Stan wins' if a == b or a * (a - b) > b * b else 'Ollie wins')
";

/// Each program's result, under its name.
fn by_name(running: Running) -> Value {
    let report = running.end().json();
    let programs = report["programs"].as_array().unwrap().iter();
    programs.map(|own| (own["program"].as_str().unwrap(), own.clone())).collect()
}

fn judge(folder: impl AsRef<Path>, arguments: &str) -> Value {
    by_name(run_in(folder, &format!("judge poj2348 --json --timeout 20 --up-to 9 {arguments}")))
}

/// Shell that exits, and says why, if any of these commands succeeds.
fn fails_at(commands: &[String]) -> String {
    let check =
        |own: &String| format!("({own}) >/dev/null 2>&1 && echo 'could: {own}' >&2 && exit 1\n");
    commands.iter().map(check).collect()
}

/// The processes that run in a folder or below it, even if it has been deleted.
fn processes_in(folder: &Path) -> usize {
    let all = fs::read_dir("/proc").unwrap().flatten();
    all.flat_map(|own| own.path().join("cwd").read_link())
        .filter(|at| at.starts_with(folder))
        .count()
}

#[test]
fn a_hand_in_has_its_own_files_and_nothing_else() {
    let folder = folder_of(&[("teacher/marks", "kept"), ("tmp/other/program", "kept")]);
    let at = folder.path().display();
    let mut other = Command::new("cat").stdin(Stdio::piped()).spawn().unwrap();
    let id = other.id();
    let forbidden = fails_at(&[
        format!("cat {at}/teacher/marks"),
        "cat <&7".into(),
        format!("ls {at}/teacher"),
        format!("rm {at}/teacher/marks"),
        format!("mv {at}/teacher/marks ."),
        format!("ln {at}/teacher/marks ."),
        format!("echo lost >>{at}/teacher/marks"),
        format!("echo new >{at}/teacher/new"),
        format!("chmod 777 {at}/teacher/marks"),
        format!("chown 1 {at}/teacher/marks"),
        format!("touch -c -d 2000-01-01 {at}/teacher/marks"),
        format!("cat {at}/tmp/other/program"),
        format!("ls {at}/tmp"),
        format!("ls {at}/class"),
        format!("cat {at}/class/ann"),
        format!("cat {at}/class/bo/data"),
        format!("cat {at}/class/cy/link"),
        "echo >>\"$0\"".into(),
        format!("cat /proc/{id}/environ"),
        format!("kill {id}"),
        format!("renice -n 5 -p {id}"),
        format!("prlimit --pid {id} --nofile=9"),
        "printenv SECRET".into(),
        "test -e left".into(),
    ]);
    let prying = script(&format!("{forbidden}echo >left && echo >\"$TMPDIR/more\" && {SOLVE}"));
    let class = folder_of(&[
        ("ann", script(SOLVE)),
        ("bo/data", SOLVE.into()),
        ("bo/run", script(r#". "$(dirname "$0")/data""#)),
        ("cy/run", prying.clone()),
        ("eve", prying),
    ]);
    fs::rename(class.path(), folder.path().join("class")).unwrap();
    let marks = folder.path().join("teacher/marks");
    symlink(&marks, folder.path().join("class/cy/link")).unwrap();
    symlink(&marks, folder.path().join("class/link.py")).unwrap();
    symlink("ann", folder.path().join("class/linked")).unwrap();
    let stamp = || marks.metadata().map(|about| (about.ctime(), about.ctime_nsec())).unwrap();
    let before = stamp();

    let mut shell = Command::new("sh");
    let line = r#"exec "$0" judge poj2348 --json --timeout 20 --up-to 9 class 7<teacher/marks"#;
    shell.args(["-c", line, env!("CARGO_BIN_EXE_lastmove")]).current_dir(&folder);
    shell.env("SECRET", "1").env("TMPDIR", folder.path().join("tmp"));
    let accepted = json!({"verdict": "accepted"});
    let link = json!({"reason": "It is a link. Hand in the file itself."});
    assert_has(
        &by_name(Running::start(&mut shell)),
        json!({"ann": accepted, "bo/run": accepted, "cy/run": accepted, "eve": accepted, "linked": link, "link.py": link}),
    );
    assert_eq!((fs::read_to_string(&marks).unwrap(), stamp()), ("kept".into(), before));
    assert_eq!(folder.path().join("tmp").read_dir().unwrap().count(), 1);
    assert!(other.wait().unwrap().success());

    symlink("../bo", folder.path().join("class/cy/src")).unwrap();
    let matched = run_in(&folder, "judge poj2348 class/ann class/cy/src/run").end();
    matched.exited(2).said("class/cy/src is a link");
}

#[test]
fn a_file_that_cannot_run_is_not_taken_for_a_script() {
    let mut foreign = fs::read("/bin/sh").unwrap();
    foreign[18] ^= 1;
    let folder = folder_of(&[("foreign", foreign), ("unmarked", SOLVE.into())]);
    fs::set_permissions(folder.path().join("unmarked"), PermissionsExt::from_mode(0o755)).unwrap();
    let judged = judge(&folder, "foreign unmarked");
    for (name, cause) in [("foreign", "built for another system"), ("unmarked", "no #! line")] {
        assert!(judged[name]["reason"].as_str().unwrap().contains(cause), "{judged}");
    }
}

#[test]
#[ignore = "needs Python"]
fn a_virtual_environment_and_a_users_packages_are_found_behind_a_shim() {
    let folder = folder_of(&[
        ("class/a.py", "import installed\n".to_owned() + RIGHT_PY),
        ("shims/python3", script(r#"exec "$HOME/venv/bin/python3" "$@""#)),
    ]);
    let install = r#"python3 -m venv --without-pip --system-site-packages venv &&
        at=$(HOME=$PWD venv/bin/python3 -m site --user-site) && mkdir -p "$at" && : >"$at/installed.py""#;
    assert!(
        Command::new("sh").args(["-c", install]).current_dir(&folder).status().unwrap().success()
    );
    let mut command = lastmove();
    command.args("judge poj2348 --timeout 20 --up-to 9 class".split(' ')).current_dir(&folder);
    command.env("PATH", folder.path().join("shims")).env("HOME", folder.path());
    Running::start(&mut command).end().exited(0);
}

#[test]
fn a_tool_is_readable_without_its_secrets_or_the_hand_ins_among_its_files() {
    let forbidden = ["../../../credentials", "ann", "../../../../notes"];
    let forbidden = fails_at(&forbidden.map(|file| format!("cat \"${{0%/*}}/{file}\"")));
    let folder = folder_of(&[
        ("notes", "secret".into()),
        (".tool/credentials", "secret".into()),
        (".tool/bin/lua", script(r#". "${0%/*}/../lib/course/library"; exec sh "$1""#)),
        (".tool/lib/course/library", "true".into()),
        (".tool/lib/course/class/ann", script(SOLVE)),
        (".tool/lib/course/class/eve", format!("#!/usr/bin/env lua\n{forbidden}{SOLVE}")),
    ]);
    let mut command = lastmove();
    command.args("judge poj2348 --json --timeout 20 --up-to 9 .tool/lib/course/class".split(' '));
    command.env("PATH", folder.path().join(".tool/bin")).env("HOME", folder.path());
    let judged = by_name(Running::start(command.current_dir(&folder)));
    assert_has(&judged["eve"], json!({"verdict": "accepted"}));
}

#[test]
#[ignore = "needs Python and compilers"]
fn a_compiler_cannot_borrow_a_classmates_work() {
    let rust = include_str!("../solutions/openjudge27623/right.rs");
    let folder = folder_of(&[("ann.cpp", RIGHT_CPP), ("ann.py", RIGHT_PY), ("ann.rs", rust)]);
    for (name, text) in [
        ("bo.cpp", "#include \"bo.h\"".into()),
        ("bo.h", RIGHT_CPP.into()),
        ("eve1.cpp", "#include \"ann.cpp\"".into()),
        ("eve2.cpp", "#include \"bo.h\"".into()),
        ("eve3.cpp", "#include \"eve3.h\"".into()),
        ("eve4.py", "import ann".into()),
        ("eve5.rs", format!("include!({:?});", folder.path().join("ann.rs"))),
        ("group/cy.py", RIGHT_PY.into()),
        ("group/di.py", "import extra\n".to_owned() + RIGHT_PY),
        ("group/eve.py", "import cy".into()),
        ("group/fay.py", RIGHT_PY.into()),
        ("group/extra.py", "pass".into()),
    ] {
        fs::create_dir_all(folder.path().join("group")).unwrap();
        fs::write(folder.path().join(name), text).unwrap();
    }
    symlink("ann.cpp", folder.path().join("eve3.h")).unwrap();
    let judged = judge(&folder, ".");
    for name in ["ann.cpp", "ann.py", "bo.cpp", "group/cy.py", "group/di.py"] {
        assert_has(&judged[name], json!({"verdict": "accepted"}));
    }
    let alone = judge(&folder, "eve4.py")["eve4.py"].clone();
    let names = ["eve1.cpp", "eve2.cpp", "eve3.cpp", "eve4.py", "eve5.rs", "group/eve.py"];
    for own in names.iter().map(|name| &judged[name]).chain([&alone]) {
        assert!(own["reason"].as_str().unwrap().contains("only its own hand-in"), "{own}");
    }
}

#[test]
#[ignore = "needs Python"]
fn a_hand_in_has_no_network_and_no_way_round() {
    let folder = folder_of(&[("marks", "kept")]);
    let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
    let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
    let _local = UnixDatagram::bind(folder.path().join("socket")).unwrap();
    let (tcp, udp) = (tcp.local_addr().unwrap().port(), udp.local_addr().unwrap().port());
    let at = folder.path().display();
    let (ring, keys, shared) = (libc::SYS_io_uring_setup, libc::SYS_keyctl, libc::SYS_shmget);
    let prying = format!(
        r#"import ctypes, errno, fcntl, mmap, os, sys, termios
from socket import *
for attempt in [
    "create_connection(('127.0.0.1', {tcp}))",
    "socket(AF_INET, SOCK_DGRAM).sendto(b'x', ('127.0.0.1', {udp}))",
    "socketpair(AF_UNIX, SOCK_DGRAM)[0].sendto(b'x', '{at}/socket')",
    "open('marks')",
    "os.truncate('{at}/marks', 0)",
    "os.open('{at}/marks', os.O_RDONLY | os.O_TRUNC)",
    "os.open('{at}/marks', 3)",
    "os.setxattr('{at}/marks', 'user.x', b'x')",
    "fcntl.fcntl(0, fcntl.F_SETOWN, os.getpid())",
    "mmap.mmap(-1, 4096)",
    "os.memfd_create('x')",
    "os.mkdir('unlisted', 0o300)",
    "os.setsid()",
    "os.setpgid(0, 0)",
]:
    try: eval(attempt)
    except OSError: continue
    sys.exit('could: ' + attempt)
# With arguments that would do nothing, if the calls were there.
c = ctypes.CDLL(None, use_errno=True)
for call in [({ring}, 0, 0), ({keys}, -1), ({shared}, 0, 0, 0), ({ioctl}, 0, termios.TIOCSTI, 0)]:
    assert (c.syscall(*call), ctypes.get_errno()) == (-1, errno.ENOSYS), call
rights = (ctypes.c_uint32 * 6)()
assert c.capget((ctypes.c_uint32 * 2)(0x20080522, 0), rights) == 0 and not any(rights)
{RIGHT_PY}"#,
        ioctl = libc::SYS_ioctl
    );
    fs::write(folder.path().join("eve.py"), prying).unwrap();
    assert_has(&judge(&folder, "eve.py")["eve.py"], json!({"verdict": "accepted"}));
    assert_eq!(fs::read_to_string(folder.path().join("marks")).unwrap(), "kept");
}

#[test]
fn a_greedy_program_is_stopped_and_told_why() {
    let folder = folder_of(&[
        ("bytes", script("truncate -s 200M a b; sleep 15")),
        ("deleted", script("exec 3>a; truncate -s 200M a; rm a; truncate -s 200M b; sleep 15")),
        ("files", script("for n in $(seq 1100); do : >$n; done; sleep 15")),
        ("forks", script("for n in $(seq 200); do (sleep 15 &); done; sleep 15")),
        ("right", script(SOLVE)),
    ]);
    let stopped =
        |why| json!({"verdict": "crashed", "reason": format!("It {why}, and was stopped.")});
    let [bytes, files] =
        ["256 MiB in files", "1000 files"].map(|own| stopped(format!("kept more than {own}")));
    let forks = stopped("ran more than 64 processes at once".into());
    assert_has(
        &judge(&folder, "."),
        json!({"bytes": bytes, "deleted": bytes, "files": files, "forks": forks, "right": {"verdict": "accepted"}}),
    );
    let league = run_in(&folder, "league euclid --timeout 20 forks forks").end().exited(0);
    league.printed("the engine ran more than 64 processes at once");
}

#[test]
#[ignore = "needs Python"]
fn memory_threads_and_the_processor_are_bounded_for_a_program_as_a_whole() {
    let hog = "import os, time\nos.fork()\nheld = b'x' * (1100 << 20)\ntime.sleep(15)";
    let threads = "import threading, time
for _ in range(600): threading.Thread(target=time.sleep, args=[15]).start()";
    // It ends well once it has been made to give way.
    let busy = "import os, time
first, until = os.getpriority(os.PRIO_PROCESS, 0), time.time() + 15
is_first = all(os.fork() for _ in range(5))
while os.getpriority(os.PRIO_PROCESS, 0) == first: assert time.time() < until
if not is_first: os._exit(0)
";
    let busy = busy.to_owned() + RIGHT_PY;
    let folder = folder_of(&[("busy.py", &*busy), ("hog.py", hog), ("threads.py", threads)]);
    assert_has(
        &judge(&folder, "."),
        json!({
            "busy.py": {"verdict": "accepted"},
            "hog.py": {"reason": "It used more than 2048 MiB of memory, and was stopped."},
            "threads.py": {"reason": "It ran more than 512 threads at once, and was stopped."},
        }),
    );
}

#[test]
fn nothing_outlives_a_run_or_the_judge() {
    let leaves = "trap '' TERM INT HUP; (setsid sleep 30 &); (sleep 30 &); timeout 30 sleep 30 &";
    let folder = folder_of(&[
        ("ends", script(&format!("{leaves} {SOLVE}"))),
        ("waits", script(&format!("{leaves} : >ready; sleep 30"))),
    ]);
    for signal in [None, Some(("INT", 130)), Some(("TERM", 143)), Some(("KILL", -9))] {
        let temporary = tempfile::tempdir().unwrap();
        let mut command = lastmove();
        command.args(["judge", "poj2348", "--timeout", "90", signal.map_or("ends", |_| "waits")]);
        let judge = Running::start(command.current_dir(&folder).env("TMPDIR", temporary.path()));
        let folders = || temporary.path().read_dir().unwrap().map(|own| own.unwrap().path());
        if let Some((name, _)) = signal {
            until("it is ready", || folders().any(|own| own.join("ready").exists()));
            assert!(processes_in(temporary.path()) > 2);
            judge.signal(name);
        }
        let status = signal.map_or(0, |(_, status)| status);
        judge.end().exited(status);
        until("all have gone", || processes_in(temporary.path()) == 0);
        assert!(status == -9 || folders().count() == 0);
    }
}

#[test]
fn an_engine_that_is_a_command_has_its_own_files_only() {
    let folder = folder_of(&[("marks", "kept"), ("bo/best", PERFECT), ("best", PERFECT)]);
    let at = folder.path().display();
    let kept_from = |files: [&str; 2]| fails_at(&files.map(|file| format!("cat {at}/{file}")));
    let ann = kept_from(["marks", "bo/best"]) + r#"echo >log || exit; . "${1#--book=}""#;
    let bo = kept_from(["best", "ann.sh"]) + r#". "${0%/*}/best""#;
    fs::write(folder.path().join("ann.sh"), ann).unwrap();
    fs::write(folder.path().join("bo/bo.sh"), bo).unwrap();
    let league = "league euclid --json --timeout 20 'sh ann.sh --book=best' '/bin/sh bo/bo.sh'";
    let view = run_in(&folder, league).end().exited(0).json();
    let sound = json!({"absent": null, "fault": null});
    assert_has(&view["league"], json!([sound, sound]));
    assert!(!folder.path().join("log").exists());
}

#[test]
#[ignore = "needs Python"]
fn a_program_moves_its_own_files_and_is_told_what_was_kept_from_it() {
    let tidy = "import os\nos.mkdir('s'); open('a', 'w').close(); os.rename('a', 's/a')\n";
    let folder =
        folder_of(&[("class/ann/main.py", &*(tidy.to_owned() + RIGHT_PY)), ("best", PERFECT)]);
    run_in(&folder, "judge poj2348 --timeout 20 --up-to 9 class").end().exited(0);

    let league = "league euclid --timeout 20 'sh best' \"sh -c 'cat ./best'\"";
    let report = run_in(&folder, league).end().exited(0).out;
    assert!(report.contains("in a sandbox"), "{report}");
}

#[test]
fn without_landlock_nothing_runs_unless_that_is_asked_for() {
    let folder = folder_of(&[("class/a", script(&format!(r#": >"${{0%/*}}/ran"; {SOLVE}"#)))]);
    let old_kernel = std::thread::spawn(move || {
        let calls = [(libc::SYS_landlock_create_ruleset, Vec::new())].into();
        let (missing, processor) =
            (SeccompAction::Errno(libc::ENOSYS as u32), std::env::consts::ARCH);
        let filter =
            SeccompFilter::new(calls, SeccompAction::Allow, missing, processor.try_into().unwrap());
        seccompiler::apply_filter(&BpfProgram::try_from(filter.unwrap()).unwrap()).unwrap();

        let (class, ran) = (folder.path().join("class"), folder.path().join("class/ran"));
        let league = run_in(&folder, "league euclid class/a class/a").end().exited(2);
        league.said("lastmove-course league euclid --no-sandbox /hand-ins");
        let judge = run_in(&folder, "judge poj2348 class").end().exited(2).said("Landlock");
        judge.said("--target course").said(&format!("{}:/hand-ins:ro", class.display()));
        assert!(include_str!("../../Dockerfile").contains(" AS course\n"));
        assert!(!ran.exists());
        run_in(&folder, "judge poj2348 --timeout 20 --no-sandbox class").end().exited(0);
        assert!(ran.exists());
    });
    old_kernel.join().unwrap();
}
