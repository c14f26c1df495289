//! The databases that releases wrote, in `tests/fixtures`. Beside each is what its release answered
//! about it: `routes` over HTTP, and requests with their replies on `sockets`.

use std::fs::File;
use std::io::Write;
use std::path::PathBuf;
use std::process::Command;

use super::*;

/// Each has a fixture for SQLite and one for PostgreSQL.
pub const RELEASES: [&str; 3] = ["0.1.0", "0.2.0", "0.3.0"];
/// Those whose databases a server must convert.
pub const OLDER_FORMATS: [&str; 2] = ["0.1.0", "0.2.0"];

pub struct Fixture {
    pub database: Database,
    pub answers: Value,
}

fn file(release: &str, database: &Database, ending: &str) -> PathBuf {
    let engine = if database.is_postgres() { "-postgres" } else { "" };
    PathBuf::from(env!("CARGO_MANIFEST_DIR"))
        .join(format!("tests/fixtures/{release}{engine}.{ending}"))
}

impl Fixture {
    /// Fills an empty database as that release left one of the same sort.
    pub fn load(release: &str, database: Database) -> Self {
        let file = |ending| file(release, &database, ending);
        if database.is_postgres() {
            database.execute(&std::fs::read_to_string(file("sql")).unwrap());
        } else {
            std::fs::copy(file("db"), &database.location).unwrap();
        }
        let answers = serde_json::from_slice(&std::fs::read(file("json")).unwrap()).unwrap();
        Self { database, answers }
    }

    /// Writes a new release's files, from a database whose server has stopped.
    pub fn save(&self, release: &str) {
        let file = |ending| file(release, &self.database, ending);
        let mut answers = File::create_new(file("json")).expect("a fixture is never rewritten");
        writeln!(answers, "{}", self.answers).unwrap();
        if !self.database.is_postgres() {
            std::fs::copy(&self.database.location, file("db")).unwrap();
            return;
        }
        let dump = ["--inserts", "--no-owner", &self.database.location];
        let dump = Command::new("pg_dump").args(dump).output().unwrap();
        assert!(dump.status.success());
        let mut sql = File::create_new(file("sql")).unwrap();
        // Comments, session settings and psql's own commands.
        let skipped = ["--", "SET ", "SELECT pg_catalog.", "\\"];
        let is_kept =
            |line: &&str| !line.is_empty() && !skipped.iter().any(|s| line.starts_with(s));
        for line in str::from_utf8(&dump.stdout).unwrap().lines().filter(is_kept) {
            writeln!(sql, "{line}").unwrap();
        }
    }

    /// Asserts that the server answers as the release did, and can be played on.
    pub fn assert_whole(&self, server: &Server) {
        // Matches are no longer listed by a label. Those that had one are among the other routes.
        let routes = self.answers["routes"].as_object().unwrap().iter();
        for (route, answer) in routes.filter(|(route, _)| !route.contains("group=")) {
            // Only the class is told what a try belongs to. Its pupil is the one who asks for `tries`.
            let conversations = self.answers["sockets"].as_array().unwrap();
            let pupil =
                conversations.iter().find(|own| own.to_string().contains(r#""type":"tries""#));
            let token =
                pupil.filter(|_| answer["attempt"].is_object()).map(|own| &own[0][0]["token"]);
            let proof = token.map(|own| ("lastmove-token", own.as_str().unwrap()));
            assert_has(&server.request("GET", route, proof.as_slice(), &[]).json(), answer.clone());
        }
        for conversation in self.answers["sockets"].as_array().unwrap() {
            let mut socket = server.socket();
            for exchange in conversation.as_array().unwrap() {
                assert_has(&socket.ask(exchange[0].clone()), exchange[1].clone());
            }
        }
        assert_eq!(Table::new(server, marathon(), json!({})).take_one()["ply"], 1);
    }
}
