//! What one address, or one socket, may ask of the server as a whole.

use std::time::Duration;

use crate::catalogue::say;
use crate::node::{Address, Limiter, Permits, Rate, Rule, cost};
use crate::protocol::Request;

pub const SOCKET_REQUESTS: Rule = Rule {
    name: "requests_per_socket",
    burst: 1_000,
    period: Duration::from_millis(5),
    reason: || say!("limit.requests_per_socket"),
};

/// The most that a request can add to the database, if it shows in the request. A match, a
/// tournament and an entry are paid for in their services. A new guest, a token, a report and a
/// block have rates of their own, so that no allowance keeps anyone out or leaves them defenceless.
pub(super) fn storage_cost(request: &Request, frame: &str) -> Option<u64> {
    let rows = match request {
        Request::Seek(terms) if terms.duel == Some(true) => return Some(cost::DUEL),
        Request::Seek(_) => return Some(cost::DEALT_MATCH),
        // A puzzle is asked for in a few words, and stored whole.
        Request::Assign(terms) => cost::PAGE + terms.tasks.len() as u64 * cost::ROW,
        Request::Solve(_) | Request::CarryOver(_) => 2 * cost::ROW,
        Request::Chat(_) | Request::OpenClass(_) | Request::ComeBack(_) => cost::ROW,
        // The form by which a name is compared can be far longer than the name, and is indexed.
        Request::Register(_) | Request::Rename(_) | Request::Enrol(_) | Request::ChangePupil(_) => {
            2 * cost::PAGE
        }
        _ => return None,
    };
    Some(rows + cost::of_text(frame.len()))
}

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
