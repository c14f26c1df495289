//! What a move, a seek and a followed match cost the database and the bus. `benches/cluster` shows the
//! figures.

use std::collections::HashSet;
use std::thread::sleep;
use std::time::{Duration, Instant};

use tokio_tungstenite::tungstenite::Message;

use crate::layout::*;
use crate::support::*;

const MOVES: u64 = 100;
const AT_ONCE: usize = 25;

/// Seat 0, seat 1 and a spectator, dealt round the nodes, and the matches that all three follow.
struct Trio {
    sockets: [Socket; 3],
    matches: Vec<Value>,
}

impl Trio {
    fn new(cluster: &Cluster, matches: usize) -> Self {
        let mut sockets = [0, 1, 2].map(|n| cluster.nodes[n % cluster.nodes.len()].guest());
        let create = json!({"type": "create", "game": marathon(), "seat": 0});
        let made = ask_all(&mut sockets[0], vec![create; matches]);
        let matches = Vec::from_iter(made.iter().map(|made| made["match"].clone()));
        for (socket, request) in sockets[1..].iter_mut().zip(["join", "watch"]) {
            ask_all(
                socket,
                matches.iter().map(|id| json!({"type": request, "match": id})).collect(),
            );
        }
        // The reports of who is present, which are not a cost of moving, die down.
        sleep(Duration::from_millis(1_200));
        sockets.iter_mut().for_each(|socket| drop(ask_all(socket, vec![json!({"type": "ping"})])));
        Self { sockets, matches }
    }

    /// Moves in every match, and returns how long it is until the opponent has seen them all.
    fn step(&mut self, ply: u64) -> Duration {
        let (mover, began) = (ply as usize % 2, Instant::now());
        for id in &self.matches {
            let request = json!({"type": "move", "match": id, "ply": ply, "move": {"multiple": 1}});
            self.sockets[mover].send(&request);
        }
        let took = [1 - mover, mover, 2].map(|reader| {
            let states =
                messages(&mut self.sockets[reader]).filter(|message| message["type"] == "state");
            states.take(self.matches.len()).for_each(|state| assert_eq!(state["ply"], ply + 1));
            began.elapsed()
        });
        took[0]
    }
}

/// Without the usual check against the schema, which would be timed too.
fn messages(socket: &mut Socket) -> impl Iterator<Item = Value> {
    std::iter::repeat_with(|| socket.raw.read().unwrap()).filter_map(|frame| match frame {
        Message::Text(text) => serde_json::from_str(&text).ok(),
        _ => None,
    })
}

/// Sends requests a few at a time, and returns the replies.
fn ask_all(socket: &mut Socket, requests: Vec<Value>) -> Vec<Value> {
    let mark = json!({"ref": "batch"});
    let mut replies = Vec::new();
    for batch in requests.chunks(AT_ONCE) {
        batch.iter().for_each(|request| socket.send(&with(request.clone(), mark.clone())));
        replies.extend(messages(socket).filter(|message| has(message, &mark)).take(batch.len()));
    }
    assert!(replies.iter().all(|reply| reply["type"] != "error"));
    replies
}

/// What PostgreSQL logs during `work`, with every statement.
fn logged(cluster: &Cluster, work: impl FnOnce()) -> String {
    let sql = cluster.sql();
    let log_statements = |which| {
        sql.run(&format!("ALTER SYSTEM SET log_statement = '{which}'"));
        sql.run("SELECT pg_reload_conf()");
        until("the setting holds", || sql.run("SHOW log_statement").unwrap() == which);
    };
    log_statements("all");
    let start = cluster.postgres.process.log().len();
    work();
    let log = cluster.postgres.process.log();
    log_statements("none");
    log[start..].into()
}

