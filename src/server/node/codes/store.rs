//! Codes, short enough to read off a wall, each of which stands for an id while it lasts.

use rand::seq::IndexedRandom;
use uuid::Uuid;

use crate::server::database::{Database, Db, Error, Result, params};

/// Even with half of all codes in use, this many draws all but never fail.
const DRAWS: usize = 30;

/// No vowels, so that no code is a word, and nothing that looks like something else.
const SIGNS: &[u8] = b"BCDFGHJKMNPQRSTVWXZ234679";
const LETTERS: usize = 19;

/// The longer that a code lasts and the more that it opens, the more of them there are.
#[derive(Clone, Copy)]
pub enum Shape {
    Tournament,
    Class,
    Pupil,
}

impl Shape {
    pub fn of(code: &str) -> Self {
        match code.len() {
            8 => Self::Pupil,
            _ if code.starts_with(char::is_numeric) => Self::Tournament,
            _ => Self::Class,
        }
    }

    fn draw(self) -> String {
        let length = match self {
            // A leading zero would be dropped by whoever takes it for a number.
            Self::Tournament => return rand::random_range(100_000..1_000_000).to_string(),
            Self::Class => 6,
            Self::Pupil => 8,
        };
        let signs = |place| if place == 0 { &SIGNS[..LETTERS] } else { SIGNS };
        (0..length)
            .flat_map(|place| signs(place).choose(&mut rand::rng()))
            .map(|&own| char::from(own))
            .collect()
    }
}

pub async fn subject_of(database: &Database, code: String) -> Result<Option<Uuid>> {
    let sql = "SELECT subject FROM codes WHERE code = ?1";
    Ok(database.read(move |db: Db| async move { db.column(sql, params![code]).await }).await?.pop())
}

pub async fn issue_code(db: &Db, subject: Uuid, shape: Shape) -> Result<()> {
    let sql = "INSERT INTO codes (code, subject) VALUES (?1, ?2) ON CONFLICT DO NOTHING";
    for _ in 0..DRAWS {
        if db.execute(sql, params![shape.draw(), subject]).await? == 1 {
            return Ok(());
        }
    }
    Err(Error::Unusable("no code is free".into()))
}

pub async fn end_code(db: &Db, subject: Uuid) -> Result<()> {
    db.execute("DELETE FROM codes WHERE subject = ?1", params![subject]).await.map(drop)
}
