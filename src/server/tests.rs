//! The stores' promises, checked on both databases.

use std::sync::Arc;
use std::time::Duration;

use rusqlite::StatementStatus::VmStep;
use tempfile::TempDir;
use uuid::Uuid;

use crate::rules::{Game, Move, Seat};
use crate::server::database::{
    Db, Engine, Error, Footprint, Lane, Role, Snapshot, Value, new_id, system_time,
};
use crate::server::matches::referee::{Command, simulation};
use crate::server::matches::{
    Appended, Created, Cursor, Event, List, Match, Moment, NewMatch, Occupant, Origin, Scope, Setup,
};
use crate::server::moderation::ModerationStore;
use crate::server::node::{Bus, Name, Token};
use crate::server::players::CheckedName;
use crate::server::protocol::{Format, Order, Status, TimeControl};
use crate::server::time::Now;
use crate::server::tournaments::TournamentStore;
use crate::server::wiring::{Services, Settings, open_store};

const DAY: i64 = 24 * 3_600_000;

/// An empty database.
struct Scratch {
    location: String,
    _folder: TempDir,
}

impl Scratch {
    fn sqlite() -> Self {
        let folder = TempDir::new().unwrap();
        Self { location: folder.path().join("test.db").display().to_string(), _folder: folder }
    }

    async fn postgres() -> Self {
        let server = std::env::var("TEST_POSTGRES_URL").expect("TEST_POSTGRES_URL names a server");
        let name = format!("test_{}", new_id().simple());
        let create = format!("CREATE DATABASE {name}");
        let (client, link) = tokio_postgres::connect(&server, tokio_postgres::NoTls).await.unwrap();
        tokio::spawn(link);
        client.batch_execute(&create).await.unwrap();
        let mut url = url::Url::parse(&server).unwrap();
        url.set_path(&name);
        Self { location: url.into(), ..Self::sqlite() }
    }

    async fn open(&self) -> ModerationStore {
        open_store(&self.location, Role::Server, Arc::default()).await.unwrap()
    }
}

macro_rules! on_both_databases {
    ($($name:ident),* $(,)?) => {
        mod on_sqlite {$(
            #[tokio::test]
            async fn $name() {
                super::$name(&super::Scratch::sqlite()).await;
            }
        )*}

        mod on_postgres {$(
            #[tokio::test]
            #[ignore = "needs PostgreSQL at TEST_POSTGRES_URL"]
            async fn $name() {
                super::$name(&super::Scratch::postgres().await).await;
            }
        )*}
    };
}

on_both_databases!(
    replaying_the_stored_events_gives_the_simulated_match,
    one_event_lands_at_each_seq_and_a_conflict_spares_its_batch,
    a_stale_node_cannot_put_off_a_newer_due_time,
    a_move_writes_the_due_time_only_to_bring_it_forward,
    abandoned_matches_all_expire_and_leave_nothing_behind,
    pruning_keeps_whatever_someone_remaining_played,
    pruning_keeps_a_tournament_while_anyone_in_it_remains,
    unreadable_matches_do_not_crowd_out_the_sweep,
    a_page_costs_the_same_whatever_else_is_stored,
    the_footprint_has_the_size_and_the_last_backup,
);

fn now() -> Now {
    Now { wall: system_time(), service: 0, resumed: 0 }
}

fn person(id: Uuid) -> Option<Occupant> {
    Some(Occupant::Player { id, engine: false })
}

async fn begin(store: &ModerationStore, seats: [Option<Occupant>; 2], at: Now) -> (Uuid, Match) {
    let setup = Setup::new(Origin::Invitation, Game::euclid([100, 1]).unwrap(), seats);
    let new = NewMatch::new(new_id(), setup, at).unwrap();
    let made = (new.id, new.state.clone());
    assert_eq!(
        store.matches.create(new, Uuid::nil(), None, Vec::new()).await.unwrap(),
        Created::Stored
    );
    made
}

async fn count(store: &ModerationStore, rows: &'static str) -> i64 {
    let sql = format!("SELECT count(*) FROM {rows}");
    store.database.read(|db: Db| async move { db.value(&sql, &[]).await }).await.unwrap()
}

