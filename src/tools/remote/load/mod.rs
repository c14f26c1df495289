//! The load generator: many sockets play on a server, check all that they are shown, and time it.
//!
//! Everything runs on one thread, so that a move's sender and its receivers share a clock and what
//! is known of the match without locks.

mod arena;
mod check;
mod churn;
mod lasting;
mod report;
mod tally;
mod user;

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use anyhow::{Context, ensure};
use rand::seq::IndexedRandom;
use tokio::task::{JoinSet, LocalSet};
use tokio::time::{Instant, sleep, sleep_until};
use tokio_util::sync::CancellationToken;

pub use self::report::{Latency, Report};
use self::tally::Tally;
pub use self::tally::{Counts, Hop};
use self::user::Failure;
use super::ServerUrl;
use super::link::Link;
use crate::rules::{Game, Kind};
use crate::server::protocol::TimeControl;
use crate::solver;

/// Play goes on for this long after the window, so that leaving slows no measured move.
const OVERRUN: Duration = Duration::from_millis(500);

/// Descriptors for the standard streams, the runtime and name look-ups.
const SPARE_FILES: u64 = 64;

pub struct Settings {
    pub server: ServerUrl,
    /// Sockets that play each other: an even number.
    pub players: u16,
    /// Sockets that each play a built-in bot.
    pub bots: u16,
    pub spectators: u16,
    /// Sockets that play in one arena, which one more hosts.
    pub entrants: u16,
    /// Visits a second.
    pub churn: u32,
    /// `None` mixes all the games.
    pub game: Option<Kind>,
    /// How long a player thinks, on average.
    pub pace: Duration,
    pub clock: Option<TimeControl>,
    pub public: bool,
    pub ramp_up: Duration,
    pub duration: Duration,
}

impl Settings {
    /// How many matches the lasting sockets play at once.
    pub fn matches(&self) -> u32 {
        u32::from(self.players / 2) + u32::from(self.bots)
    }

    /// The sockets that stay for the whole run.
    fn sockets(&self) -> u32 {
        let others = [self.players, self.bots, self.spectators].into_iter().map(u32::from);
        others.sum::<u32>() + self.followers()
    }

    /// The arena's entrants and its host.
    fn followers(&self) -> u32 {
        u32::from(self.entrants) + u32::from(self.entrants > 0)
    }
}

/// What all the sockets share.
struct LoadTest {
    settings: Settings,
    tally: RefCell<Tally>,
    arena: arena::Arena,
    /// Lasting sockets that have yet to connect or fail.
    arriving: Cell<u32>,
    /// Lasting sockets that are open.
    open: Cell<u32>,
    /// Tells the sockets to leave.
    over: CancellationToken,
    /// Cancelled when there is no point in going on.
    spoilt: CancellationToken,
}

impl LoadTest {
    fn deal(&self) -> Game {
        let rng = &mut rand::rng();
        let kind = self.settings.game.unwrap_or_else(|| *Kind::ALL.choose(rng).expect("a game"));
        solver::deal(kind, rng)
    }

    fn fail(&self, failure: Failure) {
        let mut tally = self.tally.borrow_mut();
        match failure {
            Failure::Wrong(fault) => {
                tally.wrong.get_or_insert(fault);
                self.spoilt.cancel();
            }
            Failure::Stalled => tally.stalled += 1,
            cause => tally.dropped.add(&cause.to_string()),
        }
        if self.open.get() + self.arriving.get() + self.settings.churn == 0 {
            self.spoilt.cancel();
        }
    }

    async fn measure(&self, ramped_up: Instant, note: impl Fn(&str)) {
        sleep_until(ramped_up).await;
        // Each attempt to connect has its own time limit.
        while self.arriving.get() > 0 {
            sleep(Duration::from_millis(20)).await;
        }
        note(&format!("Measuring for {} s", self.settings.duration.as_secs()));
        self.tally.borrow_mut().window.open();
        sleep(self.settings.duration).await;
        self.tally.borrow_mut().window.close();
        sleep(OVERRUN).await;
    }
}

/// Runs a test, and tells `note` of each stage. `stop` ends it early, still with a report.
pub async fn run(
    settings: Settings,
    note: impl Fn(&str),
    stop: impl Future<Output = ()>,
) -> anyhow::Result<Report> {
    let needed = u64::from(settings.sockets() + churn::most_sockets(settings.churn)) + SPARE_FILES;
    let allowed = rlimit::increase_nofile_limit(needed).context("cannot allow more open files")?;
    ensure!(allowed >= needed, "this needs {needed} open files, and `ulimit -Hn` allows {allowed}");

    let server = &settings.server;
    Link::connect(server).await.with_context(|| format!("cannot reach {server}"))?.close().await;
    let (sockets, seconds) = (settings.sockets(), settings.ramp_up.as_secs());
    note(&format!("Connecting {sockets} sockets to {server} over {seconds} s"));
    Ok(LocalSet::new().run_until(conduct(settings, note, stop)).await)
}

async fn conduct(
    settings: Settings,
    note: impl Fn(&str),
    stop: impl Future<Output = ()>,
) -> Report {
    let test = Rc::new(LoadTest {
        arriving: settings.sockets().into(),
        settings,
        tally: RefCell::default(),
        arena: arena::Arena::default(),
        open: Cell::default(),
        over: CancellationToken::new(),
        spoilt: CancellationToken::new(),
    });

    let (began, ramp_up) = (Instant::now(), test.settings.ramp_up);
    let mut tasks = JoinSet::new();
    for (place, (latest, part)) in (0..).zip(lasting::seating(&test.settings)) {
        let arrival = began + ramp_up * place / test.settings.sockets();
        tasks.spawn_local(lasting::attend(test.clone(), latest, part, arrival));
    }
    if test.settings.churn > 0 {
        tasks.spawn_local(churn::send_visits(test.clone()));
    }
    tokio::select! {
        () = test.measure(began + ramp_up, &note) => {}
        () = test.spoilt.cancelled() => {}
        () = stop => note("Stopping early"),
    }
    test.tally.borrow_mut().window.close();
    let sockets = test.open.get();
    test.over.cancel();
    tasks.join_all().await;
    Report::new(sockets, test.settings.followers(), test.tally.take())
}
