//! `seek`: the store pairs seekers, and each node passes the news to its own.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use tokio::sync::{Mutex, MutexGuard, Notify};
use uuid::Uuid;

use super::bus::Notice;
use super::client::{Reply, Visitor};
use super::creation::{check_may_play_rated, time_control};
use super::session::Caller;
use super::{Client, Hall};
use crate::protocol::{Message, Problem, Seek};
use crate::referee::{Occupant, Setup};
use crate::solver;
use crate::store::{self, NewMatch, SeekRow, Wish, new_id, patiently};

#[derive(Default)]
pub struct Seeks {
    /// By ticket. Held across the store's work, so that it is never compared with older rows.
    standing: Mutex<Standing>,
    /// Whether this node has, or may have, rows in the store.
    active: AtomicBool,
    /// Whether a seek that was reported as failed may yet be stored.
    in_doubt: AtomicBool,
    pub changed: Notify,
}

type Standing = HashMap<Uuid, Seeker>;

#[derive(Clone)]
struct Seeker {
    client: Arc<Client>,
    player: Uuid,
    wish: Wish,
    /// Whether this socket itself ended or replaced the seek, and so need not be told.
    withdrawn: bool,
}

impl Seeks {
    pub fn is_active(&self) -> bool {
        self.active.load(Relaxed)
    }

    pub fn note_departure(&self) {
        if self.is_active() {
            self.changed.notify_one();
        }
    }

    async fn lock(&self) -> store::Result<MutexGuard<'_, Standing>> {
        patiently(async { Ok(self.standing.lock().await) }).await
    }
}

fn withdraw(standing: &mut Standing, client: &Arc<Client>) {
    let own = standing.values_mut().filter(|seeker| Arc::ptr_eq(&seeker.client, client));
    own.for_each(|seeker| seeker.withdrawn = true);
}

impl Caller {
    pub async fn seek(self, who: Visitor, request: Seek, reply: Reply) {
        let Self { hall, client, address } = &self;
        let placed = async {
            let (kind, clock) = (request.game.dealt()?, time_control(request.clock)?);
            let wish =
                Wish { kind, clock, rated: request.rated.unwrap_or(false), engine: who.engine };
            if wish.rated {
                check_may_play_rated(&who)?;
            }
            hall.limits.new_match(who.id(), *address)?;
            let mut standing = hall.seeks.lock().await?;
            let has_left = |seeker: &Seeker| seeker.client.is_gone();
            if hall.seeks.in_doubt.load(Relaxed) || standing.values().any(has_left) {
                hall.reconcile(&mut standing).await?;
            }
            let seeker =
                Seeker { client: client.clone(), player: who.id(), wish, withdrawn: false };
            let ticket = new_id();
            let paired = hall.place(ticket, &seeker, false).await?;
            withdraw(&mut standing, client);
            if paired.is_none() {
                standing.insert(ticket, seeker);
            }
            Ok::<_, Problem>((paired, standing))
        };
        match placed.await {
            // The lock is still held, so `paired` cannot overtake `seeking`.
            Ok((paired, _standing)) => {
                reply.with(Ok(Message::Seeking));
                paired.into_iter().for_each(|id| client.tell(&Message::Paired { id }));
            }
            Err(problem) => reply.with(Err(problem)),
        }
    }

    pub async fn unseek(self, who: Visitor) -> Result<Message, Problem> {
        self.hall.limits.address_matches.check(self.address)?;
        let mut standing = self.hall.seeks.lock().await?;
        self.hall.store.unseek(who.id()).await?;
        withdraw(&mut standing, &self.client);
        self.hall.tell_all_nodes(Notice::Seeks);
        // If the seek was taken first, its `paired` goes out before this reply.
        self.hall.reconcile(&mut standing).await?;
        Ok(Message::SeekEnded)
    }
}

impl Hall {
    async fn place(
        &self,
        ticket: Uuid,
        seeker: &Seeker,
        again: bool,
    ) -> store::Result<Option<Uuid>> {
        let Seeker { player, wish, .. } = *seeker;
        let now = self.clock.fresh(&self.store).await?;
        let pair = move |opponent| {
            let mut seats =
                [player, opponent].map(|id| Some(Occupant::Player { id, engine: wish.engine }));
            seats.rotate_left(rand::random_range(0..2));
            let game = solver::deal(wish.kind, &mut rand::rng());
            let setup =
                Setup { time_control: wish.clock, rated: wish.rated, ..Setup::new(game, seats) };
            NewMatch::new(new_id(), setup, now).expect("there are no opening moves to refuse")
        };
        self.seeks.active.store(true, Relaxed);
        // A node's seeks count only while it holds a lease.
        self.register.changed.notify_one();
        let paired = self.store.seek(ticket, player, wish, again, pair).await;
        self.seeks.in_doubt.fetch_or(paired.is_err(), Relaxed);
        self.seeks.changed.notify_one();
        self.tell_all_nodes(Notice::Seeks);
        paired
    }

    /// Passes on pairings, and deletes the seeks of closed sockets.
    pub(super) async fn settle_seeks(&self) -> store::Result<()> {
        if !self.seeks.is_active() {
            return Ok(());
        }
        let mut standing = self.seeks.lock().await?;
        self.reconcile(&mut standing).await?;
        if self.is_shared() && !standing.is_empty() {
            self.pair_stragglers(&mut standing).await?;
        }
        Ok(())
    }

    async fn reconcile(&self, standing: &mut Standing) -> store::Result<()> {
        if self.seeks.in_doubt.load(Relaxed) {
            self.store.settle().await?;
        }
        let (mut kept, mut spent) = (Standing::new(), Vec::new());
        for SeekRow { ticket, paired } in self.store.own_seeks().await? {
            match (standing.remove(&ticket).filter(|seeker| !seeker.client.is_gone()), paired) {
                (Some(seeker), None) => drop(kept.insert(ticket, seeker)),
                (Some(seeker), Some(id)) => {
                    seeker.client.tell(&Message::Paired { id });
                    spent.push(ticket);
                }
                (None, _) => spent.push(ticket),
            }
        }
        // What is left has no row: another of the player's sockets ended or replaced it.
        for seeker in std::mem::replace(standing, kept).into_values().filter(|s| !s.withdrawn) {
            seeker.client.tell(&Message::SeekEnded);
        }
        if !spent.is_empty() {
            self.store.end_seeks(spent).await?;
        }
        self.seeks.in_doubt.store(false, Relaxed);
        self.seeks.active.store(!standing.is_empty(), Relaxed);
        Ok(())
    }

    /// Two seekers miss each other when one comes while the other's node has no lease.
    async fn pair_stragglers(&self, standing: &mut Standing) -> store::Result<()> {
        for pool in self.store.pools().await?.into_iter().filter(|pool| pool.players > 1) {
            let found = standing.iter().find(|(_, seeker)| seeker.wish == pool.wish);
            let Some((ticket, seeker)) = found.map(|(ticket, s)| (*ticket, s.clone())) else {
                continue;
            };
            if let Some(id) = self.place(ticket, &seeker, true).await? {
                standing.remove(&ticket);
                seeker.client.tell(&Message::Paired { id });
            }
        }
        Ok(())
    }
}
