//! Scheduled backups, and `lastmove restore`.

use std::fs;
use std::path::Path;

use crate::backup::run;
use crate::support::*;

fn names(folder: &Path) -> Vec<String> {
    let name =
        |entry: std::io::Result<fs::DirEntry>| entry.unwrap().file_name().into_string().unwrap();
    let mut names = Vec::from_iter(folder.read_dir().unwrap().map(name));
    names.sort();
    names
}

fn last_word(line: &str) -> &str {
    line.split_whitespace().last().unwrap()
}

#[test]
fn a_scheduled_backup_brings_back_a_destroyed_database() {
    let mut server = Server::on(Database::sqlite(), &[]);
    let (database, folder) = (server.database.clone(), tempfile::tempdir().unwrap());
    let backups = folder.path().to_str().unwrap();
    let players = [server.account("Ann"), server.account("Ben")];
    let mut rated = Table::between(players, json!({"kind": "euclid"}), json!({"rated": true}));
    (0..2).for_each(|_| drop(rated.take_one()));
    rated.resign(0);
    let mut live = Table::new(&server, marathon(), json!({"clock": clock(600_000, 0)}));
    let mut nightly = || {
        live.take_one();
        let report = run("backup", backups, &database.location, &["--keep", "2"]).unwrap();
        last_word(report.lines().next().unwrap()).to_owned()
    };
    let taken = [nightly(), nightly(), nightly()];
    let left = names(folder.path()).into_iter().map(|name| format!("{backups}/{name}"));
    assert_eq!(Vec::from_iter(left), taken[1..]);
    assert!(database.number("SELECT backed_up_at FROM service") > 0);
    let routes = [
        format!("/api/matches/{}", rated.id.as_str().unwrap()),
        "/api/players/Ann".into(),
        "/api/players/Ben".into(),
    ];
    let answers = |server: &Server| routes.each_ref().map(|route| server.get(route).json());
    rated.players.iter_mut().for_each(|own| drop(own.about("unwatch", &rated.id)));
    let before = answers(&server);
    live.take_one();

    let complaint = run("restore", backups, &database.location, &[]).unwrap_err();
    assert!(complaint.contains("stop the server first"), "{complaint}");
    server.kill();
    fs::remove_dir_all(database.folder.path()).unwrap();
    fs::create_dir(database.folder.path()).unwrap();
    let report = run("restore", backups, &database.location, &[]).unwrap();
    assert!(report.contains(&taken[2]) && !report.contains("kept"), "{report}");

    server.restart();
    assert_eq!(answers(&server), before);
    server.socket().ok(json!({"type": "sign_in", "name": "Ann", "password": Socket::PASSWORD}));
    assert_eq!(server.again(&live.players[1]).play(&live.id, 3, json!({"multiple": 1}))["ply"], 4);
}

#[test]
fn rotation_deletes_only_its_own_backups_and_only_after_a_new_one() {
    let server = Server::on(Database::sqlite(), &[]);
    let (source, folder) = (&server.database.location, tempfile::tempdir().unwrap());
    let backups = folder.path().to_str().unwrap();
    let dated = |year, ending| format!("lastmove-{year}-01-01T000000.000Z.db{ending}");
    let own = [dated(2001, ""), dated(2999, ""), dated(2002, ".0123abcd.partial")];
    let others = [
        dated(2003, ".gz"),
        dated(2004, ""),
        dated(2004, "-lock"),
        dated(2005, ".4567abcd.partial"),
        dated(2006, ""),
        "lastmove-monday.db".into(),
        "lastmove.db".into(),
    ];
    for name in own.iter().chain(&others) {
        run("backup", &format!("{backups}/{name}"), source, &[]).unwrap();
    }
    fs::write(folder.path().join(&others[4]), "damaged").unwrap();
    let draft = fs::File::options().write(true).open(folder.path().join(&own[2])).unwrap();
    draft.set_modified(std::time::UNIX_EPOCH).unwrap();

    let all = names(folder.path());
    run("backup", backups, &format!("{source}.missing"), &["--keep", "1"]).unwrap_err();
    run("backup", backups, source, &["--keep", "0"]).unwrap_err();
    let complaint = run("backup", &format!("{backups}/new"), source, &["--keep", "1"]).unwrap_err();
    assert!(complaint.contains("--keep needs a folder"), "{complaint}");
    assert_eq!(names(folder.path()), all);

    let report = run("backup", backups, source, &["--keep", "1"]).unwrap();
    fs::remove_file(last_word(report.lines().next().unwrap())).expect("the new one stays");
    assert_eq!(names(folder.path()), others);
}

