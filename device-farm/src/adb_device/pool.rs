//! The devices of one adb server: which there are, which are well, and who has which.

use std::collections::HashMap;
use std::fs::{self, File};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use retake_adb::{ListedDevice, Server};
use retake_device::{AppRequirements, Cancel, DeviceError, RealDevice, RealFilter};
use serde::Serialize;

use super::describe::{check_health, describe};
use super::handle::{Handle, device_error};
use super::{adjustments, tenancy};
use crate::cache;
use crate::error::At;

const POLL_INTERVAL: Duration = Duration::from_millis(250);
/// How long a device that has failed is left alone, and so how often one that is unwell is examined.
const RETRY_DELAY: Duration = Duration::from_secs(5);
/// How long a job waits while every device that could take it is unwell or gone.
const RECOVERY_TIMEOUT: Duration = Duration::from_secs(30);

/// A device that adb lists.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct AttachedDevice {
    pub serial: String,
    /// What the device is. It is absent if it has never answered.
    pub device: Option<RealDevice>,
    /// Why it is set aside.
    pub trouble: Option<String>,
}

/// What is remembered of a device between listings.
#[derive(Clone, Default)]
struct DeviceRecord {
    device: Option<RealDevice>,
    /// The connection on which it was last found well.
    healthy_on: Option<Option<u64>>,
    trouble: Option<(String, Instant)>,
}

/// The real devices of one adb server, which are leased to one job at a time.
pub(crate) struct AdbDevicePool {
    server: Server,
    /// The folder of the devices' lock files. Other processes of this user keep theirs here too.
    locks: PathBuf,
    /// The id of the organization whose jobs these are. Absent for the machine's own user.
    organization: OnceLock<String>,
    known: Arc<Mutex<HashMap<String, DeviceRecord>>>,
}

/// The sole use of a device, until it is dropped.
pub(crate) struct Lease {
    pub device: RealDevice,
    pub handle: Handle,
    known: Arc<Mutex<HashMap<String, DeviceRecord>>>,
    _lock: File,
}

impl AdbDevicePool {
    pub fn new(server: Server, locks: PathBuf) -> Self {
        Self { server, locks, organization: OnceLock::new(), known: Arc::default() }
    }

    pub fn reserve_for(&self, organization: &str) {
        self.organization.get_or_init(|| organization.to_owned());
    }

    /// Lists the devices, and examines each that is new or was unwell.
    pub fn list(&self, cancel: &Cancel) -> Result<Vec<AttachedDevice>, retake_adb::Error> {
        let listed = self.server.devices(cancel.flag())?;
        // One that hangs holds up the others only once.
        Ok(std::thread::scope(|scope| {
            let looks: Vec<_> = listed.iter().map(|listed| scope.spawn(|| self.examine(listed, cancel))).collect();
            looks.into_iter().filter_map(|look| look.join().ok()).collect()
        }))
    }

    fn examine(&self, listed: &ListedDevice, cancel: &Cancel) -> AttachedDevice {
        let serial = &listed.serial;
        let mut known = lock(&self.known).get(serial).cloned().unwrap_or_default();
        let is_resting = known.trouble.as_ref().is_some_and(|(_, since)| since.elapsed() < RETRY_DELAY);
        if listed.trouble().is_none() && !is_resting && known.healthy_on != Some(listed.transport) {
            let handle = Handle::new(&self.server, serial, cancel);
            // A device that is in use has a job's settings, which are not its own.
            let free = self.lock_device(serial).ok().flatten();
            let examined = check_health(&handle).and_then(|()| match (&free, &known.device) {
                (None, Some(device)) => Ok(device.clone()),
                (None, None) => describe(&handle),
                (Some(_), _) => adjustments::undo_leftovers(&handle).and_then(|()| describe(&handle)),
            });
            // One that is another organization's is still listed, with the reason.
            let examined = examined.and_then(|device| {
                known.device = Some(device);
                self.organization.get().map(|id| tenancy::check(&handle, id)).transpose()
            });
            known = match examined {
                Ok(_) => DeviceRecord { healthy_on: Some(listed.transport), trouble: None, ..known },
                Err(error) => {
                    DeviceRecord { healthy_on: None, trouble: Some((error.to_string(), Instant::now())), ..known }
                }
            };
            lock(&self.known).insert(serial.clone(), known.clone());
        }
        let trouble = listed.trouble().or(known.trouble.map(|(why, _)| why));
        AttachedDevice { serial: serial.clone(), device: known.device, trouble }
    }

