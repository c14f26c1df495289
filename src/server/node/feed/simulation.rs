//! Feeds on simulated time. Reads are slow and may fail, word of a change may be late or lost, and
//! sockets stall, come and go. A seed replays any failure.

use std::collections::{BTreeMap, HashMap};
use std::net::IpAddr;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::Mutex;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};
use tokio::time::sleep;

use super::*;
use crate::server::node::budget::{Budget, Payer};
use crate::server::node::client::Client;
use crate::server::protocol::{MarksView, Message, PupilMarks, Request};

const KEYS: u128 = 3;
/// Its reads take seconds.
const SLOW: Uuid = Uuid::from_u128(0);

/// A list of names. The first is its version.
#[derive(Clone)]
struct Names {
    key: Uuid,
    names: Vec<String>,
    serialised: Arc<AtomicUsize>,
}

impl Names {
    fn version(&self) -> usize {
        self.names[0].parse().unwrap()
    }
}

impl View for Names {
    type Options = ();
    type Cut = ();

    const NAME: &'static str = "marks";
    const PACE: Duration = Duration::from_millis(100);
    const PER_SOCKET: usize = 2;

    fn cut(&self, _: &Client, (): &(), _: bool) -> Result<(), Problem> {
        Ok(())
    }

    fn whole(&self, (): &()) -> Message {
        self.serialised.fetch_add(1, Relaxed);
        message(self.key, &self.names)
    }
}

fn message(assignment: Uuid, names: &[String]) -> Message {
    let row = |name: &String| PupilMarks { id: Uuid::nil(), name: name.clone(), tasks: Vec::new() };
    Message::Marks(MarksView { assignment, pupils: names.iter().map(row).collect() })
}

struct World {
    /// Every version of every key.
    stored: Mutex<HashMap<Uuid, Vec<Vec<String>>>>,
    rng: Mutex<StdRng>,
    /// The chance that a read fails.
    failing: Mutex<f64>,
    reads: AtomicUsize,
    serialised: Arc<AtomicUsize>,
}

impl World {
    fn feed(seed: u64) -> Arc<Feed<Self>> {
        let first =
            || ["0".to_owned()].into_iter().chain((0..40).map(|n| format!("{n:200}"))).collect();
        let stored =
            Mutex::new((0..KEYS).map(|key| (Uuid::from_u128(key), vec![first()])).collect());
        let (rng, (failing, reads, serialised)) =
            (StdRng::seed_from_u64(seed).into(), Default::default());
        Feed::new(
            Self { stored, rng, failing, reads, serialised },
            Tasks::default(),
            Workers::new("", 1),
        )
    }

    fn draw(&self, below: usize) -> usize {
        self.rng.lock().random_range(0..below)
    }

    fn latest(&self, key: Uuid) -> Names {
        Names {
            key,
            names: self.stored.lock()[&key].last().unwrap().clone(),
            serialised: self.serialised.clone(),
        }
    }

    fn change(&self, key: Uuid) -> Names {
        let mut names = self.latest(key).names;
        let (version, place) = (self.stored.lock()[&key].len(), 1 + self.draw(names.len() - 1));
        names[0] = version.to_string();
        match self.draw(4) {
            0 if names.len() > 20 => drop(names.remove(place)),
            1 => names.insert(place, format!("{version:200}")),
            2 => names.swap(1, place),
            _ => names[place] = format!("{version:201}"),
        }
        self.stored.lock().get_mut(&key).unwrap().push(names);
        self.latest(key)
    }
}

impl Source for World {
    type View = Names;

    async fn read(&self, key: Uuid, old: Option<Arc<Names>>) -> Result<Arc<Names>, Problem> {
        self.reads.fetch_add(1, Relaxed);
        let pause =
            || sleep(Duration::from_millis(if key == SLOW { 1_500 } else { self.draw(10) as u64 }));
        pause().await;
        let found = self.latest(key);
        pause().await;
        let failing = *self.failing.lock();
        if self.rng.lock().random_bool(failing) {
            return Err(Problem::unavailable());
        }
        Ok(old.filter(|old| old.names == found.names).unwrap_or(found.into()))
    }

