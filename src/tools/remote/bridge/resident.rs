//! An engine that stays on a server. Its desk follows the inbox, and opens a table for each match
//! that wants it. One more table always waits in the lobby.

use std::cell::RefCell;
use std::collections::HashSet;
use std::time::Duration;

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use serde_json::json;
use tokio::sync::{Notify, mpsc};
use tokio::time::{sleep, timeout};

use super::conversation::Conversation;
use super::desk::Desk;
use super::match_copy::MatchCopy;
use super::play::{self, Manner};
use super::table::Table;
use super::{Bridge, Halt, Invitation};
use crate::tools::remote::incoming::Item;

/// More than a class needs, and a fifth of the sockets that a server allows one address.
const MOST_TABLES: usize = 100;
/// How long a table waits for a move in an untimed match. The inbox calls it back after that.
const IDLE: Duration = Duration::from_secs(300);
/// How long it stays after the end, to be seen to be there for a rematch.
const LINGER: Duration = Duration::from_secs(60);

struct Resident<'a> {
    bridge: &'a Bridge<'a>,
    invitation: &'a Invitation,
    /// The matches that have a table.
    attended: RefCell<HashSet<String>>,
    /// Sends away the tables that are only waiting.
    crowded: Notify,
}

/// Holds a match for one table, until it is dropped.
struct Claim<'a>(&'a Resident<'a>, String);

/// A match for a table to play, with the table if it has one.
type Call<'a> = (Claim<'a>, Option<Table<'a>>);
type Calls<'a> = mpsc::Sender<Call<'a>>;

pub(super) async fn reside(
    bridge: &Bridge<'_>,
    desk: Conversation<'_>,
    invitation: &Invitation,
) -> Result<(), Halt> {
    let (attended, crowded) = Default::default();
    let resident = &Resident { bridge, invitation, attended, crowded };
    let (model, (calls, mut called)) = (desk.sibling(), mpsc::channel::<Call>(1));
    let tables = async {
        let mut tables = FuturesUnordered::new();
        loop {
            tokio::select! {
                Some((claim, table)) = called.recv() => {
                    let table = table.unwrap_or_else(|| Table::new(bridge, model.sibling()));
                    tables.push(resident.attend(table, claim));
                }
                Some(()) = tables.next() => {}
                else => return,
            }
        }
    };
    let closed = async |work: Result<(), Halt>| work.inspect_err(|_| bridge.closing.cancel());
    let (model, desk_calls) = (&model, calls.clone());
    let inviting = async move { closed(resident.keep_inviting(model, &calls).await).await };
    let answering = async move {
        let mut desk = Desk::new(desk, (!invitation.private).then_some(invitation.kind));
        let kept =
            bridge.closing.run_until_cancelled(resident.keep_desk(&mut desk, &desk_calls)).await;
        let kept = closed(kept.unwrap_or(Ok(()))).await;
        desk.close().await;
        kept
    };
    let ((), invited, answered) = tokio::join!(tables, inviting, answering);
    invited.and(answered)
}

impl<'a> Resident<'a> {
    fn claim(&'a self, id: &str) -> Option<Claim<'a>> {
        self.attended.borrow_mut().insert(id.into()).then(|| Claim(self, id.into()))
    }

    /// Whether there is a table to spare. If not, there may be one soon.
    fn has_room(&self) -> bool {
        let has_room = self.attended.borrow().len() < MOST_TABLES;
        if !has_room {
            self.crowded.notify_waiters();
        }
        has_room
    }

    /// Opens a match, and another as soon as someone sits down at it.
    async fn keep_inviting(
        &'a self,
        model: &Conversation<'a>,
        calls: &Calls<'a>,
    ) -> Result<(), Halt> {
        loop {
            let mut table = Table::new(self.bridge, model.sibling());
            match self.bridge.closing.run_until_cancelled(self.invite(&mut table)).await {
                Some(Ok(Some(claim))) => drop(calls.send((claim, Some(table))).await),
                Some(Ok(None)) => table.conversation.close().await,
                ended => {
                    table.leave().await;
                    return ended.transpose().map(drop);
                }
            }
        }
    }

    async fn invite(&'a self, table: &mut Table<'a>) -> Result<Option<Claim<'a>>, Halt> {
        while !self.has_room() {
            sleep(Duration::from_secs(1)).await;
        }
        table.sit(&self.invitation.request()).await?;
        let copy = table.copy.as_mut().expect("a match is in hand");
        let Some(claim) = self.claim(&copy.id) else { return Ok(None) };
        self.bridge.tell_beginning(copy);
        self.bridge.note("waiting for an opponent, who can use that link".into());
        while copy.is_waiting() {
            tokio::select! {
                heard = play::hear(copy, &mut table.conversation) => heard?,
                fault = self.bridge.thinker.misbehaves() => return Err(fault.into()),
            }
        }
        Ok(Some(claim))
    }

