//! A handle on one device, through which its services are reached.

use std::sync::atomic::Ordering;
use std::time::Duration;

use crate::{CancelFlag, Connection, Result};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

/// One device. It holds no connection, so it outlasts the device's being unplugged.
#[derive(Debug, Clone)]
pub struct DeviceHandle {
    /// The `HOST:PORT` of the adb server that it is attached to.
    pub(crate) address: String,
    pub serial: String,
    pub(crate) cancel: CancelFlag,
}

impl DeviceHandle {
    /// Returns a handle that ignores cancelling, for tidying up after work that was cancelled.
    pub fn uncancellable(&self) -> Self {
        Self { cancel: CancelFlag::default(), ..self.clone() }
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancel.load(Ordering::Relaxed)
    }

    /// A socket that an app listens on. It is refused while nothing does.
    pub fn local_socket(&self, name: &str) -> Result<Connection> {
        self.service(&format!("localabstract:{name}"), CONNECT_TIMEOUT)
    }

    pub(crate) fn service(&self, service: &str, time: Duration) -> Result<Connection> {
        let mut connection = Connection::open(&self.address, time, &self.cancel)?;
        connection.request(&format!("host:transport:{}", self.serial))?;
        connection.request(service)?;
        Ok(connection)
    }
}
