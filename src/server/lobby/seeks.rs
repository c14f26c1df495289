//! `seek`: the store pairs seekers, and each node passes the news to its own.
//!
//! Nodes take turns at pairing, under one lock. A node gathers its new seeks while it waits, pairs
//! them in memory with each other and with the stored ones, and stores only the matches and the
//! seeks that are left.

use std::collections::HashMap;
use std::iter::zip;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use tokio::sync::{Mutex, MutexGuard, mpsc, oneshot};
use uuid::Uuid;

use super::SeekStore;
use super::store::{NewSeek, Pairing, SEEKS, SeekRow};
use crate::server::database;
use crate::server::database::{new_id, on_behalf_of, with_timeout};
use crate::server::matches::{
    PairingTerms, Plan, check_may_play_rated, difficulty, duel, make, time_control,
};
use crate::server::node::{Caller, Client, Node, Reply, Split};
use crate::server::protocol::{Message, Problem, Seek};

/// Seeks in one transaction, during which no other node can pair.
const MAX_BATCH: usize = 128;
const QUEUE: usize = 4_096;
/// The subject of presence by which a node that has seeks keeps its lease.
const SEEKING: Uuid = Uuid::from_u128(2);

pub struct Seeks {
    node: Arc<Node>,
    pub store: SeekStore,
    queue: mpsc::Sender<Asked>,
    /// Held across the store's work, so that it is never compared with older rows.
    open: Mutex<Open>,
    /// Whether this node has, or may have, rows in the store.
    active: AtomicBool,
    /// Whether a seek that was reported as failed may yet be stored.
    in_doubt: AtomicBool,
}

/// This node's seekers, by ticket.
type Open = HashMap<Uuid, Seeker>;

struct Seeker {
    client: Arc<Client>,
    player: Uuid,
    terms: PairingTerms,
    /// Whether this socket itself ended or replaced the seek, and so need not be told.
    withdrawn: bool,
}

/// A seek that has yet to be stored.
struct Asked {
    seeker: Seeker,
    reply: Reply,
    /// Dropping it lets the socket go on to its next request.
    _turn: oneshot::Sender<()>,
}

impl Seeks {
    pub fn start(node: &Arc<Node>, store: SeekStore) -> Arc<Self> {
        let (open, active, in_doubt) = Default::default();
        let (queue, asked) = mpsc::channel(QUEUE);
        let seeks = Arc::new(Self { node: node.clone(), store, queue, open, active, in_doubt });
        node.on_change(SEEKS, &seeks, async |seeks, _| seeks.settle().await);
        node.tasks.until_stopped(seeks.clone().answer_in_batches(asked));
        seeks
    }

    fn is_active(&self) -> bool {
        self.active.load(Relaxed)
    }

    /// A node's seeks count only while it holds a lease.
    fn set_active(&self, active: bool) {
        self.active.store(active, Relaxed);
        self.node.presence.set(SEEKING, active.then_some(()));
    }

    pub fn note_departure(&self) {
        if self.is_active() {
            self.node.database.changes.publish_here(SEEKS, Uuid::nil());
        }
    }

