//! What a match does unasked: the bot's moves, deadlines and presence.

use std::time::Duration;

use tokio::time::Instant;

use super::MatchTask;
use crate::matches::mailbox::Overview;
use crate::matches::view;
use crate::protocol::{Message, Presence, Problem};
use crate::referee::{Command, Match, Millis, Moment, Status};
use crate::rules::Seat;
use crate::solver;
use crate::store::{self, PresenceReport, Record, Section};

const PRESENCE_PERIOD: Duration = Duration::from_secs(1);
/// Between the moves of two bots. It is under the sweep's grace, so other nodes leave them be.
const EXHIBITION_PACE: Millis = 1_100;
/// The lobby carries every move of each match that it shows, so it leaves out marathons.
const MAX_PLY_IN_LOBBY: u32 = 200;

impl MatchTask {
    /// Does whatever is due, and returns when something next will be.
    pub(super) async fn keep_up(&mut self) -> Option<Instant> {
        self.note_presence();
        self.retry_at.take_if(|at| *at <= Instant::now());
        if self.retry_at.is_none() && (self.in_doubt || self.time_to_act() == Some(0)) {
            // During an outage the match only waits, and leaves the probing to the pulse.
            let done =
                self.matches.store.is_writable() && Box::pin(self.act_unasked()).await.is_ok();
            if !done || self.in_doubt {
                self.doubt();
            }
            self.note_presence();
        }
        let after = |wait: Millis| Instant::now() + Duration::from_millis(wait as u64);
        let act_at = self.retry_at.or_else(|| self.time_to_act().map(after));
        act_at.into_iter().chain(self.send_presence()).min()
    }

    /// How long until the bot moves or the clock ends the match. An expiry that is days away is
    /// left to the sweep.
    fn time_to_act(&self) -> Option<Millis> {
        let state = &self.record.state;
        let at = match state.bot_on_turn() {
            Some(_) if state.bots() == 1 => return Some(0),
            Some(_) => Moment::Wall(state.active_at + EXHIBITION_PACE),
            None if state.is_on_the_clock() => state.deadline(self.absence())?.at,
            None => return None,
        };
        Some(at.time_left(self.matches.clock.now()))
    }

    async fn act_unasked(&mut self) -> Result<(), Problem> {
        // If another node moves for the bot first, the next bot's move has to wait its turn.
        let due_ply = (self.time_to_act() == Some(0)).then(|| self.record.state.ply());
        let command = |state: &Match| {
            let level = state.bot_on_turn().filter(|_| due_ply == Some(state.ply()));
            match level.and_then(|level| solver::choose(level, &state.position, &mut rand::rng())) {
                Some(made) => {
                    Command::Move { seat: state.turn(), ply: state.ply().into(), made, lag: 0 }
                }
                None => Command::Expire { absent_since: None },
            }
        };
        if let Some(event) = self.act(Instant::now(), command).await? {
            self.announce(&event, None);
        }
        Ok(())
    }

    /// The match's summary says that something is due: does it, or corrects the summary.
    pub(super) async fn answer_sweep(&mut self) -> store::Result<()> {
        self.note_presence();
        let seq = self.record.state.seq;
        self.act_unasked().await.map_err(|_| store::Error::Down)?;
        let (state, now) = (&self.record.state, self.matches.clock.now());
        let due = state.due(self.absence().unwrap_or(now.service));
        if state.seq == seq && due.is_some_and(|due| due.time_left(now) > 0) {
            self.matches.store.postpone(self.record.id, seq, due).await?;
        }
        Ok(())
    }

    /// Notes who is here, for the absence rule, the lobby and other nodes.
    pub(super) fn note_presence(&mut self) {
        let (state, presence) = (&self.record.state, self.presence());
        if state.is_on_the_clock() {
            let present = view::presence(state, presence).seats;
            for seat in Seat::BOTH.map(Seat::index) {
                let since =
                    || self.absent_since[seat].unwrap_or_else(|| self.matches.clock.now().service);
                self.absent_since[seat] = (!present[seat]).then(since);
            }
        }
        let here = report(&self.record, self.followers.presence());
        let before = self.mailbox.set_overview(Overview {
            seq: state.seq,
            players: state.players(),
            finished: state.outcome.is_some(),
            on_the_clock: state.is_on_the_clock(),
            here,
            elsewhere: self.elsewhere,
        });
        if before.here != here {
            self.matches.cluster.note(self.record.id, here);
        }
    }

    /// Sends `presence` if it has changed, or returns when it may.
    fn send_presence(&mut self) -> Option<Instant> {
        if !self.followers.presence_changed || self.followers.is_empty() {
            return None;
        }
        let now = Instant::now();
        let allowed = self.followers.presence_sent.map_or(now, |sent| sent + PRESENCE_PERIOD);
        if allowed > now {
            return Some(allowed);
        }
        let (Record { id, state, .. }, conditions) = (&self.record, self.conditions());
        let (presence, countdown) =
            (view::presence(state, conditions.presence), view::countdown(state, conditions));
        self.followers.send(
            *id,
            &Message::Presence { id: *id, presence, countdown }.encode(),
            None,
        );
        (self.followers.presence_changed, self.followers.presence_sent) = (false, Some(now));
        None
    }
}

fn report(Record { state, people, .. }: &Record, presence: Presence) -> PresenceReport {
    let has_player = presence.seats.contains(&true);
    let section = match state.status() {
        _ if state.setup.private || state.ply() > MAX_PLY_IN_LOBBY => Section::Hidden,
        Status::Waiting if has_player => Section::Open,
        Status::Playing if has_player || state.bots() == 2 => Section::Live,
        _ => Section::Hidden,
    };
    if section != Section::Live {
        return PresenceReport { presence, section, rank: 0 };
    }
    // People before bots, then a clock, then the spectators, then the ratings.
    let ratings: i32 = people.iter().flatten().filter_map(|p| Some(p.rating?.value)).sum();
    let rank = 100_000 * (2 - state.bots() as i32)
        + 50_000 * i32::from(state.clocks.is_some())
        + 500 * presence.spectators.min(80) as i32
        + ratings.clamp(0, 9_000);
    PresenceReport { presence, section, rank }
}
