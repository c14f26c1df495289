//! A `lastmove serve` process, and HTTP requests to it.

use std::io::{BufRead, BufReader};
use std::net::{SocketAddr, TcpStream};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::Arc;

use tempfile::TempDir;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;

use super::{DEADLINE, Socket, Value, eventually};

/// The binary, untouched by the caller's own settings.
pub fn lastmove() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_lastmove"));
    let is_read = |name: &str| name.starts_with("LASTMOVE_") || name.starts_with("PG");
    for (name, _) in std::env::vars().filter(|(name, _)| is_read(name)) {
        command.env_remove(name);
    }
    command
}

/// A new, empty database: SQLite, or PostgreSQL when `TEST_POSTGRES_URL` names a server.
#[derive(Clone)]
pub struct Database {
    pub location: String,
    pub folder: Arc<TempDir>,
}

impl Database {
    pub fn new() -> Self {
        match std::env::var("TEST_POSTGRES_URL") {
            Ok(server) => Self::postgres(&server),
            Err(_) => Self::sqlite(),
        }
    }

    pub fn sqlite() -> Self {
        let folder = Arc::new(TempDir::new().unwrap());
        Self { location: folder.path().join("test.db").display().to_string(), folder }
    }

    /// A new database on the server that this URL reaches.
    pub fn postgres(server: &str) -> Self {
        let name = format!("test_{:016x}", rand::random::<u64>());
        let admin = Self { location: server.into(), ..Self::sqlite() };
        admin.execute(&format!("CREATE DATABASE {name}"));
        let mut url = url::Url::parse(server).unwrap();
        url.set_path(&name);
        Self { location: url.into(), ..admin }
    }

    pub fn is_postgres(&self) -> bool {
        self.location.starts_with("postgres")
    }

    /// Runs SQL beside the server.
    pub fn execute(&self, sql: &str) {
        if self.is_postgres() {
            drop(self.ask_postgres(sql))
        } else {
            self.open().execute_batch(sql).unwrap()
        }
    }

    /// The one number that a query gives.
    pub fn number(&self, sql: &str) -> i64 {
        if self.is_postgres() {
            return self.ask_postgres(sql).unwrap().parse().unwrap();
        }
        self.open().query_row(sql, [], |row| row.get(0)).unwrap()
    }

    /// Has the database refuse to store the events for which `condition`, on `seq`, holds.
    pub fn refuse_events(&self, condition: &str) {
        self.execute(&match self.is_postgres() {
            true => {
                format!("ALTER TABLE events ADD CONSTRAINT held CHECK (NOT {condition}) NOT VALID")
            }
            false => format!(
                "CREATE TRIGGER held BEFORE INSERT ON events WHEN {}
                 BEGIN SELECT raise(ABORT, 'held'); END",
                condition.replace("seq", "new.seq"),
            ),
        });
    }

    pub fn accept_events(&self) {
        self.execute(match self.is_postgres() {
            true => "ALTER TABLE events DROP CONSTRAINT held",
            false => "DROP TRIGGER held",
        });
    }

    /// Runs SQL in a transaction that keeps its locks until the result is dropped.
    pub fn hold(&self, sql: &str) -> Box<dyn std::any::Any> {
        let sql = format!("BEGIN; {sql}");
        if !self.is_postgres() {
            let connection = self.open();
            connection.execute_batch(&sql.replace("BEGIN", "BEGIN IMMEDIATE")).unwrap();
            return Box::new(connection);
        }
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let client = runtime.block_on(async {
            let (client, link) =
                tokio_postgres::connect(&self.location, tokio_postgres::NoTls).await.unwrap();
            tokio::spawn(link);
            client.batch_execute(&sql).await.map(|()| client).unwrap()
        });
        Box::new((client, runtime))
    }

    /// Lets service time pass, without waiting for it.
    pub fn pass_time(&self, ms: u64) {
        self.execute(&format!("UPDATE service SET elapsed = elapsed + {ms}"));
    }

    pub fn open(&self) -> rusqlite::Connection {
        let connection = rusqlite::Connection::open(&self.location).unwrap();
        connection.busy_timeout(DEADLINE).unwrap();
        connection
    }

