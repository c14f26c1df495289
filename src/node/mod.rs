//! The parts that every service is built from. None of them knows of any service.

mod bus;
mod client;
mod clock;
mod codes;
mod fitness;
mod inboxes;
mod limits;
mod reply;
mod storage;
mod tasks;
mod workers;

pub use bus::{Bus, BusError, BusSettings, Topic};
pub use client::{Caller, Client, CloseReason};
pub use clock::ServiceClock;
pub use codes::Codes;
pub use fitness::Fitness;
pub use inboxes::{Edition, Inboxes};
pub use limits::{Address, Limiter, OwnRate, Permit, Permits, Rate, Rule, WHEN_FULL};
pub use reply::Reply;
pub use storage::{Payer, Storage, cost};
pub use tasks::Tasks;
pub use workers::Workers;
