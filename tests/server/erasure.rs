//! What is deleted cannot be found in SQLite's files, or in a new backup.

use crate::backup::run;
use crate::support::*;

fn holds(path: &str, text: &str) -> bool {
    let bytes = std::fs::read(path).unwrap_or_default();
    String::from_utf8_lossy(&bytes).contains(text)
}

fn is_on_disk(database: &Database, text: &str) -> bool {
    ["-wal", ""].iter().any(|part| holds(&format!("{}{part}", database.location), text))
}

#[track_caller]
fn erases(server: &Server, texts: &[&str], delete: impl FnOnce()) {
    texts.iter().for_each(|text| until(text, || is_on_disk(&server.database, text)));
    delete();
    let backup = Database::sqlite();
    run("backup", &backup.location, &server.database.location, &[]).unwrap();
    for text in texts {
        assert!(!holds(&backup.location, text), "{text} is in the backup");
        until(&format!("{text} has gone"), || !is_on_disk(&server.database, text));
    }
}

/// A column of the only account.
fn stored(server: &Server, column: &str) -> String {
    let sql = format!("SELECT {column} FROM players WHERE password IS NOT NULL");
    server.database.open().query_row(&sql, [], |row| row.get(0)).unwrap()
}

#[test]
fn an_account_leaves_nothing_while_the_server_runs() {
    let server = Server::on(Database::sqlite(), &[]);
    let players = [server.account("Xanthippe"), server.guest()];
    let Table { id, players: [mut player, _other], .. } =
        Table::between(players, marathon(), json!({"seat": 0}));
    let long = "私".repeat(190);
    for text in ["my secret", &long] {
        player.ok(json!({"type": "chat", "match": id, "text": text}));
    }
    player.ok(json!({"type": "open_class", "title": "Quixotic class"}));

    let change = json!({"type": "change_password", "password": Socket::PASSWORD, "new_password": "another one"});
    erases(&server, &[&stored(&server, "password")], || drop(player.ok(change)));
    let rename = json!({"type": "rename", "name": "Zenobia"});
    erases(&server, &["Xanthippe", &stored(&server, "account")], || drop(player.ok(rename)));
    let delete = json!({"type": "delete_account", "password": "another one"});
    let texts = ["Zenobia", &stored(&server, "password"), "my secret", "私私私", "Quixotic"];
    erases(&server, &texts, || drop(player.ok(delete)));
}

#[test]
fn a_hash_that_another_process_replaces_goes_too() {
    let server = Server::on(Database::sqlite(), &[]);
    server.account("Xanthippe");
    let reset = || drop(server.operate(&["reset-password", "Xanthippe"]).unwrap());
    erases(&server, &[&stored(&server, "password")], reset);
}

#[test]
fn what_retention_deletes_goes_too() {
    let mut server = Server::on(Database::sqlite(), &["--retention-days", "1"]);
    server.kill();
    let sql = "INSERT INTO players (id, name, seen_at) VALUES (unhex(format('%032x', 1)), 'Xanthippe', 0)";
    server.database.execute(sql);
    assert!(is_on_disk(&server.database, "Xanthippe"));
    server.restart();
    until("the name has gone", || !is_on_disk(&server.database, "Xanthippe"));
}

/// Older versions of SQLite left copies of rows behind as they rearranged pages.
#[test]
fn no_copy_of_a_row_outlives_it_in_a_busy_table() {
    let mut server = Server::on(Database::sqlite(), &[]);
    server.kill();
    server.database.execute(
        "PRAGMA secure_delete = ON;
         WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 20000)
         INSERT INTO players (id, name, account, password, seen_at)
         SELECT randomblob(16), 'Xanthippe', 'x' || i, hex(randomblob(48)), 0 FROM n;
         UPDATE players SET name = '', account = NULL, password = NULL",
    );
    assert!(!is_on_disk(&server.database, "Xanthippe"));
}

#[test]
fn what_the_first_release_left_in_free_pages_goes_at_the_upgrade() {
    let fixture = Fixture::load("0.1.0", Database::sqlite());
    let database = &fixture.database;
    database.execute(
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 9000)
         INSERT INTO players (id, name, seen_at) SELECT randomblob(16), 'Xanthippe', 0 FROM n;
         DELETE FROM players WHERE name = 'Xanthippe'",
    );
    let backup = Database::sqlite();
    run("backup", &backup.location, &database.location, &[]).unwrap();
    assert!(is_on_disk(database, "Xanthippe") && !holds(&backup.location, "Xanthippe"));

    let server = Server::on(database.clone(), &[]);
    assert!(!is_on_disk(database, "Xanthippe"));
    assert_eq!(database.number("SELECT needs_vacuum FROM service"), 0);
    fixture.assert_whole(&server);
    fixture.assert_whole(&Server::on(backup, &[]));
}