/// A folder of backups, in which tests choose the dates.
struct Shelf(tempfile::TempDir);

impl Shelf {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self) -> &str {
        self.0.path().to_str().unwrap()
    }

    fn add(&self, database: &Database, keep: &str) -> String {
        let report = run("backup", self.path(), &database.location, &["--keep", keep]).unwrap();
        last_word(report.lines().next().unwrap()).into()
    }

    fn add_in(&self, year: u32, database: &Database) -> String {
        let dated = format!("{}/lastmove-{year}-01-01T000000.000Z.db", self.path());
        fs::rename(self.add(database, "99"), &dated).unwrap();
        dated
    }

    #[track_caller]
    fn assert_holds(&self, backups: &[&String]) {
        let mut expected =
            Vec::from_iter(backups.iter().map(|path| path.rsplit('/').next().unwrap()));
        expected.sort();
        assert_eq!(names(self.0.path()), expected);
    }

    fn restore(&self, to: &Database) -> Result<String, String> {
        run("restore", self.path(), &to.location, &[])
    }
}

fn served(database: Database) -> Database {
    Server::on(database, &[]).database.clone()
}

#[test]
fn rotation_leaves_the_backups_of_a_lost_database_and_restore_does_not_guess() {
    let (shelf, database) = (Shelf::new(), served(Database::sqlite()));
    let real = [2001, 2002].map(|year| shelf.add_in(year, &database));
    // With its whole folder gone, nothing tells this from a first start.
    fs::remove_dir_all(database.folder.path()).unwrap();
    fs::create_dir(database.folder.path()).unwrap();
    let empty = served(database);
    let [.., last] = [(); 3].map(|()| shelf.add(&empty, "1"));
    shelf.assert_holds(&[&real[0], &real[1], &last]);

    for place in [&empty, &Database::sqlite()] {
        let complaint = shelf.restore(place).unwrap_err();
        let says = ["several databases", &real[1], &last, " rows"];
        assert!(says.iter().all(|words| complaint.contains(words)), "{complaint}");
    }
    run("restore", &real[1], &empty.location, &[]).unwrap();
    let next = shelf.add(&served(empty), "2");
    shelf.assert_holds(&[&real[1], &last, &next]);
}

#[test]
fn databases_of_older_formats_share_a_folder_and_keep_their_identity_when_upgraded() {
    let shelf = Shelf::new();
    let [one, other] =
        OLDER_FORMATS.map(|release| Fixture::load(release, Database::sqlite()).database);
    // A backup of a database that is not migrated is in its release's format.
    let old = [2001, 2003].map(|year| [shelf.add_in(year, &one), shelf.add_in(year + 1, &other)]);
    let ones = shelf.add(&one, "2");
    shelf.assert_holds(&[&old[0][1], &old[1][0], &old[1][1], &ones]);
    let others = shelf.add(&served(other.clone()), "2");
    shelf.assert_holds(&[&old[1][0], &old[1][1], &ones, &others]);

    assert!(shelf.restore(&one).unwrap().contains(&ones));
    let newest = shelf.add(&one, "2");
    fs::remove_file(&other.location).unwrap();
    assert!(shelf.restore(&other).unwrap().contains(&others), "not {newest}");
}

#[test]
fn a_copy_of_a_database_has_backups_of_its_own() {
    let (shelf, database, copy) = (Shelf::new(), served(Database::sqlite()), Database::sqlite());
    let real = shelf.add_in(2001, &database);
    run("restore", &real, &copy.location, &[]).unwrap();
    let copy = served(copy);
    let [.., trial] = [(); 2].map(|()| shelf.add(&copy, "1"));
    shelf.assert_holds(&[&real, &trial]);
    fs::remove_file(&database.location).unwrap();
    assert!(shelf.restore(&database).unwrap().contains(&real));
}

#[test]
fn backups_stay_in_order_when_the_clock_is_set_back() {
    let (shelf, database) = (Shelf::new(), served(Database::sqlite()));
    let [_, ahead] = [2998, 2999].map(|year| shelf.add_in(year, &database));
    let first = shelf.add(&database, "2");
    shelf.assert_holds(&[&ahead, &first]);
    assert!(shelf.restore(&database).unwrap().contains(&first));
    let second = shelf.add(&database, "2");
    shelf.assert_holds(&[&first, &second]);

    // A damaged file no longer says what it follows.
    fs::write(&second, "damaged").unwrap();
    assert!(shelf.restore(&database).unwrap_err().contains("not a SQLite database"));
}

