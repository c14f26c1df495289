//! The databases that releases wrote, in `tests/fixtures`. Beside each is what its release answered
//! about it: `routes` over HTTP, and requests with their replies on `sockets`.

use std::path::PathBuf;

use super::*;

/// Each has a fixture for SQLite and one for PostgreSQL.
pub const RELEASES: [&str; 1] = ["0.1.0"];

pub struct Fixture {
    pub database: Database,
    answers: Value,
}

impl Fixture {
    /// Fills an empty database as that release left one of the same sort.
    pub fn load(release: &str, database: Database) -> Self {
        let name =
            if database.is_postgres() { format!("{release}-postgres") } else { release.into() };
        let file = |ending| {
            PathBuf::from(env!("CARGO_MANIFEST_DIR"))
                .join(format!("tests/fixtures/{name}.{ending}"))
        };
        if database.is_postgres() {
            database.execute(&std::fs::read_to_string(file("sql")).unwrap());
        } else {
            std::fs::copy(file("db"), &database.location).unwrap();
        }
        Self {
            database,
            answers: serde_json::from_slice(&std::fs::read(file("json")).unwrap()).unwrap(),
        }
    }

    /// Asserts that the server answers as the release did, and can be played on.
    pub fn assert_whole(&self, server: &Server) {
        for (route, answer) in self.answers["routes"].as_object().unwrap() {
            assert_has(&server.get(route).json(), answer.clone());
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
