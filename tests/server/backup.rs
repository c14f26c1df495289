//! `lastmove backup` to a file, and serving what it writes.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use crate::support::*;

/// Standard output, or standard error if it fails.
pub fn run(command: &str, place: &str, database: &str, flags: &[&str]) -> Result<String, String> {
    let output =
        lastmove().args([command, place, "--database", database]).args(flags).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

fn back_up(from: &str, to: &str) -> Result<String, String> {
    run("backup", to, from, &[])
}

fn files_beside(database: &Database) -> usize {
    std::fs::read_dir(database.folder.path()).unwrap().count()
}

#[test]
fn a_backup_taken_during_play_can_be_served() {
    let server = Server::on(Database::sqlite(), &["--no-rate-limits"]);
    let mut table = Table::new(&server, marathon(), json!({"clock": clock(600_000, 0)}));
    // So that every move changes two tables.
    server.database.execute(
        "CREATE TRIGGER moved AFTER INSERT ON events BEGIN UPDATE matches SET seq = new.seq; END",
    );
    let (backup, shown, done) = (Database::sqlite(), AtomicU64::new(0), AtomicBool::new(false));
    let (shown_before, outcome) = std::thread::scope(|scope| {
        scope.spawn(|| {
            while !done.load(Relaxed) && table.ply < 1_900 {
                table.take_one();
                shown.store(table.ply, Relaxed);
            }
        });
        until("play is under way", || shown.load(Relaxed) >= 20);
        let taken = (shown.load(Relaxed), back_up(&server.database.location, &backup.location));
        done.store(true, Relaxed);
        taken
    });
    outcome.unwrap();
    assert_eq!(files_beside(&backup), 1);
    // The match's row and its log are of the same instant.
    assert_eq!(
        backup.number("SELECT seq FROM matches"),
        backup.number("SELECT count(*) FROM events")
    );
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        assert_eq!(std::fs::metadata(&backup.location).unwrap().mode() & 0o777, 0o600);
    }

    let restored = Server::on(backup, &[]);
    let ply = restored.find(&table.id)["ply"].as_u64().unwrap();
    assert!((shown_before..=table.ply).contains(&ply));
    let mut player = restored.again(&table.players[ply as usize % 2]);
    assert_eq!(player.play(&table.id, ply, json!({"multiple": 1}))["ply"], ply + 1);
}

#[test]
fn a_backup_that_cannot_be_made_says_why_and_leaves_nothing() {
    let mut server = Server::on(Database::sqlite(), &[]);
    server.guest();
    server.kill();
    let (source, target) = (&server.database.location, Database::sqlite());
    let refuses = |from: &str, to: &str, words: &str| {
        let complaint = back_up(from, to).unwrap_err();
        assert!(complaint.contains(words) && !complaint.contains("secret"), "{complaint}");
    };
    refuses(source, source, "exists already");
    refuses(source, &format!("{}/nowhere/backup.db", target.location), "cannot back up to");
    refuses(&format!("{source}.missing"), &target.location, "cannot use the database");
    refuses("postgres://keeper:secret@db.test/lastmove", &target.location, "pg_dump");

    let other = Database::sqlite();
    other.execute("CREATE TABLE invoices (total)");
    refuses(&other.location, &target.location, "not a Lastmove database");
    // An index that no longer fits its table.
    server.database.execute(
        "PRAGMA writable_schema = ON; UPDATE sqlite_schema
         SET sql = 'CREATE INDEX players_by_account ON players (name)' WHERE name = 'players_by_account'",
    );
    refuses(source, &target.location, "damaged");
    assert_eq!(files_beside(&target), 0);

    std::fs::write(&target.location, "precious").unwrap();
    refuses(source, &target.location, "exists already");
    assert_eq!(std::fs::read_to_string(&target.location).unwrap(), "precious");
}
