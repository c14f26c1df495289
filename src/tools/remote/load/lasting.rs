//! The sockets that stay: each group of them plays and watches one match after another.

use std::convert::Infallible;
use std::rc::Rc;
use std::time::Duration;

use tokio::sync::watch;
use tokio::time::{Instant, sleep, sleep_until, timeout};

use super::check::KnownMatch;
use super::tally::Hop;
use super::user::{Failure, Outgoing, VirtualUser};
use super::{LoadTest, Settings, arena};

/// How long, after the end, a socket waits for what it is still owed.
const TIMEOUT: Duration = Duration::from_secs(10);
const GOODBYE: Duration = Duration::from_secs(5);

/// Holds a group's latest match.
pub type LatestMatch = watch::Sender<Option<Rc<KnownMatch>>>;

#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    /// Creates the matches.
    Host {
        against_bot: bool,
    },
    Guest,
    Spectator,
    ArenaHost,
    Entrant,
}

/// Every socket, group by group.
pub fn seating(settings: &Settings) -> impl Iterator<Item = (LatestMatch, Part)> {
    let (groups, spectators) = (settings.matches(), u32::from(settings.spectators));
    let tables = (0..groups).flat_map(move |index| {
        let against_bot = index < settings.bots.into();
        let watching = spectators / groups + u32::from(index < spectators % groups);
        let parts = [Part::Host { against_bot }]
            .into_iter()
            .chain((!against_bot).then_some(Part::Guest))
            .chain((0..watching).map(|_| Part::Spectator));
        std::iter::repeat(LatestMatch::default()).zip(parts)
    });
    let arena = [Part::ArenaHost].into_iter().chain(std::iter::repeat(Part::Entrant));
    std::iter::repeat(LatestMatch::default())
        .zip(arena.take(settings.followers() as usize))
        .chain(tables)
}

/// One socket's whole life.
pub async fn attend(test: Rc<LoadTest>, latest: LatestMatch, part: Part, arrival: Instant) {
    let connecting = async {
        sleep_until(arrival).await;
        VirtualUser::connect(test.clone()).await
    };
    let connected = test.over.run_until_cancelled(Box::pin(connecting)).await;
    test.arriving.update(|count| count - 1);
    let mut user = match connected {
        Some(Ok(user)) => user,
        Some(Err(failure)) => return test.fail(failure),
        None => return,
    };
    test.open.update(|count| count + 1);
    let failure = tokio::select! {
        // Once the run is over a host may resign, so nobody may move.
        biased;
        () = test.over.cancelled() => None,
        Err(failure) = play_on(&test, &mut user, &latest, part) => Some(failure),
    };
    test.open.update(|count| count - 1);
    let outcome = match failure {
        Some(failure) => Err(failure),
        None => Box::pin(leave(user, part)).await,
    };
    outcome.unwrap_or_else(|failure| test.fail(failure));
}

async fn play_on(
    test: &LoadTest,
    user: &mut VirtualUser,
    latest: &LatestMatch,
    part: Part,
) -> Result<Infallible, Failure> {
    let mut matches = latest.subscribe();
    matches.mark_changed();
    if part != Part::Spectator {
        user.greet().await?;
    }
    match part {
        Part::ArenaHost => return arena::host(test, user).await,
        Part::Entrant => return arena::compete(test, user).await,
        _ => {}
    }
    loop {
        let known = if let Part::Host { against_bot } = part {
            let known = user.create(test.settings.clock, against_bot).await?;
            latest.send_replace(Some(known.clone()));
            known
        } else {
            user.meanwhile(matches.changed()).await?.expect("this socket holds a sender");
            let Some(known) = matches.borrow_and_update().clone() else { continue };
            user.enter(&known, part == Part::Guest).await?;
            known
        };
        play_out(test, user).await?;
        user.ask(&Outgoing::Unwatch { id: known.id() }).await?;
    }
}

pub async fn play_out(test: &LoadTest, user: &mut VirtualUser) -> Result<(), Failure> {
    while !user.is_finished() {
        if user.is_on_turn() {
            think(test, user).await?;
            user.play().await?;
        } else {
            user.hear().await?;
        }
    }
    Ok(())
}

async fn think(test: &LoadTest, user: &mut VirtualUser) -> Result<(), Failure> {
    let pace = test.settings.pace;
    if !pace.is_zero() {
        let due = Instant::now() + pace.mul_f64(rand::random_range(0.5..1.5));
        user.meanwhile(sleep_until(due)).await?;
        test.tally.borrow_mut().time(Hop::Generator, due);
    }
    Ok(())
}

/// Waits for the moves in flight, and leaves nothing unfinished but legs, which their clocks end.
async fn leave(mut user: VirtualUser, part: Part) -> Result<(), Failure> {
    let catching_up = async {
        // Polled, because another socket may learn that the awaited move was refused.
        while user.is_owed_something() {
            user.meanwhile(sleep(Duration::from_millis(50))).await?;
        }
        Ok(())
    };
    timeout(TIMEOUT, catching_up).await.unwrap_or(Err(Failure::Stalled))?;
    let goodbye = async {
        if let Part::Host { .. } = part {
            user.resign().await?;
        } else if let Some(code) = user.code.take().filter(|_| part == Part::ArenaHost) {
            user.ask(&Outgoing::CallOff { tournament: &code }).await?;
        }
        user.close().await;
        Ok(())
    };
    timeout(GOODBYE, goodbye).await.unwrap_or(Ok(()))
}
