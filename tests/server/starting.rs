//! What an operator sees at start.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::support::*;

#[track_caller]
pub fn assert_fails(flags: &[&str], says: &str) -> String {
    let mut command = lastmove();
    let output =
        command.arg("serve").env("LASTMOVE_LISTEN", "127.0.0.1:0").args(flags).output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(!output.status.success() && message.contains(says), "{message}");
    assert!(output.stdout.is_empty() && message.lines().count() == 1, "{message}");
    message
}

#[test]
fn with_no_arguments_it_serves_from_any_folder_and_says_how_to_let_others_in() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = lastmove();
    command
        .current_dir(&folder)
        .env("LASTMOVE_LISTEN", "localhost:0")
        .env("LASTMOVE_NO_RATE_LIMITS", "1");
    let mut process = command.stdout(Stdio::piped()).spawn().unwrap();
    let banner: Vec<_> = BufReader::new(process.stdout.take().unwrap())
        .lines()
        .take(2)
        .map(Result::unwrap)
        .collect();
    process.kill().unwrap();
    process.wait().unwrap();
    assert!(
        banner[0].contains("open http://127.0.0.1:") && banner[1].contains("--listen 0.0.0.0:"),
        "{banner:?}"
    );
    assert!(folder.path().join("lastmove.db").exists());
}

