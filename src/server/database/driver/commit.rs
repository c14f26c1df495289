//! Group commit: the writes that queue up during one commit share the next.
//!
//! Under load, commits are spaced a few milliseconds apart, but a lone write never waits. A write
//! that loses a race changes nothing and says so, and does not fail those that share its commit. A
//! batch is sorted by its keys, so two nodes' batches cannot deadlock.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::{mpsc, oneshot};
use tokio::time::Instant;
use uuid::Uuid;

use super::either::Driver;
use super::job::{Answer, AnyJob};
use super::sql::Db;
use crate::server::database::error::{Error, Result, with_timeout};
use crate::server::metrics::Metrics;

const QUEUE: usize = 8_192;
const MAX_BATCH: usize = 1_024;
/// After a batch this large, the next begins no sooner than `SPACING` after it began. A commit's
/// cost is mostly fixed, so a busy server does less work for larger batches; a quiet one never waits.
const BUSY_BATCH: usize = 8;
const SPACING: Duration = Duration::from_millis(4);
/// How long a commit works on writes that give way, before it leaves the rest to the next.
const SLICE: Duration = Duration::from_millis(10);

/// How a write may be combined with others on PostgreSQL. SQLite has one writer, so there every
/// write shares a commit. A job that loses a race changes nothing and says so: it never fails
/// its batch.
#[derive(Clone, Copy)]
pub enum Lane {
    /// Touches only the rows of this match or player. Batches are sorted by it, so that all nodes
    /// take their locks in one order.
    Shared(Uuid),
    /// Spans matches or players, and gets a transaction of its own. On SQLite it gives way to the
    /// other lanes, so that no move waits behind many of these.
    Alone,
    /// As `Alone`, for an event of a match, which gives way to nothing.
    Urgent,
    /// One statement, which holds no lock while waiting for this node.
    Single,
}

struct Write {
    order: Uuid,
    gives_way: bool,
    job: AnyJob,
    done: oneshot::Sender<Answer>,
}

/// An answer, for its caller once the commit is durable.
type Finished = Option<(oneshot::Sender<Answer>, Answer)>;

pub struct Committer {
    driver: Driver,
    queue: mpsc::Sender<Write>,
    failures: Arc<Failures>,
}

struct Failures {
    unasked: AtomicBool,
    disk_full: AtomicBool,
}

impl Committer {
    pub fn start(driver: Driver, reserved: Driver, metrics: Arc<Metrics>) -> Self {
        let (queue, writes) = mpsc::channel(QUEUE);
        // A file that opens may still have no room, which only a trial finds out.
        let unasked = matches!(driver, Driver::Sqlite(_)).into();
        let failures = Arc::new(Failures { unasked, disk_full: false.into() });
        tokio::spawn(commit_batches(reserved, writes, failures.clone(), metrics));
        Self { driver, queue, failures }
    }

    /// Whether a commit has failed since this was last asked.
    pub fn take_failure(&self) -> bool {
        self.failures.unasked.swap(false, Relaxed)
    }

    /// Whether the last commit failed for want of room.
    pub fn is_disk_full(&self) -> bool {
        self.failures.disk_full.load(Relaxed)
    }

    pub async fn submit(&self, lane: Lane, job: AnyJob) -> Result<Answer> {
        let order = match (lane, &self.driver) {
            (Lane::Shared(order), _) => order,
            (Lane::Alone | Lane::Urgent, Driver::Postgres(pool)) => {
                return Box::pin(pool.transact(|db| job.run(db))).await;
            }
            (Lane::Single, Driver::Postgres(pool)) => {
                return Box::pin(pool.run(|db| job.run(db))).await;
            }
            (_, Driver::Sqlite(_)) => Uuid::nil(),
        };
        let (done, result) = oneshot::channel();
        self.queue
            .send(Write { order, gives_way: matches!(lane, Lane::Alone), job, done })
            .await
            .map_err(|_| Error::CommitFailed)?;
        result.await.map_err(|_| Error::CommitFailed)
    }
}

async fn commit_batches(
    driver: Driver,
    mut writes: mpsc::Receiver<Write>,
    failures: Arc<Failures>,
    metrics: Arc<Metrics>,
) {
    let (mut was_failing, put_off) = (false, Arc::new(Mutex::new(VecDeque::new())));
    loop {
        let mut batch = Vec::new();
        if put_off.lock().is_empty() {
            if writes.recv_many(&mut batch, MAX_BATCH).await == 0 {
                return;
            }
        } else if put_off.lock().len() < QUEUE {
            batch.extend(std::iter::from_fn(|| writes.try_recv().ok()).take(MAX_BATCH));
        }
        put_off.lock().extend(batch.extract_if(.., |write| write.gives_way));
        let (size, began) = (batch.len() + put_off.lock().len(), Instant::now());
        let committed = commit(&driver, batch, put_off.clone()).await;
        let size = size - put_off.lock().len();
        failures.disk_full.store(matches!(committed, Err(Error::DiskFull)), Relaxed);
        if let Err(cause) = &committed {
            // They would only fail in turn.
            put_off.lock().clear();
            failures.unasked.store(true, Relaxed);
            if !was_failing {
                tracing::error!(%cause, "a commit failed");
            }
        }
        was_failing = committed.is_err();
        metrics.committed(size, began.elapsed(), committed.is_ok());
        for (done, answer) in committed.into_iter().flatten().flatten() {
            let _ = done.send(answer);
        }
        if size >= BUSY_BATCH && began.elapsed() < SPACING {
            tokio::time::sleep_until(began + SPACING).await;
        }
    }
}

async fn commit(
    driver: &Driver,
    mut batch: Vec<Write>,
    put_off: Arc<Mutex<VecDeque<Write>>>,
) -> Result<Vec<Finished>> {
    batch.sort_by_key(|write| write.order);
    let transaction = driver.transact(|db: Db| async move {
        let run = async |Write { job, done, .. }| {
            // The caller may have given up during an outage, and been told so.
            Ok(if done.is_closed() { None } else { Some((done, job.run(db.clone()).await?)) })
        };
        let mut receipts = db.all(batch.into_iter().map(run).collect()).await?;
        let (began, next) = (Instant::now(), || put_off.lock().pop_front());
        while began.elapsed() < SLICE
            && let Some(write) = next()
        {
            receipts.push(run(write).await?);
        }
        Ok(receipts)
    });
    match driver {
        // No time limit: a second transaction must not begin while this one has the connection.
        Driver::Sqlite(_) => transaction.await,
        Driver::Postgres(_) => with_timeout(transaction).await,
    }
}
