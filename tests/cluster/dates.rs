//! The date is set back, or days pass.

use std::path::PathBuf;

use crate::layout::*;
use crate::support::*;

const HOUR: i64 = 3_600;
const DAY: i64 = 24 * HOUR;

/// A server whose database's date can be changed under it.
struct Dated {
    server: Server,
    offset_file: PathBuf,
}

impl Dated {
    fn on_both_databases(test: impl Fn(&Self)) {
        let postgres = Postgres::start(None);
        for database in [Database::sqlite(), postgres.database()] {
            let offset_file = database.folder.path().join("offset");
            std::fs::write(&offset_file, "+0").unwrap();
            let mut command = lastmove();
            // The loader fills `$LIB` in, as it does for the `faketime` command.
            command.env("LD_PRELOAD", "/usr/$LIB/faketime/libfaketimeMT.so.1");
            command.env("FAKETIME_TIMESTAMP_FILE", &offset_file);
            command.envs([("FAKETIME_NO_CACHE", "1"), ("FAKETIME_DONT_FAKE_MONOTONIC", "1")]);
            test(&Self { server: Server::through(command, database, &[]), offset_file });
        }
    }

    fn set_offset(&self, seconds: i64) {
        let draft = self.offset_file.with_extension("new");
        std::fs::write(&draft, format!("{seconds:+}")).unwrap();
        std::fs::rename(draft, &self.offset_file).unwrap();
        if self.server.database.is_postgres() {
            self.server.database.execute(&format!(
                "CREATE OR REPLACE FUNCTION now_ms() RETURNS BIGINT LANGUAGE sql STABLE AS
                 'SELECT CAST((extract(epoch FROM statement_timestamp()) + {seconds}) * 1000 AS BIGINT)'"
            ));
        }
        let real = std::time::UNIX_EPOCH.elapsed().unwrap().as_secs() as i64;
        until("the server has the new date", || {
            let advanced = self.server.database.number("SELECT advanced_at FROM service") / 1_000;
            (advanced - real - seconds).abs() < 60
        });
    }
}

with_services! {
    fn clocks_and_exhibitions_go_on_when_the_date_is_set_back() {
        Dated::on_both_databases(|dated @ Dated { server, .. }| {
            let mut table = Table::new(server, marathon(), json!({"clock": clock(8_000, 0)}));
            table.take_one();
            table.take_one();
            let exhibit = json!({"type": "exhibit", "game": {"kind": "paint_chain"}, "bots": ["easy", "easy"]});
            let bots = table.players[0].ok(exhibit)["match"].clone();
            dated.set_offset(-HOUR);
            table.players[1].expect(json!({"result": {"winner": 1, "reason": "timeout"}}));
            table.players[0].expect(json!({"match": bots, "result": {"reason": "last_move"}}));
        });
    }

    fn a_match_that_has_stalled_sinks_in_the_lobby() {
        Dated::on_both_databases(|dated @ Dated { server, .. }| {
            let mut people = Table::new(server, marathon(), json!({}));
            people.take_one();
            dated.set_offset(2 * HOUR);
            let mut learner = server.guest();
            let id = learner.create(ring(40, 1), json!({"bot": "easy", "seat": 0}))["match"].clone();
            learner.play(&id, 0, json!({"start": 0}));
            learner.send(&json!({"type": "lobby"}));
            learner.expect(json!({"live": [{"match": id}, {"match": people.id}]}));
            people.take_one();
            learner.expect(json!({"live": [{"match": people.id, "ply": 2}, {"match": id}]}));
        });
    }

    fn three_days_lose_a_rated_match_but_not_if_the_server_was_down_for_them() {
        Dated::on_both_databases(|dated @ Dated { server, .. }| {
            let players = [server.account("Ann"), server.account("Ben")];
            let mut table = Table::between(players, json!({"kind": "paint_chain"}), json!({"rated": true}));
            let paint = server.find(&table.id)["game"]["paint"].clone();
            table.play(json!({"start": 0}));
            table.play(json!({"start": paint}));

            // To the server, a leap in the date is an outage.
            let due = || server.database.number("SELECT due_wall FROM matches");
            let first_due = due();
            dated.set_offset(4 * DAY);
            until("the sweep has given a day more", || due() > first_due + 1_000 * DAY);
            assert_eq!(server.find(&table.id)["status"], "playing");

            server.database.execute("UPDATE service SET resumed_at = 0");
            until("the match ends", || {
                server.database.execute("UPDATE matches SET due_wall = 0 WHERE status = 1");
                server.find(&table.id)["status"] == "finished"
            });
            let lost = json!({"result": {"winner": 1, "reason": "abandoned"}, "rating_changes": [-162, 162]});
            table.players[1].expect(lost);
        });
    }
}
