//! `seek`: the store pairs seekers, and each node passes the news to its own.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use tokio::sync::{Mutex, MutexGuard, Notify};
use uuid::Uuid;

use crate::matches::{
    Cluster, CreateLimits, Matches, Plan, check_may_play_rated, difficulty, duel, make,
    time_control,
};
use crate::node::{Bus, Caller, Client, Inboxes, Reply, ServiceClock, Topic};
use crate::protocol::{Message, Problem, Seek};
use crate::store::{self, SeekRow, SeekTerms, Store, new_id, patiently};

pub struct Seeks {
    store: Arc<Store>,
    clock: Arc<ServiceClock>,
    bus: Bus,
    cluster: Arc<Cluster>,
    inboxes: Arc<Inboxes>,
    limits: CreateLimits,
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

#[derive(Clone)]
struct Seeker {
    client: Arc<Client>,
    player: Uuid,
    terms: SeekTerms,
    /// Whether this socket itself ended or replaced the seek, and so need not be told.
    withdrawn: bool,
}

impl Seeks {
    pub fn start(matches: &Matches, limits: CreateLimits) -> Arc<Self> {
        let Matches { store, clock, bus, cluster, inboxes, tasks, .. } = matches;
        let (open, active, in_doubt) = Default::default();
        let seeks = Arc::new(Self {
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
        let client = &reply.client.clone();
        let placed = async {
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
                check_may_play_rated(&who)?;
            }
            self.limits.check(who.id(), client.address)?;
            let mut open = self.lock().await?;
            let has_left = |seeker: &Seeker| seeker.client.is_gone();
            if self.in_doubt.load(Relaxed) || open.values().any(has_left) {
                self.reconcile(&mut open).await?;
            }
            let seeker =
                Seeker { client: client.clone(), player: who.id(), terms, withdrawn: false };
            let ticket = new_id();
            let paired = self.place(ticket, &seeker, false).await?;
            withdraw(&mut open, client);
            if paired.is_none() {
                open.insert(ticket, seeker);
            }
            Ok::<_, Problem>((paired, open))
        };
        match placed.await {
            // The lock is still held, so `paired` cannot overtake `seeking`.
            Ok((paired, _open)) => {
                reply.with(Ok(Message::Seeking));
                paired.into_iter().for_each(|id| client.tell(&Message::Paired { id }));
            }
            Err(problem) => reply.with(Err(problem)),
        }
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

    async fn place(
        &self,
        ticket: Uuid,
        seeker: &Seeker,
        again: bool,
    ) -> store::Result<Option<Uuid>> {
        let Seeker { player, terms, .. } = *seeker;
        let now = self.clock.fresh().await?;
        let pair = move |opponent| {
            let plan = Plan::Seek { players: [player, opponent], terms };
            make(plan, now).expect("dealt moves are legal")
        };
        self.set_active(true);
        self.cluster.renew_lease_now();
        let paired = self.store.seek(ticket, player, terms, again, pair).await;
        self.in_doubt.fetch_or(paired.is_err(), Relaxed);
        self.changed.notify_one();
        self.bus.publish(Topic::Seeks, &());
        // Either socket may have just died, and then only the inbox can tell its player.
        let paired = paired?;
        for player in paired.iter().flat_map(|&(_, opponent)| [player, opponent]) {
            self.inboxes.touch_everywhere(player);
        }
        Ok(paired.map(|(id, _)| id))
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
        for ticket in self.store.stragglers().await? {
            let Some(seeker) = open.get(&ticket).cloned() else { continue };
            if let Some(id) = self.place(ticket, &seeker, true).await? {
                open.remove(&ticket);
                seeker.client.tell(&Message::Paired { id });
            }
        }
        Ok(())
    }
}

fn withdraw(open: &mut Open, client: &Arc<Client>) {
    let own = open.values_mut().filter(|seeker| Arc::ptr_eq(&seeker.client, client));
    own.for_each(|seeker| seeker.withdrawn = true);
}
