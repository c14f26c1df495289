//! What one address, or one socket, may ask of the server as a whole.

use std::time::Duration;

use crate::catalogue::say;
use crate::node::{Address, Limiter, Permits, Rate, Rule};

pub const SOCKET_REQUESTS: Rule = Rule {
    name: "requests_per_socket",
    burst: 1_000,
    period: Duration::from_millis(5),
    reason: || say!("limit.requests_per_socket"),
};

pub struct AddressLimits {
    pub connections: Permits,
    pub sockets: Permits,
    pub api_calls: Rate<Address>,
    pub(super) requests: Rate<Address>,
}

impl AddressLimits {
    pub fn new(limiter: &Limiter) -> Self {
        Self {
            connections: limiter.permits("connections_per_address", 1_500),
            sockets: limiter.permits("sockets_per_address", 500),
            api_calls: limiter.rate(Rule {
                name: "api_calls_per_address",
                burst: 1_000,
                period: Duration::from_millis(5),
                reason: || say!("limit.api_calls_per_address"),
            }),
            requests: limiter.rate(Rule {
                name: "requests_per_address",
                burst: 5_000,
                period: Duration::from_micros(500),
                reason: || say!("limit.requests_per_address"),
            }),
        }
    }
}
