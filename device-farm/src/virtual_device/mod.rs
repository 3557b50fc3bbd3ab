//! The virtual back end: Android's framework on a JVM, with one JVM for each life of the app's process.

mod app;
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
mod wire;

pub(crate) use device::VirtualDevice;
pub(crate) use host::Host;
