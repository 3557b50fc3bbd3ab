//! Keeps a real device to one organization, since apps leave files in its shared storage that the next app can read.
//!
//! The mark is on the device, so it holds from host to host, and goes with the reset that also wipes those files.

use retake_device::DeviceError;

use super::handle::Handle;

const MARK: &str = "/data/local/tmp/retake-organization";

/// Fails if another organization has used the device. Otherwise it says whether this one has.
pub(super) fn check(handle: &Handle, organization: &str) -> Result<bool, DeviceError> {
    match handle.pull(MARK)? {
        Some(mark) if mark != organization.as_bytes() => Err(DeviceError::Fault(
            "it has run another organization's apps; give it a factory reset to use it for this one".to_owned(),
        )),
        mark => Ok(mark.is_some()),
    }
}

/// Marks a device as this organization's, unless another has used it.
pub(super) fn claim(handle: &Handle, organization: &str) -> Result<(), DeviceError> {
    if !check(handle, organization)? {
        handle.push(organization.as_bytes(), MARK)?;
    }
    Ok(())
}
