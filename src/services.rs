//! Starts each service with what it needs, and stops them all. Only the layers that route requests,
//! `session` and `web`, hold the whole.

use std::sync::Arc;
use std::time::Duration;

use crate::classes::Classes;
use crate::contests::{Results, Tournaments};
use crate::lobby::{Lobby, Seeks};
use crate::matches::{Cluster, CreateLimits, Creation, Directory, Lists, Matches};
use crate::metrics::Metrics;
use crate::node::{Bus, Codes, Fitness, Inboxes, Limiter, ServiceClock, Storage, Tasks, Workers};
use crate::players::moderation::Moderation;
use crate::players::progress::Progress;
use crate::players::{Accounts, Activity, Chat, Conduct, Greeting, Inbox, Online, Profiles};
use crate::players::{Redactions, Retention, names};
use crate::store::{self, Store};
use crate::study::Study;

pub struct Settings {
    pub chat: bool,
    pub rate_limits: bool,
    /// How long a guest may stay away before being deleted.
    pub retention: Option<Duration>,
    /// Identifies the page that this server serves.
    pub build: &'static str,
}

pub struct Services {
    pub store: Arc<Store>,
    pub metrics: Arc<Metrics>,
    pub tasks: Tasks,
    pub limiter: Limiter,
    /// For work that would hold up matches if it were done on their threads.
    pub workers: Workers,
    pub fitness: Arc<Fitness>,

    pub matches: Arc<Matches>,
    pub creation: Arc<Creation>,
    pub lists: Arc<Lists>,
    pub online: Arc<Online>,
    pub inbox: Arc<Inbox>,
    pub accounts: Accounts,
    pub profiles: Profiles,
    pub chat: Chat,
    pub conduct: Conduct,
    pub moderation: Moderation,
    pub redactions: Arc<Redactions>,
    pub progress: Arc<Progress>,
    pub classes: Arc<Classes>,
    pub tournaments: Arc<Tournaments>,
    pub results: Results,
    pub lobby: Arc<Lobby>,
    pub seeks: Arc<Seeks>,
    pub study: Study,
}

impl Services {
    pub async fn start(
        store: Store,
        bus: Bus,
        Settings { chat, rate_limits, retention, build }: Settings,
        metrics: Arc<Metrics>,
    ) -> store::Result<Arc<Self>> {
        let (store, tasks) = (Arc::new(store), Tasks::default());
        let clock = Arc::new(ServiceClock::start(store.clone()).await?);
        tasks.every(Duration::from_secs(2), &store, |store| async move { store.tidy().await });
        let limiter = Limiter::new(rate_limits, tasks.clone());
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let workers = Workers::new("solver_queue", cores.div_ceil(2));

        let directory = Arc::<Directory>::default();
        let cluster = Cluster::start(store.clone(), bus.clone(), directory.clone(), &tasks);
        let inboxes = Inboxes::start(bus.clone(), &tasks);
        let matches = Matches {
            store: store.clone(),
            clock: clock.clone(),
            bus: bus.clone(),
            directory: directory.clone(),
            cluster,
            inboxes: inboxes.clone(),
            storage: Storage::start(&limiter, metrics.clone(), &tasks),
            metrics: metrics.clone(),
            tasks: tasks.clone(),
            relays_chat: chat,
            rate_limits,
        };
        let (matches, limits) = (matches.start().await?, CreateLimits::new(&limiter));
        let lists = Arc::new(Lists {
            store: store.clone(),
            clock: clock.clone(),
            directory: directory.clone(),
        });

        names::start(&store, &tasks).await;
        let online = Online::start(&matches, Greeting { build, chat });
        if let Some(period) = retention {
            let (store, clock, online) = (store.clone(), clock.clone(), online.clone());
            Retention { store, clock, online, period }.start(&tasks);
        }

        let codes = Arc::new(Codes::new(store.clone(), &limiter));
        let creation = Arc::new(Creation { matches: matches.clone(), limits: limits.clone() });
        let progress = Arc::new(Progress {
            store: store.clone(),
            clock: clock.clone(),
            creation: creation.clone(),
            workers: workers.clone(),
        });
        Ok(Arc::new(Self {
            classes: Classes::start(
                progress.clone(),
                codes.clone(),
                online.clone(),
                &limiter,
                &tasks,
            ),
            creation,
            progress,
            accounts: Accounts::new(store.clone(), online.clone(), &limiter),
            profiles: Profiles { store: store.clone(), clock: clock.clone() },
            chat: Chat::new(chat, &limiter),
            conduct: Conduct::new(matches.clone(), online.clone(), &limiter),
            moderation: Moderation {
                store: store.clone(),
                online: online.clone(),
                activity: Activity::start(&matches, online.clone()),
            },
            redactions: Redactions::start(&matches, online.clone()),
            tournaments: Tournaments::start(&matches, codes.clone(), &limiter),
            results: Results { store: store.clone(), clock: clock.clone(), codes },
            lobby: Lobby::start(store.clone(), directory, lists.clone(), &tasks),
            seeks: Seeks::start(&matches, limits),
            inbox: Inbox::start(store.clone(), inboxes, &tasks),
            fitness: Fitness::start(store.clone(), clock.clone(), bus, &tasks),
            study: Study { workers: workers.clone(), clock },
            store,
            metrics,
            tasks,
            limiter,
            workers,
            matches,
            lists,
            online,
        }))
    }

    /// Stops, waits and tidies up. Call it once the sockets are closed.
    pub async fn close(&self) {
        self.tasks.stop_and_wait().await;
        // Other nodes need not wait for this one's lease to lapse. If they must, they will.
        let _ = self.seeks.clone().settle().await;
        let _ = self.matches.cluster.clone().report_presence().await;
        let _ = self.moderation.activity.clone().report().await;
        self.store.close().await;
    }
}
