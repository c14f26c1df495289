//! `host`: checking a tournament's terms and its host's limits, and storing it.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::Tournaments;
use super::rules::Terms;
use super::store::Hosted;
use super::task::Ask;
use crate::catalogue::say;
use crate::rules::Size;
use crate::server::database::new_id;
use crate::server::matches::{check_key, difficulty};
use crate::server::node::{Caller, Following, Reply, WHEN_FULL};
use crate::server::players::{names, text};
use crate::server::protocol::{Code, Format, Host, Problem, TimeControl};
use crate::server::time::Millis;

const DURATION: RangeInclusive<u64> = 20_000..=12 * 3_600_000;
const MOST_MEETINGS: u64 = 20;
const MOST_DAYS_AHEAD: u64 = 30;
/// A start that is a little past comes from a slow link or a wrong watch, and means now.
const JUST_PAST: u64 = 60_000;
const MOST_UNFINISHED: u32 = 10;

impl Tournaments {
    pub async fn host(self: &Arc<Self>, who: Caller, request: Host, reply: Reply) {
        let hosted = async {
            let terms = terms(&who, &request, self.node.clock.now().wall)?;
            let title = text::title(request.title.as_deref().unwrap_or_default())?;
            check_key(request.key.as_deref())?;

            if let Some(title) = &title {
                names::check_for(&self.matches.players, &names::of(title), &who).await?;
            }

            let most = self.node.budget.is_enforced.then_some(MOST_UNFINISHED);
            let key = request.key.as_deref();
            match self.store.host(new_id(), terms, title, request.class, key, most).await? {
                Hosted::NotTeacher => Err(Problem::not_allowed(say!("error.not_teacher"))),
                Hosted::Stored(id) => Ok(id),
                Hosted::TooMany => {
                    let reason = say!("limit.tournaments_per_host", most = MOST_UNFINISHED);
                    Err(Problem::limited("tournaments_per_host", reason, WHEN_FULL))
                }
            }
        };
        match hosted.await {
            Ok(id) => self.ask(id, reply, Ask::Follow(Following::Anyhow, None)),
            Err(problem) => reply.send(Err(problem)),
        }
    }
}

fn terms(who: &Caller, request: &Host, now: Millis) -> Result<Terms, Problem> {
    let kind = request.game.dealt()?;
    let increment = request.clock.increment_ms.map_or(0, |size| size.0);
    let clock = TimeControl::new(request.clock.initial_ms.0, increment)?;
    let (duration, meetings) = match (request.format, request.duration_ms, request.meetings) {
        (Format::Arena, Some(Size(ms)), None) if DURATION.contains(&ms) => {
            (Some(ms as Millis), None)
        }
        (Format::Arena, _, None) => return Err(Problem::bad_message(say!("error.arena_duration"))),
        (Format::RoundRobin, None, None) => (None, Some(1)),
        (Format::RoundRobin, None, Some(Size(times @ 1..=MOST_MEETINGS))) => {
            (None, Some(times as u8))
        }
        (Format::RoundRobin, None, _) => {
            return Err(Problem::bad_message(say!("error.meetings", most = MOST_MEETINGS)));
        }
        _ => return Err(Problem::bad_message(say!("error.wrong_format"))),
    };
    let ahead = (now as u64).saturating_sub(JUST_PAST)..=now as u64 + MOST_DAYS_AHEAD * 86_400_000;
    if request.starts_at.is_some_and(|at| !ahead.contains(&at.0)) {
        return Err(Problem::bad_message(say!("error.start_time", most = MOST_DAYS_AHEAD)));
    }
    let [private, rated, engines] =
        [request.private, request.rated, request.engines].map(|flag| flag.unwrap_or(false));
    if rated && engines {
        return Err(Problem::new(Code::CannotBeRated, say!("error.engine_in_rated")));
    }
    if request.seed.is_some() && !(engines && meetings.is_some()) {
        return Err(Problem::bad_message(say!("error.seed_needs_league")));
    }
    if rated && request.class.is_some() {
        return Err(Problem::new(Code::CannotBeRated, say!("error.class_is_unrated")));
    }
    Ok(Terms {
        host: who.id(),
        format: request.format,
        kind,
        difficulty: difficulty(request.difficulty)?,
        clock,
        duration,
        meetings,
        seed: request.seed,
        private: private || request.class.is_some(),
        rated,
        engines,
        created_at: now,
        starts_at: request.starts_at.map(|at| at.0 as Millis),
    })
}
