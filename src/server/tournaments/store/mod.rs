//! Tournaments: making one, reading what is new in it, and storing its next step.

pub mod amend;
pub mod legs;
mod lists;
mod names;
mod rows;

use std::sync::Arc;

pub use amend::{ERASE_CLASS_ENTRIES, FOLLOW_PLAYER, edit_entrants, follow_player};
pub use lists::Listed;
pub use names::as_entered;
use uuid::Uuid;

use super::rules::{Counted, LegReport, Phase, Terms, Tournament};
use super::{Entrant, TOURNAMENT};
use crate::rules::Seat;
use crate::server::classes::{lock_class, place_in_class};
use crate::server::database::{Database, Db, Lane, Lock, Result, params};
use crate::server::matches::{AllMatchHooks, Coded, NewMatch, insert_match};
use crate::server::node::{Identity, Shape, end_code, issue_code};
use crate::server::players::touch_player;
use crate::server::protocol::{Pupil, Status};
use crate::server::time::Millis;
use crate::solver::Difficulty;

const HOSTING_LOCK: Lock = Lock(6);
/// For [`Timed`](crate::server::node::Timed).
pub const TOURNAMENTS_IN_PLAY: &str =
    "EXISTS (SELECT 1 FROM tournaments WHERE status <= 1 AND status = 1)";

#[derive(Clone)]
pub struct TournamentStore {
    pub database: Arc<Database>,
    pub match_hooks: AllMatchHooks,
}

/// A tournament without its entrants: all that a list needs.
#[derive(Clone, Debug, PartialEq)]
pub struct Heading {
    pub id: Uuid,
    pub seq: u32,
    pub code: Option<String>,
    pub title: Option<String>,
    pub class: Option<Uuid>,
    pub class_code: Option<String>,
    pub host: Identity,
    pub terms: Terms,
    pub phase: Phase,
    pub entrants: u32,
}

pub struct TournamentRecord {
    pub heading: Heading,
    pub state: Tournament,
}

pub enum Hosted {
    /// Now, or earlier under the same key.
    Stored(Uuid),
    TooMany,
    NotTeacher,
}

/// What a node needs to take a tournament further.
pub struct News {
    heading: Heading,
    /// With their numbers.
    changed: Vec<(usize, Entrant)>,
    pub reports: Vec<LegReport>,
}

impl TournamentRecord {
    /// True if anything has changed.
    pub fn take_in(&mut self, news: &mut News) -> bool {
        for (number, entrant) in news.changed.drain(..) {
            let size = self.state.entrants.len().max(number + 1);
            self.state.entrants.resize_with(size, Entrant::default);
            self.state.entrants[number] = entrant;
        }
        (self.state.terms, self.state.phase) = (news.heading.terms, news.heading.phase);
        std::mem::replace(&mut self.heading, news.heading.clone()) != self.heading
    }

    /// Follows a step that has been stored.
    pub fn step_to(&mut self, state: Tournament) {
        let heading = &mut self.heading;
        (heading.seq, heading.phase) = (heading.seq + 1, state.phase);
        heading.entrants = state.field().count() as u32;
        heading.code.take_if(|_| state.status() == Status::Finished);
        self.state = state;
    }
}

