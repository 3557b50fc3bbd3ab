//! Without Unix sockets there is no proxy, and so no network for an app.

use std::io;
use std::path::PathBuf;

use retake_network::NetworkPolicy;

pub(super) enum Proxy {}

impl Proxy {
    pub fn start(_: NetworkPolicy) -> io::Result<Self> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn socket(&self) -> PathBuf {
        match *self {}
    }
}
