//! Asks a device what it is, and whether it can take a job.

use retake_adb::outputs::{self, Overridable};
use retake_device::{DeviceError, FormFactor, RealDevice, Theme};

use super::handle::Handle;

/// The first API level with `cmd package`, and with exit codes from its shell.
const OLDEST_API: u32 = 24;
const LEAST_FREE_BYTES: u64 = 500 << 20;
const TABLET_DP: u32 = 600;
const HINGE: &str = "android.hardware.sensor.hinge_angle";

pub(super) fn describe(handle: &Handle) -> Result<RealDevice, DeviceError> {
    let printed = handle.run(&["getprop"])?;
    let properties = outputs::properties(&printed);
    let property = |name: &str| properties.get(name).copied().unwrap_or_default();
    let api = property("ro.build.version.sdk").parse().map_err(|_| unreadable("API level"))?;
    if api < OLDEST_API {
        return Err(DeviceError::Fault(format!("it has API level {api}, and adb is used from {OLDEST_API} on")));
    }
    let current = |what| {
        let printed = handle.run(&["wm", what])?;
        Overridable::of(&printed).map(|value| value.current().to_owned()).ok_or_else(|| unreadable(what))
    };
    let size = outputs::size(&current("size")?).ok_or_else(|| unreadable("size"))?;
    let dpi = current("density")?.parse().ok().filter(|&dpi| dpi > 0).ok_or_else(|| unreadable("density"))?;
    let features = outputs::names(&handle.run(&["pm", "list", "features"])?);
    let form_factor = match size.0.min(size.1).saturating_mul(160) / dpi {
        _ if features.iter().any(|name| name == HINGE) => FormFactor::Foldable,
        TABLET_DP.. => FormFactor::Tablet,
        _ => FormFactor::Phone,
    };
    Ok(RealDevice {
        serial: handle.serial().to_owned(),
        model: property("ro.product.model").to_owned(),
        form_factor,
        size,
        dpi,
        api,
        locale: outputs::locale(&properties).unwrap_or_else(|| "en-US".to_owned()),
        font_scale: handle.run(&["settings", "get", "system", "font_scale"])?.trim().parse().unwrap_or(1.0),
        theme: if night_mode(handle)?.as_deref() == Some("yes") { Theme::Dark } else { Theme::Light },
        abis: property("ro.product.cpu.abilist").split(',').map(str::to_owned).collect(),
        features,
        libraries: outputs::names(&handle.run(&["pm", "list", "libraries"])?),
    })
}

/// Gives the device's night mode, or `None` before API 26.
pub(super) fn night_mode(handle: &Handle) -> Result<Option<String>, DeviceError> {
    Ok(handle.try_run(&["cmd", "uimode", "night"])?.text.trim().strip_prefix("Night mode: ").map(str::to_owned))
}

/// Fails if the device is still starting, or nearly full.
pub(super) fn check_health(handle: &Handle) -> Result<(), DeviceError> {
    if handle.run(&["getprop", "sys.boot_completed"])?.trim() != "1" {
        return Err(DeviceError::Fault("it is still starting".to_owned()));
    }
    match outputs::free_bytes(&handle.run(&["df", "-k", "/data"])?) {
        Some(free @ ..LEAST_FREE_BYTES) => Err(DeviceError::Fault(format!("it is full, with {} MiB free", free >> 20))),
        _ => Ok(()),
    }
}

/// How many times Android's usual time limits it allows, as slow emulators do.
pub(super) fn timeout_multiplier(handle: &Handle) -> Result<u32, DeviceError> {
    Ok(handle.run(&["getprop", "ro.hw_timeout_multiplier"])?.trim().parse().unwrap_or(1).clamp(1, 50))
}

fn unreadable(what: &str) -> DeviceError {
    DeviceError::Fault(format!("it does not tell its {what}"))
}
