//! Checks the devices and the network hosts that a run or a search names.

use retake_device::{DeviceChoice, ProfileError};
use retake_network::HostPattern;
use retake_store::Tenant;

use crate::problem::{Problem, Result};

const MAX_DEVICE_BYTES: usize = 200;

/// Returns the name in its canonical form. A serial must be that of a device which the tenant may use.
pub fn checked_device(tenant: &Tenant, name: &str) -> Result<String> {
    if name.len() > MAX_DEVICE_BYTES {
        return Err(Problem::refused("unknown_device", format!("a device's name may have {MAX_DEVICE_BYTES} bytes")));
    }
    let choice = name.parse::<DeviceChoice>().map_err(|error| match error {
        ProfileError::UnknownDevice(_) => Problem::refused("unknown_device", error),
        _ => Problem::refused("invalid_device_option", error),
    })?;
    match choice.real.as_ref().and_then(|filter| filter.serial.as_ref()) {
        Some(serial) if tenant.real_devices()?.iter().all(|known| known.device.serial != *serial) => {
            Err(Problem::refused("unknown_device", choice.unserved("")))
        }
        _ => Ok(choice.name),
    }
}

pub fn checked_hosts(hosts: &[String]) -> Result<Vec<HostPattern>> {
    hosts.iter().map(|host| host.parse().map_err(|error| Problem::refused("invalid_host", error))).collect()
}
