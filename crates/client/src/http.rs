//! The HTTP settings that the REST client and a device host share.

use std::time::Duration;

use reqwest::StatusCode;
use reqwest::blocking::Client;

pub(crate) const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
const REQUEST_TIMEOUT: Duration = Duration::from_secs(60);
/// The timeout of a request that carries an app or a recording, which may have gigabytes.
pub const TRANSFER_TIMEOUT: Duration = Duration::from_secs(3600);

/// Makes an HTTP client for the server at `origin`. A server on this machine is reached without a proxy.
pub fn client_for(origin: &str) -> reqwest::Result<Client> {
    let http = Client::builder().timeout(REQUEST_TIMEOUT).connect_timeout(CONNECT_TIMEOUT);
    let is_local = ["http://127.0.0.1", "http://localhost", "http://[::1]"].iter().any(|it| origin.starts_with(it));
    if is_local { http.no_proxy() } else { http }.build()
}

/// Tells whether a request that failed with this status may succeed if it is sent again.
pub fn is_transient(status: StatusCode) -> bool {
    status.is_server_error() || status == StatusCode::TOO_MANY_REQUESTS
}

/// Parses a server's address, and returns it without the slash at its end.
pub fn parse_origin(text: &str) -> Result<String, String> {
    let url =
        reqwest::Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https") && url.path() == "/");
    let expected = || "expected an address with no path, like https://retake.example.com".to_owned();
    url.map(|url| url.origin().ascii_serialization()).ok_or_else(expected)
}
