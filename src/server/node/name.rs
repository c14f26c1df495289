//! What a player is called. A name that the server makes up is stored as a fact and not as English,
//! so that each reader can have it in their own language.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::catalogue::{Sentence, say};
use crate::server::database::{Result, Row};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Name {
    Chosen(Arc<str>),
    /// A guest who gave none, with a number to be told from others by.
    Guest(u32),
    Deleted,
    /// In a tournament, an entrant who has been taken off its standings.
    Removed,
    /// For those outside a class, one of its pupils, with their number in a tournament.
    Pupil(Option<u32>),
}

impl Name {
    pub fn new_guest() -> Self {
        Self::Guest(rand::random_range(1_000..10_000))
    }

    pub fn english(&self) -> Arc<str> {
        match (self, self.stock()) {
            (Self::Chosen(name), _) => name.clone(),
            (_, stock) => stock.iter().map(Sentence::to_string).collect::<String>().into(),
        }
    }

    /// The name as a sentence, if the server made it up.
    pub fn stock(&self) -> Option<Sentence> {
        match self {
            Self::Chosen(_) => None,
            // As text, since a number would be given thousands marks.
            Self::Guest(number) => Some(say!("name.guest", number = number.to_string())),
            Self::Deleted => Some(say!("name.deleted")),
            Self::Removed => Some(say!("name.removed")),
            Self::Pupil(Some(number)) => Some(say!("name.pupil_number", number = number + 1)),
            Self::Pupil(None) => Some(say!("name.pupil")),
        }
    }

    /// For `name` and `guest_number`.
    pub fn columns(&self) -> (&str, Option<u32>) {
        match self {
            Self::Chosen(name) => (name, None),
            Self::Guest(number) => ("", Some(*number)),
            Self::Deleted | Self::Removed | Self::Pupil(_) => ("", None),
        }
    }

    pub fn from_columns(name: Arc<str>, guest_number: Option<u32>) -> Self {
        match guest_number {
            _ if !name.is_empty() => Self::Chosen(name),
            Some(number) => Self::Guest(number),
            None => Self::Deleted,
        }
    }

    pub fn of(row: &Row) -> Result<Self> {
        Ok(Self::from_columns(row.get::<String>("name")?.into(), row.get("guest_number")?))
    }
}
