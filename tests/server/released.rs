//! Every database that a release wrote opens whole. Beside each in `tests/fixtures` is what that
//! release answered about it: `routes` over HTTP, and requests with their replies on `sockets`.

use std::path::Path;

use crate::support::*;

#[test]
fn the_database_of_every_release_opens_whole() {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    for release in ["0.1.0"].map(|version| fixtures.join(version).display().to_string()) {
        let database = Database::sqlite();
        std::fs::copy(format!("{release}.db"), &database.location).unwrap();
        let server = Server::on(database, &[]);
        let recorded: Value =
            serde_json::from_slice(&std::fs::read(format!("{release}.json")).unwrap()).unwrap();

        for (route, answer) in recorded["routes"].as_object().unwrap() {
            assert_has(&server.get(route).json(), answer.clone());
        }
        for conversation in recorded["sockets"].as_array().unwrap() {
            let mut socket = server.socket();
            for exchange in conversation.as_array().unwrap() {
                assert_has(&socket.ask(exchange[0].clone()), exchange[1].clone());
            }
        }
        assert_eq!(Table::new(&server, marathon(), json!({})).take_one()["ply"], 1);
    }
}
