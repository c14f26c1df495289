//! Visits that get as far as some stage of a match and vanish, with no close frame.

use std::rc::Rc;
use std::time::Duration;

use serde_json::json;
use tokio::task::JoinSet;
use tokio::time::{MissedTickBehavior, interval, sleep, timeout};

use super::LoadTest;
use super::user::{Failure, Outgoing, VirtualUser};
use crate::server::protocol::TimeControl;

/// No person picks this clock, so a visit's seek is never paired with one.
const CLOCK: TimeControl = TimeControl { initial_ms: 20_017, increment_ms: 0 };
/// Longer than the server bears with a socket that answers no pings.
const SILENCE: Duration = Duration::from_secs(35);
const TIMEOUT: Duration = Duration::from_secs(60);
/// New visits wait while this many seconds' worth of them are under way.
const BACKLOG_SECONDS: u32 = 5;
const SOCKETS_IN_A_VISIT: u32 = 3;

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    BeforeHello,
    Lobby,
    Seeking,
    Waiting,
    Opening,
    Timed,
    Untimed,
    Silent,
    Spectating,
    Finished,
    RematchOffered,
}

const STAGES: [(Stage, &str); 11] = [
    (Stage::BeforeHello, "before_hello"),
    (Stage::Lobby, "lobby"),
    (Stage::Seeking, "seeking"),
    (Stage::Waiting, "waiting"),
    (Stage::Opening, "opening"),
    (Stage::Timed, "timed"),
    (Stage::Untimed, "untimed"),
    (Stage::Silent, "silent"),
    (Stage::Spectating, "spectating"),
    (Stage::Finished, "finished"),
    (Stage::RematchOffered, "rematch_offered"),
];

fn most_visits(rate: u32) -> u32 {
    // Even at the lowest rate, silent visits must leave room for the rest.
    rate * BACKLOG_SECONDS + rate.min(1) * STAGES.len() as u32
}

pub fn most_sockets(rate: u32) -> u32 {
    most_visits(rate) * SOCKETS_IN_A_VISIT
}

/// Takes the stages in turn, until the run is over.
pub async fn send_visits(test: Rc<LoadTest>) {
    let mut ticks = interval(Duration::from_secs(1) / test.settings.churn);
    ticks.set_missed_tick_behavior(MissedTickBehavior::Skip);
    let mut visits = JoinSet::new();
    let sending = async {
        for (stage, name) in STAGES.into_iter().cycle() {
            ticks.tick().await;
            if visits.len() >= most_visits(test.settings.churn) as usize {
                visits.join_next().await;
            }
            visits.spawn_local(visit(test.clone(), stage, name));
        }
    };
    test.over.run_until_cancelled(sending).await;
}

async fn visit(test: Rc<LoadTest>, stage: Stage, name: &str) {
    match timeout(TIMEOUT, reach(&test, stage)).await.unwrap_or(Err(Failure::Stalled)) {
        Ok(_sockets) => {
            test.tally.borrow_mut().abandoned.add(name);
            let moment = Duration::from_millis(rand::random_range(0..1_000));
            sleep(if stage == Stage::Silent { SILENCE } else { moment }).await;
        }
        Err(failure) => test.fail(failure),
    }
}

async fn reach(test: &Rc<LoadTest>, stage: Stage) -> Result<Vec<VirtualUser>, Failure> {
    let mut host = VirtualUser::connect(test.clone()).await?;
    match stage {
        Stage::BeforeHello => {}
        Stage::Lobby => host.ask(&Outgoing::Lobby).await?,
        Stage::Seeking => {
            host.greet().await?;
            let game = json!({"kind": test.deal().kind()});
            host.ask(&Outgoing::Seek { game, clock: CLOCK }).await?;
        }
        _ => return play_until(test, host, stage).await,
    }
    Ok(vec![host])
}

async fn play_until(
    test: &Rc<LoadTest>,
    mut host: VirtualUser,
    stage: Stage,
) -> Result<Vec<VirtualUser>, Failure> {
    host.greet().await?;
    let clock = matches!(stage, Stage::Opening | Stage::Timed).then_some(CLOCK);
    let known = host.create(clock, false).await?;
    let plies = match stage {
        Stage::Waiting => return Ok(vec![host]),
        Stage::Opening => 1,
        Stage::Finished | Stage::RematchOffered => usize::MAX,
        _ => 2,
    };
    let mut guest = VirtualUser::connect(test.clone()).await?;
    guest.greet().await?;
    guest.enter(&known, true).await?;
    let mut sockets = vec![host, guest];
    sockets.rotate_left(known.host.index());
    if stage == Stage::Spectating {
        let mut spectator = VirtualUser::connect(test.clone()).await?;
        spectator.enter(&known, false).await?;
        sockets.push(spectator);
    }
    for ply in 0..plies {
        let mover = &mut sockets[ply % 2];
        while !mover.is_on_turn() && !mover.is_finished() {
            mover.hear().await?;
        }
        if mover.is_finished() {
            break;
        }
        mover.play().await?;
    }
    if stage == Stage::RematchOffered {
        sockets[0].ask(&Outgoing::Rematch { id: known.id() }).await?;
    }
    for socket in &mut sockets {
        while socket.is_owed_something() {
            socket.hear().await?;
        }
    }
    Ok(sockets)
}
