//! Reaching PostgreSQL and NATS: together, over TLS, and not at all.

use crate::layout::*;
use crate::support::*;

/// Has a user with this password own a new database, and returns it as that user reaches it.
pub fn owned(postgres: &Postgres, password: &str) -> Database {
    let database = postgres.database();
    let name = database.location.rsplit('/').next().unwrap();
    database.execute(&format!("CREATE USER keeper PASSWORD '{password}'"));
    database.execute(&format!("ALTER DATABASE {name} OWNER TO keeper"));
    let location = format!("postgres://keeper:{password}@{}/{name}", postgres.address);
    Database { location, ..database }
}

/// Asserts that a node stops at once, with one line that has these words and no password.
#[track_caller]
pub fn assert_refuses(database: &str, flags: &[&str], words: &[&str]) {
    let mut serve = lastmove();
    serve.args(["serve", "--listen", "127.0.0.1:0", "--database", database]).args(flags);
    let mut child = serve.stderr(std::process::Stdio::piped()).spawn().unwrap();
    let began = std::time::Instant::now();
    while child.try_wait().unwrap().is_none() && began.elapsed() < DEADLINE {
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    child.kill().unwrap();
    let output = child.wait_with_output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(1), "{message}");
    assert!(message.starts_with("error: ") && message.lines().count() == 1, "{message}");
    assert!(words.iter().all(|word| message.contains(word)), "no {words:?} in {message}");
    assert!(!message.contains("secret"), "{message}");
}

