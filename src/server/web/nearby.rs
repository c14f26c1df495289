//! Where other devices on the same network can find this computer.

use std::net::{IpAddr, Ipv4Addr, SocketAddr, UdpSocket};

use axum::http::HeaderMap;

use super::Site;

/// Set aside for documentation, so nothing answers there.
const ELSEWHERE: (Ipv4Addr, u16) = (Ipv4Addr::new(192, 0, 2, 1), 9);

/// The Dockerfile sets it. Nothing beyond the host can reach a container's own addresses.
pub fn is_in_a_container() -> bool {
    std::env::var_os("LASTMOVE_IN_CONTAINER").is_some_and(|set| !set.is_empty())
}

/// The addresses of a server that listens on `bound`, the likeliest first. A laptop also has those of
/// its VPN and its virtual machines, which no phone can reach.
pub fn addresses(bound: SocketAddr) -> Vec<SocketAddr> {
    if !bound.ip().is_unspecified() || is_in_a_container() {
        return Vec::new();
    }
    let mut all = if_addrs::get_if_addrs().unwrap_or_default();
    all.retain(|own| own.ip().is_ipv4() && !own.is_loopback() && !own.is_link_local());
    let routed = routed();
    all.sort_by_key(|own| (own.is_p2p(), Some(own.ip()) != routed, !own.is_oper_up()));
    all.iter().map(|own| SocketAddr::new(own.ip(), bound.port())).collect()
}

/// The address by which this computer reaches others. Connecting a UDP socket sends nothing.
fn routed() -> Option<IpAddr> {
    let socket = UdpSocket::bind((Ipv4Addr::UNSPECIFIED, 0)).ok()?;
    socket.connect(ELSEWHERE).ok()?;
    Some(socket.local_addr().ok()?.ip())
}

/// What the links and QR codes of a page on this very computer should begin with. It is looked up each
/// time, since a laptop moves between networks.
pub(super) fn for_own_page(site: &Site, peer: IpAddr, request: &HeaderMap) -> Option<String> {
    if !peer.to_canonical().is_loopback() || request.contains_key("x-forwarded-for") {
        return None;
    }
    site.public_url.clone().or_else(|| Some(format!("http://{}/", addresses(site.bound).first()?)))
}