    /// True if the item needs nothing more.
    async fn answer(&'a self, item: &Item, desk: &mut Desk<'_>, calls: &Calls<'a>) -> bool {
        let is_ours = item.game.kind == self.invitation.kind.name() && !item.rated;
        let call = async || match self.has_room().then(|| self.claim(&item.match_id)).flatten() {
            Some(claim) => calls.send((claim, None)).await.is_ok(),
            None => false,
        };
        match item.kind.as_str() {
            _ if item.tournament.is_some() => true,
            // It is looked at again, in case that table leaves first.
            _ if self.attended.borrow().contains(&item.match_id) => false,
            "challenge" if !is_ours => {
                desk.tell(json!({"type": "decline", "match": item.match_id})).await
            }
            "challenge" | "started" | "your_turn" | "rematch" if is_ours => call().await,
            // A table tells the result, and only then is it dismissed.
            "ended" if self.bridge.has_begun(&item.match_id) => {
                call().await;
                false
            }
            "ended" | "chat" => desk.tell(json!({"type": "dismiss", "id": item.id})).await,
            _ => true,
        }
    }

    async fn keep_desk(&'a self, desk: &mut Desk<'_>, calls: &Calls<'a>) -> Result<(), Halt> {
        // The items that have been dealt with, and may still be in the inbox.
        let mut done = HashSet::new();
        loop {
            let items = desk.items().await?;
            done.retain(|id| items.iter().any(|item| item.id == *id));
            for item in items.iter().rev() {
                if !done.contains(&item.id) && self.answer(item, desk, calls).await {
                    done.insert(item.id.clone());
                }
            }
        }
    }

    /// What goes wrong at one table is no reason to close the others.
    async fn attend(&'a self, mut table: Table<'a>, claim: Claim<'a>) {
        let id = claim.1.clone();
        let played = self.bridge.closing.run_until_cancelled(self.play_on(&mut table, claim)).await;
        if let Some(Err(halt)) = &played {
            self.bridge.forget(&id);
            self.bridge.note(format!("{}: {halt:#}", self.bridge.settings.server.link_to(&id)));
        }
        if played.is_none() {
            table.resign().await;
        }
        table.conversation.close().await;
    }

    /// Plays a match and those that follow from it, until there is nothing to do but wait.
    async fn play_on(&'a self, table: &mut Table<'a>, mut claim: Claim<'a>) -> Result<(), Halt> {
        if table.copy.is_none() {
            table.sit(&play::join(&claim.1)).await?;
        }
        loop {
            // The token may also be a person's.
            let Some(copy) = table.copy.as_mut().filter(|copy| copy.is_engines) else {
                table.copy = None;
                return Ok(());
            };
            if copy.result.is_none() {
                self.bridge.tell_beginning(copy);
            }
            table.play(Manner::HOST).await?;
            let (copy, conversation) =
                (table.copy.as_mut().expect("it is in hand"), &mut table.conversation);
            let next = if copy.result.is_none() {
                let ply = copy.ply;
                let is_due = |copy: &MatchCopy| copy.ply != ply || copy.result.is_some();
                match self.at_leisure(IDLE, play::until(copy, conversation, is_due)).await {
                    Some(heard) => heard?,
                    None => return Ok(()),
                }
                continue;
            } else if let Some(leg) = play::second_leg(copy, conversation).await? {
                Some(leg)
            } else {
                self.at_leisure(LINGER, play::rematch(copy, conversation))
                    .await
                    .transpose()?
                    .flatten()
            };
            let Some(next) = next.and_then(|id| self.claim(&id)) else { return Ok(()) };
            claim = next;
            table.move_to(&claim.1).await?;
        }
    }

    /// Gives up a wait after a while, or when its table is needed.
    async fn at_leisure<T>(&self, most: Duration, wait: impl Future<Output = T>) -> Option<T> {
        tokio::select! {
            done = wait => Some(done),
            _ = timeout(most, self.crowded.notified()) => None,
        }
    }
}

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        self.0.attended.borrow_mut().remove(&self.1);
    }
}
