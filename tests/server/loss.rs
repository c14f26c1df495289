//! A database that has gone is not replaced by an empty one, and only a server changes a format.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use crate::backup::run;
use crate::starting::assert_fails;
use crate::support::*;

/// All but SQLite's index of the log, which any reader rebuilds.
pub fn files(database: &Database) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = database.folder.path().read_dir().unwrap().map(|entry| entry.unwrap().path());
    let paths = paths.filter(|path| !path.to_str().unwrap().ends_with("-shm"));
    paths.map(|path| (path.clone(), fs::read(path).unwrap_or_default())).collect()
}

fn stopped_by(signal: &str) -> Database {
    let mut server = Server::on(Database::sqlite(), &[]);
    server.account("Ann");
    server.signal(signal);
    server.wait();
    server.database.clone()
}

/// With the empty lock file that its server left.
fn left_by(release: &str) -> Database {
    let database = Fixture::load(release, Database::sqlite()).database;
    fs::write(format!("{}-lock", database.location), "").unwrap();
    database
}

/// Also follows the message's advice on starting afresh.
#[track_caller]
fn assert_missed(database: Database, state: &str) {
    let before = files(&database);
    let message = assert_fails(&["--database", &database.location], state);
    assert!(message.contains("`lastmove restore BACKUP --database "), "{message}");
    assert!(files(&database) == before);
    let (_, traces) = message.trim().split_once("on purpose, delete ").unwrap();
    traces.split(" and ").for_each(|trace| fs::remove_file(trace).unwrap());
    assert_eq!(Server::on(database, &[]).get("/api/players/Ann").status, 404);
}

#[test]
fn a_server_that_has_lost_its_file_says_so() {
    let databases = || [stopped_by("TERM"), stopped_by("KILL"), left_by("0.2.0")];
    for database in databases() {
        fs::remove_file(&database.location).unwrap();
        assert_missed(database, "the file is missing");
    }
    for database in databases() {
        fs::write(&database.location, "").unwrap();
        assert_missed(database, "the file is empty");
    }
    let database = stopped_by("TERM");
    fs::remove_file(&database.location).unwrap();
    database.execute("PRAGMA journal_mode = WAL");
    assert_missed(database, "the file is empty");
}

#[test]
fn it_says_so_even_if_all_that_is_named_after_the_file_has_gone() {
    let database = stopped_by("KILL");
    let mut remove = std::process::Command::new("sh");
    assert!(remove.args(["-c", "rm \"$0\"*", &database.location]).status().unwrap().success());
    assert_missed(database, "the file is missing");
}

#[cfg(unix)]
#[test]
fn a_link_to_a_lost_file_is_no_first_start() {
    let (real, link) = (left_by("0.2.0"), Database::sqlite());
    std::os::unix::fs::symlink(&real.location, &link.location).unwrap();
    fs::remove_file(&real.location).unwrap();
    assert_missed(link, "the file is missing");
}

#[cfg(unix)]
#[test]
fn a_first_start_may_follow_one_that_failed() {
    // With no room at all, and with room for only part of the schema.
    for blocks in ["0", "100"] {
        let (database, mut cramped) = (Database::sqlite(), std::process::Command::new("sh"));
        cramped
            .args(["-c", "ulimit -f \"$0\" && exec \"$@\"", blocks])
            .arg(lastmove().get_program());
        cramped.args(["serve", "--listen", "127.0.0.1:0", "--database", &database.location]);
        assert!(!cramped.output().unwrap().status.success());
        assert!(fs::exists(&database.location).unwrap());
        Server::on(database, &[]).guest();
    }
}