async fn replaying_the_stored_events_gives_the_simulated_match(database: &Scratch) {
    // Simulating blocks this thread, so it is done before any write's deadline is running.
    let simulated: Vec<_> = (0..120).map(|seed| (seed, simulation::run(seed))).collect();
    let store = &database.open().await;
    let check = |(seed, (expected, events)): (u64, (Match, Vec<Event>))| async move {
        let Event::Created { setup, clocks, at } = events[0].clone() else { unreachable!() };
        let at =
            Now { wall: at, service: clocks.map_or(0, |clocks| clocks.turn_began), resumed: 0 };
        let new = NewMatch::new(new_id(), *setup, at).unwrap();
        let (id, mut state) = (new.id, new.state.clone());
        store.matches.create(new, Uuid::nil(), None, Vec::new()).await.unwrap();
        for event in &events[1..] {
            assert_ne!(
                store.matches.append(id, &state, event, None, [false; 2]).await.unwrap(),
                Appended::Beaten
            );
            state.apply(event).unwrap();
        }
        assert_eq!(store.matches.load(id).await.unwrap().unwrap().state, expected, "seed {seed}");
    };
    futures_util::future::join_all(simulated.into_iter().map(check)).await;
}

async fn one_event_lands_at_each_seq_and_a_conflict_spares_its_batch(database: &Scratch) {
    let store = database.open().await;
    let seats = [person(new_id()), person(new_id())];
    let ((contested, state), (other, _)) =
        (begin(&store, seats, now()).await, begin(&store, seats, now()).await);
    let take = |multiple| {
        let command = Command::Move {
            seat: Some(Seat::First),
            ply: 0,
            made: Move::Take { multiple },
            lag: 0,
            arrived: 0,
        };
        state.decide(command, now()).unwrap().unwrap()
    };
    let (small, winning) = (take(1), take(100));
    let results = tokio::try_join!(
        store.matches.append(contested, &state, &small, None, [false; 2]),
        store.matches.append(contested, &state, &winning, None, [false; 2]),
        store.matches.append(other, &state, &winning, None, [false; 2]),
    );
    assert_eq!(
        results.unwrap(),
        (Appended::Stored(None), Appended::Beaten, Appended::Stored(None))
    );
    assert_eq!(store.matches.tail(contested, &state).await.unwrap().events, [small]);
    assert_eq!(count(&store, "matches WHERE status = 2").await, 1);
}

async fn a_stale_node_cannot_put_off_a_newer_due_time(database: &Scratch) {
    let store = database.open().await;
    let seats = [person(new_id()), Some(Occupant::Bot(crate::solver::Level::Easy))];
    let (id, state) = begin(&store, seats, now()).await;
    let soon = Now { wall: now().wall + 60_000, ..now() };
    assert!(store.matches.overdue(soon).await.unwrap().is_empty());

    let command = Command::Move {
        seat: Some(Seat::First),
        ply: 0,
        made: Move::Take { multiple: 1 },
        lag: 0,
        arrived: 0,
    };
    store
        .matches
        .append(id, &state, &state.decide(command, now()).unwrap().unwrap(), None, [false; 2])
        .await
        .unwrap();
    store.matches.postpone(id, state.seq, Some(Moment::Wall(i64::MAX))).await.unwrap();
    assert_eq!(store.matches.overdue(soon).await.unwrap(), [id], "the bot is on turn");
}

async fn a_move_writes_the_due_time_only_to_bring_it_forward(database: &Scratch) {
    let (store, at) = (database.open().await, |service| Now { service, ..now() });
    let seats = [person(new_id()), person(new_id())];
    let mut setup = Setup::new(Origin::Invitation, Game::euclid([100, 1]).unwrap(), seats);
    setup.time_control = TimeControl::new(40_000, 0).ok();
    let new = NewMatch::new(new_id(), setup, at(0)).unwrap();
    let (id, mut state) = (new.id, new.state.clone());
    store.matches.create(new, Uuid::nil(), None, Vec::new()).await.unwrap();
    let sql = "SELECT due_service FROM matches";
    let due =
        async || store.database.read(async |db: Db| db.value::<i64>(sql, &[]).await).await.unwrap();
    let mut play = async |arrived| {
        let (made, before) = (Move::Take { multiple: 1 }, state.clone());
        let (seat, ply) = (state.turn(), state.ply().into());
        let command = Command::Move { seat, ply, made, lag: 0, arrived };
        let event = state.decide(command, at(arrived)).unwrap().unwrap();
        store.matches.append(id, &before, &event, None, [true; 2]).await.unwrap();
        state.apply(&event).unwrap();
        state.clone()
    };
    play(1_000).await;
    let stale = play(2_000).await;
    // This leaves the first seat five seconds.
    let pressed = play(37_000).await;
    store.matches.postpone(id, stale.seq, Some(Moment::Service(99_000))).await.unwrap();
    assert_eq!(due().await, 30_000, "it is still the opening move's");
    store.matches.postpone(id, pressed.seq, pressed.due(37_500)).await.unwrap();
    assert_eq!(due().await, 67_500);
    play(38_000).await;
    assert_eq!(due().await, 43_000, "the first seat's flag");
}

