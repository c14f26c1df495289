//! The sockets that stay: each table plays one match after another.

use std::convert::Infallible;
use std::rc::Rc;
use std::time::Duration;

use tokio::sync::watch;
use tokio::time::{Instant, sleep, sleep_until, timeout};

use super::Args;
use super::check::Record;
use super::run::Run;
use super::tally::Path;
use super::visitor::{Failure, Request, Visitor};

/// How long, after the end, a socket waits for what it is still owed.
const PATIENCE: Duration = Duration::from_secs(10);
const GOODBYE: Duration = Duration::from_secs(5);

/// Holds the table's latest match.
pub type Table = watch::Sender<Option<Rc<Record>>>;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// Creates the matches.
    Host {
        against_bot: bool,
    },
    Guest,
    Spectator,
}

/// Every socket, table by table.
pub fn seating(args: &Args) -> impl Iterator<Item = (Table, Role)> {
    let (tables, spectators) = (args.tables(), u32::from(args.spectators));
    (0..tables).flat_map(move |index| {
        let against_bot = index < args.bots.into();
        let watching = spectators / tables + u32::from(index < spectators % tables);
        let roles = [Role::Host { against_bot }]
            .into_iter()
            .chain((!against_bot).then_some(Role::Guest))
            .chain((0..watching).map(|_| Role::Spectator));
        std::iter::repeat(Table::default()).zip(roles)
    })
}

/// One socket's whole life.
pub async fn attend(run: Rc<Run>, table: Table, role: Role, arrival: Instant) {
    let connecting = async {
        sleep_until(arrival).await;
        Visitor::connect(run.clone()).await
    };
    let connected = run.over.run_until_cancelled(Box::pin(connecting)).await;
    run.arriving.update(|count| count - 1);
    let mut visitor = match connected {
        Some(Ok(visitor)) => visitor,
        Some(Err(failure)) => return run.fail(failure),
        None => return,
    };
    run.open.update(|count| count + 1);
    let failure = tokio::select! {
        // Once the run is over a host may resign, so nobody may move.
        biased;
        () = run.over.cancelled() => None,
        Err(failure) = play_on(&run, &mut visitor, &table, role) => Some(failure),
    };
    run.open.update(|count| count - 1);
    let outcome = match failure {
        Some(failure) => Err(failure),
        None => Box::pin(leave(visitor, role)).await,
    };
    outcome.unwrap_or_else(|failure| run.fail(failure));
}

async fn play_on(
    run: &Run,
    visitor: &mut Visitor,
    table: &Table,
    role: Role,
) -> Result<Infallible, Failure> {
    let mut matches = table.subscribe();
    matches.mark_changed();
    if role != Role::Spectator {
        visitor.ask(&Request::Hello).await?;
    }
    loop {
        let record = if let Role::Host { against_bot } = role {
            let record = visitor.create(run.args.clock, against_bot).await?;
            table.send_replace(Some(record.clone()));
            record
        } else {
            visitor.meanwhile(matches.changed()).await?.expect("this socket holds a sender");
            let Some(record) = matches.borrow_and_update().clone() else { continue };
            visitor.enter(&record, role == Role::Guest).await?;
            record
        };
        while !visitor.is_finished() {
            if !visitor.is_on_turn() {
                visitor.hear().await?;
                continue;
            }
            think(run, visitor).await?;
            visitor.play().await?;
        }
        visitor.ask(&Request::Unwatch { id: record.id() }).await?;
    }
}

async fn think(run: &Run, visitor: &mut Visitor) -> Result<(), Failure> {
    if run.args.pace > 0 {
        let pace = Duration::from_millis(run.args.pace);
        let due = Instant::now() + pace.mul_f64(rand::random_range(0.5..1.5));
        visitor.meanwhile(sleep_until(due)).await?;
        run.tally.borrow_mut().time(Path::Generator, due);
    }
    Ok(())
}

/// Waits for the moves in flight, and leaves no match unfinished.
async fn leave(mut visitor: Visitor, role: Role) -> Result<(), Failure> {
    let catching_up = async {
        // Polled, because another socket may learn that the awaited move was refused.
        while visitor.is_owed_something() {
            visitor.meanwhile(sleep(Duration::from_millis(50))).await?;
        }
        Ok(())
    };
    timeout(PATIENCE, catching_up).await.unwrap_or(Err(Failure::Stalled))?;
    let goodbye = async {
        if let Role::Host { .. } = role {
            visitor.resign().await?;
        }
        visitor.close().await;
        Ok(())
    };
    timeout(GOODBYE, goodbye).await.unwrap_or(Ok(()))
}
