//! Our own client of the protocol: the bridge for engines, and the load generator.

pub mod bridge;
mod incoming;
mod link;
pub mod load;
mod url;

pub use incoming::{MatchResult, Named, Standing, Tournament};
pub use url::ServerUrl;
