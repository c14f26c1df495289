//! Each way in which a program can fail to start or to answer is named as what it is.

use crate::running::{TAKES_ONE, folder_of, run_in, script};

#[test]
fn the_message_names_the_real_cause() {
    let sound = script(TAKES_ONE);
    let folder = folder_of(&[
        ("sound", sound.clone()),
        ("crlf", sound.replace('\n', "\r\n")),
        ("crlf.sh", sound.replace('\n', "\r\n")),
        ("env-crlf", "#!/usr/bin/env sh\r\n".into()),
        ("env-missing", "#!/usr/bin/env pyhton\n".into()),
        ("interpreter", "#!/no/such/python -u\n".into()),
        ("marked", format!("\u{feff}{sound}")),
        ("no-line", TAKES_ONE.into()),
        ("empty", String::new()),
        ("forbidden", sound),
        ("bot.exe", "MZ\0\0".into()),
        ("other", "\x7fELF\0\0".into()),
        ("bot.cpp", "int main() {}".into()),
        ("bot.py", "pass".into()),
        ("folder/bot", String::new()),
    ]);
    for (mode, files) in
        [("+x", &["marked", "no-line", "empty", "bot.exe", "other"][..]), ("-x", &["forbidden"])]
    {
        let mut chmod = std::process::Command::new("chmod");
        assert!(
            chmod
                .current_dir(&folder)
                .arg(format!("a{mode}"))
                .args(files)
                .status()
                .unwrap()
                .success()
        );
    }
    for (engine, cause, advice) in [
        ("sound", "in this folder", "./sound"),
        ("./crlf", "Windows line ends", "dos2unix"),
        ("./env-crlf", "Windows line ends", "dos2unix"),
        ("sh crlf.sh", "crlf.sh has Windows line ends", "dos2unix"),
        ("./env-missing", "names pyhton", "Install"),
        ("./interpreter", "names /no/such/python", "Install"),
        ("./marked", "byte-order mark", "without"),
        ("./no-line", "no #! line", "#!/bin/sh"),
        ("./empty", "it is empty", "again"),
        ("./forbidden", "not executable", "chmod +x ./forbidden"),
        ("./bot.exe", "another system", "Build it"),
        ("./other", "another system", "Build it"),
        ("./bot.cpp", "C++ source", "g++"),
        ("./bot.py", "Python source", "-- python3 ./bot.py"),
        ("bot.py", "Python source", "-- python3 bot.py"),
        ("./folder", "a folder", "inside"),
        ("./missing", "no such file", "Check"),
        ("'sh sound'", "one word", "quotes"),
        ("sh missing.sh", "no file missing.sh", "Check"),
        (r#"sh -c 'read a; echo Stan wins; read a'"#, "not JSON", "lastmove judge"),
        (r#"sh -c 'read a; echo "Move? {\"multiple\":1}"; read a'"#, "prompt", "standard error"),
        (r#"sh -c 'read a; echo {; read a'"#, "on one line", "A move is"),
        (r#"sh -c 'read a; printf "{\0}\0\n"; read a'"#, "UTF-16", "UTF-8"),
        (r#"sh -c 'read a; ulimit -c 0; kill -s SEGV $$'"#, "SIGSEGV", "out of range"),
    ] {
        let ended = run_in(&folder, &format!("examine euclid --up-to 1 -- {engine}")).end();
        let ended = ended.exited(2).said(cause).said(advice);
        assert!(!ended.err.contains("os error") && !ended.err.contains("./name"), "{ended:?}");
    }
    run_in(&folder, "examine euclid --up-to 1 -- ./sound").end().exited(0);
}
