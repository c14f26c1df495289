//! `seek`: the store pairs seekers, and each node passes the news to its own.

use std::collections::HashMap;
use std::iter::zip;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use tokio::sync::{Mutex, MutexGuard, Notify, mpsc, oneshot};
use uuid::Uuid;

use crate::matches::{
    Cluster, CreateLimits, Matches, Plan, check_may_play_rated, difficulty, duel, make,
    time_control,
};
use crate::node::{Bus, Caller, Client, Inboxes, Reply, ServiceClock, Topic};
use crate::protocol::{Message, Problem, Seek};
use crate::store::{self, NewSeek, Pairing, SeekRow, SeekTerms, Store, new_id, patiently};

/// Seeks in one transaction, during which no other node can pair.
const MAX_BATCH: usize = 128;
const QUEUE: usize = 4_096;

pub struct Seeks {
    store: Arc<Store>,
    clock: Arc<ServiceClock>,
    bus: Bus,
    cluster: Arc<Cluster>,
    inboxes: Arc<Inboxes>,
    limits: CreateLimits,
    queue: mpsc::Sender<Asked>,
    /// Held across the store's work, so that it is never compared with older rows.
    open: Mutex<Open>,
    /// Whether this node has, or may have, rows in the store.
    active: AtomicBool,
    /// Whether a seek that was reported as failed may yet be stored.
    in_doubt: AtomicBool,
    changed: Arc<Notify>,
}

/// This node's seekers, by ticket.
type Open = HashMap<Uuid, Seeker>;

struct Seeker {
    client: Arc<Client>,
    player: Uuid,
    terms: SeekTerms,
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
    pub fn start(matches: &Matches, limits: CreateLimits) -> Arc<Self> {
        let Matches { store, clock, bus, cluster, inboxes, tasks, .. } = matches;
        let (open, active, in_doubt) = Default::default();
        let (queue, asked) = mpsc::channel(QUEUE);
        let seeks = Arc::new(Self {
            queue,
            store: store.clone(),
            clock: clock.clone(),
            bus: bus.clone(),
            cluster: cluster.clone(),
            inboxes: inboxes.clone(),
            limits,
            open,
            active,
            in_doubt,
            changed: bus.notifier(Topic::Seeks, tasks),
        });
        tasks.every_or_when(Duration::from_secs(1), &seeks.changed, &seeks, Self::settle);
        tasks.until_stopped(seeks.clone().answer_in_batches(asked));
        seeks
    }

    fn is_active(&self) -> bool {
        self.active.load(Relaxed)
    }

    /// A node's seeks count only while it holds a lease.
    fn set_active(&self, active: bool) {
        self.active.store(active, Relaxed);
        self.cluster.keep_lease(active);
    }

    pub fn note_departure(&self) {
        if self.is_active() {
            self.changed.notify_one();
        }
    }

    async fn lock(&self) -> store::Result<MutexGuard<'_, Open>> {
        patiently(async { Ok(self.open.lock().await) }).await
    }

    pub async fn seek(self: Arc<Self>, who: Caller, request: Seek, reply: Reply) {
        let terms = match self.check(&who, request, &reply.client) {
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

    fn check(&self, who: &Caller, request: Seek, client: &Client) -> Result<SeekTerms, Problem> {
        let (kind, clock) = (request.game.dealt()?, time_control(request.clock)?);
        let terms = SeekTerms {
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
        self.limits.check(who.id(), client.address).map(|()| terms)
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

    async fn answer(&self, batch: &mut Vec<Asked>) -> store::Result<()> {
        let mut open = self.lock().await?;
        if self.in_doubt.load(Relaxed) || open.values().any(|seeker| seeker.client.is_gone()) {
            self.reconcile(&mut open).await?;
        }
        batch.retain(|asked| !asked.seeker.client.is_gone());
        let seeks = Vec::from_iter(batch.iter().map(|asked| asked.seeker.seek(new_id(), false)));
        let paired = self.place(seeks.clone()).await?;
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
        self.limits.by_address.check(client.address)?;
        let mut open = self.lock().await?;
        self.store.unseek(who.id()).await?;
        withdraw(&mut open, client);
        self.bus.publish(Topic::Seeks, &());
        // If the seek was taken first, its `paired` goes out before this reply.
        self.reconcile(&mut open).await?;
        Ok(Message::SeekEnded)
    }

    /// Returns the match of each ticket that was paired.
    async fn place(&self, seeks: Vec<NewSeek>) -> store::Result<HashMap<Uuid, Uuid>> {
        let now = self.clock.fresh().await?;
        let pair = move |players, terms| {
            make(Plan::Seek { players, terms }, now).expect("dealt moves are legal")
        };
        self.set_active(true);
        self.cluster.renew_lease_now();
        let pairings = self.store.seek(seeks, pair).await;
        self.in_doubt.fetch_or(pairings.is_err(), Relaxed);
        self.changed.notify_one();
        self.bus.publish(Topic::Seeks, &());
        let mut paired = HashMap::new();
        for Pairing { id, tickets, players } in pairings? {
            // Either socket may have just died, and then only the inbox can tell its player.
            players.into_iter().for_each(|player| self.inboxes.touch_everywhere(player));
            paired.extend(tickets.map(|ticket| (ticket, id)));
        }
        Ok(paired)
    }

    /// Passes on pairings, and deletes the seeks of closed sockets.
    pub async fn settle(self: Arc<Self>) -> store::Result<()> {
        if !self.is_active() {
            return Ok(());
        }
        let mut open = self.lock().await?;
        self.reconcile(&mut open).await?;
        if self.store.is_shared() && !open.is_empty() {
            self.pair_stragglers(&mut open).await?;
        }
        Ok(())
    }

    async fn reconcile(&self, open: &mut Open) -> store::Result<()> {
        if self.in_doubt.load(Relaxed) {
            self.store.settle().await?;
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
    async fn pair_stragglers(&self, open: &mut Open) -> store::Result<()> {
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