async fn abandoned_matches_all_expire_and_leave_nothing_behind(database: &Scratch) {
    let store = database.open().await;
    let long_ago = Now { wall: now().wall - 31 * DAY, ..now() };
    let [host, guest] = [(); 2].map(|()| Token::issue(new_id()));
    for token in [host, guest] {
        store.players.add_guest(token, None).await.unwrap();
    }
    let seats =
        |n: u32| [person(host.player), person(guest.player).filter(|_| n.is_multiple_of(2))];
    for _ in 0..10 {
        futures_util::future::join_all((0..100).map(|n| begin(&store, seats(n), long_ago))).await;
    }
    begin(&store, seats(0), Now { wall: now().wall - 29 * DAY, ..now() }).await;

    let observer = open_store(&database.location, Role::Operator, Arc::default()).await.unwrap();
    let settings = Settings { chat: true, rate_limits: true, retention: None, build: "test" };
    let services = Services::start(store, Bus::default(), settings, Arc::default()).await.unwrap();
    let settled = async {
        while count(&observer, "matches WHERE status < 2").await > 1
            || services.node.metrics.matches.get() > 0
        {
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
    };
    tokio::time::timeout(Duration::from_secs(120), settled).await.unwrap();
    assert_eq!(count(&observer, "matches WHERE due_wall IS NOT NULL").await, 1);
    assert_eq!(count(&observer, "seats WHERE status < 2").await, 2);
    services.close().await;
}

async fn pruning_keeps_whatever_someone_remaining_played(database: &Scratch) {
    let store = database.open().await;
    let [old, older, busy, member, reported] = [(); 5].map(|()| Token::issue(new_id()));
    for token in [old, older, busy, member, reported] {
        store.players.add_guest(token, None).await.unwrap();
    }
    let naming = CheckedName { name: "Member".into(), skeleton: "member".into() };
    assert!(store.players.name_player(member.player, naming, Some("hash".into())).await.unwrap());
    let mut finished = Vec::new();
    for pair in [[old, older], [old, member]] {
        let (id, state) = begin(&store, pair.map(|token| person(token.player)), now()).await;
        let resigned =
            state.decide(Command::Resign { seat: Some(Seat::First) }, now()).unwrap().unwrap();
        store.matches.append(id, &state, &resigned, None, [false; 2]).await.unwrap();
        finished.push(id);
    }
    let (damaged, state) = begin(&store, [person(old.player), None], now()).await;
    let cancelled = state.decide(Command::Resign { seat: Some(Seat::First) }, now());
    store
        .matches
        .append(damaged, &state, &cancelled.unwrap().unwrap(), None, [false; 2])
        .await
        .unwrap();
    run(&store, "DELETE FROM events WHERE seq = 1 AND match_id IN (SELECT id FROM matches WHERE status = 3)".into()).await;
    begin(&store, [person(busy.player), None], now()).await;
    store.report(member.player, reported.player, Vec::new(), None).await.unwrap();

    assert_eq!(store.prune(now().wall).await.unwrap(), 0);
    assert_eq!(store.prune(now().wall + 2 * DAY).await.unwrap(), 2);
    for (token, kept) in
        [(old, false), (older, false), (busy, true), (member, true), (reported, true)]
    {
        assert_eq!(store.players.authenticate(token).await.unwrap().is_some(), kept);
    }
    assert!(store.matches.load(finished[0]).await.unwrap().is_none());
    assert!(matches!(store.matches.load(damaged).await, Err(Error::UnreadableMatch(_))));
    let names = store
        .matches
        .load(finished[1])
        .await
        .unwrap()
        .unwrap()
        .people
        .map(|person| person.unwrap().name);
    assert_eq!(names, [Name::Deleted, Name::Chosen("Member".into())]);
}

async fn pruning_keeps_a_tournament_while_anyone_in_it_remains(database: &Scratch) {
    use crate::server::tournaments::rules::{Command, Entry, Terms};
    let store = database.open().await;
    let [old, member] = [(); 2].map(|()| Token::issue(new_id()));
    for token in [old, member] {
        store.players.add_guest(token, None).await.unwrap();
    }
    let naming = CheckedName { name: "Member".into(), skeleton: "member".into() };
    assert!(store.players.name_player(member.player, naming, Some("hash".into())).await.unwrap());
    let tournaments =
        TournamentStore { database: store.database.clone(), match_hooks: store.matches.hooks };
    let cases = [(old, old, true), (old, old, false), (member, old, true), (old, member, true)];
    let ids = cases.map(|_| new_id());
    for (id, (host, entrant, is_over)) in ids.into_iter().zip(cases) {
        let terms = Terms {
            host: host.player,
            format: Format::Arena,
            kind: crate::rules::Kind::Euclid,
            difficulty: None,
            clock: TimeControl::new(60_000, 0).unwrap(),
            duration: Some(DAY),
            meetings: None,
            seed: None,
            private: false,
            rated: false,
            engines: false,
            created_at: now().wall,
            starts_at: None,
        };
        tournaments.host(id, terms, None, None, None, None).await.unwrap();
        let record = tournaments.load_tournament(id).await.unwrap().unwrap();
        let (mut state, player) = (record.state.clone(), entrant.player);
        state.obey(player, &Command::Enter(Entry { player, ..Entry::default() }), now()).unwrap();
        let command = if is_over { Command::CallOff } else { Command::Begin([].into()) };
        state.obey(host.player, &command, now()).unwrap();
        assert!(
            tournaments.step_tournament(&record, &state, vec![], vec![], vec![]).await.unwrap()
        );
    }
    assert_eq!(store.prune(now().wall + 2 * DAY).await.unwrap(), 1);
    assert!(tournaments.load_tournament(ids[0]).await.unwrap().is_none());
    assert_eq!((count(&store, "tournaments").await, count(&store, "entrants").await), (3, 3));
}

async fn unreadable_matches_do_not_crowd_out_the_sweep(database: &Scratch) {
    let store = database.open().await;
    let waiting = |days| {
        begin(&store, [person(new_id()), None], Now { wall: now().wall - days * DAY, ..now() })
    };
    futures_util::future::join_all((0..250).map(|_| waiting(9))).await;
    run(&store, "DELETE FROM events".into()).await;
    let (sound, _) = waiting(8).await;
    for _ in 0..2 {
        store.matches.load_all(store.matches.overdue(now()).await.unwrap()).await.unwrap();
    }
    assert_eq!(store.matches.overdue(now()).await.unwrap(), [sound]);
    assert_eq!(count(&store, "matches WHERE due_wall IS NOT NULL").await, 251, "for newer nodes");
}

/// Fills the database with matches of one sort at a time, and counts the work that each list's
/// queries do when their page is empty, and when it is full.
async fn a_page_costs_the_same_whatever_else_is_stored(database: &Scratch) {
    const ROWS: u32 = 3_000;
    const PAGE: u32 = 5;
    let mut most = 0;
    let (store, player) = (database.open().await, Uuid::max());
    let id = match store.database.is_shared() {
        true => "CAST(lpad(to_hex(i), 32, '0') AS UUID)",
        false => "unhex(format('%032x', i))",
    };
    let own = if store.database.is_shared() {
        format!("'{player}'")
    } else {
        format!("x'{}'", player.simple())
    };
    for (listed, status) in
        [0, 1].into_iter().flat_map(|listed| (0..4).map(move |status| (listed, status)))
    {
        let ended_at = if status < 2 { "NULL" } else { "i" };
        run(
            &store,
            format!(
                "DELETE FROM matches; DELETE FROM seats;
             WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {ROWS})
             INSERT INTO matches (id, status, listed, exhibition, seq, ended_at)
                 SELECT {id}, {status}, {listed}, 0, 1, {ended_at} FROM n;
             INSERT INTO seats SELECT {own}, listed, status, id, ended_at, NULL FROM matches"
            ),
        )
        .await;
        if store.database.is_shared() {
            let vacuum = |db: Db| async move { db.script("VACUUM ANALYZE").await };
            store.database.write(Lane::Single, vacuum).await.unwrap();
        }
        for scope in [Scope::Public, Scope::Player(player), Scope::Own(player)] {
            for order in [Order::Created, Order::Ended] {
                let statuses = vec![Status::Waiting, Status::Playing, Status::Finished];
                let list = List { scope: scope.clone(), statuses, started: None, order };
                let middle = Uuid::from_u128((ROWS / 2).into());
                let middle = if order == Order::Ended {
                    format!("{}.{middle}", ROWS / 2)
                } else {
                    middle.to_string()
                };
                for from in [None, Some(Cursor::parse(&middle, order).unwrap())] {
                    for (sql, params) in list.walks(from, PAGE) {
                        let work = work(&store, sql.clone(), params).await;
                        most = most.max(work);
                        assert!(
                            work < 200,
                            "{work} steps with listed {listed} and status {status} for {sql}"
                        );
                    }
                }
            }
        }
    }
    assert!(most >= PAGE.into(), "nothing was counted");
}

