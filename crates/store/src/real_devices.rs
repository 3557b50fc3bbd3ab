//! The real devices that hosts have, and which jobs are for them.

use std::time::Duration;

use diesel::prelude::*;
use retake_device::{AppRequirements, DeviceChoice, RealDevice, RealFilter};
use serde::{Deserialize, Serialize};

use crate::db::Conn;
use crate::schema::{builds, real_devices};
use crate::{BuildId, Error, Result, Store, Tenant, Time};

/// How long a device may be away before it is taken to be gone for good.
const FORGOTTEN_AFTER: Duration = Duration::from_secs(15 * 60);
/// How long a device may go unlisted before it is set aside. Hosts tell of their devices far more often.
const ABSENT_AFTER: Duration = Duration::from_secs(30);

/// A real device that a host has announced.
#[derive(Debug, Clone, PartialEq)]
pub struct KnownDevice {
    pub device: RealDevice,
    /// The name that its host gives itself.
    pub host: String,
    /// Why it takes no jobs now.
    pub trouble: Option<String>,
}

/// The real devices that may take a job.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct DeviceRequirements {
    filter: RealFilter,
    needs: AppRequirements,
}

impl DeviceRequirements {
    pub fn is_met_by(&self, device: &RealDevice) -> bool {
        device.serves(&self.filter, &self.needs)
    }
}

impl Store {
    pub(crate) fn forget_devices(&self, now: Time) -> Result<()> {
        let gone = real_devices::table.filter(real_devices::seen_at.le(now - FORGOTTEN_AFTER));
        diesel::delete(gone).execute(&mut self.read()?)?;
        Ok(())
    }
}

impl Tenant {
    pub fn real_devices(&self) -> Result<Vec<KnownDevice>> {
        self.load_real_devices(&mut *self.read()?)
    }

    pub(crate) fn load_real_devices(&self, conn: &mut Conn) -> Result<Vec<KnownDevice>> {
        use real_devices::{description, host, owner, seen_at, serial, table, trouble};
        let own = table.filter(owner.eq(self.org.as_str())).order((serial, seen_at.desc()));
        let rows: Vec<(String, String, Option<String>, Time)> =
            own.select((host, description, trouble, seen_at)).load(conn)?;
        let known = rows.into_iter().map(|(name, json, why, seen)| {
            let absent = (seen + ABSENT_AFTER < Time::now()).then(|| "its host does not list it now".to_owned());
            Ok(KnownDevice { device: serde_json::from_str(&json)?, host: name, trouble: absent.or(why) })
        });
        let mut known = known.collect::<Result<Vec<_>>>()?;
        // One that has moved to another host is still listed for the first.
        known.dedup_by(|later, first| later.device == first.device && later.trouble.is_some());
        Ok(known)
    }

    /// Returns what a job for a choice's real devices requires. It is refused if no device that is known can take it.
    pub(crate) fn wants_of(
        &self,
        conn: &mut Conn,
        choice: &DeviceChoice,
        build: &BuildId,
    ) -> Result<DeviceRequirements> {
        let refusal = |why: &str| {
            let is_unknown = why.is_empty() && choice.real.as_ref().is_some_and(|filter| filter.serial.is_some());
            Error::Invalid {
                code: if is_unknown { "unknown_device" } else { "no_such_device" },
                detail: choice.unserved(why),
            }
        };
        let filter = choice.real.clone().ok_or_else(|| refusal(""))?;
        let needs: Option<String> = builds::table.find(build).select(builds::needs).first(conn)?;
        let needs = needs.map_or(Ok(AppRequirements::default()), |json| serde_json::from_str(&json))?;
        match filter.shortfall(self.load_real_devices(conn)?.iter().map(|known| &known.device), &needs) {
            Some(why) => Err(refusal(&why)),
            None => Ok(DeviceRequirements { filter, needs }),
        }
    }
}

pub(crate) fn parse_choice(name: &str) -> Result<DeviceChoice> {
    name.parse().map_err(|error: retake_device::ProfileError| Error::Invalid {
        code: "unknown_device",
        detail: error.to_string(),
    })
}
