//! Whose work this is. A request runs [`on_behalf_of`] its sender, so that what it stores and the
//! time that it takes are charged to them, and so that it queues in their turn.

use std::sync::Arc;
use std::time::Duration;

use dashmap::DashMap;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::Instant;

pub trait Bill: Send + Sync {
    /// The queues that their work waits in: their own, and then their address's.
    fn queues(&self) -> [u128; 2];
    fn stored(&self, bytes: u64);
    fn worked(&self, time: Duration);
}

tokio::task_local! {
    static BILL: Option<Arc<dyn Bill>>;
}

pub fn on_behalf_of<F: Future>(
    bill: Option<Arc<dyn Bill>>,
    work: F,
) -> impl Future<Output = F::Output> {
    BILL.scope(bill, work)
}

/// `None` for the server's own work.
pub fn current() -> Option<Arc<dyn Bill>> {
    BILL.try_with(Clone::clone).ok().flatten()
}

/// A few places, given to addresses in turn, and within an address to its users in turn.
///
/// Each queue is first come, first served, and lets only as many through to the next as there are
/// places. So however much one user asks for, only that many of their jobs are ahead of another's.
pub struct Turns {
    size: usize,
    places: Arc<Semaphore>,
    queues: Arc<DashMap<u128, Arc<Semaphore>>>,
}

/// A place. Its holder is charged for the time until it is dropped.
pub struct Turn {
    permits: Vec<OwnedSemaphorePermit>,
    bill: Option<Arc<dyn Bill>>,
    began: Option<Instant>,
    queues: Arc<DashMap<u128, Arc<Semaphore>>>,
}

impl Turns {
    pub fn new(size: usize) -> Self {
        Self { size, places: Semaphore::new(size).into(), queues: Arc::default() }
    }

    pub async fn take(&self) -> Turn {
        let (bill, queues) = (current(), self.queues.clone());
        let mut turn = Turn { permits: Vec::new(), bill, began: None, queues };
        for key in turn.keys() {
            let new = || Semaphore::new(self.size).into();
            let queue = self.queues.entry(key).or_insert_with(new).clone();
            turn.permits.extend(queue.acquire_owned().await);
        }
        turn.permits.extend(self.places.clone().acquire_owned().await);
        turn.began = Some(Instant::now());
        turn
    }
}

impl Turn {
    fn keys(&self) -> [u128; 2] {
        self.bill.as_ref().map_or([u128::MAX, u128::MAX - 1], |bill| bill.queues())
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        self.permits.clear();
        for key in self.keys() {
            self.queues.remove_if(&key, |_, queue| Arc::strong_count(queue) == 1);
        }
        if let (Some(bill), Some(began)) = (&self.bill, self.began) {
            bill.worked(began.elapsed());
        }
    }
}

#[cfg(test)]
mod tests {
    use parking_lot::Mutex;

    use super::*;

    struct User([u128; 2]);

    impl Bill for User {
        fn queues(&self) -> [u128; 2] {
            self.0
        }
        fn stored(&self, _: u64) {}
        fn worked(&self, _: Duration) {}
    }

    #[tokio::test]
    async fn a_latecomer_waits_for_a_few_of_anyones_jobs() {
        let (turns, served) = (Turns::new(1), Mutex::new(Vec::new()));
        let job = |user: [u128; 2]| {
            on_behalf_of(Some(Arc::new(User(user))), {
                let (turns, served) = (&turns, &served);
                async move {
                    let _turn = turns.take().await;
                    tokio::task::yield_now().await;
                    served.lock().push(user);
                }
            })
        };
        let (hog, neighbour, stranger) = ([1, 100], [2, 100], [3, 200]);
        let crowd = (10..20).map(|user| [user, 300]);
        let users = [hog; 10].into_iter().chain(crowd).chain([neighbour, stranger]);
        futures_util::future::join_all(users.map(job)).await;
        let place = |user| served.lock().iter().position(|&own| own == user).unwrap();
        assert!(place(stranger) <= 2 && place(neighbour) <= 4, "{:?}", served.lock());
        assert!(turns.queues.is_empty());
    }
}