#[test]
fn a_backup_copied_over_a_crashed_database_is_refused_until_it_is_restored() {
    let mut server = Server::on(Database::sqlite(), &[]);
    let (path, backup) = (server.database.location.clone(), Database::sqlite());
    let mut table = Table::new(&server, marathon(), json!({}));
    table.take_one();
    run("backup", &backup.location, &path, &[]).unwrap();
    table.take_one();
    server.kill();
    fs::copy(&backup.location, &path).unwrap();

    let files = || ["", "-wal"].map(|part| fs::read(format!("{path}{part}")).unwrap());
    let blend = files();
    for refusal in [
        run("serve", "--listen=127.0.0.1:0", &path, &[]),
        run("backup", &format!("{path}.new"), &path, &[]),
        run("player", "ban", &path, &["Ann"]),
    ] {
        assert!(refusal.unwrap_err().contains("Run `lastmove restore BACKUP`"));
    }
    assert!(files() == blend);
    run("restore", &backup.location, &path, &[]).unwrap();
    server.restart();
    assert_eq!(server.find(&table.id)["ply"], 1);
}

#[cfg(unix)]
#[test]
fn no_move_is_stored_in_a_file_that_has_gone() {
    let server = Server::on(Database::sqlite(), &[]);
    assert!(server.log().contains("a new SQLite file is made"));
    let mut table = Table::new(&server, marathon(), json!({}));
    let (path, aside) = (&server.database.location, server.database.folder.path().join("aside"));
    fs::rename(path, &aside).unwrap();
    until("it is not ready", || server.get("/readyz").status == 503);
    until("the log says why", || server.log().contains("its file has been moved or deleted"));
    assert_eq!(table.players[0].play(&table.id, 0, json!({"multiple": 1}))["code"], "unavailable");
    fs::rename(&aside, path).unwrap();
    until("it is ready", || server.get("/readyz").status == 200);
    table.take_one();
}

#[test]
fn restoring_checks_first_and_keeps_what_it_replaces() {
    let mut server = Server::on(Database::sqlite(), &[]);
    let (path, backup) = (server.database.location.clone(), Database::sqlite());
    let mut table = Table::new(&server, marathon(), json!({}));
    run("backup", &backup.location, &path, &[]).unwrap();
    table.take_one();
    server.kill();

    let (before, whole) =
        (names(server.database.folder.path()), fs::read(&backup.location).unwrap());
    let refuses = |from: &str, to: &str, words: &str| {
        let complaint = run("restore", from, to, &[]).unwrap_err();
        assert!(complaint.contains(words) && !complaint.contains("secret"), "{complaint}");
        assert_eq!(names(server.database.folder.path()), before);
    };
    let bad = Database::sqlite();
    refuses(&bad.location, &path, "No such file");
    refuses(bad.folder.path().to_str().unwrap(), &path, "no dated backups");
    refuses(&backup.location, &backup.location, "the database itself");
    refuses(&backup.location, "postgres://keeper:secret@db.test/lastmove", "pg_restore");
    for (bytes, words) in [
        (&[][..], "not a Lastmove database"),
        (&whole[100..], "not a SQLite database"),
        (&whole[..whole.len() / 2], "damaged"),
    ] {
        fs::write(&bad.location, bytes).unwrap();
        refuses(&bad.location, &path, words);
    }
    fs::write(&bad.location, &whole).unwrap();
    bad.execute("INSERT INTO lastmove_migrations VALUES (999)");
    refuses(&bad.location, &path, "newer version");

    // Only root can give a file away, and only root needs to.
    #[cfg(unix)]
    let owner = {
        let _ = std::os::unix::fs::chown(&path, Some(65_534), None);
        || std::os::unix::fs::MetadataExt::uid(&fs::metadata(&path).unwrap())
    };
    #[cfg(not(unix))]
    let owner = || 0;
    let first_owner = owner();
    let report = run("restore", &backup.location, &path, &[]).unwrap();
    assert_eq!(owner(), first_owner);
    assert!(fs::read(&backup.location).unwrap() == whole);
    server.restart();
    assert_eq!(server.find(&table.id)["ply"], 0);

    server.kill();
    run("restore", last_word(&report), &path, &[]).unwrap();
    server.restart();
    assert_eq!(server.find(&table.id)["ply"], 1, "the move that only the log held");
}
