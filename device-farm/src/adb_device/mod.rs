//! The adb back end: phones, tablets and emulators, each with one job at a time.

mod adjustments;
mod app;
mod describe;
mod device;
mod foreground;
mod handle;
mod log;
mod pool;
mod process;
mod tenancy;

pub(crate) use device::AdbDevice;
pub use pool::AttachedDevice;
pub(crate) use pool::{AdbDevicePool, Lease};
