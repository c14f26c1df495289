//! Where a client is.

use std::hash::{Hash, Hasher};
use std::net::{IpAddr, Ipv6Addr};

use crate::catalogue::say;
use crate::server::protocol::Problem;

/// Where a client is, as far as limits go. One customer holds a whole IPv6 /64.
#[derive(Clone, Copy, Debug)]
pub struct Address {
    ip: IpAddr,
    /// It is a proxy's, whose word on the client is not taken. Anyone can claim so, and must not
    /// get new limits by it, so this is no part of the key.
    pub is_proxy: bool,
}

impl Address {
    pub fn bits(self) -> u128 {
        match self.ip {
            IpAddr::V4(ip) => ip.to_ipv6_mapped().to_bits(),
            IpAddr::V6(ip) => ip.to_bits(),
        }
    }

    /// Tells whoever meets a limit that a proxy's visitors all share why they do.
    pub fn explain(self, problem: Problem) -> Problem {
        match self.is_proxy && problem.limit.is_some_and(|name| name.ends_with("_address")) {
            true => problem.and(say!("limit.shared_by_proxy")),
            false => problem,
        }
    }
}

impl From<IpAddr> for Address {
    fn from(ip: IpAddr) -> Self {
        let ip = match ip.to_canonical() {
            IpAddr::V6(ip) => Ipv6Addr::from_bits(ip.to_bits() >> 64 << 64).into(),
            ip => ip,
        };
        Self { ip, is_proxy: false }
    }
}

impl PartialEq for Address {
    fn eq(&self, other: &Self) -> bool {
        self.ip == other.ip
    }
}

impl Eq for Address {}

impl Hash for Address {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.ip.hash(state);
    }
}
