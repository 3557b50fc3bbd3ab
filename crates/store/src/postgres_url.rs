//! Makes a connection to PostgreSQL on another machine verified TLS, unless its operator has chosen another `sslmode`.
//!
//! libpq's own default takes any certificate, and goes on in plain text when the server offers no TLS.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::path::Path;

use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::{Error, Result};

const VERIFY_FULL: &str = "verify-full";
/// The parameters that matter here, each with the variable that libpq reads when the URL lacks it.
const VARIABLES: [(&str, &str); 5] = [
    ("host", "PGHOST"),
    ("hostaddr", "PGHOSTADDR"),
    ("service", "PGSERVICE"),
    ("sslmode", "PGSSLMODE"),
    ("sslrootcert", "PGSSLROOTCERT"),
];

type Parameters = BTreeMap<String, String>;

/// A URL for libpq.
pub struct PostgresUrl {
    pub url: String,
    /// Whether it asks for TLS that the operator did not.
    pub is_tls_implied: bool,
}

impl PostgresUrl {
    pub fn new(given: &str) -> Result<Self> {
        let inherited =
            VARIABLES.iter().filter_map(|(name, variable)| Some((name.to_string(), std::env::var(variable).ok()?)));
        // The bundled OpenSSL does not know where this system keeps its roots.
        let own_roots = std::env::home_dir().map(|home| home.join(".postgresql/root.crt")).filter(|it| it.exists());
        let system_roots = openssl_probe::probe().cert_file;
        Self::complete(given, inherited.collect(), own_roots.as_deref(), system_roots.as_deref())
    }

    fn complete(given: &str, mut known: Parameters, own: Option<&Path>, system: Option<&Path>) -> Result<Self> {
        let (hosts, query) = split(given)?;
        known.extend(Some(("host".to_owned(), hosts)).filter(|(_, hosts)| !hosts.is_empty()));
        let pairs = query.into_iter().flat_map(|query| query.split('&')).filter_map(|pair| pair.split_once('='));
        known.extend(pairs.map(|(name, value)| (decode(name), decode(value))));
        let get = |name: &str| known.get(name).map(String::as_str).filter(|value| !value.is_empty());

        let mut hosts = ["host", "hostaddr"].into_iter().filter_map(get).flat_map(|hosts| hosts.split(','));
        // A service's file may name any host.
        let is_local = get("service").is_none() && hosts.all(is_this_machine);
        let wants_system = get("sslrootcert") == Some("system");
        let is_tls_implied = get("sslmode").is_none() && (wants_system || !is_local);
        let roots = match get("sslrootcert") {
            _ if !is_tls_implied && get("sslmode") != Some(VERIFY_FULL) => None,
            None => own.or(system),
            Some(_) => system.filter(|_| wants_system),
        };

        let mut url = given.to_owned();
        let mut has_query = query.is_some();
        let (mode, roots) = (is_tls_implied.then_some(VERIFY_FULL), roots.map(Path::to_string_lossy));
        for (name, value) in [("sslmode", mode), ("sslrootcert", roots.as_deref())] {
            let Some(value) = value else { continue };
            if !std::mem::replace(&mut has_query, true) {
                url.push('?');
            } else if !url.ends_with(['?', '&']) {
                url.push('&');
            }
            url += &format!("{name}={}", utf8_percent_encode(value, NON_ALPHANUMERIC));
        }
        Ok(Self { url, is_tls_implied })
    }
}

/// Gives the hosts, between commas, and the query. A library for URLs refuses a list of hosts, which libpq allows.
fn split(url: &str) -> Result<(String, Option<&str>)> {
    let rest = url.strip_prefix("postgres://").or_else(|| url.strip_prefix("postgresql://"));
    let rest = rest.ok_or_else(|| Error::Setup("the database URL must start with postgres://".to_owned()))?;
    let rest = rest.split_once('@').filter(|(user, _)| !user.contains('/')).map_or(rest, |(_, rest)| rest);
    let without_port = |place: &str| match place.strip_prefix('[') {
        Some(bracketed) => decode(bracketed.split(']').next().unwrap_or_default()),
        None => decode(place.split(':').next().unwrap_or_default()),
    };
    let hosts: Vec<_> = rest.split(['/', '?']).next().unwrap_or_default().split(',').map(without_port).collect();
    Ok((hosts.join(","), rest.split_once('?').map(|(_, query)| query)))
}

fn decode(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

fn is_this_machine(host: &str) -> bool {
    let is_socket = host.is_empty() || host.starts_with(['/', '@']);
    is_socket || host.eq_ignore_ascii_case("localhost") || host.parse().is_ok_and(|it: IpAddr| it.is_loopback())
}

#[cfg(test)]
mod tests {
    use super::*;

    const VERIFIED: &str = "sslmode=verify%2Dfull&sslrootcert=%2Froots";

    fn added(url: &str, inherited: &[(&str, &str)]) -> String {
        let inherited = inherited.iter().map(|&(name, value)| (name.to_owned(), value.to_owned())).collect();
        PostgresUrl::complete(url, inherited, None, Some(Path::new("/roots"))).unwrap().url[url.len()..].to_owned()
    }

    #[test]
    fn any_host_that_is_not_this_machine_is_verified() {
        for (url, joint) in [
            ("postgres://db/retake", "?"),
            ("postgresql://retake:what?@10.0.0.5:5432/retake", "?"),
            ("postgres://localhost,[2001:db8::1]:5432/retake", "?"),
            ("postgres://localhost.example.com?", ""),
            ("postgres://localhost/retake?host=db", "&"),
            ("postgres://localhost/retake?hostaddr=10.0.0.5", "&"),
            ("postgres:///retake?service=farm", "&"),
        ] {
            assert_eq!(added(url, &[]), format!("{joint}{VERIFIED}"), "{url}");
        }
        assert_eq!(added("postgres:///retake", &[("host", "db")]), format!("?{VERIFIED}"));
    }

    #[test]
    fn this_machine_and_a_chosen_mode_are_left_alone() {
        for url in [
            "postgres://retake@localhost/retake",
            "postgres://127.0.0.1:5432,[::1]:5433/retake",
            "postgres://%2Frun%2Fpostgresql/retake",
            "postgres://retake@/retake?host=/run/postgresql",
            "postgres://db/retake?sslmode=disable",
            "postgres://db/retake?sslmode=require",
            "postgres://db/retake?sslmode=verify-full&sslrootcert=/own",
        ] {
            assert_eq!(added(url, &[]), "", "{url}");
        }
        assert_eq!(added("postgres://db/retake", &[("sslmode", "disable")]), "");
    }

    #[test]
    fn the_roots_are_the_systems_unless_others_are_named() {
        assert_eq!(added("postgres://db/retake?sslmode=verify-full", &[]), "&sslrootcert=%2Froots");
        assert_eq!(added("postgres://localhost/retake?sslrootcert=system", &[]), format!("&{VERIFIED}"));
        assert_eq!(added("postgres://db/retake?sslrootcert=/own", &[]), "&sslmode=verify%2Dfull");
    }
}
