//! A farm's devices of one profile, as the searches for crashes and races use them.

use std::sync::OnceLock;

use retake_apk::SigningKey;
use retake_device::{Cancel, Device, DeviceError, DeviceFactory, ProbeSetup, Profile, WritePolicy};
use retake_network::NetworkPolicy;

use crate::{Farm, FarmError, PreparedApp, RewriteExtras};

const INTERNET: &str = "android.permission.INTERNET";

/// Makes the devices of one search: each of the same profile, with the same app.
pub struct SearchDevices<'a> {
    farm: &'a Farm,
    app: &'a PreparedApp,
    profile: &'a Profile,
    key: Option<&'a SigningKey>,
    cancel: &'a Cancel,
    allows_writes: bool,
    unhooked: OnceLock<Result<PreparedApp, DeviceError>>,
}

impl Farm {
    /// Gives the devices for a search. `key` signs the copy of the app that has no hooks. With none, that copy gets a
    /// key of its own, and so shares no JVM with a tenant.
    pub fn search_devices<'a>(
        &'a self,
        app: &'a PreparedApp,
        profile: &'a Profile,
        key: Option<&'a SigningKey>,
        cancel: &'a Cancel,
    ) -> SearchDevices<'a> {
        SearchDevices { farm: self, app, profile, key, cancel, allows_writes: false, unhooked: OnceLock::new() }
    }
}

impl SearchDevices<'_> {
    /// Lets the app send its servers what may change something there. By default it cannot.
    pub fn allowing_writes(self, allows_writes: bool) -> Self {
        Self { allows_writes, ..self }
    }

    /// Refuses a real device for an app whose writes must be withheld. It has ways to the network that the agent does
    /// not see, such as a WebView or native code.
    fn check(&self) -> Result<(), DeviceError> {
        let has_internet = self.app.report.app.permissions.iter().any(|name| name == INTERNET);
        if self.profile.serial.is_some() && has_internet && !self.allows_writes {
            return Err(DeviceError::Unsupported(
                "on a real device the app's writes cannot be kept from its servers; use a virtual device, or pass \
                 --allow-writes if those servers and that account may be changed"
                    .to_owned(),
            ));
        }
        Ok(())
    }

    fn take_hooks_out(&self) -> Result<PreparedApp, FarmError> {
        let prepare = |key| {
            self.farm.prepare_with(&self.app.apk, key, RewriteExtras { unhooked: true, ..RewriteExtras::default() })
        };
        match self.key {
            Some(key) => prepare(key),
            None => prepare(&SigningKey::generate()?),
        }
    }
}

impl DeviceFactory for SearchDevices<'_> {
    fn device(&self, setup: ProbeSetup) -> Result<Box<dyn Device + Send>, DeviceError> {
        self.check()?;
        // A cancelled search still asks for a device for each finding that it has not proved.
        if self.cancel.is_cancelled() {
            return Err(DeviceError::Cancelled);
        }
        let app = match setup {
            ProbeSetup::Unhooked => {
                self.unhooked.get_or_init(|| Ok(self.take_hooks_out()?)).as_ref().map_err(Clone::clone)?
            }
            ProbeSetup::Plain | ProbeSetup::Probed(_) => self.app,
        };
        if self.profile.serial.is_some() {
            return self.farm.device(app, self.profile, self.cancel);
        }
        // It is the hooks that tell a write from a read.
        let is_offline = self.guards_writes() && setup == ProbeSetup::Unhooked;
        let network = if is_offline { NetworkPolicy::default() } else { self.farm.network() };
        let mut device = self.farm.virtual_device(self.profile.clone(), network, self.cancel)?;
        device.writes = self.guards_writes().then_some(WritePolicy::Refused);
        if let ProbeSetup::Probed(probes) = setup {
            device.probes = Some(probes);
        }
        device.install(&app.apk)?;
        Ok(Box::new(device))
    }

    fn guards_writes(&self) -> bool {
        !self.allows_writes && self.profile.serial.is_none() && !self.farm.network().is_closed()
    }
}