#[test]
fn the_banner_offers_no_address_that_visitors_cannot_use() {
    assert!(include_str!("../../Dockerfile").contains("LASTMOVE_IN_CONTAINER=1"));
    for (name, value, says) in [
        ("LASTMOVE_IN_CONTAINER", "1", "use the host's address"),
        ("LASTMOVE_PUBLIC_URL", "https://games.test/", "Visitors open https://games.test/"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let mut command = lastmove();
        command.current_dir(&folder).env("LASTMOVE_LISTEN", "0.0.0.0:0").env(name, value);
        let mut process = command.stdout(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(process.stdout.take().unwrap()).lines().map(Result::unwrap);
        let advice = lines.nth(1).unwrap();
        process.kill().unwrap();
        process.wait().unwrap();
        assert!(advice.contains(says), "{advice}");
        assert_eq!(lines.next(), None);
    }
}

#[test]
fn an_empty_variable_counts_as_unset() {
    let help = lastmove().args(["serve", "--help"]).output().unwrap().stdout;
    let words = str::from_utf8(&help).unwrap().split(|c: char| !c.is_alphabetic() && c != '_');
    let names = Vec::from_iter(words.filter(|word| word.starts_with("LASTMOVE_")));
    assert!(names.contains(&"LASTMOVE_TRUSTED_PROXY") && names.contains(&"LASTMOVE_DATABASE"));
    let database = Database::sqlite();
    let command = |arguments: &[&str]| {
        let mut command = lastmove();
        command.current_dir(database.folder.path()).args(arguments);
        command.envs(names.iter().map(|name| (name, "")));
        command
    };
    let server = Server::exactly(command(&["--listen", "127.0.0.1:0"]), database.clone());
    server.account("Ann");
    assert!(server.log().contains("INFO") && database.folder.path().join("lastmove.db").exists());
    for arguments in [["player", "list"], ["backup", "monday.db"]] {
        assert!(command(&arguments).output().unwrap().status.success(), "{arguments:?}");
    }
}

#[test]
fn the_log_is_coloured_only_where_that_is_wanted() {
    for (names, is_coloured) in
        [(&[][..], false), (&["CLICOLOR_FORCE"], true), (&["CLICOLOR_FORCE", "NO_COLOR"], false)]
    {
        let mut command = lastmove();
        command.env_clear().envs(names.iter().map(|name| (name, "1")));
        let log = Server::through(command, Database::sqlite(), &[]).log();
        assert!(log.contains("INFO") && log.contains('\u{1b}') == is_coloured, "{names:?}: {log}");
    }
}

#[test]
fn a_busy_port_or_database_gets_a_plain_message() {
    let server = Server::on(Database::sqlite(), &[]);
    let unused = Database::sqlite();
    assert_fails(
        &["--listen", &server.address.to_string(), "--database", &unused.location],
        "the port is in use",
    );
    assert_fails(&["--database", &server.database.location], "locked by another Lastmove server");

    let other_program = unused.open();
    other_program.execute_batch("BEGIN EXCLUSIVE").unwrap();
    assert_fails(&["--database", &unused.location], "locked by another program");
}

#[test]
fn an_unusable_database_gets_a_plain_message_and_is_left_alone() {
    let database = Database::sqlite();
    let (path, folder) = (&database.location, database.folder.path().to_str().unwrap());
    assert_fails(&["--database", folder], "it is a folder");
    assert_fails(
        &["--database", &format!("{folder}/missing/test.db")],
        "No such file or directory",
    );

    let essay = "Not a database. ".repeat(100);
    std::fs::write(path, &essay).unwrap();
    assert_fails(&["--database", path], "not a SQLite database");
    assert_eq!(std::fs::read_to_string(path).unwrap(), essay);

    std::fs::remove_file(path).unwrap();
    database.execute("CREATE TABLE recipes (name)");
    assert_fails(&["--database", path], "another program's tables");
}

#[cfg(unix)]
#[test]
fn an_unwritable_database_gets_a_plain_message() {
    use std::os::unix::{fs::MetadataExt, fs::PermissionsExt, process::CommandExt};

    let mut server = Server::on(Database::sqlite(), &[]);
    server.signal("TERM");
    server.wait();
    let (folder, path) = (server.database.folder.path(), &server.database.location);
    // Root can write anywhere, so it runs a copy of the binary as nobody.
    let binary = folder.join("lastmove");
    assert!(
        std::process::Command::new("cp")
            .arg(lastmove().get_program())
            .arg(&binary)
            .status()
            .unwrap()
            .success()
    );
    let allow = |path: &std::path::Path, mode| {
        std::fs::set_permissions(path, PermissionsExt::from_mode(mode)).unwrap()
    };
    allow(folder, 0o777);
    allow(format!("{path}-lock").as_ref(), 0o666);
    allow(path.as_ref(), 0o444);
    let mut command = std::process::Command::new(&binary);
    if binary.metadata().unwrap().uid() == 0 {
        command.uid(65_534);
    }
    command.args(["serve", "--listen", "127.0.0.1:0", "--database", path]);
    let mut process = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut message = String::new();
    BufReader::new(process.stderr.take().unwrap()).read_line(&mut message).unwrap();
    let _ = process.kill();
    process.wait().unwrap();
    assert!(message.contains("not writable"), "{message}");
}

#[test]
fn a_database_from_a_newer_version_is_refused() {
    let mut server = Server::start();
    server.kill();
    server.database.execute("INSERT INTO lastmove_migrations VALUES (999)");
    assert_fails(&["--database", &server.database.location], "newer version");
}

#[test]
fn a_wrong_url_is_explained_without_its_password() {
    // A port of our own, on which nothing answers.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let closed = socket.local_addr().unwrap();
    for (url, says) in [
        (format!("postgres://me:hunter2@{closed}/db"), "refused"),
        (format!("postgres://me@{closed}/db?password=hunter2"), "refused"),
        (format!("postgres://me:a@hunter2/@{closed}/db"), "malformed"),
        (format!("postgres://me:hunter2@{closed}/db?sslmode=always"), "sslmode"),
        (format!("mysql://me:hunter2@{closed}/db"), "postgres://"),
        (format!("host=127.0.0.1 port={} password=hunter2", closed.port()), "refused"),
        (format!("host=127.0.0.1 port={} password = hunter2", closed.port()), "refused"),
        ("password=my hunter2".into(), "malformed"),
        ("Host=db;Pwd=hunter2".into(), "unknown option `Host`"),
        ("dbname=games".into(), "give a host"),
    ] {
        assert!(!assert_fails(&["--database", &url], says).contains("hunter2"), "{url}");
    }
    let url = format!("postgres://me:hunter2@{closed}/db");
    for misplaced in [
        &[&*url][..],
        &["serve", &url],
        &["serve", "--listen", &url],
        &["player", "list", &url],
        &["serve", "--database", "host=db", "password=hunter2"],
    ] {
        let complaint = lastmove().args(misplaced).output().unwrap().stderr;
        let complaint = String::from_utf8(complaint).unwrap();
        assert!(complaint.contains("***") && !complaint.contains("hunter2"), "{complaint}");
    }
    let (database, bus) = (Database::sqlite(), format!("nats://{closed}"));
    assert_fails(&["--database", &database.location, "--nats", &bus], "no use with SQLite");
    let help =
        lastmove().args(["serve", "--help"]).env("LASTMOVE_DATABASE", "hunter2").output().unwrap();
    assert!(!String::from_utf8(help.stdout).unwrap().contains("hunter2"));
}

#[test]
#[cfg(target_os = "linux")]
fn the_launcher_opens_the_browser_keeps_backups_and_holds_an_error_on_the_screen() {
    use std::os::unix::fs::symlink;

    let folder = tempfile::tempdir().unwrap();
    let [unpacked, home] = ["My files", "home"].map(|name| folder.path().join(name));
    std::fs::create_dir(&unpacked).unwrap();
    symlink(env!("CARGO_BIN_EXE_lastmove"), unpacked.join("lastmove")).unwrap();
    let script = unpacked.join("start-lastmove.sh");
    std::fs::write(&script, include_str!("../../deploy/laptop/start-lastmove.sh")).unwrap();
    let browser = folder.path().join("browser");
    std::fs::write(&browser, r#"echo "$1" >"$HOME/opened""#).unwrap();
    let launch = || {
        let mut shell = std::process::Command::new("sh");
        shell.args([script.as_os_str(), "here".as_ref()]).env("HOME", &home);
        shell.env("BROWSER", format!("sh {} %s", browser.display()));
        shell.env("LASTMOVE_LISTEN", "127.0.0.1:0").stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process =
            std::os::unix::process::CommandExt::process_group(&mut shell, 0).spawn().unwrap();
        let lines = BufReader::new(process.stdout.take().unwrap()).lines().map(Result::unwrap);
        (process, lines)
    };
    for backups in [0, 1] {
        let (mut first, mut lines) = launch();
        let ready = lines.find(|line| line.contains("is ready")).unwrap();
        let opened = || std::fs::read_to_string(home.join("opened")).unwrap_or_default();
        until("the browser is opened", || opened().contains(ready.split_once("open ").unwrap().1));
        assert_eq!(home.join("Lastmove/backups").read_dir().unwrap().count(), backups);
        if backups == 1 {
            let (mut second, mut lines) = launch();
            assert!(lines.any(|line| line.contains("Press Enter")));
            assert!(second.try_wait().unwrap().is_none());
            assert!(!second.wait().unwrap().success());
        }
        let kill = format!("kill -TERM -{}", first.id());
        assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        first.wait().unwrap();
        lines.for_each(drop);
    }
}

#[test]
fn only_a_page_on_the_servers_own_computer_is_told_where_others_find_it() {
    let told = |server: &Server, headers: &[(&str, &str)]| {
        let page = server.request("GET", "/", headers, b"");
        Some(
            page.text()
                .split_once(r#"name="shared-at" content=""#)?
                .1
                .split('"')
                .next()?
                .to_owned(),
        )
    };
    assert_eq!(told(&Server::start(), &[]), None);
    let server = Server::with_flags(&["--public-url", "http://192.168.1.5:7070"]);
    assert_eq!(told(&server, &[]).unwrap(), "http://192.168.1.5:7070/");
    assert_eq!(told(&server, &[("x-forwarded-for", "203.0.113.9")]), None);
}
