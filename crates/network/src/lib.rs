//! Decides which hosts and addresses an app or a webhook may reach. It opens no connection itself.

mod address;
mod policy;

pub use address::is_public;
pub use policy::{BadHost, HostOverride, HostPattern, NetworkPolicy};
