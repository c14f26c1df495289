//! Where the features are put together: who hooks into whose transactions, what runs unasked, and
//! the order of starting and stopping. Only `session` and `web`, which route requests, hold the whole.

use std::sync::Arc;
use std::time::Duration;

use crate::server::classes::{
    AllClassHooks, ClassStore, Classes, ERASE_CLASS, ERASE_DROPPED, ERASE_WORK,
};
use crate::server::database::{Database, OpenError, Result, Role};
use crate::server::inbox::Inbox;
use crate::server::lobby::{Lobby, SeekStore, Seeks};
use crate::server::matches::{
    AllMatchHooks, Directory, MatchStore, Matches, TIMED_MATCHES, TRIAL_EVENT, backfill_summaries,
};
use crate::server::metrics::Metrics;
use crate::server::moderation::{Activity, Moderation, ModerationStore, Redactions, Retention};
use crate::server::node::{Bus, Chore, Feed, Node, Readiness, Timed};
use crate::server::players::{Accounts, AllPlayerHooks, Greeting, Online, PlayerStore, names};
use crate::server::profiles::{Profiles, RatingStore};
use crate::server::tournaments::{
    ERASE_CLASS_ENTRIES, FOLLOW_PLAYER, TOURNAMENTS_IN_PLAY, TournamentStore, Tournaments,
};
use crate::server::training::{Study, Training, TrainingStore};
use crate::server::{classes, inbox, matches, profiles, tournaments, training};

const CLASS_HOOKS: AllClassHooks = &[&tournaments::Hooks];

/// Tournaments say what a player is called in a leg before ratings ask whether that is an account.
const MATCH_HOOKS: AllMatchHooks = &[
    &inbox::Hooks,
    &tournaments::Hooks,
    &classes::Hooks(CLASS_HOOKS),
    &training::Hooks,
    &profiles::Hooks,
];

const PLAYER_HOOKS: AllPlayerHooks = &[
    &matches::Hooks,
    &inbox::Hooks,
    &training::Hooks,
    &profiles::Hooks,
    &classes::Hooks(CLASS_HOOKS),
    &tournaments::Hooks,
];

const CHORES: &[Chore] = &[
    ERASE_CLASS,
    ERASE_WORK,
    ERASE_DROPPED,
    ERASE_CLASS_ENTRIES,
    FOLLOW_PLAYER,
    matches::ERASE_CHAT,
    inbox::ERASE_NOTICES,
    profiles::ERASE_RATINGS,
];

const TIMED: Timed = Timed { in_play: &[TIMED_MATCHES, TOURNAMENTS_IN_PLAY], trial: TRIAL_EVENT };

/// Opens a database. Moderation's store reaches the others that an operator's command needs.
pub async fn open_store(
    location: &str,
    role: Role,
    metrics: Arc<Metrics>,
) -> Result<ModerationStore, OpenError> {
    let database = Arc::new(Database::open(location, role, backfill_summaries, metrics).await?);
    Ok(ModerationStore {
        players: PlayerStore { database: database.clone(), hooks: PLAYER_HOOKS },
        matches: MatchStore::new(database.clone(), MATCH_HOOKS),
        class_hooks: CLASS_HOOKS,
        database,
    })
}

pub struct Settings {
    pub chat: bool,
    pub rate_limits: bool,
    /// How long a guest may stay away before being deleted.
    pub retention: Option<Duration>,
    /// Identifies the page that this server serves.
    pub build: &'static str,
}

pub struct Services {
    pub node: Arc<Node>,
    pub readiness: Arc<Readiness>,
    pub online: Arc<Online>,
    pub accounts: Accounts,
    pub matches: Arc<Matches>,
    pub inbox: Arc<Inbox>,
    pub training: Arc<Training>,
    pub study: Study,
    pub profiles: Profiles,
    pub classes: Classes,
    pub tournaments: Arc<Tournaments>,
    pub lobby: Arc<Feed<Lobby>>,
    pub seeks: Arc<Seeks>,
    pub moderation: Moderation,
    pub redactions: Arc<Feed<Redactions>>,
}