impl TournamentStore {
    /// `most` is how many unfinished ones a host may have.
    pub async fn host(
        &self,
        id: Uuid,
        terms: Terms,
        title: Option<String>,
        class: Option<Uuid>,
        key: Option<&str>,
        most: Option<u32>,
    ) -> Result<Hosted> {
        let key = key.map(|key| [terms.host.as_bytes(), key.as_bytes()].concat());
        self.database.write(Lane::Alone, move |db: Db| async move {
            db.lock(HOSTING_LOCK).await?;
            let sql = "SELECT id FROM tournaments WHERE creation_key = ?1";
            if let Some(earlier) = db.column(sql, params![key.clone()]).await?.pop() {
                return Ok(Hosted::Stored(earlier));
            }
            let sql = "SELECT count(*) FROM tournaments WHERE host = ?1 AND status <= 1";
            let unfinished: u32 = db.value(sql, params![terms.host]).await?;
            if most.is_some_and(|most| unfinished >= most) {
                return Ok(Hosted::TooMany);
            }
            if let Some(class) = class
                && lock_class(&db, class).await? != Some(terms.host)
            {
                return Ok(Hosted::NotTeacher);
            }
            let sql = "INSERT INTO tournaments (id, seq, host, creation_key, title, format, kind,
                           difficulty, initial_ms, increment_ms, duration_ms, meetings, listed, rated,
                           engines, created_at, starts_at, status, entrants, due_wall, class,
                           seed)
                       VALUES (?1, 1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15,
                               ?16, 0, 0, ?17, ?18, ?19)";
            #[rustfmt::skip]
            let row = params![
                id, terms.host, key, title, terms.format.code(), terms.kind,
                terms.difficulty.map(Difficulty::decisions), terms.clock.initial_ms,
                terms.clock.increment_ms, terms.duration, terms.meetings, !terms.private,
                terms.rated, terms.engines, terms.created_at, terms.starts_at, terms.due(), class,
                terms.seed,
            ];
            db.execute(sql, row).await?;
            if class.is_none() {
                issue_code(&db, id, Shape::Tournament).await?;
            }
            Ok(Hosted::Stored(id))
        })
        .await
    }

    /// For a class's tournament: the pupil that a player acts as, if any, with every player who does.
    pub async fn class_entry(
        &self,
        id: Uuid,
        player: Uuid,
    ) -> Result<Option<Option<(Pupil, Vec<Uuid>)>>> {
        self.database
            .read(move |db: Db| async move {
                let sql = "SELECT class FROM tournaments WHERE id = ?1 AND class IS NOT NULL";
                let Some(class) = db.column(sql, params![id]).await?.pop() else { return Ok(None) };
                place_in_class(&db, class, player).await.map(Some)
            })
            .await
    }

    /// For the node that is to run it.
    pub async fn load_tournament(&self, id: Uuid) -> Result<Option<TournamentRecord>> {
        self.database.read(move |db| load(db, id)).await
    }

    /// For anyone who asks.
    pub async fn browse_tournament(&self, id: Uuid) -> Result<Option<TournamentRecord>> {
        self.database.browse(move |db| load(db, id)).await
    }

    /// What has happened since step `seq`.
    pub async fn tournament_news(&self, id: Uuid, seq: u32) -> Result<Option<News>> {
        self.database
            .read(move |db: Db| async move {
                let Some(mut news) = news(&db, id, seq).await? else { return Ok(None) };
                if news.heading.phase.status() == Status::Playing {
                    news.reports = legs::waiting(&db, id).await?;
                }
                Ok(Some(news))
            })
            .await
    }

    /// Stores the step from `before` to `after`, with the reports that it has heard, the duels that
    /// it counts and the legs that it begins. False if another step came first.
    pub async fn step_tournament(
        &self,
        before: &TournamentRecord,
        after: &Tournament,
        heard: Vec<LegReport>,
        counted: Vec<Counted>,
        begun: Vec<NewMatch>,
    ) -> Result<bool> {
        let (id, seq, phase) = (before.heading.id, before.heading.seq + 1, after.phase);
        let old = |number: usize| before.state.entrants.get(number);
        let changed = after.entrants.iter().enumerate().filter(|&(at, own)| old(at) != Some(own));
        let changed = Vec::from_iter(changed.map(|(at, own)| (at, old(at).cloned(), own.clone())));
        let (class, Phase { began_at, ended_at, closes_at, .. }) = (before.heading.class, phase);
        let (entrants, hooks) = (after.field().count() as u32, self.match_hooks);
        self.database
            .write(Lane::Alone, move |db: Db| async move {
                // So that the legs in memory take a new name.
                for (_, old, new) in &changed {
                    if began_at.is_some()
                        && old.as_ref().is_some_and(|old| old.entry.label != new.entry.label)
                    {
                        touch_player(&db, new.entry.player);
                    }
                }
                let sql =
                    "UPDATE tournaments SET seq = ?2, status = ?3, entrants = ?4, began_at = ?5,
                                              ended_at = ?6, closes_at = ?7
                       WHERE id = ?1 AND seq + 1 = ?2";
                let row =
                    params![id, seq, rows::status(phase), entrants, began_at, ended_at, closes_at];
                if db.execute(sql, row).await? == 0 {
                    return Ok(false);
                }
                db.publish(TOURNAMENT, id);
                let is_new_player = |(_, old, new): &&(_, Option<Entrant>, Entrant)| {
                    old.as_ref().is_none_or(|old| old.entry.player != new.entry.player)
                };
                let newcomers = changed.iter().filter(is_new_player).map(|own| own.2.entry.player);
                let newcomers = Vec::from_iter(newcomers.filter(|player| !player.is_nil()));
                let save = |(number, old, new)| save(&db, id, seq, number, old, new);
                db.all(changed.into_iter().map(save).collect()).await?;
                db.all(heard.into_iter().map(|own| legs::delete(&db, id, own)).collect()).await?;
                db.all(counted.into_iter().map(|own| save_duel(&db, id, own)).collect()).await?;
                db.all(begun.into_iter().map(|leg| insert_match(&db, hooks, leg, None)).collect())
                    .await?;
                if ended_at.is_some() {
                    tidy_away(&db, id).await?;
                }
                for player in newcomers {
                    amend::turn_away_if_gone(&db, id, class, player).await?;
                }
                Ok(true)
            })
            .await
    }

    /// Those in play, and those that are due to begin or expire by `wall`.
    pub async fn tournaments_to_run(&self, wall: Millis) -> Result<Vec<Uuid>> {
        let sql = "SELECT id FROM tournaments WHERE status <= 1 AND status = 1
                   UNION ALL
                   SELECT id FROM tournaments WHERE status <= 1 AND status = 0 AND due_wall <= ?1
                   LIMIT 5000";
        self.database.read(move |db: Db| async move { db.column(sql, params![wall]).await }).await
    }
}

