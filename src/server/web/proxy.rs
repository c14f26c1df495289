//! Who a request is from. Anyone can send `X-Forwarded-For`, so it counts only as far back as
//! it was written by proxies that the operator has named.

use std::net::{IpAddr, SocketAddr};

use axum::http::HeaderMap;
use ipnet::IpNet;

/// Other ways in which proxies name a visitor.
const UNREAD_HEADERS: [&str; 2] = ["forwarded", "x-real-ip"];

#[derive(Default)]
pub struct Proxies(pub Vec<IpNet>);

impl Proxies {
    pub fn includes(&self, address: IpAddr) -> bool {
        self.0.iter().any(|network| network.contains(&address))
    }

    /// The furthest address that can be believed, and whether it is only another proxy's.
    pub fn client(&self, peer: IpAddr, headers: &HeaderMap) -> (IpAddr, bool) {
        let lines = headers.get_all("x-forwarded-for").iter().rev();
        let mut hops = lines.flat_map(|line| line.as_bytes().rsplit(|&byte| byte == b','));
        let mut client = peer;
        while self.includes(client)
            && let Some(hop) = hops.next().and_then(parse)
        {
            client = hop;
        }
        let names_one_otherwise = || UNREAD_HEADERS.iter().any(|&name| headers.contains_key(name));
        (client, hops.next().is_some() || (client == peer && names_one_otherwise()))
    }
}

fn parse(hop: &[u8]) -> Option<IpAddr> {
    let hop = str::from_utf8(hop).ok()?.trim();
    let with_port = || hop.parse().ok().map(|address: SocketAddr| address.ip());
    hop.parse().ok().or_else(with_port).map(|address: IpAddr| address.to_canonical())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_named_proxies_are_believed() {
        let proxies = Proxies(vec!["127.0.0.0/30".parse().unwrap()]);
        for (peer, forwarded, client, is_proxy) in [
            ("127.0.0.9", "127.0.0.20", "127.0.0.9", true),
            ("127.0.0.1", "127.0.0.20", "127.0.0.20", false),
            ("127.0.0.1", "127.0.0.20, 127.0.0.2", "127.0.0.20", false),
            ("127.0.0.1", "127.0.0.30, 127.0.0.20:4711, 127.0.0.2", "127.0.0.20", true),
            ("127.0.0.1", "127.0.0.30, rubbish", "127.0.0.1", true),
        ] {
            let header = ("x-forwarded-for".parse().unwrap(), forwarded.parse().unwrap());
            let found = proxies.client(peer.parse().unwrap(), &HeaderMap::from_iter([header]));
            assert_eq!(found, (client.parse().unwrap(), is_proxy), "{forwarded} from {peer}");
        }
    }
}