    fn may_be_behind(&self) -> bool {
        true
    }
}

/// A socket, and the program at its other end.
struct Reader {
    client: Arc<Client>,
    by_changes: bool,
    /// Its copy of each key that it has been sent, and the version of that.
    copies: BTreeMap<Uuid, (Value, usize)>,
    received: usize,
}

impl Reader {
    fn new(by_changes: bool) -> Self {
        let address = IpAddr::from([127, 0, 0, 1]).into();
        let payer = Payer::new(Budget::new(false, Arc::default()), address, Arc::default());
        Self {
            client: Client::new(payer, Arc::default()),
            by_changes,
            copies: BTreeMap::new(),
            received: 0,
        }
    }

    /// The `ref` is the version that the reply must have at least.
    fn follow(&self, feed: &Arc<Feed<World>>, key: Uuid) {
        let ping = json!({"type": "ping", "ref": feed.source.latest(key).version()});
        let reply = Reply::new(self.client.clone(), Request::parse(&ping.to_string()).0);
        let (feed, how) = (feed.clone(), Following::asked(Some(self.by_changes)));
        tokio::spawn(async move { feed.ask(key, reply, how, None).await });
    }

    /// Checks that each message makes a version that was stored, and no older one than the last.
    /// Returns how many bytes of news it has read.
    fn read(&mut self, world: &World, most: usize) -> usize {
        let mut bytes = 0;
        for _ in 0..most {
            let Some(text) = self.client.next_message(Waker::noop()) else { break };
            let mut news: Value = serde_json::from_str(&text.to_string()).unwrap();
            let asked_at = news.as_object_mut().unwrap().remove("ref").and_then(|own| own.as_u64());
            if news["type"] == "error" {
                continue;
            } else if asked_at.is_none() {
                assert_eq!(news["type"] == "changes", self.by_changes);
                bytes += text.text.len();
            }
            let key =
                news.get("id").unwrap_or(&news["assignment"]).as_str().unwrap().parse().unwrap();
            let copy =
                if news["type"] == "changes" { applied(&self.copies[&key].0, &news) } else { news };
            let version: usize = copy["pupils"][0]["name"].as_str().unwrap().parse().unwrap();
            let names: Vec<String> = world.stored.lock()[&key][version].clone();
            assert_eq!(copy, json!(message(key, &names)));
            assert!(asked_at.is_none_or(|least| version as u64 >= least), "a reply is stale");
            let before = self.copies.insert(key, (copy, version));
            assert!(before.is_none_or(
                |(_, before)| before < version || (before == version && asked_at.is_some())
            ));
        }
        self.received += bytes;
        self.client.catch_up();
        bytes
    }

    fn follows(&self, key: Uuid) -> bool {
        self.client.ticket(Names::NAME, key).is_some()
    }
}

fn applied(old: &Value, changes: &Value) -> Value {
    let mut new = old.clone();
    new.as_object_mut().unwrap().extend(changes["fields"].as_object().unwrap().clone());
    for (name, parts) in changes["lists"].as_object().unwrap() {
        let items = |part: &Value| match serde_json::from_value::<[usize; 2]>(part.clone()) {
            Ok([from, count]) => old[name].as_array().unwrap()[from..from + count].to_vec(),
            Err(_) => vec![part.clone()],
        };
        new[name] = parts.as_array().unwrap().iter().flat_map(items).collect();
    }
    new
}

