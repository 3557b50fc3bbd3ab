//! What a request says of where it came from and what it was sent to, and how much of that is believed.

use std::net::{IpAddr, SocketAddr};
use std::sync::Once;

use actix_web::HttpRequest;
use actix_web::http::header;
use actix_web::http::uri::Authority;
use ipnet::IpNet;

use crate::Settings;
use crate::request::{app, header_text};

/// One subscriber gets a whole IPv6 network with a prefix of this many bits.
const SUBSCRIBER_PREFIX: u8 = 64;

/// The address at which a connection reached this server.
pub struct LocalAddress(pub SocketAddr);

/// The scheme and host that links start with. They reach other people, so no client may point them at another machine.
pub fn origin(request: &HttpRequest) -> String {
    if let Some(url) = &app(request).settings.public_url {
        return url.clone();
    }
    if [header::X_FORWARDED_FOR, header::FORWARDED].iter().any(|name| request.headers().contains_key(name)) {
        static WARNED: Once = Once::new();
        WARNED.call_once(|| tracing::warn!("a request came through a proxy; links lead to it only with --public-url"));
    }
    // A tunnel or a container's published port shows the server on the client's own machine.
    let host = header_text(request, header::HOST).and_then(|host| host.parse::<Authority>().ok());
    if let Some(host) = host.filter(|host| is_loopback(host.host())) {
        let port = host.port_u16().map(|port| format!(":{port}")).unwrap_or_default();
        return format!("http://{}{port}", host.host());
    }
    let reached = request.conn_data().map_or(request.app_config().local_addr(), |LocalAddress(address)| *address);
    format!("http://{}", SocketAddr::new(reached.ip().to_canonical(), reached.port()))
}

fn is_loopback(host: &str) -> bool {
    host == "localhost" || host.trim_matches(['[', ']']).parse().is_ok_and(|address: IpAddr| address.is_loopback())
}

/// The origin that the browser is looking at. No other site can make a browser misstate it, but a program can.
pub fn browser_origin(request: &HttpRequest) -> String {
    app(request).settings.public_url.clone().unwrap_or_else(|| {
        let connection = request.connection_info();
        format!("{}://{}", connection.scheme(), connection.host())
    })
}

/// Whether the browser uses TLS. Every sign of it counts, since a client that lies only locks its own cookies away.
pub fn is_behind_tls(request: &HttpRequest) -> bool {
    let is_https = |url: &str| url.starts_with("https:");
    app(request).settings.public_url.as_deref().is_some_and(is_https)
        || request.connection_info().scheme().eq_ignore_ascii_case("https")
        || header_text(request, header::ORIGIN).is_some_and(is_https)
}

/// The client's address, or for IPv6 its network, which is what limits count by.
pub fn client(request: &HttpRequest) -> String {
    let lines = request.headers().get_all(header::X_FORWARDED_FOR).map(|line| String::from_utf8_lossy(line.as_bytes()));
    let forwarded_for = lines.collect::<Vec<_>>().join(",");
    match request.peer_addr().map(|peer| client_address(&app(request).settings, peer.ip(), &forwarded_for)) {
        Some(address @ IpAddr::V6(_)) => IpNet::new_assert(address, SUBSCRIBER_PREFIX).trunc().to_string(),
        address => address.map(|address| address.to_string()).unwrap_or_default(),
    }
}

/// Finds the client behind the trusted proxies.
///
/// Each proxy adds its peer at the end of `forwarded_for`. Whatever is before the trusted ones, the client wrote.
fn client_address(settings: &Settings, peer: IpAddr, forwarded_for: &str) -> IpAddr {
    let parse = |text: &str| text.parse().or_else(|_| text.parse().map(|with_port: SocketAddr| with_port.ip())).ok();
    let mut client = peer.to_canonical();
    for (hop, earlier) in forwarded_for.rsplit(',').map_while(|text| parse(text.trim())).enumerate() {
        let is_proxy = match &settings.trusted_proxies[..] {
            [] => hop == 0 && is_implied_proxy(settings, client),
            trusted => trusted.iter().any(|network| network.contains(&client)),
        };
        if !is_proxy {
            break;
        }
        client = earlier.to_canonical();
    }
    client
}

/// Tells whether a peer is taken for a proxy though none is listed.
///
/// A public URL implies a proxy on this machine, or one on the private network if it has TLS, which this server lacks.
fn is_implied_proxy(settings: &Settings, peer: IpAddr) -> bool {
    let is_private = match peer {
        // Clusters also give their pods the shared addresses of RFC 6598.
        IpAddr::V4(peer) => peer.is_private() || matches!(peer.octets(), [100, 64..128, ..]),
        IpAddr::V6(peer) => peer.is_unique_local(),
    };
    settings.public_url.as_ref().is_some_and(|url| peer.is_loopback() || is_private && url.starts_with("https:"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_proxy_may_name_the_client() {
        let (tls, plain) = (Some("https://retake.example"), Some("http://retake.example"));
        for (public_url, trusted, peer, forwarded_for, client) in [
            (None, None, "127.0.0.1", "192.0.2.1", "127.0.0.1"),
            (plain, None, "::ffff:127.0.0.1", "192.0.2.1", "192.0.2.1"),
            (plain, None, "10.0.0.2", "192.0.2.1", "10.0.0.2"),
            (tls, None, "10.0.0.2", "192.0.2.9, 10.0.0.7", "10.0.0.7"),
            (tls, None, "100.64.0.2", "192.0.2.1:4711", "192.0.2.1"),
            (tls, None, "10.0.0.2", "192.0.2.9, unknown", "10.0.0.2"),
            (tls, None, "198.51.100.1", "192.0.2.1", "198.51.100.1"),
            (tls, Some("198.51.100.0/24"), "10.0.0.2", "192.0.2.1", "10.0.0.2"),
            (tls, Some("198.51.100.0/24"), "198.51.100.1", "192.0.2.9, 2001:db8::1, 198.51.100.2", "2001:db8::1"),
        ] {
            let trusted_proxies = trusted.iter().map(|network: &&str| network.parse().unwrap()).collect();
            let settings =
                Settings { public_url: public_url.map(str::to_owned), trusted_proxies, ..Default::default() };
            assert_eq!(client_address(&settings, peer.parse().unwrap(), forwarded_for).to_string(), client);
        }
    }
}
