//! Connection strings, the environment and TLS, each beside what psql makes of the same.

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};

use tempfile::TempDir;

use crate::layout::*;
use crate::starting::owned;
use crate::support::*;

/// A user with a home folder of their own. In a case, leading `PGNAME=value` words are their
/// environment, and the rest is the connection string.
struct User(TempDir);

impl User {
    fn new() -> Self {
        let home = TempDir::new().unwrap();
        fs::create_dir(home.path().join(".postgresql")).unwrap();
        Self(home)
    }

    fn keeps(self, file: &str, name: &str) -> Self {
        fs::copy(file, self.0.path().join(".postgresql").join(name)).unwrap();
        self
    }

    fn runs(&self, mut command: Command, mut case: &str) -> Command {
        command.env_clear().env("HOME", self.0.path()).current_dir(self.0.path());
        while case.starts_with("PG") {
            let (variable, rest) = case.split_once(' ').unwrap();
            let (name, value) = variable.split_once('=').unwrap();
            command.env(name, value);
            case = rest;
        }
        command.arg(case).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn psql_connects(&self, case: &str) -> bool {
        let mut psql = Command::new(find("psql"));
        psql.args(["--no-password", "--command", "SELECT", "--dbname"]);
        self.runs(psql, case).output().unwrap().status.success()
    }

    /// Why a node does not start, if it does not.
    #[track_caller]
    fn refusal(&self, case: &str) -> Option<String> {
        let mut serve = lastmove();
        serve.args(["serve", "--listen", "127.0.0.1:0", "--log", "trace", "--database"]);
        let (mut node, mut banner) = (self.runs(serve, case).spawn().unwrap(), String::new());
        BufReader::new(node.stdout.take().unwrap()).read_line(&mut banner).unwrap();
        node.kill().unwrap();
        let log = String::from_utf8(node.wait_with_output().unwrap().stderr).unwrap();
        assert!(!log.contains("secret"), "{case}: {log}");
        assert_eq!(self.0.path().read_dir().unwrap().count(), 1, "{case} made a file");
        banner.is_empty().then_some(log)
    }

    #[track_caller]
    fn connects(&self, case: &str) {
        assert_eq!(self.refusal(case), None, "{case}");
    }

    #[track_caller]
    fn is_refused(&self, case: &str, words: &str) {
        let refusal = self.refusal(case).unwrap_or_else(|| panic!("{case} connects"));
        assert!(refusal.contains(words), "{case}: no {words:?} in {refusal}");
    }

    #[track_caller]
    fn both_connect(&self, case: &str) {
        assert!(self.psql_connects(case), "psql refuses {case}");
        self.connects(case);
    }

    #[track_caller]
    fn both_refuse(&self, case: &str, words: &str) {
        assert!(!self.psql_connects(case), "psql takes {case}");
        self.is_refused(case, words);
    }
}

/// The words by which `keeper` reaches a new database, as the host `db.test`.
fn words(postgres: &Postgres) -> String {
    let (database, port) = (owned(postgres, "db-secret"), postgres.address.port());
    let name = database.location.rsplit('/').next().unwrap();
    format!(
        "host=db.test hostaddr=127.0.0.1 port={port} dbname={name} user=keeper password=db-secret"
    )
}

with_services! {
    fn every_form_of_connection_string_works() {
        let (postgres, user) = (Postgres::hasty(None, ""), User::new());
        let database = owned(&postgres, "a secret?#");
        let name = database.location.rsplit('/').next().unwrap();
        let (place, port, socket) = (postgres.address, postgres.address.port(), postgres.socket());
        let (dead, keeper) = (free_address(), "postgres://keeper:a%20secret?#");
        let plain = format!("host=127.0.0.1 port={port} dbname={name}");
        for case in [
            format!("{plain} user = keeper password='a secret?#'"),
            format!("{plain} user=postgres"),
            format!("{keeper}@{dead},{place}/{name}?target_session_attrs=read-write"),
            format!("{keeper}@127.0.0.1/{name}?port={port}&sslmode=allow"),
            format!("{keeper}@{place}/{name}?keepalives_idle=3"),
            format!("PGPORT={port} {keeper}@127.0.0.1/{name}"),
            format!("PGSSLMODE=verify-full postgres://postgres@/{name}?host={socket}&port={port}"),
            format!("PGSSLMODE=require {keeper}@{place}/{name}?sslmode=disable"),
            format!("PGHOST=127.0.0.1 PGPORT={port} PGUSER=postgres PGDATABASE={name} postgres://"),
        ] {
            user.both_connect(&case);
        }
        let admin = Sql::connect(&format!("postgres://postgres@{place}/{name}"));
        admin.run("ALTER USER keeper PASSWORD 'db@secret'");
        user.both_connect(&format!("PGPASSWORD=db@secret {plain} user=keeper"));
        user.both_refuse(&format!("{plain} user=keeper"), "~/.pgpass");
        user.both_refuse(&format!("{plain} user= password=db@secret"), "malformed");
        user.both_refuse(&format!("{plain} passwd=db@secret"), "setting");
        user.both_refuse(&format!("{plain} password=db secret=1"), "needs quoting");
        user.both_refuse(&format!("postgres://{place}/{name}?ssl_mode=require"), "`ssl_mode`");
        user.both_refuse(&format!("host=127.0.0.1,127.0.0.1 port={port},1,2"), "differ in length");

        user.is_refused(&format!("postgres://keeper:db@secret@{place}/{name}"), "%40");
        user.is_refused(&format!("postgres://{place}/{name}?client_encoding=UTF8"), "client_encoding");
        // As in the library, it adds to the URL's hosts.
        user.connects(&format!("postgres://postgres@{dead}/{name}?host=127.0.0.1&port={port}"));
    }

    fn nothing_is_less_safe_than_was_asked() {
        let (postgres, user) = (Postgres::hasty(None, ""), User::new());
        let good = words(&postgres);
        user.both_connect(&good);
        for (variable, name, value, words) in [
            ("PGSSLMODE", "sslmode", "require", "does not support TLS"),
            ("PGSSLMODE", "sslmode", "verify-full", "does not support TLS"),
            ("PGCHANNELBINDING", "channel_binding", "require", "channel binding"),
        ] {
            user.both_refuse(&format!("{variable}={value} {good}"), words);
            user.both_refuse(&format!("{good} {name}={value}"), words);
        }
        user.both_refuse(&format!("PGSSLMODE=require {good} sslmode=''"), "sslmode is one of");
        // As psql does from version 16.
        user.is_refused(&format!("{good} sslrootcert=system"), "does not support TLS");
        user.is_refused(&format!("{good} sslrootcert=system sslmode=prefer"), "support TLS");
        user.is_refused(&format!("PGSSLROOTCERT=system {good} sslmode=disable"), "cannot go with");
        for (variable, name, value) in [
            ("PGGSSENCMODE", "gssencmode", "require"),
            ("PGREQUIREAUTH", "require_auth", "scram-sha-256"),
            ("PGREQUIREPEER", "requirepeer", "postgres"),
            ("PGREQUIRESSL", "requiressl", "1"),
            ("PGSERVICE", "service", "games"),
            ("PGSSLCERTMODE", "sslcertmode", "require"),
            ("PGSSLMINPROTOCOLVERSION", "ssl_min_protocol_version", "TLSv1.3"),
            ("PGSSLCRL", "sslcrl", "revoked.pem"),
            ("PGSSLCRLDIR", "sslcrldir", "revoked"),
            ("PGSSLNEGOTIATION", "sslnegotiation", "direct"),
            ("PGMINPROTOCOLVERSION", "min_protocol_version", "3.2"),
            ("PGTARGETSESSIONATTRS", "target_session_attrs", "standby"),
        ] {
            let named = if name == "sslnegotiation" { name } else { variable };
            user.is_refused(&format!("{variable}={value} {good}"), named);
            let plain = good.replace("password=db-secret", "");
            user.is_refused(&format!("PGPASSWORD=db-secret {plain} {name}={value}"), name);
        }
    }

    fn certificates_are_checked_as_far_as_was_asked() {
        let (right, wrong, user) = (Certificate::new(), Certificate::new(), User::new());
        let postgres = Postgres::hasty(Some(&right), "");
        let (misnamed, root, other) = (words(&postgres), right.authority(), wrong.authority());
        let named = misnamed.replace("host=db.test", "host=127.0.0.1");
        for mode in ["require", "verify-ca"] {
            user.both_connect(&format!("{misnamed} sslmode={mode} sslrootcert={root}"));
            user.both_refuse(&format!("{named} sslmode={mode} sslrootcert={other}"), "certificate");
        }
        user.both_connect(&format!("{named} sslmode=allow"));
        user.both_connect(&misnamed.replace("host=db.test", "channel_binding=require"));
        user.both_refuse(&format!("{named} sslmode=verify-ca"), "needs sslrootcert");
        user.both_refuse(&format!("{named} sslmode=verify-full"), "certificate");
        user.both_refuse(&format!("PGSSLROOTCERT={other} {named} sslmode=require"), "certificate");
        user.is_refused(&format!("{named} sslmode=require sslrootcert=system"), "certificate");
        user.is_refused(&format!("{named} sslmode=require sslrootcert=gone.pem"), "gone.pem");

        let trusting = User::new().keeps(&root, "root.crt");
        trusting.both_connect(&format!("{named} sslmode=verify-full"));
        trusting.both_refuse(&format!("{misnamed} sslmode=verify-full"), "db.test");
        let revoking = trusting.keeps(&root, "root.crl");
        revoking.is_refused(&format!("{named} sslmode=require"), "root.crl");
        let distrusting = User::new().keeps(&other, "root.crt");
        distrusting.both_refuse(&format!("{named} sslmode=require"), "certificate");

        let [certificate, key] = right.issue("holder");
        postgres.database().execute("CREATE USER holder SUPERUSER; CREATE USER plain SUPERUSER");
        let holder = format!("{named} user=holder");
        let holding = format!("{holder} sslcert={certificate} sslkey={key}");
        user.both_refuse(&holder, "client certificate");
        user.both_connect(&holding);
        let at_home =
            User::new().keeps(&certificate, "postgresql.crt").keeps(&key, "postgresql.key");
        at_home.both_connect(&holder);
        fs::set_permissions(&key, fs::Permissions::from_mode(0o644)).unwrap();
        user.both_refuse(&holding, "chmod");

        user.both_connect(&format!("{named} user=plain"));
        user.both_refuse(&format!("{named} user=plain sslmode=require"), "pg_hba.conf");
    }

    fn home_made_certificates_work() {
        let (own, other) = (Certificate::self_signed(), Certificate::self_signed());
        let user = User::new();
        let postgres = Postgres::hasty(Some(&own), "");
        let (good, [own, _], [other, _]) = (words(&postgres), own.files(), other.files());
        let full = format!("{good} sslmode=verify-full sslrootcert={own}");
        user.both_connect(&full);
        user.both_refuse(&full.replace("host=db.test", "host=other.test"), "certificate");
        user.both_refuse(&format!("{full} sslrootcert={other}"), "not in the root file");

        let old = Certificate::of_version_one();
        let postgres = Postgres::hasty(Some(&old), "ssl_max_protocol_version = 'TLSv1.2'");
        let good = words(&postgres);
        user.both_connect(&good);
        let checked = format!("{good} sslmode=verify-ca sslrootcert={}", old.authority());
        user.is_refused(&checked, "version 1");
    }
}
