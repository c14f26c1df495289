//! Following an inbox's first page.

use std::sync::Arc;
use std::time::Duration;

use uuid::Uuid;

use super::Inbox;
use super::items::{items_of, your_turn};
use super::store::{Entry, InboxCursor, InboxStore};
use crate::rules::Seat;
use crate::server::database;
use crate::server::matches::{Record, TurnWatcher};
use crate::server::node::{Client, Source, View};
use crate::server::protocol::{InboxItem, InboxPage, ItemKind, Message, Problem};

pub struct Contents {
    pub page: InboxPage,
    /// The matches in play that it covers, each with the number of moves that it knows of.
    plies: Vec<(Uuid, u32)>,
}

impl InboxStore {
    pub async fn page(&self, player: Uuid, from: InboxCursor) -> database::Result<Contents> {
        let (entries, next) = self.inbox(player, from).await?;
        let mut items = Vec::from_iter(entries.iter().flat_map(|entry| items_of(player, entry)));
        items.shrink_to_fit();
        let in_play = entries.iter().filter(|entry| entry.in_play.is_some());
        let plies = in_play.map(|Entry { record, .. }| (record.id, record.state.ply())).collect();
        Ok(Contents { page: InboxPage { items, next: next.map(|next| next.to_string()) }, plies })
    }
}

impl Source for InboxStore {
    type View = Contents;

    async fn read(&self, player: Uuid, _: Option<Arc<Contents>>) -> Result<Arc<Contents>, Problem> {
        Ok(self.page(player, InboxCursor::START).await?.into())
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
        self.plies.iter().map(|own| own.0)
    }

    /// `turn` is the item that the match now has, if it is the player's turn.
    fn after_move(
        &self,
        (id, ply): (Uuid, u32),
        turn: Option<InboxItem>,
        has_moved: bool,
    ) -> Option<Self> {
        let place = self.plies.iter().position(|own| own.0 == id && own.1 < ply)?;
        let (mut page, mut plies) = (self.page.clone(), self.plies.clone());
        plies[place].1 = ply;
        let is_past = |kind| kind == ItemKind::YourTurn || (kind == ItemKind::Started && has_moved);
        page.items.retain(|item| item.match_id != id || !is_past(item.kind));
        for item in page.items.iter_mut().filter(|own| own.match_id == id) {
            if let (ItemKind::Started, Some(turn)) = (item.kind, &turn) {
                item.at = turn.at;
            }
        }
        let is_before = |item: &InboxItem| {
            item.match_id > id || (item.match_id == id && item.kind == ItemKind::Started)
        };
        let at = page.items.partition_point(is_before);
        page.items.splice(at..at, turn);
        Some(Self { page, plies })
    }
}

impl TurnWatcher for Inbox {
    fn turn_passed(&self, record: &Record) {
        let Record { id, state, .. } = record;
        for (seat, player) in Seat::BOTH.into_iter().zip(state.players()) {
            let Some(player) = player.filter(|&own| self.feed.is_followed(own)) else { continue };
            let turn = (state.turn() == Some(seat)).then(|| your_turn(player, record));
            let (head, has_moved) = ((*id, state.ply()), !state.awaits_first_move(seat));
            self.feed.amend(player, move |inbox| inbox.after_move(head, turn, has_moved));
        }
    }

    fn left_on_turn(&self, client: &Client) {
        client.look_again(Some(Contents::NAME));
    }
}