async fn simulate(seed: u64) {
    let feed = World::feed(seed);
    let world = &feed.source;
    *world.failing.lock() = 0.1;
    let mut readers = Vec::from_iter((0..6).map(|n| Reader::new(n % 2 == 0)));
    for _ in 0..600 {
        let (key, place) =
            (Uuid::from_u128(world.draw(KEYS as usize) as u128), world.draw(readers.len()));
        let (reader, late) = (&mut readers[place], feed.clone());
        let after = sleep(Duration::from_millis(world.draw(50) as u64));
        match world.draw(20) {
            0..4 => {
                world.change(key);
                tokio::spawn(after.map(move |()| late.touch(Some(key))));
            }
            4..7 => {
                let new = world.change(key);
                let how: Amend<World, Names> =
                    |old, _, new| match new.version().checked_sub(old.version()) {
                        Some(0) | None => Amendment::None,
                        Some(1) => Amendment::News(new.clone()),
                        Some(_) => Amendment::Unknown,
                    };
                tokio::spawn(after.map(move |()| late.amend(key, &new, how)));
            }
            // Word of it is lost.
            7 => drop(world.change(key)),
            8..11 if reader.client.may_ask() => reader.follow(&feed, key),
            11 => reader.client.unsubscribe(Names::NAME, Some(key)),
            12 if world.draw(4) == 0 => {
                drop(reader.client.depart());
                *reader = Reader::new(reader.by_changes);
            }
            // The first two are stalled.
            _ if place >= 2 => _ = reader.read(world, 3),
            _ => {}
        }
        sleep(Duration::from_millis(world.draw(60) as u64)).await;
    }
    for stalled in &mut readers[..2] {
        assert!(stalled.read(world, usize::MAX) < 90_000, "seed {seed}: news was queued");
    }

    // The backstop finds what was lost.
    *world.failing.lock() = 0.0;
    feed.touch(None);
    for _ in 0..100 {
        sleep(Duration::from_millis(100)).await;
        readers.iter_mut().for_each(|reader| _ = reader.read(world, usize::MAX));
    }
    for key in (0..KEYS).map(Uuid::from_u128) {
        let latest = world.latest(key).version();
        world.change(key);
        for reader in readers.iter().filter(|reader| reader.follows(key)) {
            assert_eq!(reader.copies[&key].1, latest, "seed {seed}");
        }
    }
    // Nothing reaches those who have left, and nothing is kept for them.
    readers.iter().for_each(|reader| reader.client.unsubscribe(Names::NAME, None));
    feed.touch(None);
    sleep(Duration::from_secs(10)).await;
    assert!(readers.iter_mut().all(|reader| reader.read(world, 1) == 0), "seed {seed}");
    assert!(feed.keys.is_empty(), "seed {seed}");
}

#[tokio::test(start_paused = true)]
async fn every_socket_sees_only_stored_versions_in_order_and_ends_with_the_last() {
    for seed in 0..25 {
        println!("seed {seed}");
        simulate(seed).await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_version_is_read_and_serialised_once_and_a_slow_key_delays_no_other() {
    let (feed, quick) = (World::feed(0), Uuid::from_u128(1));
    let world = &feed.source;
    let mut readers = Vec::from_iter((0..700).map(|n| Reader::new(n % 100 > 0)));
    for key in [SLOW, quick] {
        readers.iter().for_each(|reader| reader.follow(&feed, key));
    }
    sleep(Duration::from_secs(10)).await;
    readers.iter_mut().for_each(|reader| _ = reader.read(world, 2));
    assert_eq!(world.serialised.load(Relaxed), 2);

    let reads = world.reads.load(Relaxed);
    for key in [SLOW, quick, quick] {
        world.change(key);
        feed.touch(Some(key));
    }
    sleep(Duration::from_millis(50)).await;
    for reader in &mut readers {
        reader.read(world, usize::MAX);
        assert_eq!([SLOW, quick].map(|key| reader.copies[&key].1), [0, 2]);
        assert!(reader.received < 1_000 || !reader.by_changes);
    }
    assert_eq!((world.reads.load(Relaxed) - reads, world.serialised.load(Relaxed)), (2, 3));
}