with_services! {
    fn nodes_start_together_on_an_empty_database() {
        let postgres = Postgres::start(None);
        for _ in 0..3 {
            let database = postgres.database();
            let nodes = race(0..5, |_| node(&database, &[]));
            assert!(nodes.iter().all(|node| node.get("/readyz").status == 200));
            assert_eq!(database.number("SELECT count(*) FROM service"), 1);
            assert!(!nodes[0].log().contains("ERROR"), "{}", nodes[0].log());
        }
    }

    fn an_upgrade_waits_until_no_older_node_is_connected() {
        let postgres = Postgres::start(None);
        let fixture = Fixture::load("0.1.0", postgres.database());
        let database = &fixture.database;
        // Such a node holds this lock, but for a while after reconnecting has only its name.
        for sign in ["SELECT pg_advisory_lock_shared(7071, 1)", "SET application_name = lastmove"] {
            let old_node = Sql::connect(&database.location);
            let backend = old_node.number("SELECT pg_backend_pid()");
            old_node.run(sign);
            assert_refuses(&database.location, &[], &["older version", "stop every older"]);
            assert_eq!(database.number("SELECT max(version) FROM lastmove_migrations"), 1);
            drop(old_node);
            let sessions = format!("SELECT count(*) FROM pg_stat_activity WHERE pid = {backend}");
            until("the old node has gone", || database.number(&sessions) == 0);
        }
        let later = Fixture::load("0.2.0", postgres.database()).database;
        let old_node = Sql::connect(&later.location);
        old_node.run("SELECT pg_advisory_lock_shared(7071, 1)");
        assert_refuses(&later.location, &[], &["older version", "stop every older"]);
        // One that serves another database is no obstacle, and nor are new nodes to each other.
        let neighbour = Sql::connect(&postgres.database().location);
        neighbour.run("SET application_name = lastmove; SELECT pg_advisory_lock_shared(7071, 1)");
        let nodes = race(0..3, |_| node(database, &[]));
        fixture.assert_whole(&nodes[0]);
    }

    fn tls_works_and_a_wrong_certificate_is_refused() {
        let (right, wrong) = (Certificate::new(), Certificate::new());
        let (postgres, nats) = (Postgres::start(Some(&right)), Nats::start(Some(&right)));
        let database = owned(&postgres, "db-secret");
        let url = |query: &str| format!("{}?sslmode={query}", database.location);
        let verified = |by: &Certificate| url(&format!("verify-full&sslrootcert={}", by.authority()));

        let secure = Database { location: verified(&right), ..database.clone() };
        let (bus, authority) = (nats.url(), right.authority());
        let flags = ["--nats", &bus, "--nats-ca", &authority, "--log", "trace"];
        let nodes = race(0..2, |_| node(&secure, &flags));
        let mut table = table_across(&nodes, marathon(), json!({}));
        table.take_one();
        await_bus(&mut table);
        assert!(!nodes[0].log().contains("secret"));
        // As in libpq, `require` encrypts without verifying.
        node(&Database { location: url("require"), ..database.clone() }, &[]).guest();

        assert_refuses(&verified(&wrong), &[], &["cannot use the database", "certificate"]);
        let misnamed = verified(&right).replace("@127.0.0.1:", "@other.test:") + "&hostaddr=127.0.0.1";
        assert_refuses(&misnamed, &[], &["certificate", "other.test"]);
        assert_refuses(&url("disable"), &[], &["no encryption"]);
        let distrusted = ["--nats", &bus, "--nats-ca", &wrong.authority()];
        assert_refuses(&secure.location, &distrusted, &["cannot use NATS", "certificate"]);
        let missing = ["--nats", &bus, "--nats-ca", "missing.pem"];
        assert_refuses(&secure.location, &missing, &["cannot use NATS", "missing.pem"]);
    }

    fn a_self_signed_certificate_of_nats_can_be_its_own_root() {
        let postgres = Postgres::hasty(None, "");
        let database = postgres.database();
        let names = "-subj /CN=Bus -addext subjectAltName=IP:127.0.0.1";
        let [own, other] = [names; 2].map(Certificate::self_signed_as);
        let (nats, [root, _]) = (Nats::start(Some(&own)), own.files());
        let server = node(&database, &["--nats", &nats.url(), "--nats-ca", &root]);
        until("it has the bus", || server.log().contains("connected to NATS"));

        let misnamed = Certificate::self_signed();
        for (nats, root) in [(nats, other), (Nats::start(Some(&misnamed)), misnamed)] {
            let flags = ["--nats", &nats.url(), "--nats-ca", &root.files()[0]];
            assert_refuses(&database.location, &flags, &["cannot use NATS", "certificate"]);
        }
    }

    fn a_subject_that_nats_refuses_is_named_in_the_log() {
        let postgres = Postgres::hasty(None, "");
        let database = postgres.database();
        let cases = [("publish", "Publish to", 30), ("subscribe", "Subscription to", 1)];
        for (action, words, times) in cases {
            let denied = format!("{action}: {{ deny: \"lastmove.*.about.*\" }}");
            let nats = Nats::permitting(None, &denied);
            let server = node(&database, &["--nats", &nats.url()]);
            let mut table = Table::new(&server, marathon(), json!({}));
            (0..times).for_each(|_| drop(table.take_one()));
            until("NATS has refused", || nats.process.log().matches("Violation").count() >= times);
            let is_named =
                |line: &str| ["ERROR", words, ".about."].iter().all(|it| line.contains(it));
            until("the log names one", || server.log().lines().any(is_named));
            assert!(server.log().matches(words).count() < 15, "{}", server.log());
        }
    }

    fn a_wrong_url_gets_a_plain_message_without_the_password() {
        let (postgres, mut nats) = (Postgres::start(None), Nats::start(None));
        let good = owned(&postgres, "db-secret").location;
        let place = postgres.address.to_string();
        for (url, words) in [
            (good.replace("db-secret", "other-secret"), "password authentication failed"),
            (format!("{good}_gone"), "does not exist"),
            (format!("{good}?sslmode=require"), "TLS"),
            (format!("{good}?sslmode=sometimes"), "sslmode is one of"),

        ] {
            assert_refuses(&url, &[], &["cannot use the database", &place, words]);
        }
        assert_refuses(&good.replace("db-secret", "a@secret"), &[], &["malformed"]);
        assert_refuses(&good.replace("postgres://", "mysql://"), &[], &["postgres://"]);

        let (bus, place) = (nats.url(), nats.address.to_string());
        let refuses = |url: &str, words| {
            assert_refuses(&good, &["--nats", url], &["cannot use NATS", &place, words]);
        };
        refuses(&bus.replace("bus%2F", "other-"), "authorization");
        refuses(&bus.replace("nats://", "http://"), "nats://");
        nats.process.kill();
        refuses(&bus, "refused");
        drop(postgres);
        assert_refuses(&good, &[], &["cannot use the database", "refused"]);
    }
}
