//! A run from start to end, and what all its sockets share.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use anyhow::Context;
use rand::seq::IndexedRandom;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, sleep_until};
use tokio_util::sync::CancellationToken;

use super::report::Report;
use super::tally::Tally;
use super::visitor::Failure;
use super::{Args, churn, note, table};
use crate::cli::remote::Link;
use crate::rules::{Game, Kind};
use crate::solver;

/// Play goes on for this long after the window, so that leaving slows no measured move.
const OVERRUN: Duration = Duration::from_millis(500);

pub struct Run {
    pub args: Args,
    pub tally: RefCell<Tally>,
    /// Lasting sockets that have yet to connect or fail.
    pub arriving: Cell<u32>,
    /// Lasting sockets that are open.
    pub open: Cell<u32>,
    /// Tells the sockets to leave.
    pub over: CancellationToken,
    /// Cancelled when there is no point in going on.
    spoilt: CancellationToken,
}

impl Run {
    pub fn deal(&self) -> Game {
        let rng = &mut rand::rng();
        let kind = self.args.game.unwrap_or_else(|| *Kind::ALL.choose(rng).expect("a game"));
        solver::deal(kind, rng)
    }

    pub fn fail(&self, failure: Failure) {
        let mut tally = self.tally.borrow_mut();
        match failure {
            Failure::Wrong(fault) => {
                tally.wrong.get_or_insert(fault);
                self.spoilt.cancel();
            }
            Failure::Stalled => tally.stalled += 1,
            cause => tally.dropped.add(&cause.to_string()),
        }
        if self.open.get() + self.arriving.get() + self.args.churn == 0 {
            self.spoilt.cancel();
        }
    }

    async fn measure(&self, ramped_up: Instant) {
        sleep_until(ramped_up).await;
        // Each attempt to connect has its own time limit.
        while self.arriving.get() > 0 {
            sleep(Duration::from_millis(20)).await;
        }
        note(&format!("Measuring for {} s", self.args.duration));
        self.tally.borrow_mut().window.open();
        sleep(Duration::from_secs(self.args.duration)).await;
        self.tally.borrow_mut().window.close();
        sleep(OVERRUN).await;
    }
}

pub async fn conduct(args: Args) -> anyhow::Result<Report> {
    let server = &args.server;
    Link::connect(server).await.with_context(|| format!("cannot reach {server}"))?.close().await;
    note(&format!("Connecting {} sockets to {server} over {} s", args.sockets(), args.ramp_up));
    let run = Rc::new(Run {
        arriving: args.sockets().into(),
        args,
        tally: RefCell::default(),
        open: Cell::default(),
        over: CancellationToken::new(),
        spoilt: CancellationToken::new(),
    });

    let (began, ramp_up) = (Instant::now(), Duration::from_secs(run.args.ramp_up));
    let mut tasks = JoinSet::new();
    for (place, (table, role)) in (0..).zip(table::seating(&run.args)) {
        let arrival = began + ramp_up * place / run.args.sockets();
        tasks.spawn_local(table::attend(run.clone(), table, role, arrival));
    }
    if run.args.churn > 0 {
        tasks.spawn_local(churn::send_visits(run.clone()));
    }
    tokio::select! {
        () = run.measure(began + ramp_up) => {}
        () = run.spoilt.cancelled() => {}
        Ok(()) = tokio::signal::ctrl_c() => note("Stopping early"),
    }
    run.tally.borrow_mut().window.close();
    let sockets = run.open.get();
    run.over.cancel();
    tasks.join_all().await;
    Ok(Report::new(sockets, run.tally.take()))
}
