//! A PostgreSQL server, and a session on it.

use std::net::SocketAddr;

use tokio_postgres::{Client, NoTls, SimpleQueryMessage};

use super::process::{Process, Workplace};
use super::{Certificate, free_address};
use crate::support::{Database, Value};

pub struct Postgres {
    pub process: Process,
    pub address: SocketAddr,
    place: Workplace,
}

impl Postgres {
    /// The user `postgres` needs no password. Others do, and with a certificate they need TLS;
    /// but `holder` needs only a certificate from the same authority, and `plain` must not use TLS.
    pub fn start(certificate: Option<&Certificate>) -> Self {
        Self::configured(certificate, "")
    }

    /// One that never waits for the disk, with more lines of `postgresql.conf`.
    pub fn hasty(certificate: Option<&Certificate>, settings: &str) -> Self {
        Self::configured(certificate, &format!("fsync = off\n{settings}"))
    }

    fn configured(certificate: Option<&Certificate>, settings: &str) -> Self {
        let place = Workplace::new();
        place.run("initdb", "-D data -U postgres -A trust -E UTF8 --no-locale --no-sync");
        let mut settings = format!("{settings}\n");
        let mut access =
            "local all postgres trust\nhost all,replication postgres 127.0.0.1/32 trust\n"
                .to_owned();
        if let Some(certificate) = certificate {
            let ([file, key], authority) = (certificate.files(), certificate.authority());
            settings += &format!("ssl = on\nssl_cert_file = '{file}'\nssl_key_file = '{key}'\n");
            settings += &format!("ssl_ca_file = '{authority}'\n");
            access += "hostssl all holder 127.0.0.1/32 cert\nhostssl all plain 127.0.0.1/32 reject
                       host all plain 127.0.0.1/32 trust\n";
        }
        let others = if certificate.is_some() { "hostssl" } else { "host" };
        access += &format!("{others} all all 127.0.0.1/32 scram-sha-256\n");
        place.write("data/pg_hba.conf", &access);
        Self::listening(place, &settings)
    }

    /// A second server, which streams this one's changes.
    pub fn standby(&self) -> Self {
        let (place, port) = (Workplace::new(), self.address.port());
        let copy = "-U postgres -D data --write-recovery-conf --checkpoint fast --no-sync";
        place.run("pg_basebackup", &format!("-h 127.0.0.1 -p {port} {copy}"));
        Self::listening(place, "fsync = off")
    }

    fn listening(place: Workplace, settings: &str) -> Self {
        let address = free_address();
        let settings = format!(
            "listen_addresses = '127.0.0.1'\nport = {}\nunix_socket_directories = '{}'
             dynamic_shared_memory_type = mmap\nlog_line_prefix = '%v '\n{settings}",
            address.port(),
            place.path(""),
        );
        place.write("data/postgresql.conf", &settings);
        Self { process: launch(&place), address, place }
    }

    /// The folder of its local socket.
    pub fn socket(&self) -> String {
        self.place.path("")
    }

    /// A new, empty one.
    pub fn database(&self) -> Database {
        Database::postgres(&format!("postgres://postgres@{}/postgres", self.address))
    }

    /// Starts it again, once it has been killed, and waits for its recovery.
    pub fn revive(&mut self) {
        self.process = launch(&self.place);
    }

    /// Runs one of PostgreSQL's own tools against this server.
    pub fn run(&self, tool: &str, arguments: &str) {
        let port = self.address.port();
        self.place.run(tool, &format!("-h 127.0.0.1 -p {port} -U postgres {arguments}"));
    }
}

fn launch(place: &Workplace) -> Process {
    let mut command = place.command("postgres");
    command.args(["-D", "data"]);
    let mut process = place.spawn(command, "QUIT");
    process.until_ready(|log| log.contains("ready to accept"));
    process
}

/// One connection, kept open, so that it can poll cheaply and hold a transaction.
pub struct Sql {
    client: Client,
    runtime: tokio::runtime::Runtime,
}

impl Sql {
    pub fn connect(url: &str) -> Self {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let (client, link) = runtime.block_on(tokio_postgres::connect(url, NoTls)).unwrap();
        runtime.spawn(link);
        Self { client, runtime }
    }

    /// Returns the first value that the statements give, if any.
    pub fn run(&self, sql: &str) -> Option<String> {
        let messages = self.runtime.block_on(self.client.simple_query(sql)).unwrap();
        messages.iter().find_map(|message| match message {
            SimpleQueryMessage::Row(row) => row.get(0).map(String::from),
            _ => None,
        })
    }

    pub fn number(&self, sql: &str) -> i64 {
        self.run(sql).unwrap().parse().unwrap()
    }

    /// Each row as an object.
    pub fn rows(&self, sql: &str) -> Vec<Value> {
        let json = self.run(&format!("SELECT json_agg(found) FROM ({sql}) AS found"));
        json.map_or_else(Vec::new, |json| serde_json::from_str(&json).unwrap())
    }

    /// How many events a match has.
    pub fn seq(&self, id: &Value) -> i64 {
        self.number(&format!("SELECT count(*) FROM events WHERE match_id = {}", literal(id)))
    }

    /// How many transactions have ever written, on any database of the server.
    pub fn writes(&self) -> i64 {
        self.number("SELECT pg_snapshot_xmax(pg_current_snapshot())")
    }
}

/// An id from the wire, for use in SQL.
pub fn literal(id: &Value) -> String {
    format!("'{}'", id.as_str().unwrap())
}