async fn run(store: &ModerationStore, script: String) {
    store
        .database
        .write(Lane::Alone, |db: Db| async move { db.script(&script).await })
        .await
        .unwrap();
}

/// The steps that SQLite takes over a query, or the rows and index entries that PostgreSQL reads
/// with the plan made for its parameters and with the plan for any.
async fn work(store: &ModerationStore, sql: String, params: Vec<Value>) -> i64 {
    let measured = store.database.write(Lane::Alone, |db: Db| async move {
        if let Engine::Sqlite(connection) = &db.engine {
            let steps = || connection.lock().prepare_cached(&sql).unwrap().reset_status(VmStep);
            steps();
            return db.rows(&sql, &params).await.map(|_| steps().into());
        }
        let read = "SELECT CAST(sum(pg_stat_get_xact_tuples_returned(oid)) AS BIGINT) FROM pg_class
                    WHERE relname ~ '^(matches|seats)(_|$)'";
        let before: i64 = db.value(read, &[]).await?;
        for plan in ["force_custom_plan", "force_generic_plan"] {
            db.script(&format!("SET LOCAL plan_cache_mode = {plan}")).await?;
            db.rows(&sql, &params).await?;
        }
        Ok(db.value::<i64>(read, &[]).await? - before)
    });
    measured.await.unwrap()
}

