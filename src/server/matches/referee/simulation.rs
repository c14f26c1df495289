//! Drives the referee with random commands at random times. A seed replays any failure.

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use uuid::Uuid;

use super::*;
use crate::rules::{Kind, Move, Seat};
use crate::server::protocol::TimeControl;
use crate::server::time::Now;
use crate::solver::{self, Level};

/// Plays one random match, checking every step, and returns it with its events.
pub fn run(seed: u64) -> (Match, Vec<Event>) {
    let rng = &mut StdRng::seed_from_u64(seed);
    let mut now =
        Now { wall: 1_800_000_000_000, service: rng.random_range(0..1_000_000), resumed: 0 };
    let mut events = vec![random_setup(rng).create(now).unwrap()];
    let mut state = Match::begin(&events[0]).unwrap();
    for _ in 0..150 {
        let pause = match rng.random_range(0..200) {
            0 => 40 * 24 * 3_600_000,
            1..5 => rng.random_range(0..40_000),
            _ => rng.random_range(0..700),
        };
        now.wall += pause;
        // Now and then the pause was an outage, or the next node's reading is a little behind.
        now.service += if rng.random_ratio(1, 20) { -rng.random_range(0..5) } else { pause };
        let command = random_command(&state, now, rng);
        if let Ok(Some(event)) = state.decide(command, now) {
            let before = state.clone();
            state.apply(&event).unwrap_or_else(|broken| panic!("seed {seed}: {broken}"));
            check_step(seed, &before, (command, &event), &state, now);
            events.push(event);
        }
    }
    (state, events)
}

fn player(number: u128) -> Occupant {
    Occupant::Player { id: Uuid::from_u128(number), engine: false }
}

fn random_setup(rng: &mut StdRng) -> Setup {
    let game = solver::deal(Kind::ALL[rng.random_range(0..Kind::ALL.len())], rng);
    let bot = Occupant::Bot(Level::ALL[rng.random_range(0..Level::ALL.len())]);
    let mut seats = [Some(player(1)), [None, Some(player(2)), Some(bot)][rng.random_range(0..3)]];
    seats.rotate_left(rng.random_range(0..2));
    let control = TimeControl::new(rng.random_range(5_000..60_000), rng.random_range(0..2_000));
    let opening = solver::choose(Level::Easy, &game.start(), rng).filter(|_| rng.random());
    use Origin::*;
    let origins = [Invitation, AgainstBot, Exhibition, Seek, Rematch, Challenge];
    let setup = Setup {
        opening: opening.into_iter().collect(),
        time_control: control.ok().filter(|_| rng.random()),
        challenged: rng.random_ratio(1, 4).then(|| Uuid::from_u128(2)),
        private: rng.random(),
        rated: rng.random(),
        previous: rng.random::<bool>().then(|| Uuid::from_u128(rng.random())),
        score: [rng.random_range(0..3), rng.random_range(0..3)],
        ..Setup::new(origins[rng.random_range(0..origins.len())], game, seats)
    };
    if setup.time_control.is_none() || rng.random() {
        return setup;
    }
    let difficulty = solver::Difficulty::new(rng.random_range(0..3)).ok();
    let mut setup = setup.duel(solver::deal_pair(game.kind(), difficulty, rng), difficulty);
    let leg = setup.leg.as_mut().unwrap();
    match rng.random_range(0..4) {
        0 if !seats.contains(&None) => leg.tournament = Some(Uuid::from_u128(rng.random())),
        1 if !seats.contains(&None) => {
            let score = Score { winner: Some(Seat::First), thought: [900, 70], thrown: [0, 1] };
            leg.place = Place::Second {
                first: Uuid::from_u128(rng.random()),
                score,
                may_draw: rng.random(),
            };
        }
        _ => leg.held = rng.random(),
    }
    setup
}

