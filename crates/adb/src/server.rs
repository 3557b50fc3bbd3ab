//! The adb server, and the devices that it lists.

use std::time::Duration;

use crate::{CancelFlag, Connection, DeviceHandle, Result};

const DEFAULT_PORT: &str = "5037";
const ANSWER_TIMEOUT: Duration = Duration::from_secs(10);

/// The address of an adb server. Each call makes a connection of its own.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Server {
    /// The server's `HOST:PORT`.
    pub address: String,
}

/// One line of `adb devices -l`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ListedDevice {
    pub serial: String,
    /// The state of its connection, which is `device` once it can be used.
    pub state: String,
    pub model: Option<String>,
    /// The transport id, which changes each time that the device connects.
    pub transport: Option<u64>,
}

impl Server {
    /// The one that the `adb` command would use.
    pub fn usual() -> Self {
        let set = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
        let socket = set("ADB_SERVER_SOCKET").and_then(|socket| socket.strip_prefix("tcp:").map(str::to_owned));
        Self::at(&socket.or_else(|| set("ANDROID_ADB_SERVER_PORT")).unwrap_or_else(|| DEFAULT_PORT.to_owned()))
    }

    /// Names the server at `HOST:PORT`, or at a port of this machine.
    pub fn at(address: &str) -> Self {
        Self { address: if address.contains(':') { address.to_owned() } else { format!("127.0.0.1:{address}") } }
    }

    pub fn devices(&self, cancel: &CancelFlag) -> Result<Vec<ListedDevice>> {
        let mut connection = Connection::open(&self.address, ANSWER_TIMEOUT, cancel)?;
        connection.request("host:devices-l")?;
        Ok(ListedDevice::all(&connection.text()?))
    }

    pub fn device(&self, serial: &str, cancel: &CancelFlag) -> DeviceHandle {
        DeviceHandle { address: self.address.clone(), serial: serial.to_owned(), cancel: cancel.clone() }
    }
}

impl ListedDevice {
    /// Reads `adb devices -l`.
    pub fn all(text: &str) -> Vec<Self> {
        let lines = text.lines().filter(|line| !line.starts_with("List of devices") && !line.starts_with('*'));
        let listed = lines.filter_map(|line| {
            let words: Vec<_> = line.split_whitespace().collect();
            let value = |name| words.iter().skip(2).find_map(|word| word.strip_prefix(name));
            let state = if line.contains(" no permissions") { "no permissions" } else { words.get(1)? };
            Some(Self {
                serial: words[0].to_owned(),
                state: state.to_owned(),
                model: value("model:").map(|model| model.replace('_', " ")),
                transport: value("transport_id:").and_then(|id| id.parse().ok()),
            })
        });
        listed.collect()
    }

    /// What a person can do about a device that cannot be used.
    pub fn trouble(&self) -> Option<String> {
        let advice = match self.state.as_str() {
            "device" => return None,
            "unauthorized" | "authorizing" => "unlock it, and allow USB debugging",
            "no permissions" => "this user may not open it; add a udev rule",
            _ => "connect it again",
        };
        Some(format!("adb lists it as {}: {advice}", self.state))
    }
}
