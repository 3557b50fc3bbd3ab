//! What a real device is, and whether an app can run on it.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};

use crate::{FormFactor, Profile, Theme};

/// A phone, a tablet or an emulator, as it is set by itself. Its texts are the device's own.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RealDevice {
    pub serial: String,
    pub model: String,
    pub form_factor: FormFactor,
    /// Pixels across and down, held the natural way.
    pub size: (u32, u32),
    pub dpi: u32,
    pub api: u32,
    pub locale: String,
    pub font_scale: f32,
    pub theme: Theme,
    pub abis: Vec<String>,
    pub features: Vec<String>,
    pub libraries: Vec<String>,
}

/// What an app's manifest and files demand of a device.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct AppRequirements {
    pub min_api: u32,
    /// The processors that it has native code for, any one of which will do. Empty for an app with no native code.
    pub abis: Vec<String>,
    pub features: Vec<String>,
    pub libraries: Vec<String>,
}

impl RealDevice {
    /// Why it cannot run such an app, if it cannot.
    pub fn lacks(&self, needs: &AppRequirements) -> Option<String> {
        let missing = |needed: &[String], had: &[String]| needed.iter().find(|name| !had.contains(name)).cloned();
        let has_abi = needs.abis.is_empty() || needs.abis.iter().any(|abi| self.abis.contains(abi));
        let lack = (self.api < needs.min_api).then(|| format!("API level {}", needs.min_api));
        let lack = lack.or_else(|| (!has_abi).then(|| format!("a processor for {}", needs.abis.join(" or "))));
        let lack = lack.or_else(|| missing(&needs.features, &self.features).map(|name| format!("the feature {name}")));
        let lack =
            lack.or_else(|| missing(&needs.libraries, &self.libraries).map(|name| format!("the library {name}")));
        lack.map(|lack| format!("{} lacks {lack}", self.serial))
    }

    /// Returns its name for people, such as `Pixel 7 (1A2B3C, API 34)`.
    pub fn title(&self) -> String {
        format!("{} ({}, API {})", self.model, self.serial, self.api)
    }

    /// Returns the profile that it has once the options of a [`crate::RealFilter`] are set on it.
    pub fn profile(&self, options: &[(String, String)]) -> Profile {
        let mut profile = Profile {
            name: self.serial.clone(),
            model: lasting(&self.model),
            size: self.size,
            folded_size: (self.form_factor == FormFactor::Foldable).then_some(self.size),
            dpi: self.dpi,
            cutout: 0,
            api: self.api,
            locale: self.locale.clone(),
            font_scale: self.font_scale,
            theme: self.theme,
            serial: Some(self.serial.clone()),
            ..Profile::typical(self.form_factor)
        };
        for (option, value) in options {
            if profile.set(option, value).is_ok() {
                profile.name += &format!(",{option}={value}");
            }
        }
        Profile { wall_clock: true, ..profile }
    }
}

/// A machine meets only so many models, so each name is kept for good.
fn lasting(model: &str) -> &'static str {
    static NAMES: Mutex<BTreeSet<&'static str>> = Mutex::new(BTreeSet::new());
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    let name = names.get(model).copied().unwrap_or_else(|| model.to_owned().leak());
    names.insert(name);
    name
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;

    pub fn phone() -> RealDevice {
        let names = |text: &str| text.split(' ').map(str::to_owned).collect();
        RealDevice {
            serial: "192.0.2.7:5555".to_owned(),
            model: "Phone".to_owned(),
            form_factor: FormFactor::Phone,
            size: (1080, 2400),
            dpi: 420,
            api: 31,
            locale: "en-GB".to_owned(),
            font_scale: 1.0,
            theme: Theme::Light,
            abis: names("arm64-v8a armeabi-v7a"),
            features: names("android.hardware.camera"),
            libraries: names("org.apache.http.legacy"),
        }
    }

    #[test]
    fn each_need_that_is_not_met_is_named() {
        for (needs, lack) in [
            (r#"{"min_api": 31, "abis": ["x86", "arm64-v8a"], "features": ["android.hardware.camera"]}"#, None),
            (r#"{"min_api": 32}"#, Some("API level 32")),
            (r#"{"abis": ["x86", "x86_64"]}"#, Some("a processor for x86 or x86_64")),
            (r#"{"features": ["android.hardware.nfc"]}"#, Some("the feature android.hardware.nfc")),
            (r#"{"libraries": ["com.google.android.maps"]}"#, Some("the library com.google.android.maps")),
        ] {
            let found = phone().lacks(&serde_json::from_str(needs).unwrap());
            assert_eq!(found, lack.map(|lack| format!("192.0.2.7:5555 lacks {lack}")));
        }
    }
}