/// The transactions during `work`, and those of them with a given statement.
fn transactions<const N: usize>(
    cluster: &Cluster,
    statements: [&str; N],
    work: impl FnOnce(),
) -> (f64, [f64; N]) {
    let log = logged(cluster, work);
    // Each line begins with its transaction's virtual id.
    let count = |statement: &str| {
        let lines = log.lines().filter(|line| line.contains(statement));
        let ids = lines.filter_map(|line| line.split_once(" LOG: ")).map(|(id, _)| id);
        ids.collect::<HashSet<_>>().len() as f64
    };
    (count(""), statements.map(count))
}

fn measure_moves(nodes: usize) {
    let cluster = Cluster::start(nodes);
    let bus =
        || ["sent", "received"].map(|way| cluster.total(&format!("lastmove_bus_{way}_total")));
    for at_once in [1, AT_ONCE] {
        let (mut trio, plies) = (Trio::new(&cluster, at_once), MOVES / at_once as u64);
        let (before, began) = (bus(), Instant::now());
        let (all, [writes, reads]) =
            transactions(&cluster, ["INSERT INTO events", "SELECT seq, body FROM events"], || {
                (0..plies).for_each(|ply| _ = trio.step(ply));
            });
        let rounds = (all - writes - reads) / began.elapsed().as_secs_f64() / nodes as f64;
        let [sent, received] = [0, 1].map(|way| bus()[way] - before[way]);
        let [writes, reads, sent, received] =
            [writes, reads, sent, received].map(|n| n / MOVES as f64);
        println!(
            "{nodes} nodes, {at_once} at once, a move: {writes:.2} commits, {reads:.2} reads, \
             {sent:.2} bus messages sent, {received:.2} heard; {rounds:.0} other transactions a \
             second for each node"
        );
        assert!(writes > 0.0 && writes <= 1.0 && reads < nodes as f64);
        assert!(sent < 1.5 && received < nodes as f64);

        let (cpu, more) = (cluster.postgres.process.cpu(), if at_once == 1 { 200 } else { 30 });
        let mut delays = Vec::from_iter((plies..plies + more).map(|ply| trio.step(ply)));
        let cpu = 1e6 * (cluster.postgres.process.cpu() - cpu) / (delays.len() * at_once) as f64;
        delays.sort();
        let [median, tail] = [50, 99].map(|share| delays[delays.len() * share / 100]);
        println!("    PostgreSQL's CPU {cpu:.0} µs a move; delay {median:.1?}, 99% {tail:.1?}");
    }
}

/// Statements a move, with all that the nodes do meanwhile, while timed matches of eight moves go
/// at a move a second. Each has its players on different nodes, and they act as the page does.
fn statements_at_a_humans_pace(follows_inbox: bool) -> f64 {
    const TABLES: usize = 100;
    const PLIES: u64 = 8;
    let cluster = Cluster::start(2);
    let arrive = |node: &Server| {
        let mut socket = node.guest();
        if follows_inbox {
            socket.ok(json!({"type": "inbox", "changes": true}));
        }
        socket
    };
    let pairs =
        Vec::from_iter((0..TABLES).map(|n| [n, n + 1].map(|n| arrive(&cluster.nodes[n % 2]))));
    let log = logged(&cluster, || {
        let terms = json!({"seat": 0, "clock": clock(180_000, 2_000)});
        let seat = |pair| {
            let mut table = Table::between(pair, euclid(55, 34), terms.clone());
            if follows_inbox {
                let id = format!("started.{}.0", table.id.as_str().unwrap().replace('-', ""));
                table.players[0].ok(json!({"type": "dismiss", "id": id}));
            }
            table
        };
        let (mut tables, began) = (Vec::from_iter(pairs.into_iter().map(seat)), Instant::now());
        for step in 0..PLIES as usize * TABLES {
            let due = began + Duration::from_secs(step as u64) / TABLES as u32;
            sleep(due.saturating_duration_since(Instant::now()));
            tables[step % TABLES].take_one();
        }

        // The last changes are polled for.
        sleep(Duration::from_secs(1));
    });
    let reads = log.matches("FROM notices").count();
    assert!(
        reads < TABLES + TABLES / 10,
        "inboxes were read {reads} times, where only each host's dismissal needs a read"
    );
    log.matches(" LOG: ").count() as f64 / (PLIES as usize * TABLES) as f64
}

