//! The adb back end: phones, tablets and emulators, each with one job at a time.

mod adjustments;
mod app;
mod describe;
mod device;
mod foreground;
mod log;
mod process;
mod rack;
mod tenancy;

pub(crate) use device::AdbDevice;
pub use rack::Attached;
pub(crate) use rack::{Lease, Rack};