#[tokio::test]
async fn sqlite_syncs_every_commit_and_is_past_the_wal_reset_bug() {
    assert!(rusqlite::version_number() >= 3_051_003);
    let database = Scratch::sqlite();
    let store = database.open().await;
    let sql = "SELECT journal_mode, synchronous FROM pragma_journal_mode, pragma_synchronous";
    let settings = store
        .database
        .write(Lane::Alone, move |db: Db| async move { db.one(sql, &[]).await })
        .await
        .unwrap();
    assert_eq!(settings.get::<String>("journal_mode").unwrap(), "wal");
    assert_eq!(settings.get::<i64>("synchronous").unwrap(), 2);
}

async fn the_footprint_has_the_size_and_the_last_backup(database: &Scratch) {
    let store = database.open().await;
    let Footprint { bytes, backed_up_at } = store.database.footprint().await.unwrap();
    assert!(bytes > 50_000 && backed_up_at.is_none());

    let began = system_time();
    if store.database.is_shared() {
        // What the manual has follow `pg_dump`.
        let sql = "UPDATE service SET backed_up_at = now_ms()";
        store
            .database
            .write(Lane::Alone, move |db: Db| async move { db.script(sql).await })
            .await
            .unwrap();
    } else {
        Snapshot::open(&database.location).unwrap().note_backup().unwrap();
    }
    let noted = store.database.footprint().await.unwrap().backed_up_at.unwrap();
    assert!((began - 1..=system_time() + 1).contains(&noted));
}

#[cfg(unix)]
#[tokio::test]
async fn a_log_that_is_written_without_a_pause_stays_short_and_loses_nothing() {
    const WRITES: i64 = 500;
    let scratch = Scratch::sqlite();
    let store = open_store(&scratch.location, Role::Server, Arc::default()).await.unwrap();
    let run = async |sql: &'static str| {
        let job = move |db: Db| async move { db.script(sql).await };
        store.database.write(Lane::Single, job).await.unwrap();
    };
    let stamp = |db: Db| async move { db.value::<i64>("PRAGMA user_version", &[]).await };
    run("CREATE TABLE ballast (body BLOB)").await;
    let mut stamps = Vec::new();
    for _ in 0..WRITES {
        run("INSERT INTO ballast VALUES (zeroblob(150000))").await;
        stamps.push(store.database.read(stamp).await.unwrap());
    }
    stamps.dedup();
    assert!(stamps.len() >= 3, "each new log has a stamp of its own: {stamps:?}");

    // The files as a crash would leave them. Another process copies them, since closing one here
    // would drop this process's locks.
    let copy = TempDir::new().unwrap();
    let files = ["", "-wal"].map(|ending| format!("{}{ending}", scratch.location));
    assert!(std::fs::metadata(&files[1]).unwrap().len() < 26 << 20, "of 75 MB that were written");
    assert!(
        std::process::Command::new("cp").args(files).arg(copy.path()).status().unwrap().success()
    );
    let copy = rusqlite::Connection::open(copy.path().join("test.db")).unwrap();
    let check = "SELECT count(*) FROM ballast WHERE (SELECT * FROM pragma_integrity_check) = 'ok'";
    assert_eq!(copy.query_row(check, [], |row| row.get(0)), Ok(WRITES));
}
