//! Following an inbox's first page.

use std::sync::Arc;
use std::time::Duration;

use uuid::Uuid;

use super::Inbox;
use super::items::items_of;
use super::notices::KINDS;
use super::store::{Entry, InboxCursor, InboxStore, MATCHES_PER_PAGE, Notice};
use crate::server::database;
use crate::server::matches::{Mail, Record, Watcher};
use crate::server::node::{Amendment, Audience, Client, Source, View};
use crate::server::protocol::{InboxItem, InboxPage, ItemKind, Message, Problem, Status};

pub struct Contents {
    pub page: InboxPage,
    /// The matches in play that it covers.
    in_play: Vec<InPlay>,
}

#[derive(Clone, Copy)]
struct InPlay {
    id: Uuid,
    /// The items are at least this new.
    seq: u32,
    dismissed: Option<i64>,
}

impl InboxStore {
    pub async fn page(&self, player: Uuid, from: InboxCursor) -> database::Result<Contents> {
        let (entries, next) = self.inbox(player, from).await?;
        let items = |own: &Entry| items_of(player, &own.record, &own.notices, own.in_play, true);
        let mut items = Vec::from_iter(entries.iter().flat_map(items));
        items.shrink_to_fit();
        let in_play = entries.iter().filter_map(|Entry { record, in_play, .. }| {
            Some(InPlay { id: record.id, seq: record.state.seq, dismissed: (*in_play)? })
        });
        let page = InboxPage { items, next: next.map(|next| next.to_string()) };
        Ok(Contents { page, in_play: in_play.collect() })
    }
}

impl Source for InboxStore {
    type View = Contents;

    async fn read(&self, player: Uuid, _: Option<Arc<Contents>>) -> Result<Arc<Contents>, Problem> {
        let contents = self.page(player, InboxCursor::START).await?;
        // The read may be for a new follower, who has a use for their turns.
        contents.in_play().for_each(|id| self.in_memory.deliver(id, Mail::Show(player, 0)));
        Ok(contents.into())
    }

    /// A move is told of only once its match's followers have it.
    fn may_be_behind(&self) -> bool {
        true
    }
}

impl View for Contents {
    /// Whether to leave out the turns in matches that the socket follows.
    type Options = bool;
    /// Those matches.
    type Cut = Vec<Uuid>;

    const NAME: &'static str = "inbox";
    const PACE: Duration = Duration::ZERO;

    fn cut(&self, client: &Client, &is_quiet: &bool, is_news: bool) -> Result<Vec<Uuid>, Problem> {
        let turns = self
            .page
            .items
            .iter()
            .filter(|item| is_quiet && is_news && item.kind == ItemKind::YourTurn);
        Ok(turns.map(|item| item.match_id).filter(|&id| client.follows(id)).collect())
    }

    fn whole(&self, followed: &Vec<Uuid>) -> Message {
        let mut page = self.page.clone();
        page.items
            .retain(|item| item.kind != ItemKind::YourTurn || !followed.contains(&item.match_id));
        Message::Inbox(page)
    }
}

impl Contents {
    pub fn opponents(&self) -> impl Iterator<Item = Uuid> {
        self.page.items.iter().filter_map(|item| item.opponent.as_ref()?.id)
    }

    pub fn in_play(&self) -> impl Iterator<Item = Uuid> {
        self.in_play.iter().map(|own| own.id)
    }

    pub fn without_start(&self, _: &Audience<bool, Vec<Uuid>>, id: &Uuid) -> Amendment<Self> {
        let mut new = Self { page: self.page.clone(), in_play: self.in_play.clone() };
        let Some(own) = new.in_play.iter_mut().find(|own| own.id == *id) else {
            return Amendment::Unknown;
        };
        own.dismissed.get_or_insert(0);
        new.page.items.retain(|item| (item.match_id, item.kind) != (*id, ItemKind::Started));
        Amendment::News(new)
    }

    /// Brings one match's items up to date.
    fn amended(&self, audience: &Audience<bool, Vec<Uuid>>, record: &Record) -> Amendment<Self> {
        let (Record { id, state, .. }, InboxPage { items, next }) = (record, &self.page);
        let known = self.in_play.iter().find(|own| own.id == *id);
        let is_playing = state.status() == Status::Playing;
        let comes_or_goes = known.is_some() != is_playing;
        if known.is_some_and(|own| own.seq > state.seq) {
            return Amendment::None;
        } else if comes_or_goes
            && (next.is_some() || self.in_play.len() >= MATCHES_PER_PAGE as usize)
        {
            // The end of the page may shift, but not for a move in a match that is beyond it.
            let is_beyond = is_playing && next.is_some() && self.in_play().all(|own| own > *id);
            return if is_beyond && state.both_have_moved() {
                Amendment::None
            } else {
                Amendment::Unknown
            };
        }
        let place = items.partition_point(|item| item.match_id > *id)
            ..items.partition_point(|item| item.match_id >= *id);
        let stored = items[place.clone()].iter().filter(|item| KINDS.contains(&item.kind));
        let notices = Vec::from_iter(stored.map(|item| Notice { kind: item.kind, at: item.at }));
        let dismissed = known.and_then(|own| own.dismissed);
        let with_turn = is_playing && !sees_turns_anyway(audience, *id);
        let own =
            items_of(audience.key(), record, &notices, is_playing.then_some(dismissed), with_turn);
        let is_same = own == items[place.clone()];
        if is_same && !comes_or_goes {
            return Amendment::None;
        }
        let others = self.in_play.iter().copied().filter(|own| own.id != *id);
        let entry = is_playing.then_some(InPlay { id: *id, seq: state.seq, dismissed });
        let mut all: Vec<InboxItem> = Vec::with_capacity(items.len() - place.len() + own.len());
        all.extend(
            items[..place.start]
                .iter()
                .cloned()
                .chain(own)
                .chain(items[place.end..].iter().cloned()),
        );
        let mut in_play = Vec::from_iter(others.chain(entry));
        in_play.shrink_to_fit();
        let new = Self { page: InboxPage { items: all, next: next.clone() }, in_play };
        if is_same { Amendment::Unseen(new) } else { Amendment::News(new) }
    }
}

impl Watcher for Inbox {
    fn wants(&self, player: Uuid) -> bool {
        self.feed.is_followed(player)
    }

    fn see(&self, record: &Record) -> bool {
        let players = record.state.players().into_iter().flatten();
        players.clone().for_each(|player| self.feed.amend(player, record, Contents::amended));
        let is_sure = |player| {
            self.feed.holds_for_all(player, |audience| sees_turns_anyway(audience, record.id))
        };
        record.state.turn().is_some() && !{ players }.all(is_sure)
    }
}

/// Whether every follower's cut would leave this match's turns out.
fn sees_turns_anyway(audience: &Audience<bool, Vec<Uuid>>, id: Uuid) -> bool {
    audience.all(|client, &is_quiet| is_quiet && client.follows(id))
}
