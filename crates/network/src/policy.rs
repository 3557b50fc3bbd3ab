//! Which connections an app may make.

use std::fmt;
use std::net::IpAddr;
use std::str::FromStr;

use crate::is_public;

/// The most characters that DNS allows in a name.
const LONGEST_NAME: usize = 253;

/// A host that may be reached: `api.example.com`, `*.example.com` or an address, for every port or with `:PORT` for
/// one.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct HostPattern {
    host: String,
    port: Option<u16>,
}

/// The error for a text that is no [`HostPattern`].
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a host; write it like api.example.com, *.example.com or 203.0.113.7:8080")]
pub struct BadHost(String);

/// The hosts that an app may connect to. By default, nothing may be reached.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct NetworkPolicy {
    /// What the job asks for.
    pub allowed: Vec<HostPattern>,
    /// What the operator lets jobs reach although its address is private, loopback or link-local.
    pub private: Vec<HostPattern>,
    /// The servers that take the place of hosts. Only the operator can name these, since they lead to any address.
    pub overrides: Vec<HostOverride>,
}

/// A server that takes the connections which the app makes to a host, written as `HOST=SERVER:PORT`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct HostOverride {
    host: HostPattern,
    server: (String, u16),
}

impl FromStr for HostOverride {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parsed = text.split_once('=').and_then(|(host, server)| {
            let HostPattern { host: name, port } = server.parse().ok().filter(|_| !server.contains('*'))?;
            Some(Self { host: host.parse().ok()?, server: (name, port?) })
        });
        parsed.ok_or_else(|| "write it like api.example.com=localhost:8000".to_owned())
    }
}

impl NetworkPolicy {
    pub fn is_closed(&self) -> bool {
        self.allowed.is_empty() && self.overrides.is_empty()
    }

    pub fn override_for(&self, host: &str, port: u16) -> Option<&(String, u16)> {
        self.overrides.iter().find(|one| one.host.matches(host, port)).map(|one| &one.server)
    }

    /// Whether the name may be looked up at all.
    pub fn allows(&self, host: &str, port: u16) -> bool {
        self.allowed.iter().any(|pattern| pattern.matches(host, port))
    }

    /// Whether a connection may go to one of the addresses that `host` has.
    pub fn allows_address(&self, host: &str, port: u16, address: IpAddr) -> bool {
        let is_listed = |name: &str| self.private.iter().any(|pattern| pattern.matches(name, port));
        self.allows(host, port) && (is_public(address) || is_listed(host) || is_listed(&address.to_string()))
    }

    /// Whether the app means this machine by `localhost`, and not its own device.
    pub fn names_loopback(&self) -> bool {
        let is_loopback = |host: &str| host.parse().is_ok_and(|it: IpAddr| it.is_loopback());
        self.allowed.iter().any(|pattern| is_loopback(&pattern.host))
    }
}

impl HostPattern {
    fn matches(&self, host: &str, port: u16) -> bool {
        let fits = |host: String| self.host.strip_prefix('*').map_or(host == self.host, |end| host.ends_with(end));
        self.port.is_none_or(|own| own == port) && normal(host).is_some_and(fits)
    }
}

/// One spelling for each name and address. `None` for what is neither.
fn normal(host: &str) -> Option<String> {
    if let Ok(address) = host.trim_start_matches('[').trim_end_matches(']').parse::<IpAddr>() {
        return Some(address.to_canonical().to_string());
    }
    let name = host.strip_suffix('.').unwrap_or(host);
    if name.eq_ignore_ascii_case("localhost") {
        return normal("127.0.0.1");
    }
    let is_label =
        |label: &str| !label.is_empty() && label.bytes().all(|c| c.is_ascii_alphanumeric() || b"-_".contains(&c));
    (name.len() <= LONGEST_NAME && name.split('.').all(is_label)).then(|| name.to_ascii_lowercase())
}

impl FromStr for HostPattern {
    type Err = BadHost;

    fn from_str(text: &str) -> Result<Self, BadHost> {
        let bad = || BadHost(text.chars().take(LONGEST_NAME).collect());
        let (host, port) = match text.rsplit_once(':').filter(|_| normal(text).is_none()) {
            Some((host, port)) => (host, Some(port.parse().map_err(|_| bad())?)),
            None => (text, None),
        };
        let (wildcard, name) = host.strip_prefix("*.").map_or(("", host), |rest| ("*.", rest));
        Ok(Self { host: format!("{wildcard}{}", normal(name).ok_or_else(bad)?), port })
    }
}

impl fmt::Display for HostPattern {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.port {
            Some(port) if self.host.contains(':') => write!(out, "[{}]:{port}", self.host),
            Some(port) => write!(out, "{}:{port}", self.host),
            None => out.write_str(&self.host),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn network(allowed: &str, private: &str) -> NetworkPolicy {
        let [allowed, private] =
            [allowed, private].map(|list| list.split_whitespace().map(|it| it.parse().unwrap()).collect());
        NetworkPolicy { allowed, private, ..NetworkPolicy::default() }
    }

    #[test]
    fn only_the_named_hosts_and_ports_are_allowed() {
        let network = network("API.example.com *.cdn.example.com:443 [2a00::1]:80", "");
        for (host, port, expected) in [
            ("api.example.com.", 8080, true),
            ("a.b.CDN.example.com", 443, true),
            ("2a00:0::1", 80, true),
            ("a.cdn.example.com", 80, false),
            ("cdn.example.com", 443, false),
            ("evilcdn.example.com", 443, false),
            ("other.test\0.cdn.example.com", 443, false),
            ("api.example.com.other.test", 443, false),
        ] {
            assert_eq!(network.allows(host, port), expected, "{host}:{port}");
        }
    }

    #[test]
    fn a_private_address_needs_both_the_job_and_the_operator() {
        for (allowed, private, address, expected) in [
            ("app.test", "", "9.255.0.1", true),
            ("app.test", "", "10.0.0.5", false),
            ("app.test", "", "::ffff:127.0.0.1", false),
            ("app.test", "", "169.254.0.1", false),
            ("app.test", "app.test:81 10.0.0.6", "10.0.0.5", false),
            ("app.test", "app.test", "10.0.0.5", true),
            ("app.test", "10.0.0.5:80", "10.0.0.5", true),
            ("", "app.test", "10.0.0.5", false),
        ] {
            let verdict = network(allowed, private).allows_address("app.test", 80, address.parse().unwrap());
            assert_eq!(verdict, expected, "{allowed}; {private}; {address}");
        }
    }

    #[test]
    fn patterns_print_as_they_parse_and_mistakes_are_refused() {
        for text in ["a.test", "*.a.test:1", "::1", "[::1]:80"] {
            assert_eq!(text.parse::<HostPattern>().unwrap().to_string(), text);
        }
        for text in ["", "*", "https://a.test", "a.test/path", "a.test:99999", "a.*.test", "a b"] {
            assert!(text.parse::<HostPattern>().is_err(), "{text}");
        }
    }
}