with_services! {
    fn of_following_inboxes() {
        let [without, with] = [false, true].map(statements_at_a_humans_pace);
        println!("statements a move on 2 nodes: {without:.2}, and {with:.2} with inboxes followed");
    }

    fn of_a_move() {
        (1..=3).for_each(measure_moves);
    }

    fn of_a_seek() {
        const SEEKERS: usize = 200;
        // Optimised nodes need more to be timed by.
        let rounds = if cfg!(debug_assertions) { 2 } else { 50 };
        let cluster = Cluster::start(3);
        let crowd = |node: &Server| Vec::from_iter((0..SEEKERS).map(|_| node.guest()));
        let crowds = Vec::from_iter(cluster.nodes.iter().map(crowd));
        let (cpu, began) = (cluster.postgres.process.cpu(), Instant::now());
        // Everyone seeks again as soon as they are answered. The sockets outlive the timing.
        let _crowds = race(crowds, |mut crowd| {
            let seek = json!({"type": "seek", "game": {"kind": "euclid"}, "clock": clock(180_000, 2_000)});
            crowd.iter_mut().for_each(|seeker| seeker.send(&seek));
            for round in 1..=rounds {
                for seeker in &mut crowd {
                    let answer = messages(seeker).find(|message| message["type"] != "paired");
                    assert_eq!(answer.unwrap()["type"], "seeking");
                    if round < rounds {
                        seeker.send(&seek);
                    }
                }
            }
            crowd
        });
        let (seeks, took) = ((3 * SEEKERS * rounds) as f64, began.elapsed().as_secs_f64());
        let cpu = 1e6 * (cluster.postgres.process.cpu() - cpu) / seeks;
        let matches = cluster.database.number("SELECT count(*) FROM matches");
        println!(
            "{seeks} seeks on 3 nodes made {matches} matches: {:.0} seeks a second, and {cpu:.0} µs \
             of PostgreSQL's CPU each",
            seeks / took
        );
        assert!((0.45 * seeks..=0.5 * seeks).contains(&(matches as f64)));
    }

    fn of_a_followed_match() {
        const MATCHES: usize = 1_000;
        const SECONDS: u64 = 3;
        let cluster = Cluster::start(2);
        let sql = cluster.sql();
        let each_second = || {
            let read = || [1e6 * cluster.postgres.process.cpu(), sql.writes() as f64];
            let before = read();
            sleep(Duration::from_secs(SECONDS));
            let after = read();
            [0, 1].map(|n| (after[n] - before[n]) / SECONDS as f64)
        };
        let [idle, _] = each_second();
        let [mut host, mut watcher] = [0, 1].map(|n| cluster.nodes[n].guest());
        for _ in 0..MATCHES / AT_ONCE {
            let made = ask_all(&mut host, vec![json!({"type": "create", "game": marathon()}); AT_ONCE]);
            let watch = |made: &Value| json!({"type": "watch", "match": made["match"]});
            ask_all(&mut watcher, made.iter().map(watch).collect());
        }
        let attended = || sql.number("SELECT count(*) FROM presence WHERE body LIKE '%seats%'") == 2 * MATCHES as i64;
        until("both nodes have reported", attended);
        sql.run("VACUUM ANALYZE");
        sleep(Duration::from_secs(1));

        let [cpu, writes] = each_second();
        println!(
            "{MATCHES} still matches on each of 2 nodes, a second: {writes:.1} commits, and {:.1} µs \
             of PostgreSQL's CPU for each match on each node",
            (cpu - idle) / (2 * MATCHES) as f64
        );
        assert!(writes < MATCHES as f64 / 10.0, "following a match must not take writes of its own");
    }
}
