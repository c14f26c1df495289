//! Who a socket is, with all that it checks without a read.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use sha2::{Digest, Sha256};
use uuid::Uuid;

use super::Name;
use super::budget::User;
use crate::server::protocol::Player;

/// Who said `hello` on a socket.
#[derive(Clone)]
pub struct Caller {
    pub identity: Identity,
    pub blocks: Blocks,
    pub classes: OwnClasses,
    pub token: Token,
    pub engine: bool,
}

impl Caller {
    pub fn new(Bearer { identity, blocks, classes }: Bearer, token: Token, engine: bool) -> Self {
        Self { identity, blocks, classes, token, engine }
    }

    pub fn id(&self) -> Uuid {
        self.identity.id
    }

    pub fn user(&self) -> User {
        let is_known = self.identity.account || !self.classes.0.is_empty();
        if is_known { User::Known(self.id()) } else { User::Guest(self.id()) }
    }
}

/// Whoever holds a token, with what their socket checks without a read.
pub struct Bearer {
    pub identity: Identity,
    pub blocks: Blocks,
    pub classes: OwnClasses,
}

/// Proof of being a player. Only a digest of the secret is stored.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Token {
    pub player: Uuid,
    secret: [u8; 24],
}

impl Token {
    pub fn issue(player: Uuid) -> Self {
        Self { player, secret: rand::random() }
    }

    pub fn digest(&self) -> Vec<u8> {
        Sha256::digest(self.secret).to_vec()
    }
}

impl fmt::Display for Token {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", self.player.simple(), hex::encode(self.secret))
    }
}

impl FromStr for Token {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let (player, rest) = text.split_at_checked(32).ok_or(())?;
        let mut secret = [0; 24];
        hex::decode_to_slice(rest, &mut secret).map_err(drop)?;
        Ok(Self { player: player.parse().map_err(drop)?, secret })
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Identity {
    pub id: Uuid,
    pub name: Name,
    pub account: bool,
    pub banned: bool,
    pub muted: bool,
    pub moderator: bool,
    /// Whether a moderator has removed their name, and they have yet to choose another.
    pub name_removed: bool,
}

impl Identity {
    /// One that no moderator has touched.
    pub fn plain(id: Uuid, name: Name, account: bool) -> Self {
        let (banned, muted, moderator, name_removed) = Default::default();
        Self { id, name, account, banned, muted, moderator, name_removed }
    }

    pub fn shown(&self) -> Player {
        let Self { id, ref name, account, .. } = *self;
        Player { id, name: name.english(), stock_name: name.stock(), account }
    }

    /// Banned or deleted.
    pub fn is_gone(&self) -> bool {
        self.banned || self.name == Name::Deleted
    }

    /// Whether their lines of chat are withdrawn.
    pub fn is_silenced(&self) -> bool {
        self.muted || self.is_gone()
    }
}

/// The blocks that concern one player. Most have none, and then it holds no memory.
#[derive(Clone, Default, PartialEq)]
pub struct Blocks(Option<Arc<Lists>>);

#[derive(PartialEq)]
struct Lists {
    own: Vec<Uuid>,
    others: Vec<Uuid>,
}

impl Blocks {
    pub fn new(own: Vec<Uuid>, others: Vec<Uuid>) -> Self {
        Self((!own.is_empty() || !others.is_empty()).then(|| Arc::new(Lists { own, others })))
    }

    /// Those whom the player has blocked.
    pub fn own(&self) -> &[Uuid] {
        self.0.as_ref().map_or(&[], |lists| &lists.own)
    }

    /// Whether either has blocked the other.
    pub fn parts_from(&self, other: Uuid) -> bool {
        self.0
            .as_ref()
            .is_some_and(|lists| lists.own.contains(&other) || lists.others.contains(&other))
    }
}

/// The classes that a player teaches or is in. Most have none, and then it holds no memory.
#[derive(Clone, Default, PartialEq)]
pub struct OwnClasses(pub Arc<[Place]>);

#[derive(Clone, Copy, PartialEq)]
pub struct Place {
    pub class: Uuid,
    /// The one that the player acts as there.
    pub pupil: Option<Uuid>,
}

impl OwnClasses {
    /// Whether they may see all of something, which may belong to a class.
    pub fn may_see(&self, class: Option<Uuid>) -> bool {
        self.hidden(class).is_none()
    }

    /// The class, if they are outside it.
    pub fn hidden(&self, class: Option<Uuid>) -> Option<Uuid> {
        class.filter(|&class| self.0.iter().all(|own| own.class != class))
    }

    pub fn pupil_in(&self, class: Uuid) -> Option<Uuid> {
        self.0.iter().find(|own| own.class == class)?.pupil
    }
}