impl Services {
    pub async fn start(
        store: ModerationStore,
        bus: Bus,
        Settings { chat, rate_limits, retention, build }: Settings,
        metrics: Arc<Metrics>,
    ) -> Result<Arc<Self>> {
        let (database, players) = (|| store.database.clone(), || store.players.clone());
        let node = Node::start(database(), bus, (TIMED, CHORES), rate_limits, metrics).await?;
        names::start(&store.players, &node.tasks).await;
        let online = Online::start(&node, players(), Greeting { build, chat });
        let directory = Arc::new(Directory::default());
        let inbox = Inbox::start(&node, store.matches.clone(), directory.clone());
        let matches = Matches {
            node: node.clone(),
            store: store.matches.clone(),
            players: players(),
            directory,
            watcher: inbox.clone(),
            allows_chat: chat,
        };
        let (matches, clock) = (matches.start().await?, || node.clock.clone());
        let training = Arc::new(Training {
            store: TrainingStore { database: database() },
            matches: matches.clone(),
        });
        let seeks = SeekStore { database: database(), match_hooks: MATCH_HOOKS };
        if let Some(period) = retention {
            Retention { store: store.clone(), clock: clock(), online: online.clone(), period }
                .start(&node.tasks);
        }
        let services = Arc::new(Self {
            readiness: Readiness::start(&node),
            accounts: Accounts::new(players(), online.clone()),
            study: Study { workers: node.workers.clone(), clock: clock() },
            profiles: Profiles {
                store: RatingStore { database: database() },
                players: players(),
                training: training.store.clone(),
                clock: clock(),
            },
            classes: Classes::start(
                ClassStore { database: database(), hooks: CLASS_HOOKS },
                online.clone(),
                training.clone(),
            ),
            tournaments: Tournaments::start(
                TournamentStore { database: database(), match_hooks: MATCH_HOOKS },
                matches.clone(),
            ),
            lobby: Lobby::start(seeks.clone(), matches.clone()),
            seeks: Seeks::start(&node, seeks),
            redactions: Redactions::start(&node, store.clone()),
            moderation: Moderation {
                activity: Activity::start(&node, store.clone(), online.clone()),
                store: store.clone(),
                matches: matches.clone(),
                online: online.clone(),
            },
            node: node.clone(),
            online,
            matches,
            inbox,
            training,
        });
        node.tasks.every(Duration::from_secs(1), &services, Self::backstop);
        node.tasks.every(Duration::from_secs(2), &node.database, async |own| own.tidy().await);
        node.tasks.every(Duration::from_secs(30), &services, Self::forget_the_fleeting);
        node.tasks.every(Duration::from_hours(1), &services, Self::forget_the_old);
        Ok(services)
    }

    /// All the polling for what other processes have done, whatever the bus has lost. On SQLite the
    /// only other process is an operator's command.
    async fn backstop(self: Arc<Self>) -> Result<()> {
        let database = &self.node.database;
        if !database.is_shared() {
            return database.poll_changes().await;
        }
        self.moderation.activity.report();
        let (changes, heads, seeks, nodes) = tokio::join!(
            database.poll_changes(),
            self.matches.check_heads(),
            self.seeks.pair_stragglers(),
            self.readiness.count_nodes(),
        );
        changes.and(heads).and(seeks).and(nodes)
    }

    async fn forget_the_fleeting(self: Arc<Self>) -> Result<()> {
        self.node.budget.forget_empty_buckets();
        self.node.database.forget_old_changes().await?;
        self.seeks.store.forget_dead_nodes().await
    }

    async fn forget_the_old(self: Arc<Self>) -> Result<()> {
        self.inbox.forget_old_notices().await?;
        self.matches.store.forget_old_challenges().await?;
        self.moderation.store.forget_old_moderation(self.node.clock.now().wall).await
    }

    /// Stops, waits and tidies up. Call it once the sockets are closed.
    pub async fn close(&self) {
        self.node.tasks.stop_and_wait().await;
        // Other nodes need not wait for this one's lease to lapse. If they must, they will.
        let _ = self.seeks.settle().await;
        self.node.presence.clear();
        let _ = self.node.presence.clone().report().await;
        self.node.database.close().await;
    }
}
