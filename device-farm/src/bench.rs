//! A farm's devices of one profile, as the searches for crashes and races use them.

use std::sync::OnceLock;

use retake_apk::SigningKey;
use retake_device::{Bench, Cancel, Device, DeviceError, Profile, Setup};

use crate::{Extras, Farm, FarmError, PreparedApp};

pub struct FarmBench<'a> {
    farm: &'a Farm,
    app: &'a PreparedApp,
    profile: &'a Profile,
    key: Option<&'a SigningKey>,
    cancel: &'a Cancel,
    unhooked: OnceLock<Result<PreparedApp, DeviceError>>,
}

impl Farm {
    /// `key` signs the copy that has no hooks. With none, it gets a key of its own, and so shares no JVM with a tenant.
    pub fn bench<'a>(
        &'a self,
        app: &'a PreparedApp,
        profile: &'a Profile,
        key: Option<&'a SigningKey>,
        cancel: &'a Cancel,
    ) -> FarmBench<'a> {
        FarmBench { farm: self, app, profile, key, cancel, unhooked: OnceLock::new() }
    }
}

impl FarmBench<'_> {
    fn take_hooks_out(&self) -> Result<PreparedApp, FarmError> {
        let prepare = |key| self.farm.prepare_with(&self.app.apk, key, Extras { unhooked: true, ..Extras::default() });
        match self.key {
            Some(key) => prepare(key),
            None => prepare(&SigningKey::generate()?),
        }
    }
}

impl Bench for FarmBench<'_> {
    fn device(&self, setup: Setup) -> Result<Box<dyn Device + Send>, DeviceError> {
        match setup {
            Setup::Unhooked => {
                let app = self.unhooked.get_or_init(|| Ok(self.take_hooks_out()?)).as_ref().map_err(Clone::clone)?;
                self.farm.device(app, self.profile, self.cancel)
            }
            Setup::Probed(probes) if self.profile.serial.is_none() => {
                let mut device = self.farm.virtual_device(self.profile.clone(), self.cancel)?;
                device.probes = Some(probes);
                device.install(&self.app.apk)?;
                Ok(Box::new(device))
            }
            Setup::Plain | Setup::Probed(_) => self.farm.device(self.app, self.profile, self.cancel),
        }
    }
}