    async fn lock(&self) -> database::Result<MutexGuard<'_, Open>> {
        with_timeout(async { Ok(self.open.lock().await) }).await
    }

    pub async fn seek(&self, who: Caller, request: Seek, reply: Reply) {
        let terms = match terms(&who, request) {
            Ok(terms) => terms,
            Err(problem) => return reply.with(Err(problem)),
        };
        let seeker =
            Seeker { client: reply.client.clone(), player: who.id(), terms, withdrawn: false };
        let (_turn, answered) = oneshot::channel();
        // With the queue full, the reply is dropped and so says `unavailable`.
        let _ = self.queue.try_send(Asked { seeker, reply, _turn });
        let _ = answered.await;
    }

    /// The seeks that come during one transaction share the next.
    async fn answer_in_batches(self: Arc<Self>, mut queue: mpsc::Receiver<Asked>) {
        let mut batch = Vec::new();
        while queue.recv_many(&mut batch, MAX_BATCH).await > 0 {
            if let Err(cause) = self.answer(&mut batch).await {
                tracing::debug!(%cause, "seeks cannot be stored");
                // Those behind them would only wait as long again.
                batch.clear();
                while queue.try_recv().is_ok() {}
            }
        }
    }

    async fn answer(&self, batch: &mut Vec<Asked>) -> database::Result<()> {
        let mut open = self.lock().await?;
        if self.in_doubt.load(Relaxed) || open.values().any(|seeker| seeker.client.is_gone()) {
            self.reconcile(&mut open).await?;
        }
        batch.retain(|asked| !asked.seeker.client.is_gone());
        let seeks = Vec::from_iter(batch.iter().map(|asked| asked.seeker.seek(new_id(), false)));
        let bill = Split::among(batch.iter().map(|asked| asked.seeker.client.payer.clone()));
        let paired = on_behalf_of(bill, self.place(seeks.clone())).await?;
        // The lock is still held, so `paired` cannot overtake `seeking`.
        for (NewSeek { ticket, .. }, Asked { seeker, reply, .. }) in zip(seeks, batch.drain(..)) {
            withdraw(&mut open, &seeker.client);
            reply.with(Ok(Message::Seeking));
            match paired.get(&ticket) {
                Some(&id) => seeker.client.tell(&Message::Paired { id }),
                None => drop(open.insert(ticket, seeker)),
            }
        }
        Ok(())
    }

    pub async fn unseek(&self, client: &Arc<Client>, who: Caller) -> Result<Message, Problem> {
        let mut open = self.lock().await?;
        self.store.unseek(who.id()).await?;
        withdraw(&mut open, client);

        // If the seek was taken first, its `paired` goes out before this reply.
        self.reconcile(&mut open).await?;
        Ok(Message::SeekEnded)
    }

    /// Returns the match of each ticket that was paired.
    async fn place(&self, seeks: Vec<NewSeek>) -> database::Result<HashMap<Uuid, Uuid>> {
        let now = self.node.clock.fresh().await?;
        let pair = move |players, terms| {
            make(Plan::Seek { players, terms }, now).expect("dealt moves are legal")
        };
        self.set_active(true);

        let pairings = self.store.seek(seeks, pair).await;
        if pairings.is_err() {
            self.in_doubt.store(true, Relaxed);
            self.node.database.changes.publish_here(SEEKS, Uuid::nil());
        }
        Ok(pairings?
            .into_iter()
            .flat_map(|Pairing { id, tickets }| tickets.map(|ticket| (ticket, id)))
            .collect())
    }

    /// Passes on pairings, and deletes the seeks of closed sockets.
    pub async fn settle(&self) -> database::Result<()> {
        if !self.is_active() {
            return Ok(());
        }
        let mut open = self.lock().await?;
        self.reconcile(&mut open).await
    }

    async fn reconcile(&self, open: &mut Open) -> database::Result<()> {
        if self.in_doubt.load(Relaxed) {
            self.node.database.settle().await?;
        }
        let (mut kept, mut spent) = (Open::new(), Vec::new());
        for SeekRow { ticket, paired } in self.store.own_seeks().await? {
            match (open.remove(&ticket).filter(|seeker| !seeker.client.is_gone()), paired) {
                (Some(seeker), None) => drop(kept.insert(ticket, seeker)),
                (Some(seeker), Some(id)) => {
                    seeker.client.tell(&Message::Paired { id });
                    spent.push(ticket);
                }
                (None, _) => spent.push(ticket),
            }
        }
        // What is left has no row: another of the player's sockets ended or replaced it.
        for seeker in std::mem::replace(open, kept).into_values().filter(|s| !s.withdrawn) {
            seeker.client.tell(&Message::SeekEnded);
        }
        if !spent.is_empty() {
            self.store.end_seeks(spent).await?;
        }
        self.in_doubt.store(false, Relaxed);
        self.set_active(!open.is_empty());
        Ok(())
    }

    /// Two seekers miss each other when one comes while the other's node has no lease, or a block.
    pub async fn pair_stragglers(&self) -> database::Result<()> {
        if !self.is_active() {
            return Ok(());
        }
        let mut open = self.lock().await?;
        // Another node may have taken this one for dead, and deleted its seeks.
        self.reconcile(&mut open).await?;
        let again = |ticket| Some(open.get(&ticket)?.seek(ticket, true));
        let seeks = Vec::from_iter(self.store.stragglers().await?.into_iter().filter_map(again));
        if !seeks.is_empty() {
            for (ticket, id) in self.place(seeks).await? {
                open.remove(&ticket).inspect(|seeker| seeker.client.tell(&Message::Paired { id }));
            }
        }
        Ok(())
    }
}

impl Seeker {
    fn seek(&self, ticket: Uuid, again: bool) -> NewSeek {
        NewSeek { ticket, player: self.player, terms: self.terms, again }
    }
}

fn withdraw(open: &mut Open, client: &Arc<Client>) {
    let own = open.values_mut().filter(|seeker| Arc::ptr_eq(&seeker.client, client));
    own.for_each(|seeker| seeker.withdrawn = true);
}

fn terms(who: &Caller, request: Seek) -> Result<PairingTerms, Problem> {
    let (kind, clock) = (request.game.dealt()?, time_control(request.clock)?);
    let terms = PairingTerms {
        kind,
        difficulty: difficulty(request.difficulty)?,
        clock,
        rated: request.rated.unwrap_or(false),
        engine: who.engine,
        duel: duel(request.duel, clock)?,
    };
    if terms.rated {
        check_may_play_rated(who)?;
    }
    Ok(terms)
}
