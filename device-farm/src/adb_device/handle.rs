//! Puts the adb client in Retake's terms: its errors, its cancelling, its log levels and its crashes.

use std::io::Read;
use std::path::PathBuf;

use retake_adb::install::Rejection;
use retake_adb::logcat::Level;
use retake_adb::{Connection, DeviceHandle, Error, Lines, Output, Server, incident};
use retake_device::{Cancel, DeviceError, LogLevel};
use retake_recording::journal::Crash;

/// A [`DeviceHandle`] whose calls fail with a [`DeviceError`].
#[derive(Debug, Clone)]
pub(crate) struct Handle(DeviceHandle);

impl Handle {
    pub fn new(server: &Server, serial: &str, cancel: &Cancel) -> Self {
        Self(server.device(serial, cancel.flag()))
    }

    pub fn serial(&self) -> &str {
        &self.0.serial
    }

    pub fn uncancellable(&self) -> Self {
        Self(self.0.uncancellable())
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.is_cancelled()
    }

    pub fn run(&self, words: &[&str]) -> Result<String, DeviceError> {
        self.0.run(words).map_err(device_error)
    }

    pub fn try_run(&self, words: &[&str]) -> Result<Output, DeviceError> {
        self.0.try_run(words).map_err(device_error)
    }

    pub fn follow(&self, words: &[&str]) -> Result<Lines, DeviceError> {
        self.0.follow(words).map_err(device_error)
    }

    pub fn push(&self, content: impl Read, path: &str) -> Result<(), DeviceError> {
        self.0.push(content, path).map_err(device_error)
    }

    pub fn pull(&self, path: &str) -> Result<Option<Vec<u8>>, DeviceError> {
        self.0.pull(path).map_err(device_error)
    }

    pub fn install(&self, apks: &[PathBuf], flags: &[&str]) -> Result<Result<(), Rejection>, DeviceError> {
        self.0.install(apks, flags).map_err(device_error)
    }

    /// Connects to an app's socket. The error stays adb's own, since a refusal only means that nothing listens yet.
    pub fn local_socket(&self, name: &str) -> Result<Connection, Error> {
        self.0.local_socket(name)
    }
}

/// Converts an error of adb's. None of them is the app's fault.
pub(super) fn device_error(error: Error) -> DeviceError {
    match error {
        Error::Cancelled => DeviceError::Cancelled,
        error => DeviceError::Fault(error.to_string()),
    }
}

pub(super) fn log_level(level: Level) -> LogLevel {
    match level {
        Level::Verbose => LogLevel::Verbose,
        Level::Debug => LogLevel::Debug,
        Level::Info => LogLevel::Info,
        Level::Warning => LogLevel::Warning,
        Level::Error => LogLevel::Error,
    }
}

/// Converts a crash that Android logged to the one that a recording holds.
pub(super) fn recorded_crash(incident::Crash { exception, message, thread, stack }: incident::Crash) -> Crash {
    Crash { exception, message, thread, stack }
}
