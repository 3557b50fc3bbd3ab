//! The limits on the size of an app and of its parts.

use serde::{Deserialize, Serialize};

use crate::{Error, Result};

const MIB: u64 = 1 << 20;

/// How much an app may cost us. Each is checked before the work that it bounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Limits {
    /// The size of an APK or a split set.
    pub apk_bytes: u64,
    /// The size of all its entries once unpacked.
    pub unpacked_bytes: u64,
    /// The size of all its dex files, which are held in memory.
    pub dex_bytes: u64,
    /// The size of its resource tables, which are held in memory.
    pub resource_table_bytes: u64,
    /// The size of its binary manifests.
    pub manifest_bytes: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            apk_bytes: 1024 * MIB,
            unpacked_bytes: 4096 * MIB,
            dex_bytes: 512 * MIB,
            resource_table_bytes: 256 * MIB,
            manifest_bytes: 8 * MIB,
        }
    }
}

impl Limits {
    /// Returns the limits for reading back what we wrote: an app just inside these is past them with the agent added.
    pub fn for_rewritten(self) -> Self {
        let roomier = |bytes: u64| bytes.saturating_mul(2).saturating_add(64 * MIB);
        Self {
            apk_bytes: roomier(self.apk_bytes),
            unpacked_bytes: roomier(self.unpacked_bytes),
            dex_bytes: roomier(self.dex_bytes),
            manifest_bytes: roomier(self.manifest_bytes),
            ..self
        }
    }

    pub(crate) fn check_apk(&self, bytes: u64) -> Result<()> {
        check("apk_too_large", "the app", bytes, "apk_bytes", self.apk_bytes)
    }

    pub(crate) fn check_unpacked(&self, bytes: u64) -> Result<()> {
        check("apk_unpacked_too_large", "the unpacked app", bytes, "unpacked_bytes", self.unpacked_bytes)
    }

    pub(crate) fn check_dex(&self, bytes: u64) -> Result<()> {
        check("dex_too_large", "the app's code", bytes, "dex_bytes", self.dex_bytes)
    }

    pub(crate) fn check_resource_table(&self, bytes: u64) -> Result<()> {
        check("resources_too_large", "the resource table", bytes, "resource_table_bytes", self.resource_table_bytes)
    }

    pub(crate) fn check_manifest(&self, bytes: u64) -> Result<()> {
        check("manifest_too_large", "the manifest", bytes, "manifest_bytes", self.manifest_bytes)
    }
}

fn check(code: &'static str, what: &str, bytes: u64, setting: &str, limit: u64) -> Result<()> {
    if bytes <= limit {
        return Ok(());
    }
    Err(Error::bad_input(code, format_args!("{what} has {bytes} bytes, past the limit {setting} of {limit}")))
}
