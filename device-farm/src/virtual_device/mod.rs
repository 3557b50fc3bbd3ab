//! The virtual back end: Android's framework on a JVM, with one JVM for each life of the app's process.

mod app;
mod bare;
mod device;
mod guard;
mod host;
pub(crate) mod jars;
mod jvm;
mod pool;
#[cfg_attr(not(unix), path = "no_proxy.rs")]
mod proxy;
mod runtime;
mod sandbox;
mod screen;
mod session;
mod tool;

pub use bare::{BareDevice, BareEvent};
pub(crate) use device::VirtualDevice;
pub(crate) use host::Host;
