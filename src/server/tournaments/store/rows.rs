//! A tournament and its entrants, to and from their rows.

use uuid::Uuid;

use super::Heading;
use crate::server::database::{Db, Json, Result, Row, params};
use crate::server::matches::Coded;
use crate::server::node::{Identity, Name};
use crate::server::players::CheckedName;
use crate::server::protocol::{Format, Participation, TimeControl};
use crate::server::tournaments::rules::{Entrant, Entry, Label, Phase, Playing, Tally, Terms};
use crate::solver::Difficulty;

pub const CANCELLED: u8 = 3;

/// What [`heading`] reads. A host who has been deleted has no row.
pub const HEADINGS: &str = "
    SELECT tournaments.*, code, coalesce(name, '') AS name, guest_number,
           account IS NOT NULL AS is_account,
           (SELECT code FROM codes WHERE subject = class) AS class_code
    FROM tournaments LEFT JOIN codes ON subject = tournaments.id
                     LEFT JOIN players ON players.id = host";

pub fn status(phase: Phase) -> u8 {
    if phase.cancelled { CANCELLED } else { phase.status() as u8 }
}

pub fn heading(row: &Row) -> Result<Heading> {
    let (initial_ms, increment_ms) = (row.get("initial_ms")?, row.get("increment_ms")?);
    let difficulty = row.get::<Option<u8>>("difficulty")?;
    let terms = Terms {
        host: row.get("host")?,
        format: Format::from_code(row.get("format")?)?,
        kind: row.get("kind")?,
        difficulty: difficulty.and_then(|own| Difficulty::new(own.into()).ok()),
        clock: TimeControl { initial_ms, increment_ms },
        duration: row.get("duration_ms")?,
        meetings: row.get("meetings")?,
        seed: row.get("seed")?,
        private: !row.get::<bool>("listed")?,
        rated: row.get("rated")?,
        engines: row.get("engines")?,
        created_at: row.get("created_at")?,
        starts_at: row.get("starts_at")?,
    };
    let (name, account) = (Name::of(row)?, row.get("is_account")?);
    Ok(Heading {
        id: row.get("id")?,
        seq: row.get("seq")?,
        code: row.get("code")?,
        title: row.get("title")?,
        class: row.get("class")?,
        class_code: row.get("class_code")?,
        host: Identity::plain(terms.host, name, account),
        terms,
        phase: Phase {
            began_at: row.get("began_at")?,
            ended_at: row.get("ended_at")?,
            cancelled: row.get::<u8>("status")? == CANCELLED,
            closes_at: row.get("closes_at")?,
        },
        entrants: row.get("entrants")?,
    })
}

/// With their number.
pub fn entrant(row: &Row) -> Result<(usize, Entrant)> {
    let text = |column| row.get::<String>(column).map(Into::into);
    let label = Label {
        name: text("name")?,
        guest_number: row.get("guest_number")?,
        skeleton: text("skeleton")?,
    };
    let (account, engine) = (row.get("account")?, row.get("engine")?);
    let playing = Option::zip(row.get("duel")?, row.get("leg")?);
    let entrant = Entrant {
        entry: Entry { player: row.get("player")?, label, account, engine },
        state: Participation::from_code(row.get("state")?)?,
        banned: row.get("banned")?,
        exam: row.get("exam")?,
        tally: Tally {
            drawn: row.get("drawn")?,
            points: row.get("points")?,
            won: row.get("won")?,
            lost: row.get("lost")?,
            legs_played: row.get("legs_played")?,
            legs_won: row.get("legs_won")?,
            has_moved: row.get("has_moved")?,
            thrown: row.get("thrown")?,
            thought: row.get("thought_ms")?,
        },
        playing: playing.map(|(duel, leg)| Playing { duel, leg }),
        free_at: row.get("free_at")?,
        last_opponent: row.get::<Option<u32>>("last_opponent")?.map(|number| number as usize),
        met: row.get("met")?,
        took: row.get::<Json<_>>("took")?.0,
    };
    Ok((row.get::<u32>("number")? as usize, entrant))
}

pub async fn save_entrant(
    db: &Db,
    id: Uuid,
    seq: u32,
    number: usize,
    entrant: Entrant,
) -> Result<u64> {
    let sql = "
        INSERT INTO entrants (tournament, number, seq, player, name, guest_number, skeleton, account,
                              engine, state, points, won, lost, legs_won, thrown, thought_ms, duel,
                              leg, free_at, last_opponent, met, banned, legs_played, has_moved, took,
                              exam, drawn)
        VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15, ?16, ?17, ?18, ?19,
                ?20, ?21, ?22, ?23, ?24, ?25, ?26, ?27)
        ON CONFLICT (tournament, number) DO UPDATE
        SET seq = ?3, player = ?4, name = ?5, guest_number = ?6, skeleton = ?7, account = ?8,
            engine = ?9, state = ?10, points = ?11, won = ?12, lost = ?13, legs_won = ?14,
            thrown = ?15, thought_ms = ?16, duel = ?17, leg = ?18, free_at = ?19,
            last_opponent = ?20, met = ?21, banned = ?22, legs_played = ?23, has_moved = ?24,
            took = ?25, exam = ?26, drawn = ?27";
    let Entrant { entry, state, banned, exam, tally, playing, free_at, last_opponent, met, took } =
        entrant;
    let Entry { player, label, account, engine } = entry;
    #[rustfmt::skip]
    let row = params![
        id, number as u32, seq, player, &*label.name, label.guest_number, &*label.skeleton, account,
        engine, state.code(), tally.points, tally.won, tally.lost, tally.legs_won, tally.thrown,
        tally.thought, playing.map(|own| own.duel), playing.map(|own| own.leg), free_at,
        last_opponent.map(|number| number as u32), met, banned, tally.legs_played,
        tally.has_moved, Json(took), exam, tally.drawn,
    ];
    db.execute(sql, row).await
}

impl From<CheckedName> for Label {
    fn from(CheckedName { name, skeleton }: CheckedName) -> Self {
        Self { name: name.into(), guest_number: None, skeleton: skeleton.into() }
    }
}