fn random_command(state: &Match, now: Now, rng: &mut StdRng) -> Command {
    let seat = [None, Some(Seat::First), Some(Seat::Second)][rng.random_range(0..3)];
    match rng.random_range(0..100) {
        0 => match rng.random_range(0..6) {
            0 => Command::Remove { seat: Seat::BOTH[rng.random_range(0..2)] },
            1 => Command::Decline { player: Uuid::from_u128(rng.random_range(1..4)) },
            2 => Command::Cancel { seat },
            3 => Command::Abort { seat },
            _ => Command::Resign { seat },
        },
        40..44 => {
            let mut earlier =
                || rng.random_ratio(1, 4).then(|| now.service - rng.random_range(0..20_000));
            let (cut_off, absent_since) = ([earlier(), earlier()], earlier());
            Command::Attend(Attendance {
                cut_off,
                here: rng.random(),
                present: rng.random(),
                absent_since,
            })
        }
        1..10 => Command::Join {
            player: Uuid::from_u128(rng.random_range(1..4)),
            engine: rng.random_ratio(1, 4),
            account: rng.random_ratio(3, 4),
            swap: rng.random(),
            host_present: rng.random(),
        },
        10..16 => Command::Rematch { seat, next: Uuid::from_u128(rng.random()) },
        16..24 => Command::DeclineRematch { seat },
        24..40 => {
            let absent_since = rng.random::<bool>().then(|| now.service - 35_000);
            Command::Expire(Attendance {
                absent_since,
                present: rng.random(),
                ..Attendance::default()
            })
        }
        44..47 => Command::Continue {
            next: Uuid::from_u128(rng.random()),
            attendance: Attendance::default(),
        },
        _ => {
            let wild = Move::from_number(state.setup.game.kind(), rng.random_range(0..70));
            let legal = solver::choose(Level::Easy, &state.position, rng);
            Command::Move {
                seat,
                ply: u64::from(state.ply()) + u64::from(rng.random_ratio(1, 8)),
                made: legal.filter(|_| rng.random_ratio(3, 4)).unwrap_or(wild),
                lag: rng.random_range(0..3_000),
                arrived: now.service,
            }
        }
    }
}

fn check_step(
    seed: u64,
    before: &Match,
    (command, event): (Command, &Event),
    after: &Match,
    now: Now,
) {
    assert_eq!(after.seq, before.seq + 1, "seed {seed}");
    assert!(after.moves.starts_with(&before.moves), "seed {seed}: a move was taken back");
    assert!(before.outcome.is_none() || after.outcome == before.outcome, "seed {seed}");
    assert!(before.next.is_none(), "seed {seed}: an event followed the agreed rematch");
    assert!(before.next_leg.is_none(), "seed {seed}: an event followed the second leg's start");
    assert!(!after.is_secret || after.moves_played() == 0, "seed {seed}: a move in secret");
    if after.setup.leg.is_some() && after.outcome.is_some() && after.next_leg.is_none() {
        assert_ne!(after.duel().is_some(), after.due(0).is_some(), "seed {seed}: a duel hangs");
    }
    assert_ne!(after.setup.seats[0], after.setup.seats[1], "seed {seed}");
    if let (Some(due), Some(deadline)) = (after.due(0), after.deadline(Some(now.service))) {
        assert!(due.time_left(now) <= deadline.at.time_left(now), "seed {seed}: due too late");
    }
    let Command::Move { seat, ply, .. } = command else {
        return assert_eq!(after.ply(), before.ply(), "seed {seed}");
    };
    assert_eq!((seat, ply), (before.turn(), before.ply().into()), "seed {seed}");
    if before.keeps_due_time_after(event) && after.clocks.is_some() {
        let [kept, due] =
            [before.due(now.service), after.due(0)].map(|at| at.unwrap().time_left(now));
        assert!(kept <= due, "seed {seed}: the old due time is too late");
    }
    if let (Some(old), Some(new), Some(seat)) = (before.clocks, after.clocks, before.running()) {
        let (own, other) = (seat.index(), seat.other().index());
        let elapsed = (now.service - old.turn_began).max(0);
        let gain = before.setup.time_control.unwrap().increment_ms;
        let charged = old.remaining[own] + gain - new.remaining[own];
        assert!((elapsed - 1_000).max(0) <= charged && charged <= elapsed, "seed {seed}");
        assert!(new.remaining[own] >= 0 && new.allowance[own] >= 0, "seed {seed}");
        assert_eq!(new.remaining[other], old.remaining[other], "seed {seed}");
    }
}