    /// Waits for a device that is well and free.
    pub fn lease(&self, filter: &RealFilter, needs: &AppRequirements, cancel: &Cancel) -> Result<Lease, DeviceError> {
        let mut last_healthy = Instant::now();
        loop {
            let mut troubles = Vec::new();
            for AttachedDevice { serial, device, trouble } in self.list(cancel).map_err(device_error)? {
                match (device.filter(|device| device.serves(filter, needs)), trouble) {
                    (None, _) => {}
                    (Some(_), Some(trouble)) => troubles.push(format!("{serial}: {trouble}")),
                    (Some(_), None) => {
                        last_healthy = Instant::now();
                        if let Some(lease) = self.try_lease(&serial, cancel)? {
                            return Ok(lease);
                        }
                    }
                }
            }
            if last_healthy.elapsed() > RECOVERY_TIMEOUT {
                let why = if troubles.is_empty() { "it is unplugged".to_owned() } else { troubles.join("; ") };
                return Err(DeviceError::Fault(format!("no device can take it: {why}")));
            }
            std::thread::sleep(POLL_INTERVAL);
        }
    }

    /// Takes a device if it is free. It is described anew, since its owner may have changed a setting.
    fn try_lease(&self, serial: &str, cancel: &Cancel) -> Result<Option<Lease>, DeviceError> {
        let Some(_lock) = self.lock_device(serial)? else { return Ok(None) };
        let handle = Handle::new(&self.server, serial, cancel);
        let take = || {
            check_health(&handle)?;
            self.organization.get().map(|id| tenancy::claim(&handle, id)).transpose()?;
            adjustments::undo_leftovers(&handle)?;
            describe(&handle)
        };
        match take() {
            Ok(device) => Ok(Some(Lease { device, handle, known: Arc::clone(&self.known), _lock })),
            Err(DeviceError::Cancelled) => Err(DeviceError::Cancelled),
            Err(error) => {
                set_aside(&self.known, serial, &error);
                Ok(None)
            }
        }
    }

    fn lock_device(&self, serial: &str) -> Result<Option<File>, DeviceError> {
        let path = self.locks.join(cache::key(&[self.server.address.as_bytes(), serial.as_bytes()]));
        let file = fs::create_dir_all(&self.locks).and_then(|()| File::create(&path)).at(&path)?;
        Ok(file.try_lock().is_ok().then_some(file))
    }
}

impl Lease {
    /// Passes a result on, and sets the device aside if that is a fault.
    pub fn note_faults<T>(&self, result: Result<T, DeviceError>) -> Result<T, DeviceError> {
        result.map_err(|error| match error {
            DeviceError::Fault(ref why) => {
                set_aside(&self.known, &self.device.serial, &error);
                DeviceError::Fault(format!("{}: {why}", self.device.serial))
            }
            error => error,
        })
    }
}

fn set_aside(known: &Mutex<HashMap<String, DeviceRecord>>, serial: &str, why: &DeviceError) {
    tracing::warn!(serial, %why, "a device is set aside");
    if let Some(known) = lock(known).get_mut(serial) {
        (known.healthy_on, known.trouble) = (None, Some((why.to_string(), Instant::now())));
    }
}

fn lock(known: &Mutex<HashMap<String, DeviceRecord>>) -> MutexGuard<'_, HashMap<String, DeviceRecord>> {
    known.lock().unwrap_or_else(PoisonError::into_inner)
}
