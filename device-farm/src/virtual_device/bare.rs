//! A virtual device that gives the agent no port, so that the agent runs as it does on a phone. Tests put an adbd or
//! a tester in front of it.

use std::path::{Path, PathBuf};
use std::time::Instant;

use retake_device::wire::Channel;
use retake_device::{Device, DeviceError, LaunchOptions, LogLine, Profile};
use serde_json::Value;

use super::device::VirtualDevice;
use super::display::DisplayConfig;
use super::system_protocol::{SystemEvent, SystemRequest};
use crate::agent_messages::{is_event, not_running, parse, to_json, unreadable_message};

/// The uptime at which a bare device begins, in milliseconds. No phone is used the moment that it is switched on.
const FIRST_UPTIME: u64 = 3_600_000;

/// A virtual device that acts as a phone does. No call waits for an answer: all that happens comes through
/// [`Self::poll`].
pub struct BareDevice {
    device: VirtualDevice,
    switched_on: Instant,
}

/// Something that a bare device reports.
#[derive(Debug)]
pub enum BareEvent {
    /// The answer to the start of a process or to a request, in their order.
    Answer(Value),
    Log(LogLine),
    /// The app has opened the local socket of this name.
    Listening(String),
    Socket(Vec<u8>),
    Ended(DeviceError),
}

impl BareDevice {
    pub(crate) fn new(device: VirtualDevice) -> Self {
        Self { device, switched_on: Instant::now() }
    }

    pub fn install(&mut self, apk: &Path) -> Result<(), DeviceError> {
        self.device.install(apk)
    }

    pub fn clear_data(&mut self) -> Result<(), DeviceError> {
        self.device.wipe()
    }

    /// What the app sees as `/data`, where it is isolated.
    pub fn data_folder(&self) -> Result<PathBuf, DeviceError> {
        Ok(self.device.installed()?.folder().join("data"))
    }

    /// Starts the app's process with no activity, in place of any that runs.
    pub fn start(&mut self, instrumentation: Option<&str>) -> Result<(), DeviceError> {
        let uptime = FIRST_UPTIME + self.switched_on.elapsed().as_millis() as u64;
        self.device.inbox.now = uptime;
        let boot = self.device.prepare_boot(&LaunchOptions::default(), Some(instrumentation))?;
        self.request(&boot)
    }

    /// Takes on the screen and settings of a profile, under the app if that runs.
    pub fn hold(&mut self, profile: Profile) {
        if let (Some(connection), Ok(json)) =
            (&self.device.jvm, to_json(&SystemRequest::Screen { screen: DisplayConfig::of(&profile) }))
        {
            connection.jvm.send(Channel::System, json);
        }
        self.device.current_profile = profile;
    }

    pub fn stop(&mut self) {
        self.device.jvm = None;
    }

    pub fn is_running(&self) -> bool {
        self.device.jvm.is_some()
    }

    /// Sends the system side a request. Its `op` is `launch` or `home`; `tap` with `words`; or `type` with `text`.
    pub fn request(&mut self, request: &Value) -> Result<(), DeviceError> {
        self.device.jvm.as_ref().ok_or_else(not_running)?.jvm.send(Channel::System, to_json(request)?);
        Ok(())
    }

    /// Writes to the app's local socket. No bytes at all close it.
    pub fn write_socket(&mut self, bytes: Vec<u8>) {
        if let Some(connection) = &self.device.jvm {
            connection.jvm.send(Channel::Socket, bytes);
        }
    }

    /// Gives the next event, after waiting a moment for one if a process runs.
    pub fn poll(&mut self) -> Option<BareEvent> {
        let event = self.next().unwrap_or_else(|error| Some(BareEvent::Ended(error)));
        if matches!(event, Some(BareEvent::Ended(_))) {
            self.stop();
        }
        event
    }

    fn next(&mut self) -> Result<Option<BareEvent>, DeviceError> {
        let Some(connection) = &mut self.device.jvm else { return Ok(None) };
        let Some(message) = connection.receive(&mut self.device.watchdog)? else { return Ok(None) };
        Ok(Some(match message.channel {
            Channel::Socket => BareEvent::Socket(message.json),
            _ if !is_event(&message)? => BareEvent::Answer(parse(&message)?),
            _ => match parse(&message)? {
                SystemEvent::Probed(_) => return Err(unreadable_message("a bare device has no probes")),
                // It stands in for a phone, which has no way to tell of a gap but its log.
                SystemEvent::Gap { detail: message } => {
                    let (time, level) = (self.device.inbox.now, retake_device::LogLevel::Info);
                    BareEvent::Log(LogLine { time, level, tag: "Retake".to_owned(), message })
                }
                SystemEvent::Log(line) => BareEvent::Log(line),
                SystemEvent::Listening { name } => BareEvent::Listening(name),
                SystemEvent::Died(exit) => BareEvent::Ended(exit.into()),
            },
        }))
    }
}