    fn ask_postgres(&self, sql: &str) -> Option<String> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        runtime.block_on(async {
            let (client, link) =
                tokio_postgres::connect(&self.location, tokio_postgres::NoTls).await.unwrap();
            tokio::spawn(link);
            client.simple_query(sql).await.unwrap().iter().find_map(|message| match message {
                tokio_postgres::SimpleQueryMessage::Row(row) => row.get(0).map(String::from),
                _ => None,
            })
        })
    }
}

/// Killed when dropped.
pub struct Server {
    pub address: SocketAddr,
    pub database: Database,
    metrics: Option<SocketAddr>,
    flags: Vec<String>,
    process: Child,
}

pub struct Response {
    pub status: u16,
    pub headers: ureq::http::HeaderMap,
    pub bytes: Vec<u8>,
}

impl Response {
    pub fn text(&self) -> &str {
        str::from_utf8(&self.bytes).unwrap()
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.bytes).unwrap_or_else(|_| panic!("not JSON: {}", self.text()))
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }
}

impl Server {
    /// With every default, rate limits included, and with metrics on a port of their own.
    pub fn start() -> Self {
        Self::with_flags(&[])
    }

    pub fn unlimited() -> Self {
        Self::with_flags(&["--no-rate-limits"])
    }

    pub fn with_flags(flags: &[&str]) -> Self {
        Self::on(Database::new(), flags)
    }

    pub fn on(database: Database, flags: &[&str]) -> Self {
        Self::through(lastmove(), database, flags)
    }

    /// Starts by way of `command`, which must end by executing the binary with its arguments.
    pub fn through(command: Command, database: Database, flags: &[&str]) -> Self {
        Self::at("127.0.0.1:0", command, database, flags)
    }

    pub fn at(listen: &str, command: Command, database: Database, flags: &[&str]) -> Self {
        let flags: Vec<_> = flags.iter().map(ToString::to_string).collect();
        let (process, address, metrics) = launch(command, listen, &database, &flags)
            .unwrap_or_else(|| {
                panic!("the server did not start: {}", read_log(&database));
            });
        Self { address, database, metrics, flags, process }
    }

    /// Runs a command that has all its settings already.
    pub fn exactly(command: Command, database: Database) -> Self {
        let (process, address, metrics) = spawn(command, &database).unwrap_or_else(|| {
            panic!("the server did not start: {}", read_log(&database));
        });
        Self { address, database, metrics, flags: Vec::new(), process }
    }

    pub fn pid(&self) -> u32 {
        self.process.id()
    }

    /// `kill -9`.
    pub fn kill(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }

