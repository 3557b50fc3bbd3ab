use std::time::Duration;

use retake_device::Cancel;

use crate::{Connection, Result, Server};

const CONNECT_TIME: Duration = Duration::from_secs(10);

/// One device. It holds no connection, so it outlasts the device's being unplugged.
#[derive(Debug, Clone)]
pub struct Handle {
    pub(crate) server: Server,
    pub serial: String,
    pub(crate) cancel: Cancel,
}

impl Handle {
    /// For tidying up after work that was cancelled.
    pub fn uncancellable(&self) -> Self {
        Self { cancel: Cancel::default(), ..self.clone() }
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancel.is_cancelled()
    }

    /// A socket that an app listens on. It is refused while nothing does.
    pub fn local_socket(&self, name: &str) -> Result<Connection> {
        self.service(&format!("localabstract:{name}"), CONNECT_TIME)
    }

    pub(crate) fn service(&self, service: &str, time: Duration) -> Result<Connection> {
        let mut connection = Connection::open(&self.server.address, time, &self.cancel)?;
        connection.request(&format!("host:transport:{}", self.serial))?;
        connection.request(service)?;
        Ok(connection)
    }
}