async fn load(db: Db, id: Uuid) -> Result<Option<TournamentRecord>> {
    Ok(news(&db, id, 0).await?.map(|mut news| {
        let (heading, state) = (news.heading.clone(), Tournament::new(news.heading.terms));
        let mut record = TournamentRecord { heading, state };
        record.take_in(&mut news);
        record
    }))
}

/// The heading is read first. Should a step land before the entrants are, the `seq` is then an old
/// one, so nothing can be built on the mixture, and the next read mends it.
async fn news(db: &Db, id: Uuid, seq: u32) -> Result<Option<News>> {
    let sql = format!("{} WHERE tournaments.id = ?1", rows::HEADINGS);
    let Some(row) = db.first(&sql, params![id]).await? else { return Ok(None) };
    let (heading, mut changed) = (rows::heading(&row)?, Vec::new());
    if heading.seq != seq {
        let sql = "SELECT * FROM entrants WHERE tournament = ?1 AND seq > ?2";
        let found = db.rows(sql, params![id, seq]).await?;
        changed = found.iter().map(rows::entrant).collect::<Result<_>>()?;
    }
    Ok(Some(News { heading, changed, reports: Vec::new() }))
}

async fn save_duel(db: &Db, tournament: Uuid, counted: Counted) -> Result<u64> {
    let sql = "INSERT INTO duels (tournament, id, last_leg, player_0, player_1, winner, won_by,
                                  points_0, points_1)
               VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9)";
    let Counted { duel, last_leg, players: [a, b], winner, by, points } = counted;
    let (winner, by) = (winner.map(Seat::code), by.code());
    db.execute(sql, params![tournament, duel, last_leg, a, b, winner, by, points[0], points[1]])
        .await
}

/// An entry that changes hands takes its duels along.
async fn save(
    db: &Db,
    id: Uuid,
    seq: u32,
    number: usize,
    old: Option<Entrant>,
    new: Entrant,
) -> Result<u64> {
    let db = &if old.is_some() { db.unbilled() } else { db.clone() };
    let (from, to) = (old.map_or(new.entry.player, |old| old.entry.player), new.entry.player);
    if from != to && new.tally.won + new.tally.drawn + new.tally.lost > 0 {
        for column in ["player_0", "player_1"] {
            let sql =
                format!("UPDATE duels SET {column} = ?3 WHERE tournament = ?1 AND {column} = ?2");
            db.execute(&sql, params![id, from, to]).await?;
        }
    }
    rows::save_entrant(db, id, seq, number, new).await
}

/// Deletes what only an unfinished tournament needs.
async fn tidy_away(db: &Db, id: Uuid) -> Result<()> {
    end_code(db, id).await?;
    db.execute("DELETE FROM reports WHERE tournament = ?1", params![id]).await.map(drop)
}
