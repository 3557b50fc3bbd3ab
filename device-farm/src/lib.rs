//! Device back ends, and running one task on a device.
//!
//! The command line and the server's workers both go through [`Farm`]. It knows nothing of tenants or the database.

mod adb_device;
mod bench;
mod cache;
mod controls;
mod conversation;
mod doctor;
mod error;
mod farm;
mod forecast;
mod interceptors;
mod memory;
mod prepare;
mod real;
mod sample;
mod self_test;
mod settings;
mod virtual_device;

pub use adb_device::Attached;
pub use bench::FarmBench;
pub use cache::{sha256_of, user_folder};
pub use doctor::{Check, Health};
pub use error::FarmError;
pub use farm::Farm;
pub use forecast::{Need, forecast};
pub use interceptors::{Interceptors, hooked_sites};
pub use prepare::{AGENT_DEX, Extras, PreparedApp, rewrite_options};
pub use sample::{SAMPLE_APK, SAMPLE_RECORDING};
pub use settings::{DeviceLimits, FarmSettings, Progress};
pub use virtual_device::{BareDevice, BareEvent, Standby};
