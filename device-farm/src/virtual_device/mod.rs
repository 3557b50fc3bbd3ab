//! The virtual back end: Android's framework on a JVM, which is the app's process for one life or several.

mod app;
mod archive;
mod bare;
mod code;
mod device;
mod guard;
mod host;
pub(crate) mod jars;
mod jvm;
mod manner;
mod pool;
#[cfg_attr(not(unix), path = "no_proxy.rs")]
mod proxy;
mod runtime;
mod sandbox;
mod screen;
mod session;
mod standby;
mod tool;

pub use bare::{BareDevice, BareEvent};
pub(crate) use device::VirtualDevice;
pub(crate) use host::Host;
pub use standby::Standby;
