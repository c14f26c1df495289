//! What the log says of a proxy that is set up wrongly. Any visitor can send the same signs, so
//! each is said seldom.

use std::net::IpAddr;
use std::time::Duration;

use crate::server::node::Seldom;

const AT_MOST_EVERY: Duration = Duration::from_mins(10);

#[derive(Default)]
pub struct Warnings {
    dropped_upgrade: Seldom,
    unnamed_proxy: Seldom,
}

impl Warnings {
    pub(super) fn dropped_upgrade(&self, peer: IpAddr) {
        if self.dropped_upgrade.is_due(1, AT_MOST_EVERY) {
            tracing::warn!(
                "a WebSocket from {peer} arrived as a plain request, so its visitor cannot play: \
                 a proxy must use HTTP/1.1 and pass on the Upgrade and Connection headers"
            );
        }
    }

    pub(super) fn unnamed_proxy(&self, proxy: IpAddr) {
        if self.unnamed_proxy.is_due(1, AT_MOST_EVERY) {
            tracing::warn!(
                "{proxy} forwards addresses that are not believed, so its visitors share one \
                 address's limits: if it is your proxy, name it with --trusted-proxy and have it \
                 set X-Forwarded-For"
            );
        }
    }
}
