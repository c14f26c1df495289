//! One server as `docs/deploying.md` sets it up: the systemd units, and Caddy before them.

use std::process::Command;

use crate::layout::*;
use crate::proxy::play_through;
use crate::support::*;

const UNITS: [&str; 3] = ["lastmove.service", "lastmove-backup.service", "lastmove-backup.timer"];

/// A unit, with this build as its binary and a test's folder in place of the machine's.
struct Unit(String);

impl Unit {
    fn read(name: &str, database: &Database) -> Self {
        let text = deployed(&format!("systemd/{name}"));
        let text = text.replace("/usr/local/bin/lastmove", env!("CARGO_BIN_EXE_lastmove"));
        let text = text.replace("/var/lib/lastmove/lastmove.db", &database.location);
        Self(text.replace("/var/backups/lastmove", &format!("{}", backups(database).display())))
    }

    fn values(&self, key: &str) -> impl Iterator<Item = &str> {
        self.0.lines().filter_map(move |line| line.strip_prefix(key)?.strip_prefix('='))
    }

    fn setting(&self, name: &str) -> &str {
        self.values("Environment")
            .find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='))
            .unwrap()
    }

    /// Its command line and its environment, without the sandbox, which takes a running systemd.
    fn command(&self) -> Command {
        let mut words = self.values("ExecStart").next().unwrap().split(' ');
        let mut command = Command::new(words.next().unwrap());
        let settings = self.values("Environment").map(|pair| pair.split_once('=').unwrap());
        command.args(words).env_clear().envs(settings).current_dir("/");
        command
    }
}

fn backups(database: &Database) -> std::path::PathBuf {
    database.folder.path().join("backups")
}

/// The unit's server, on free ports, and Caddy before it.
fn deploy() -> (Server, Caddy) {
    let database = Database::sqlite();
    let unit = Unit::read("lastmove.service", &database);
    let mut command = unit.command();
    for name in ["LASTMOVE_LISTEN", "LASTMOVE_METRICS_LISTEN"] {
        assert!(unit.setting(name).starts_with("127.0.0.1:"), "{name} is private");
        command.env(name, "127.0.0.1:0");
    }
    let server = Server::exactly(command, database);
    let caddy = Caddy::before(&server, unit.setting("LASTMOVE_LISTEN"));
    (server, caddy)
}

with_services! {
    fn systemd_finds_the_units_sound_and_confined() {
        let database = Database::sqlite();
        let paths = UNITS.map(|name| database.folder.path().join(name));
        for (name, path) in UNITS.iter().zip(&paths) {
            std::fs::write(path, Unit::read(name, &database).0).unwrap();
        }
        let analyze = |arguments: &[&str], paths| {
            let output = Command::new("systemd-analyze").args(arguments).args(paths).output();
            let output = output.expect("systemd is installed");
            // A misspelt setting is only a warning.
            let warns = String::from_utf8_lossy(&output.stderr).contains("lastmove");
            assert!(output.status.success() && !warns, "{output:?}");
        };
        analyze(&["verify"], &paths[..]);
        analyze(&["security", "--offline=true", "--threshold=15"], &paths[..2]);
    }

    fn a_match_is_played_through_caddy_over_tls() {
        let (server, caddy) = deploy();
        play_through(&caddy.url, &caddy.authority());
        assert!(!server.log().contains("WARN"), "{}", server.log());
    }

    fn the_backup_unit_copies_the_running_servers_database() {
        let database = Database::sqlite();
        let [serving, backing_up] = [0, 1].map(|unit| Unit::read(UNITS[unit], &database));
        assert_eq!(serving.setting("LASTMOVE_DATABASE"), backing_up.setting("LASTMOVE_DATABASE"));
        let server = Server::on(database, &[]);
        Table::new(&server, marathon(), json!({})).resign(0);
        let folder = backups(&server.database);
        std::fs::create_dir(&folder).unwrap();
        let output = backing_up.command().output().unwrap();
        assert!(output.status.success(), "{output:?}");
        let file = folder.read_dir().unwrap().next().unwrap().unwrap().path();
        let backup = Database { location: file.display().to_string(), ..Database::sqlite() };
        assert_eq!(backup.number("SELECT count(*) FROM matches WHERE status = 2"), 1);
    }

    fn caddy_tells_visitors_apart_whatever_they_claim() {
        let (_server, caddy) = deploy();
        let guess = |codes, from| {
            let flags = ["--interface", from, "--header", "X-Forwarded-For: 127.0.0.3"];
            caddy.curl(&format!("/api/tournaments/{codes}"), &flags)
        };
        let answers = guess("[100001-100140]", "127.0.0.2");
        assert!(answers.contains("wrong_codes_per_address") && !answers.contains("proxy"));
        assert!(guess("100001", "127.0.0.3").ends_with("404\n"));
    }

    fn caddy_shows_no_metrics_and_logs_no_private_id() {
        let mut server = Server::start();
        let caddy = Caddy::before(&server, "127.0.0.1:7070");
        for path in ["/metrics", "/metrics?a", "/./metrics", "/%6detrics"] {
            assert!(caddy.curl(path, &["--path-as-is"]).ends_with("404\n"), "{path}");
        }
        let id = server.guest().create(marathon(), json!({"private": true}))["match"].clone();
        let id = id.as_str().unwrap();
        server.kill();
        assert_eq!(caddy.curl(&format!("/m/{id}"), &[]), "502\n");
        until("the failure is logged", || caddy.process.log().contains("\"status\":502"));
        assert!(!caddy.process.log().contains(id), "{}", caddy.process.log());
    }
}
