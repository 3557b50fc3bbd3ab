//! Selects real devices by their serial, form factor and API level.

use serde::{Deserialize, Serialize};

use crate::{API_LEVELS, AppRequirements, DEFAULT_API_LEVEL, FormFactor, Profile, ProfileError, RealDevice};

/// The conditions that a real device must meet, and the options to set on it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct RealFilter {
    pub serial: Option<String>,
    pub form_factor: Option<FormFactor>,
    pub min_api: Option<u32>,
    pub max_api: Option<u32>,
    /// The options to set on the device, as names and values.
    pub options: Vec<(String, String)>,
}

impl RealFilter {
    pub fn admits(&self, device: &RealDevice) -> bool {
        self.serial.as_ref().is_none_or(|serial| *serial == device.serial)
            && self.form_factor.is_none_or(|kind| kind == device.form_factor)
            && self.admits_level(device.api)
    }

    /// Returns `None` if one of the devices serves. Otherwise it says what those that it admits lack, and is empty if
    /// it admits none.
    pub fn shortfall<'a>(
        &self,
        devices: impl IntoIterator<Item = &'a RealDevice>,
        needs: &AppRequirements,
    ) -> Option<String> {
        let lacks = devices.into_iter().filter(|device| self.admits(device)).map(|device| device.lacks(needs));
        lacks.collect::<Option<Vec<_>>>().map(|lacks| lacks.join("; "))
    }

    fn admits_level(&self, api: u32) -> bool {
        (self.min_api.unwrap_or(0)..=self.max_api.unwrap_or(u32::MAX)).contains(&api)
    }

    pub(crate) fn set(&mut self, option: &str, value: &str) -> Result<(), ProfileError> {
        let bad = |expected| ProfileError::BadValue { option: option.to_owned(), value: value.to_owned(), expected };
        let level = || value.parse().map(Some).map_err(|_| bad("an API level, like 34"));
        match option {
            "api" => (self.min_api, self.max_api) = (level()?, level()?),
            "min-api" => self.min_api = level()?,
            "max-api" => self.max_api = level()?,
            _ => {
                Profile::typical(FormFactor::Foldable).set(option, value)?;
                self.options.push((option.to_owned(), value.to_owned()));
            }
        }
        Ok(())
    }

    /// The virtual device that fits, if one does.
    pub(crate) fn profile(&self) -> Result<Option<Profile>, ProfileError> {
        let levels = [DEFAULT_API_LEVEL].into_iter().chain(API_LEVELS.into_iter().rev());
        let Some(api) = levels.into_iter().find(|&api| self.admits_level(api)) else { return Ok(None) };
        let level = (api != DEFAULT_API_LEVEL).then(|| format!(",api={api}"));
        let options = self.options.iter().map(|(option, value)| format!(",{option}={value}"));
        let model = Profile::typical(self.form_factor.unwrap_or(FormFactor::Phone)).name;
        (model + &level.into_iter().chain(options).collect::<String>()).parse().map(Some)
    }
}

impl RealDevice {
    /// Returns whether the filter admits this device, and it can run such an app.
    pub fn serves(&self, filter: &RealFilter, needs: &AppRequirements) -> bool {
        filter.admits(self) && self.lacks(needs).is_none()
    }
}