#[test]
fn no_command_but_serve_migrates_or_fills_a_database() {
    let refuses = |database: &Database, words: &str| {
        for arguments in [&["list"][..], &["ban", "Heron"]] {
            let ran = run("player", arguments[0], &database.location, &arguments[1..]);
            assert!(ran.as_ref().is_err_and(|complaint| complaint.contains(words)), "{ran:?}");
        }
    };
    for release in OLDER_FORMATS {
        let database = Fixture::load(release, Database::new()).database;
        let version = || database.number("SELECT max(version) FROM lastmove_migrations");
        let before = (version(), files(&database));
        refuses(&database, "in an older version's format");
        assert!((version(), files(&database)) == before);
    }
    let empty = Database::new();
    if empty.is_postgres() {
        refuses(&empty, "none of Lastmove's tables");
        assert_eq!(empty.number("SELECT count(*) FROM pg_tables WHERE schemaname = 'public'"), 0);
        return;
    }
    refuses(&empty, "No such file");
    assert!(files(&empty).is_empty());
    fs::write(&empty.location, "").unwrap();
    let (before, elsewhere) = (files(&empty), Database::sqlite());
    refuses(&empty, "it is empty");
    let backup = run("backup", &elsewhere.location, &empty.location, &[]);
    assert!(backup.unwrap_err().contains("it is empty"));
    assert!(files(&empty) == before);
}

#[test]
fn reading_a_backup_changes_no_byte_of_it() {
    let (backup, crashed) = (Database::sqlite(), stopped_by("KILL"));
    run("backup", &backup.location, &crashed.location, &[]).unwrap();
    // As a restore keeps it: with its log, and without its lock.
    fs::remove_file(format!("{}-lock", crashed.location)).unwrap();
    let released = OLDER_FORMATS.map(|release| Fixture::load(release, Database::sqlite()).database);
    for (n, source) in [backup, crashed].iter().chain(&released).enumerate() {
        let (before, [copy, place]) = (files(source), [(); 2].map(|()| Database::sqlite()));
        for arguments in [&["list"][..], &["find", "ann"]] {
            let found = run("player", arguments[0], &source.location, &arguments[1..]);
            assert_eq!(found.is_ok_and(|found| found.contains("Ann")), n < 2);
        }
        run("backup", &copy.location, &source.location, &[]).unwrap();
        run("restore", &source.location, &place.location, &[]).unwrap();
        assert!(files(source) == before, "source {n}");
    }
}

#[test]
fn a_copy_made_with_cp_is_not_blended_with_a_later_log() {
    let mut server = Server::on(Database::sqlite(), &[]);
    let (database, mut table) =
        (server.database.clone(), Table::new(&server, marathon(), json!({})));
    let path = &database.location;
    let mut copies = vec![fs::read(stopped_by("TERM").location).unwrap()];
    copies.push(fs::read(Fixture::load("0.2.0", Database::sqlite()).database.location).unwrap());
    for _ in 0..2 {
        copies.push(fs::read(path).unwrap());
        table.take_one();
        until("the log is emptied", || database.number("PRAGMA wal_checkpoint(TRUNCATE)") == 0);
        table.take_one();
    }
    server.kill();

    let own = fs::read(path).unwrap();
    for copy in copies {
        fs::write(path, copy).unwrap();
        let before = files(&database);
        assert_fails(&["--database", path], "together they would be corrupt");
        assert!(run("player", "list", path, &[]).unwrap_err().contains("would be corrupt"));
        assert!(files(&database) == before);
    }
    fs::write(path, own).unwrap();
    server.restart();
    assert_eq!(server.find(&table.id)["ply"], 4);
}

#[test]
fn the_file_of_a_quiet_server_soon_holds_everything() {
    let server = Server::on(Database::sqlite(), &[]);
    // Twice, since a server also empties its log as it starts.
    for guests in 1..=2 {
        server.guest();
        until("a copy of the file alone has the guest", || {
            let copy = Database::sqlite();
            fs::copy(&server.database.location, &copy.location).unwrap();
            copy.open().query_row("SELECT count(*) FROM players", [], |row| row.get(0))
                == Ok(guests)
        });
    }
}

#[test]
fn restoring_a_lost_file_does_not_offer_its_log_as_the_old_database() {
    let (backup, crashed) = (Database::sqlite(), stopped_by("KILL"));
    run("backup", &backup.location, &crashed.location, &[]).unwrap();
    fs::remove_file(&crashed.location).unwrap();
    let said = run("restore", &backup.location, &crashed.location, &[]).unwrap();
    assert!(said.contains("had been lost") && !said.contains("is kept as"), "{said}");
}