    /// Sends a signal by name, such as `TERM`.
    pub fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.pid());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    pub fn wait(&mut self) -> ExitStatus {
        eventually("the server exits", || self.process.try_wait().unwrap())
    }

    /// Kills the server if it is running, and starts it again on the same port.
    pub fn restart(&mut self) {
        self.kill();
        // Another test's outgoing connection may hold the port for a moment.
        let again = || launch(lastmove(), &self.address.to_string(), &self.database, &self.flags);
        (self.process, _, self.metrics) = eventually("the server starts again", again);
    }

    /// What every server on this database has written to standard error.
    pub fn log(&self) -> String {
        read_log(&self.database)
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.address)
    }

    pub fn get(&self, path: &str) -> Response {
        self.request("GET", path, &[], b"")
    }

    pub fn post(&self, path: &str, body: &Value) -> Response {
        self.request("POST", path, &[], body.to_string().as_bytes())
    }

    pub fn request(
        &self,
        method: &str,
        path: &str,
        headers: &[(&str, &str)],
        body: &[u8],
    ) -> Response {
        fetch(method, &self.url(path), headers, body)
    }

    /// The stored match with this id.
    pub fn find(&self, id: &Value) -> Value {
        self.get(&format!("/api/matches/{}", id.as_str().unwrap())).json()
    }

    pub fn metrics(&self) -> Response {
        let address = self.metrics.expect("the server has --metrics-listen");
        let response = fetch("GET", &format!("http://{address}/metrics"), &[], b"");
        assert_eq!(response.status, 200);
        response
    }

    /// A sample from `/metrics`, such as `lastmove_moves_total`; 0 if it is not there.
    pub fn metric(&self, name: &str) -> f64 {
        let metrics = self.metrics();
        let sample =
            metrics.text().lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(' '));
        sample.map_or(0.0, |value| value.parse().unwrap())
    }

    /// A socket that has not said `hello`.
    pub fn socket(&self) -> Socket {
        Socket::connect(self.address)
    }

    /// One that a trusted proxy says is from this address.
    pub fn socket_from(&self, address: &str) -> Socket {
        let mut request = format!("ws://{}/ws", self.address).into_client_request().unwrap();
        request.headers_mut().insert("x-forwarded-for", address.parse().unwrap());
        Socket::over(TcpStream::connect(self.address).unwrap(), request).unwrap()
    }

    pub fn guest(&self) -> Socket {
        self.socket().hello(super::json!({}))
    }

    /// A new socket for the player of another.
    pub fn again(&self, player: &Socket) -> Socket {
        self.socket().hello(super::json!({"token": player.token}))
    }

    /// Runs `lastmove player` beside the server, and gives what it printed or its error.
    pub fn operate(&self, arguments: &[&str]) -> Result<String, String> {
        let mut command = lastmove();
        command.args(["player", "--database", &self.database.location]).args(arguments);
        let ran = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        if ran.status.success() { Ok(text(ran.stdout)) } else { Err(text(ran.stderr)) }
    }

    pub fn moderator(&self, name: &str) -> Socket {
        let mut socket = self.account(name);
        self.operate(&["promote", name]).unwrap();
        socket.expect(super::json!({"type": "welcome", "moderator": true}));
        socket
    }

    /// A new account, whose password is `Socket::PASSWORD`.
    pub fn account(&self, name: &str) -> Socket {
        let mut socket = self.guest();
        socket.ok(super::json!({"type": "register", "name": name, "password": Socket::PASSWORD}));
        socket
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.kill();
        if std::thread::panicking() {
            eprintln!("server log:\n{}", self.log());
        }
    }
}

fn fetch(method: &str, url: &str, headers: &[(&str, &str)], body: &[u8]) -> Response {
    let config = ureq::config::Config::builder().http_status_as_error(false).proxy(None);
    let agent = config.timeout_global(Some(DEADLINE)).build().new_agent();
    let request = ureq::http::Request::builder().method(method).uri(url);
    let request =
        headers.iter().fold(request, |request, &(name, value)| request.header(name, value));
    let response = match body {
        [] => agent.run(request.body(()).unwrap()),
        body => agent.run(request.body(body).unwrap()),
    };
    let (head, mut body) = response.unwrap().into_parts();
    Response {
        status: head.status.as_u16(),
        headers: head.headers,
        bytes: body.read_to_vec().unwrap(),
    }
}

fn read_log(database: &Database) -> String {
    std::fs::read_to_string(database.folder.path().join("server.log")).unwrap_or_default()
}

/// A process, its public address, and that of its metrics.
type Started = (Child, SocketAddr, Option<SocketAddr>);

fn launch(
    mut command: Command,
    listen: &str,
    database: &Database,
    flags: &[String],
) -> Option<Started> {
    command.env("LASTMOVE_METRICS_LISTEN", "127.0.0.1:0");
    command.args(["serve", "--listen", listen, "--database", &database.location]).args(flags);
    spawn(command, database)
}

fn spawn(mut command: Command, database: &Database) -> Option<Started> {
    let log = std::fs::File::options()
        .create(true)
        .append(true)
        .open(database.folder.path().join("server.log"));
    let mut process = command.stdout(Stdio::piped()).stderr(log.unwrap()).spawn().unwrap();
    // The banner is written at once, so it is read whole.
    let mut output = BufReader::new(process.stdout.take().unwrap());
    let banner = str::from_utf8(output.fill_buf().unwrap()).unwrap();
    let address_after = |words: &str| {
        let (_, rest) = banner.split_once(words)?;
        Some(rest.split(['/', '\n']).next()?.parse().unwrap())
    };
    match address_after("ready: open http://") {
        Some(address) => Some((process, address, address_after("Metrics are at http://"))),
        None => process.wait().map(|_| None).unwrap(),
    }
}
